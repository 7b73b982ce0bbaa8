"""What a sweep is asked to do. Light to import."""

from dataclasses import dataclass, field

from tmcore.enrichment.settings import EnrichmentSettings
from tmcore.errors import InputError
from tmcore.nmt.presets import PRESETS, Preset


@dataclass(frozen=True)
class SweepSettings:
    schemes: tuple[int, ...] = ()  # besides the baseline
    preset: Preset = PRESETS["small"]
    seeds: tuple[int, ...] = (1,)
    enrichment: EnrichmentSettings = field(default_factory=EnrichmentSettings)
    bertscore_model: str | None = None  # None: no BERTScore; "": the default for the target language
    jobs: int | None = None  # models at once; None: what this machine has room for
    checkpoint_seconds: float = 30

    def __post_init__(self) -> None:
        if not self.seeds or not all(0 <= seed < 2**32 for seed in self.seeds):
            raise InputError(f"A sweep needs one or more seeds, each from 0 to {2**32 - 1}.")
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"At least one model must run at a time, not {self.jobs}.")
        if not self.checkpoint_seconds >= 0:
            raise InputError(f"The time between checkpoints cannot be {self.checkpoint_seconds}.")
