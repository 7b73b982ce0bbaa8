"""The file that describes one study of a workspace. Writing it is what makes a change count."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from tmcore.corpus.sources import reading
from tmcore.workspace import private
from tmcore.workspace.recipe import Recipe

VERSION = 1
FILE_NAME = "study.json"


@dataclass(frozen=True)
class Record:
    recipe: Recipe
    notes: str  # the name of its notes file
    name: str = ""  # empty until the files make a study
    benchmark: str = ""  # the name of the benchmark that it is a direction of
    origin: list[str] = field(default_factory=list)  # its test set on disk; studies of one origin share notes
    settings: dict[str, Any] = field(default_factory=dict)  # chosen on the page
    options: dict[str, Any] = field(default_factory=dict)  # settings that `tmlens app` was last given
    watched: list[str] = field(default_factory=list)  # paths whose change makes it load again
    previous: Recipe | None = None  # what Undo goes back to

    @classmethod
    def read(cls, path: Path) -> Record:
        with reading(str(path)):
            stored = private.parse_json(path, path.read_bytes(), VERSION)
            previous = stored["previous"] and Recipe.from_json(stored["previous"])
            return replace(cls(**stored), recipe=Recipe.from_json(stored["recipe"]), previous=previous)

    def write(self, path: Path) -> None:
        private.write_json(path, VERSION, asdict(self))

    @property
    def digests(self) -> set[str]:
        return self.recipe.digests | (self.previous.digests if self.previous else set())
