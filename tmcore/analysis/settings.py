"""Everything besides the text that a study's results depend on."""

from dataclasses import dataclass
from typing import TypedDict

from tmcore.declared import declared_settings, setting
from tmcore.metrics.options import MetricOptions
from tmcore.retrieval.options import MATCHER_LABELS


@dataclass(frozen=True)
class Settings(MetricOptions):
    match: str = setting(
        "chrf",
        label="matcher",
        help="How the closest sentence is found. Use the metric that you evaluate with.",
        choices=MATCHER_LABELS,
    )
    threshold: float | None = setting(
        None,
        label="match threshold",
        help="Below this match score a TM gives no output.",
        range=(0, 100),
        unset="none, or 80 for FuzzyMatch-default",
    )
    bertscore_model: str | None = setting(
        None,
        label="BERTScore model",
        help="A Hugging Face name, downloaded on first use, or a folder.",
        unset="by language",
    )
    samples: int = setting(
        1000,
        label="number of bootstrap samples",
        help="How often the test set is redrawn for intervals and tests.",
        range=(100, 100_000),
    )
    seed: int = setting(
        12345, label="seed", help="The same seed gives the same random draws.", range=(0, 2**53 - 1)
    )
    without_leaks: bool = setting(
        False,
        label="leave out leaked test lines",
        help="Leave the test lines that train or dev hold, exactly or nearly, out of everything.",
    )


class SettingChanges(TypedDict, total=False):
    """The fields of `Settings` as keywords, for editors and type checkers."""

    match: str
    threshold: float | None
    without_leaks: bool
    tokenize: str | None
    source_tokenize: str | None
    lowercase: bool
    bleu_order: int
    char_order: int
    word_order: int
    beta: float
    bertscore_model: str | None
    samples: int
    seed: int


SETTINGS = {each.name: each for each in declared_settings(Settings)}
