"""The arguments and options by which every command names its study."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tmcore.corpus import Corpus


@dataclass(frozen=True)
class CorpusInputs:
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="STUDY...", help="A folder, a zip, a study.toml or loose files."),
    ] = None
    source_lang: Annotated[
        str | None, typer.Option("--source-lang", "-s", help="Needed only where the files do not tell.")
    ] = None
    target_lang: Annotated[
        str | None, typer.Option("--target-lang", "-t", help="Needed only where the files do not tell.")
    ] = None
    no_nfc: Annotated[bool, typer.Option("--no-nfc", help="Do not normalise the text to Unicode NFC.")] = (
        False
    )

    def load(self) -> "Corpus":
        from tmcore.corpus import load_corpus

        return load_corpus(self.paths or [], self.source_lang, self.target_lang, nfc=not self.no_nfc)
