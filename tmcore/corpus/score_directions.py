"""Whether lower or higher is better, as far as a metric's name tells."""

import re
from collections.abc import Iterable, Sequence

_ERROR_MEASURES = {
    "metricx", "ter", "hter", "wer", "cer", "error", "errors", "edits", "distance", "penalty", "penalties",
    "loss", "lower",
}  # fmt: skip
_QUALITY_MEASURES = {
    "comet", "xcomet", "cometkiwi", "africomet", "kiwi", "bleurt", "bleu", "spbleu", "chrf", "bertscore",
    "meteor", "rouge", "nist", "ribes", "prism", "yisi", "blaser", "human", "da", "esa", "sqm", "adequacy",
    "fluency",
}  # fmt: skip
# These occur in the names of quality measures, and say nothing about the direction.
_VARIANTS = {"score", "scores", "wmt", "unbabel", "xl", "xxl", "qe", "f", "z", "raw", "stl", "mtl", "rating"}


def known_direction(metric: str, scores: Iterable[Sequence[float]] = ((1,),)) -> bool | None:
    """Return True if lower is better, False if higher is, and None if the name does not tell.

    An error measure with no score above zero has been negated, so higher is better.
    """
    words = set(re.findall(r"[a-z]+", metric.lower()))
    if words & _ERROR_MEASURES:
        return any(score > 0 for values in scores for score in values)
    if "higher" in words or (words & _QUALITY_MEASURES and words <= _QUALITY_MEASURES | _VARIANTS):
        return False
    return None


def likely_direction(metric: str, scores: Iterable[Sequence[float]]) -> bool:
    """Guess whether lower is better. MQM is a penalty, unless it was published negated."""
    return "mqm" in metric.lower() and any(score > 0 for values in scores for score in values)
