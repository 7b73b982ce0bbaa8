"""Files to parallel text."""

from tmcore.corpus.loading import load_corpus, read_lines, read_pairs
from tmcore.corpus.model import Corpus, Pairs
from tmcore.corpus.plan import AmbiguousRoles, Choices, Plan, Question, Role

__all__ = [
    "AmbiguousRoles",
    "Choices",
    "Corpus",
    "Pairs",
    "Plan",
    "Question",
    "Role",
    "load_corpus",
    "read_lines",
    "read_pairs",
]
