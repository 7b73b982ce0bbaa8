"""Everything besides the text that a study's results depend on."""

from dataclasses import dataclass

from tmcore.errors import InputError, check_choice
from tmcore.metrics.options import MetricOptions
from tmcore.retrieval.options import MATCHER_LABELS


@dataclass(frozen=True)
class Settings(MetricOptions):
    match: str = "chrf"
    threshold: float | None = None  # None: the matcher's own
    bertscore_model: str | None = None  # None: the default for the target language
    samples: int = 1000
    seed: int = 12345

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("matcher", self.match, MATCHER_LABELS)
        if not 100 <= self.samples <= 100_000:
            raise InputError("The number of bootstrap samples must be from 100 to 100,000.")
        if self.seed < 0:
            raise InputError("The seed must be 0 or more.")
