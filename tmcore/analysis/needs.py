"""What an analysis may need of a study, and what to tell a user whose study lacks it."""

from collections.abc import Callable
from dataclasses import dataclass

from tmcore.analysis.evaluation import Evaluation
from tmcore.errors import MissingInput


@dataclass(frozen=True)
class Need:
    what: str  # completes "This needs ..."
    is_met: Callable[[Evaluation], bool]


TEST = Need("a test set with references", lambda study: study.corpus.has_references)
TRAIN = Need("a train split", lambda study: "train" in study.memories.splits)
DEV = Need("a dev split", lambda study: "dev" in study.memories.splits)
MEMORY = Need("a memory: a train or a dev split", lambda study: bool(study.tms))
SYSTEM = Need("a system's output", lambda study: bool(study.systems))
TWO_SYSTEMS = Need("the outputs of two systems", lambda study: len(study.systems) > 1)
RIVAL = Need("a second system, or a train or dev split", lambda study: len(study.names) > 1)


def require(study: Evaluation, *needs: Need) -> None:
    """Raise `MissingInput` for the needs that the study does not meet."""
    if missing := sorted(need.what for need in needs if not need.is_met(study)):
        raise MissingInput(f"This needs {', and '.join(missing)}.")
