"""A benchmark and its directions."""

from dataclasses import dataclass, field
from pathlib import Path

from tmcore.corpus import sources
from tmcore.corpus.assemble import build_corpus
from tmcore.corpus.inputs import Inputs, open_inputs
from tmcore.corpus.model import Corpus, listed
from tmcore.corpus.plan import Choices, Plan
from tmcore.corpus.roles.suggest import suggest_plan
from tmcore.corpus.study_file import Given
from tmcore.errors import InputError
from tmcore.languages import same_language


@dataclass(frozen=True)
class Direction:
    """One study of a benchmark: some files in a folder or, where none is listed, the whole folder."""

    name: str
    folder: Path
    source_lang: str | None = None
    target_lang: str | None = None
    names: tuple[str, ...] = ()  # relative to the folder
    given: tuple[Given, ...] = ()  # the roles of those files, where they are stated
    is_reverse: bool = False  # its splits are those of the opposite direction
    description: str = ""
    lower_is_better: tuple[tuple[str, bool], ...] = ()
    root: Path | None = None  # nothing outside it is read
    file: Path | None = None  # its benchmark.toml

    def inputs(self) -> Inputs:
        if not self.names:
            return open_inputs([self.folder], root=self.root)
        return Inputs(
            files={name: sources.on_disk(self.folder / name, name, self.root) for name in self.names},
            given=list(self.given),
            added={entry.file for entry in self.given if not entry.split},
            about={"name": self.name, "description": self.description},
            lower_is_better=dict(self.lower_is_better),
            study_file=sources.on_disk(self.file, self.file.name, self.root) if self.file else None,
        )

    def files(self) -> list[Path]:
        """List every file on disk that loading may read."""
        try:
            return list(dict.fromkeys(file.path_on_disk for file in self.inputs().all_files))
        except InputError:  # loading says why
            return []

    def open(self) -> tuple[Inputs, Plan]:
        inputs, languages = self.inputs(), (self.source_lang, self.target_lang)
        source, target = languages[::-1] if self.is_reverse else languages
        return inputs, suggest_plan(inputs, Choices(source, target, swap=self.is_reverse))

    def load(self, nfc: bool = True, accept_guess: bool = False) -> Corpus:
        inputs, plan = self.open()
        return build_corpus(inputs, plan.accepted() if accept_guess else plan, nfc)


@dataclass(frozen=True)
class Benchmark:
    name: str
    directions: list[Direction]
    failed: dict[str, str] = field(default_factory=dict)  # direction -> why it cannot be opened
    stray: dict[str, str] = field(default_factory=dict)  # file -> why no direction uses it

    def direction(self, source: str | None, target: str | None) -> Direction:
        """Return the one direction that has these languages."""
        found = [
            direction
            for direction in self.directions
            if not source or same_language(source, direction.source_lang or "")
            if not target or same_language(target, direction.target_lang or "")
        ]
        if len(found) == 1:
            return found[0]
        if why := self.failed.get(f"{source}-{target}"):
            raise InputError(f"{source}-{target}: {why}")
        raise InputError(
            f"{self.name} is a benchmark: {listed([direction.name for direction in self.directions], 12)}. "
            "Choose one direction with -s and -t, or see them all with `tmlens compare`."
        )
