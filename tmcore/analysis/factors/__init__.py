"""Which scheme or system is best, and which factor matters: section 5 of Wang and Lepage."""

from tmcore.analysis.factors.effects import factor_tests
from tmcore.analysis.factors.experiment import Experiment
from tmcore.analysis.factors.grouping import boxes, groups
from tmcore.analysis.factors.lengths import by_length, has_lengths
from tmcore.analysis.factors.of_study import has_schemes, scheme_boxes, schemes
from tmcore.analysis.factors.ranks import best, ranking
from tmcore.analysis.factors.sources import from_study

__all__ = [
    "Experiment",
    "best",
    "boxes",
    "by_length",
    "factor_tests",
    "from_study",
    "groups",
    "has_lengths",
    "has_schemes",
    "ranking",
    "scheme_boxes",
    "schemes",
]
