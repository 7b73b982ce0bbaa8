"""The public ways to get an experiment for `tmcore.analysis.factors`."""

from tmcore.analysis.factors.sources import from_study, from_table, published

__all__ = ["from_study", "from_table", "published"]
