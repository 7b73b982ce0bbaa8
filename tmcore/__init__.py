"""Translation-memory baselines for machine translation."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Resolved on first use, so that `tmlens --help` imports neither numba nor pandas.
_PUBLIC = {
    "Settings": "tmcore.study",
    "Study": "tmcore.study",
    "TMLensError": "tmcore.errors",
    "best_matches": "tmcore.retrieval.search",
    "cluster": "tmcore.parallel",
    "read_pairs": "tmcore.corpus",
    "top_matches": "tmcore.retrieval.search",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'tmcore' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)
