"""The arguments and options by which every command names its study."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tmcore.errors import InputError

if TYPE_CHECKING:
    from tmcore.corpus import Corpus

_LANGUAGE_HELP = "Needed only where the files do not tell."
_SPLIT_HELP = "One file with both sides, or give the option twice: source, then target."


def _option(flag: str, help: str, metavar: str = "FILE") -> Any:
    return typer.Option(flag, metavar=metavar, help=help)


def _named(values: list[str] | None) -> list[dict[str, str]]:
    """`NAME=FILE`, unless a file has that very name."""
    entries = []
    for value in values or []:
        name, _, file = value.partition("=")
        entries.append({"name": name, "file": file} if file and not Path(value).exists() else {"file": value})
    return entries


def _scores(values: list[str] | None) -> dict[str, dict[str, list[str]]]:
    scores: dict[str, dict[str, list[str]]] = {}
    for entry in _named(values):
        metric, _, system = entry.get("name", "").partition("/")
        if not system:
            raise InputError("Give --scores as METRIC/SYSTEM=FILE, such as comet/nllb=scores.txt.")
        scores.setdefault(metric, {}).setdefault(system, []).append(entry["file"])
    return scores


@dataclass(frozen=True)
class CorpusInputs:
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="STUDY...", help="A folder, zip, study.toml, saved study or loose files."),
    ] = None
    source_lang: Annotated[
        str | None, typer.Option("--source-lang", "-s", metavar="LANG", help=_LANGUAGE_HELP)
    ] = None
    target_lang: Annotated[
        str | None, typer.Option("--target-lang", "-t", metavar="LANG", help=_LANGUAGE_HELP)
    ] = None
    swap: Annotated[bool, typer.Option("--swap", help="Translate in the other direction.")] = False
    train: Annotated[list[Path] | None, _option("--train", _SPLIT_HELP)] = None
    dev: Annotated[list[Path] | None, _option("--dev", "As --train.")] = None
    test: Annotated[list[Path] | None, _option("--test", "As --train.")] = None
    system: Annotated[list[str] | None, _option("--system", "Add a system's output.", "[NAME=]FILE")] = None
    reference: Annotated[list[Path] | None, _option("--reference", "Add a reference translation.")] = None
    labels: Annotated[
        list[str] | None,
        _option("--labels", "Add a label, such as a domain, to each test line.", "[NAME=]FILE"),
    ] = None
    scores: Annotated[
        list[str] | None, _option("--scores", "Add your own score of each test line.", "METRIC/SYSTEM=FILE")
    ] = None
    source_column: Annotated[
        str | None, _option("--source-column", "In tables: a header, or a number from 1.", "COLUMN")
    ] = None
    target_column: Annotated[str | None, _option("--target-column", "As --source-column.", "COLUMN")] = None
    no_nfc: Annotated[bool, typer.Option("--no-nfc", help="Do not normalise the text to Unicode NFC.")] = (
        False
    )

    def load(self) -> "Corpus":
        from tmcore.corpus import load_corpus

        return load_corpus(
            self.paths or [],
            self.source_lang,
            self.target_lang,
            nfc=not self.no_nfc,
            source_column=self.source_column,
            target_column=self.target_column,
            swap=self.swap,
            train=self.train,
            dev=self.dev,
            test=self.test,
            references=self.reference,
            systems=_named(self.system),
            labels=_named(self.labels),
            scores=_scores(self.scores),
        )
