"""A study's tables as plotly figures. Nothing here reads or writes files."""

from tmcore.plots.factors import factor_boxes, schemes
from tmcore.plots.groups import flags, slices, word_accuracy
from tmcore.plots.mismatch import (
    control,
    coverage,
    differences,
    match_distribution,
    size_curve,
    train_stretches,
)
from tmcore.plots.scores import baselines, comparisons, head_to_head, hybrid, ranking
from tmcore.plots.sentence_map import mismatch_map
from tmcore.plots.sentences import arrows, gains, paired_scores

__all__ = [
    "arrows",
    "baselines",
    "comparisons",
    "control",
    "coverage",
    "differences",
    "factor_boxes",
    "flags",
    "gains",
    "head_to_head",
    "hybrid",
    "match_distribution",
    "mismatch_map",
    "paired_scores",
    "ranking",
    "schemes",
    "size_curve",
    "slices",
    "train_stretches",
    "word_accuracy",
]
