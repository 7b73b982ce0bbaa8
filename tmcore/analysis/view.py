"""Which metric, system, TM and rival a result is about. The defaults for all four live here alone."""

from dataclasses import dataclass, field
from functools import cached_property

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.needs import MEMORY, RIVAL, SYSTEM, require
from tmcore.errors import check_choice
from tmcore.metrics.specs import metric_decimals, metric_key

DEFAULT_METRIC = "chrf"


@dataclass(frozen=True)
class View:
    """A default is worked out on first use, because finding the best of anything takes a search."""

    study: Evaluation = field(repr=False)
    chosen_metric: str | None
    chosen_system: str | None
    chosen_tm: str | None
    chosen_against: str | None
    with_text: bool  # whether a result may quote the corpus

    @classmethod
    def resolve(
        cls,
        study: Evaluation,
        metric: str | None = None,
        system: str | None = None,
        tm: str | None = None,
        against: str | None = None,
        with_text: bool = True,
    ) -> View:
        """Check the choices that were made. Those left out get their defaults."""
        if metric:
            metric = metric_key(metric)
            study.direction(metric)  # raises for a metric that is unknown
        for name in filter(None, [system, against]):
            check_choice("system", name, [*study.names, *study.floor_names])
        if tm:
            check_choice("TM", tm, [*study.tms, *study.oracles])
        return cls(study, metric, system, tm, against, with_text)

    @cached_property
    def metric(self) -> str:
        return self.chosen_metric or DEFAULT_METRIC

    @cached_property
    def system(self) -> str:
        """By default the best system under the metric."""
        return self.chosen_system or self.ranked_systems[0]

    @cached_property
    def tm(self) -> str:
        """By default the best TM under the metric."""
        require(self.study, MEMORY)
        return self.chosen_tm or self.study.ranked(list(self.study.tms), self.metric)[0]

    @cached_property
    def floor(self) -> str | None:
        """The best floor under the metric, if the study has any."""
        return self.study.ranked(self.study.floor_names, self.metric)[0] if self.study.floor_names else None

    @cached_property
    def against(self) -> str:
        """What systems are compared with. By default the TM, or else the first system that is aligned."""
        if self.chosen_against:
            return self.chosen_against
        if self.study.tms:
            return self.tm
        require(self.study, SYSTEM)
        return self._aligned_first(self.study.systems)[0]

    @cached_property
    def rival(self) -> str:
        """What `system` alone is compared with: `against`, unless by default that would be itself."""
        if self.chosen_against or self.against != self.system:
            return self.against
        require(self.study, RIVAL)
        return next(name for name in self.ranked_systems if name != self.system)

    @cached_property
    def start(self) -> str:
        """Where arrows to `system` start. By default the weakest system."""
        return self.chosen_against or self._aligned_first(self.ranked_systems[::-1])[0]

    @cached_property
    def ranked_systems(self) -> list[str]:
        """Best first, except that misaligned systems come last."""
        require(self.study, SYSTEM)
        return self._aligned_first(self.study.ranked(self.study.systems, self.metric))

    def _aligned_first(self, systems: list[str]) -> list[str]:
        return sorted(systems, key=misaligned(self.study).__contains__)

    @property
    def memory(self) -> str:
        """The memory behind `tm`: dev, train or all."""
        return (self.study.tms | self.study.oracles)[self.tm]

    @property
    def contenders(self) -> list[str]:
        """The TM, if there is one, and then the systems."""
        return [self.tm, *self.study.systems] if self.study.tms else self.study.systems

    @property
    def label(self) -> str:
        return self.study.label(self.metric)

    @property
    def decimals(self) -> int:
        return metric_decimals(self.metric)
