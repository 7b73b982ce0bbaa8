"""The public ways to get an experiment for `tmcore.analysis.factors`."""

from tmcore.analysis.factors.of_study import has_schemes
from tmcore.analysis.factors.sources import from_study, from_table, published

__all__ = ["from_study", "from_table", "has_schemes", "published"]
