"""Runs the chosen repairs in their order, and holds what came of them."""

import io
import zipfile
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.wording import listed
from tmcore.cleaning import dropping, effects
from tmcore.cleaning.changes import Change, Repaired
from tmcore.cleaning.realign import realign as realigned
from tmcore.cleaning.resplit import resplit as dealt_anew
from tmcore.cleaning.spelling import Spelling, respell
from tmcore.cleaning.study_files import study_files
from tmcore.corpus import Corpus
from tmcore.corpus.sources import in_folder
from tmcore.errors import InputError
from tmcore.output_folder import OutputFolder, with_manifest, written_files
from tmcore.report.tables import table_bytes
from tmcore.study import Study

COMMAND = "clean"
CHANGES_FILE = "CHANGES.csv"


@dataclass(frozen=True, eq=False, repr=False)
class Cleaned:
    """A new study, with what was done to make it."""

    original: Evaluation
    study: Study
    changes: pd.DataFrame  # a row for each changed line
    notes: list[str]  # what was done, and what the user should know about it

    def summary(self) -> pd.DataFrame:
        """The sizes, leaks, verdict and misaligned systems, before and after."""
        return effects.summary(self.original, self.study)

    def scores(self) -> pd.DataFrame:
        """The scores of the TMs and systems, before and after."""
        return effects.scores(self.original, self.study)

    def files(self) -> dict[str, bytes]:
        """The content of the new study's folder, by file name."""
        return study_files(self.study.corpus) | {CHANGES_FILE: table_bytes(self.changes, "csv")}

    def zipped(self) -> bytes:
        """The same files as one zip."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
            for name, content in with_manifest(self.files(), COMMAND).items():
                packed.writestr(name, content)
        return file.getvalue()

    def write(self, folder: str | Path, force: bool = False) -> list[Path]:
        """Write the new study and the list of changes. `force` replaces files that you made or edited."""
        files = self.files()
        return folder_for(self.original.corpus, folder, force, files).publish(files)


def folder_for(original: Corpus, path: str | Path, force: bool, names: Collection[str]) -> OutputFolder:
    """Check that a folder can take the files `names`, and that it will then hold only the new study."""
    folder = OutputFolder(path, COMMAND, force=force, inputs=original.read_from)
    if any(Path(file).is_relative_to(folder.path.resolve()) for file in original.read_from if file):
        raise InputError(f"{path} holds files of the original study. Choose a new folder.")
    folder.check(names)
    ours = {*names, *written_files(folder.path)}
    if others := [file.name for file in in_folder(folder.path, None) if file.name not in ours]:
        raise InputError(
            f"{path} holds {listed(others)}, which the new study could take in. Choose a new folder."
        )
    return folder


def clean(
    study: Evaluation,
    *,
    realign: bool = False,
    spelling: Spelling | None = None,
    drop_duplicates: bool = False,
    drop_leaks: bool = False,
    resplit: bool = False,
) -> Cleaned:
    """Make a new study by repairing this one. The repairs run in the order of these arguments.

    Args:
        realign: Put slipped outputs back on their lines.
        spelling: Apply your own spelling table.
        drop_duplicates: Take repeated pairs out of train and dev.
        drop_leaks: Take the pairs that test sentences leak from out of train and dev.
        resplit: Deal the pairs into new splits of the same sizes, with no leak. The outputs are left out.
    """
    original = study.whole
    steps = [Repaired(original.corpus, [], [])]
    if realign and not resplit:
        steps.append(realigned(original))
    if spelling:
        steps.append(respell(steps[-1].corpus, spelling))

    # All three go by the original's rows, so that the list of changes gives the original's line numbers.
    corpus = steps[-1].corpus
    dropped: dropping.Dropped = {}
    if drop_duplicates:
        dropped = dropping.duplicate_pairs(corpus)
        steps.append(dropping.listed_drops(corpus, "drop-duplicates", "repeated", dropped))
    if drop_leaks:
        leaking = dropping.leaking_pairs(Evaluation(corpus, original.settings, original.results))
        leaking = {place: why for place, why in leaking.items() if place not in dropped}
        steps.append(dropping.listed_drops(corpus, "drop-leaks", "leaking", leaking))
        dropped = dropped | leaking
    kept = dropping.kept_rows(corpus, dropped)
    if resplit:
        steps.append(dealt_anew(corpus, kept, original.settings.seed))
    else:
        steps.append(dropping.with_rows(corpus, kept))
    return _cleaned(original, steps)


def _cleaned(original: Evaluation, steps: list[Repaired]) -> Cleaned:
    changes = pd.DataFrame([change for step in steps for change in step.changes], columns=Change._fields)
    notes = [note for step in steps for note in step.notes]
    corpus = steps[-1].corpus
    # The description is shown with every result, so nobody takes the new study for the published one.
    history = [f"Made by tmlens clean ({', '.join(changes['repair'].unique()) or 'no change'})."]
    if corpus.systems and (changes["repair"] == "drop-leaks").any():
        history.append("Its systems may have been trained on the leaking pairs that were dropped.")
    description = " ".join([corpus.description, *history]).strip()
    corpus = replace(corpus, name=f"{corpus.name} (cleaned)", description=description, roles=())
    study = Study(corpus, original.settings, original.results)
    harm = effects.harm(original, study) if corpus.systems else []
    return Cleaned(original, study, changes, notes + harm)
