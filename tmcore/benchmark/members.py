"""The studies to compare, each in a form that can be recognised without reading its text."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tmcore import saved
from tmcore.analysis.settings import Settings
from tmcore.cache import Results, key_of
from tmcore.corpus import Corpus, archive, load_corpus, sources
from tmcore.corpus.benchmarks import Direction
from tmcore.errors import InputError
from tmcore.fingerprint import files_digest, study_digest

if TYPE_CHECKING:
    from tmcore.study import Study

Languages = tuple[str | None, str | None]


@dataclass(frozen=True)
class Reading:
    """How to read every study's files."""

    nfc: bool = True
    accept_guess: bool = False
    lower_is_better: dict[str, bool] = field(default_factory=dict)  # of own scores

    def with_directions(self, corpus: Corpus) -> Corpus:
        return replace(corpus, lower_is_better=corpus.lower_is_better | self.lower_is_better)


@dataclass(frozen=True)
class Member:
    name: str
    load: Callable[[], tuple[Corpus, Results | None]]  # with the results that it brings, if any
    fingerprint: Callable[[], str] | None = None  # changes with anything that the corpus is made from
    languages: Languages = (None, None)  # as far as they are known before loading
    settings: Settings = field(default_factory=Settings)  # its own


def of_direction(direction: Direction, reading: Reading) -> Member:
    def fingerprint() -> str:
        files = [sources.on_disk(path, str(path), None) for path in direction.files()]
        return key_of(direction, reading, files_digest(files))

    def load() -> tuple[Corpus, None]:
        return reading.with_directions(direction.load(reading.nfc, reading.accept_guess)), None

    return Member(direction.name, load, fingerprint, (direction.source_lang, direction.target_lang))


def of_path(name: str, path: Path, languages: Languages, reading: Reading) -> Member:
    """Make a member of a folder, zip, study.toml or saved study."""

    def fingerprint() -> str:
        return key_of(study_digest([path]), languages, reading)

    def load() -> tuple[Corpus, Results | None]:
        corpus = load_corpus(path, *languages, nfc=reading.nfc, accept_guess=reading.accept_guess)
        file = archive.find_saved(path)
        return reading.with_directions(corpus), saved.unpack(file, corpus)[1] if file else None

    member = Member(name, load, fingerprint, languages)
    try:
        if not (file := archive.find_saved(path)):
            return member
        with sources.reading(file.name):
            return replace(member, settings=saved.settings_from_json(archive.open_saved(file)[1]["settings"]))
    except InputError:  # loading it will say why
        return member


def of_study(study: Study) -> Member:
    corpus = study.whole.corpus
    languages = corpus.source_lang, corpus.target_lang
    return Member(corpus.name, lambda: (corpus, study.results), None, languages, study.settings)
