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
    "export_study": "tmcore.report.bundle",
    "methods_paragraph": "tmcore.report.methods",
    "read_pairs": "tmcore.corpus",
    "side_by_side": "tmcore.report.side_by_side",
    "top_matches": "tmcore.retrieval.search",
    "write_report": "tmcore.report.page",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'tmcore' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)
