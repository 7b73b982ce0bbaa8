"""Each metric, declared once. Scorers are imported on first use, which keeps `tmlens --help` quick."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from tmcore.metrics.options import MetricOptions

if TYPE_CHECKING:
    from tmcore.metrics.base import Metric

OWN_SCORE_DECIMALS = 3  # they often run from 0 to 1


@dataclass(frozen=True)
class Scoring:
    """What a scorer may need to know about a study."""

    options: MetricOptions
    lang: str
    tokenizer: str
    references: Sequence[str]
    bertscore_model: str | None


@dataclass(frozen=True)
class MetricSpec:
    label: str
    scorer: Callable[[Scoring], Metric]
    help: str
    higher_is_better: bool = True
    decimals: int = 1  # in sentences and figures; tables show one more


def _overlap(name: str, scoring: Scoring) -> Metric:
    from tmcore.metrics.overlap import overlap_metric

    return overlap_metric(name, scoring.options, scoring.tokenizer)


def _ter(scoring: Scoring) -> Metric:
    from tmcore.metrics.ter import ter_for

    return ter_for(scoring.references)


def _bertscore(scoring: Scoring) -> Metric:
    from tmcore.metrics import bertscore
    from tmcore.metrics.means import BertScore

    model = scoring.bertscore_model or bertscore.default_model(scoring.lang)
    return BertScore(model, bertscore.model_identity(model))


METRICS = {
    "chrf": MetricSpec(
        "chrF",
        partial(_overlap, "chrf"),
        help="counts the runs of letters shared with the reference, from 0 to 100. It suits languages with "
        "long or richly inflected words.",
    ),
    "chrf++": MetricSpec("chrF++", partial(_overlap, "chrf++"), help="is chrF that also counts whole words."),
    "bleu": MetricSpec(
        "BLEU",
        partial(_overlap, "bleu"),
        help="counts the runs of whole words shared with the reference, from 0 to 100.",
    ),
    "ter": MetricSpec(
        "TER",
        _ter,
        help="counts the edits needed to reach the reference, so lower is better.",
        higher_is_better=False,
    ),
    "bertscore": MetricSpec(
        "BERTScore",
        _bertscore,
        help="compares meaning with a language model, which is downloaded on first use.",
        decimals=3,
    ),
}


def metric_key(name: str) -> str:
    """A built-in metric's name in lower case. Names of the user's own scores stay as they are."""
    return name.lower() if name.lower() in METRICS else name


def metric_label(name: str) -> str:
    spec = METRICS.get(name.lower())
    return spec.label if spec else name


def metric_decimals(name: str) -> int:
    spec = METRICS.get(name.lower())
    return spec.decimals if spec else OWN_SCORE_DECIMALS
