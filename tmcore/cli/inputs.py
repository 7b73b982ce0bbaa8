"""The arguments and options by which every command names its study."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tmcore.errors import InputError

if TYPE_CHECKING:
    from tmcore.corpus import Corpus

_LANGUAGE_HELP = "Needed only where the files do not tell."
_PASSED_ON = (
    "source_lang", "target_lang", "swap", "source_column", "target_column", "accept_guess", "lower_is_better",
    "higher_is_better",
)  # fmt: skip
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


def _scores(values: list[str] | None) -> list[dict[str, str]]:
    entries = _named(values)
    if not all(entry.get("name") for entry in entries):
        raise InputError(
            "Give --scores as METRIC/SYSTEM=FILE, such as comet/nllb=scores.txt, "
            "or as METRIC=FILE for a table with the columns line, system and score."
        )
    return entries


AcceptGuess = Annotated[
    bool, typer.Option("--accept-guess", help="Where the files leave a choice, take the best guess.")
]
SourceColumn = Annotated[
    str | None, _option("--source-column", "In tables: a header, or a number from 1.", "COLUMN")
]
TargetColumn = Annotated[str | None, _option("--target-column", "As --source-column.", "COLUMN")]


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
        list[str] | None,
        _option(
            "--scores",
            "Add your own scores: one a test line, or a table of line, system, score and perhaps rater.",
            "METRIC[/SYSTEM]=FILE",
        ),
    ] = None
    lower_is_better: Annotated[
        list[str] | None, _option("--lower-is-better", "Says so of your own scores. Repeatable.", "METRIC")
    ] = None
    higher_is_better: Annotated[list[str] | None, _option("--higher-is-better", "The reverse.", "METRIC")] = (
        None
    )
    source_column: SourceColumn = None
    target_column: TargetColumn = None
    accept_guess: AcceptGuess = False
    no_nfc: Annotated[bool, typer.Option("--no-nfc", help="Do not normalise the text to Unicode NFC.")] = (
        False
    )

    def keywords(self) -> dict[str, Any]:
        """Return the keywords of `load_corpus` that were given, as JSON values."""
        files = {"train": self.train, "dev": self.dev, "test": self.test, "references": self.reference}
        given = {
            **{key: list(map(str, paths or [])) for key, paths in files.items()},
            "systems": _named(self.system),
            "labels": _named(self.labels),
            "scores": _scores(self.scores),
            **{key: getattr(self, key) for key in _PASSED_ON},
        }
        return {key: value for key, value in given.items() if value} | ({"nfc": False} if self.no_nfc else {})

    def load(self) -> Corpus:
        from tmcore.corpus import load_corpus

        return load_corpus(self.paths or [], **self.keywords())
