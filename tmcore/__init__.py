"""Translation-memory baselines for machine translation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:  # for editors and type checkers
    from tmcore.benchmark.comparing import compare as compare
    from tmcore.benchmark.paper import export_benchmark as export_benchmark
    from tmcore.corpus import AmbiguousRoles as AmbiguousRoles
    from tmcore.corpus import read_pairs as read_pairs
    from tmcore.errors import TMLensError as TMLensError
    from tmcore.parallel import cluster as cluster
    from tmcore.report.bundle import export_study as export_study
    from tmcore.report.judging import write_comparisons as write_comparisons
    from tmcore.report.methods import methods_paragraph as methods_paragraph
    from tmcore.report.page import write_report as write_report
    from tmcore.report.side_by_side import side_by_side as side_by_side
    from tmcore.retrieval.search import best_matches as best_matches
    from tmcore.retrieval.search import top_matches as top_matches
    from tmcore.study import Settings as Settings
    from tmcore.study import Study as Study
else:
    # Imported on first use, so that `tmlens --help` needs neither numba nor pandas.
    _HOMES = {
        "AmbiguousRoles": "tmcore.corpus",
        "Settings": "tmcore.study",
        "Study": "tmcore.study",
        "TMLensError": "tmcore.errors",
        "best_matches": "tmcore.retrieval.search",
        "cluster": "tmcore.parallel",
        "compare": "tmcore.benchmark.comparing",
        "export_benchmark": "tmcore.benchmark.paper",
        "export_study": "tmcore.report.bundle",
        "methods_paragraph": "tmcore.report.methods",
        "read_pairs": "tmcore.corpus",
        "side_by_side": "tmcore.report.side_by_side",
        "top_matches": "tmcore.retrieval.search",
        "write_comparisons": "tmcore.report.judging",
        "write_report": "tmcore.report.page",
    }
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'tmcore' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
