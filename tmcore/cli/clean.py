"""`tmlens clean`: a new study with the chosen repairs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tmcore.cli.console import output, print_table
from tmcore.cli.force import Force
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import StudyOptions
from tmcore.errors import InputError

if TYPE_CHECKING:
    from tmcore.cleaning import Spelling


def _flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


@with_option_groups
def clean(
    inputs: CorpusInputs,
    options: StudyOptions,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets the new study, and a list of the changes.")],
    realign: Annotated[bool, _flag("--realign", "Put slipped outputs back on their lines.")] = False,
    drop_leaks: Annotated[
        bool, _flag("--drop-leaks", "Take the pairs that the test set leaks from out of train and dev.")
    ] = False,
    drop_duplicates: Annotated[
        bool, _flag("--drop-duplicates", "Take repeated pairs out of train and dev.")
    ] = False,
    replace: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Apply your spelling table: old, a tab, and new.")
    ] = None,
    side: Annotated[
        str | None, typer.Option(metavar="source|target", help="The side to respell. Default: target.")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="PLACE", help="Respell only train, dev, test or systems. Repeatable."),
    ] = None,
    resplit: Annotated[
        bool, _flag("--resplit", "Deal the pairs into new splits of the same sizes, with no leak.")
    ] = False,
    force: Force = False,
) -> None:
    """Write a repaired copy of a study, and compare it with the original."""
    from tmcore import cleaning
    from tmcore.cleaning.repairs import CHANGES_FILE, folder_for
    from tmcore.cleaning.study_files import study_files
    from tmcore.corpus.model import counted

    spelling = _spelling(replace, side, only)
    if not (realign or drop_leaks or drop_duplicates or spelling or resplit):
        raise InputError(
            "Choose a repair: --realign, --drop-leaks, --drop-duplicates, --replace or --resplit."
        )
    with options.working():
        study = options.load(inputs)
        folder_for(
            study.corpus, out, force, [CHANGES_FILE, *study_files(study.whole.corpus)]
        )  # before the long work
        cleaned = cleaning.clean(
            study,
            realign=realign,
            spelling=spelling,
            drop_duplicates=drop_duplicates,
            drop_leaks=drop_leaks,
            resplit=resplit,
        )
        summary, scores = cleaned.summary(), cleaned.scores()
        cleaned.write(out, force)
    say = output().print
    say(*cleaned.notes, "", sep="\n")
    print_table(summary)
    if len(scores):
        say()
        print_table(scores)
    changed = counted(len(cleaned.changes), "change")
    say(f"\nWrote the new study to {out}. {out / CHANGES_FILE} lists {changed}, line by line.")


def _spelling(file: Path | None, side: str | None, only: list[str] | None) -> Spelling | None:
    from tmcore.cleaning.spelling import PLACES, Spelling, read_spelling

    if file:
        return Spelling(read_spelling(file), side or "target", only or PLACES)
    if side or only:
        raise InputError("--side and --only say where a spelling table applies, so they need --replace FILE.")
    return None
