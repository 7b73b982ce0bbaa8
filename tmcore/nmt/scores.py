"""The scores of a sweep's models, all through `Study`."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from tmcore.cache import Results
from tmcore.corpus import Corpus
from tmcore.enrichment.schemes import COVERAGES, SCHEMES
from tmcore.nmt.task import Finished
from tmcore.study import Settings, Study

BASELINE = 0


class Model(NamedTuple):
    scheme: int
    seed: int


def system_name(scheme: int) -> str:
    return "baseline" if scheme == BASELINE else SCHEMES[scheme].name


class Scoreboard:
    def __init__(self, corpus: Corpus, bertscore_model: str | None) -> None:
        self.finished: dict[Model, Finished] = {}
        # With no memory, a study scores its systems and searches nothing.
        alone = replace(corpus, train=None, dev=None, systems={}, own_scores={}, labels={})
        self._test = Study(alone, Settings(bertscore_model=bertscore_model or None), Results())
        self._dev = Study(replace(alone, test=corpus.splits["dev"], extra_references=[]))
        self._rows: dict[Model, dict[str, float]] = {}
        self._bertscore = bertscore_model is not None
        if self._bertscore:  # a model that cannot be loaded should fail now, not after hours of training
            _score(self._test, "bertscore", [""] * len(corpus.test))

    @property
    def warnings(self) -> list[str]:
        return list(self._test.withheld.values())

    def add(self, model: Model, finished: Finished) -> None:
        row = {metric: _score(self._test, metric, finished.test) for metric in ("bleu", "chrf")}
        row["dev_bleu"] = _score(self._dev, "bleu", finished.dev)
        if self._bertscore:
            row["bertscore"] = _score(self._test, "bertscore", finished.test)
        self.finished[model], self._rows[model] = finished, row

    def scores(self) -> pd.DataFrame:
        """A row for each scheme and seed."""
        return pd.DataFrame([model._asdict() | self._rows[model] for model in sorted(self._rows)])

    def systems(self) -> dict[int, list[str]]:
        """Each scheme's translation of the test set, from its lowest seed."""
        systems: dict[int, list[str]] = {}
        for model in sorted(self.finished):
            systems.setdefault(model.scheme, self.finished[model].test)
        return systems

    def scores_csv(self) -> str:
        return self.scores().to_csv(index=False, lineterminator="\n")

    def study(self) -> Study:
        """The models as a study, without the memories."""
        systems = {system_name(scheme): lines for scheme, lines in self.systems().items()}
        corpus = replace(self._test.corpus, systems=systems, sweep_scores=self.scores_csv())
        return Study(corpus, results=self._test.results)


def _score(study: Study, metric: str, lines: list[str]) -> float:
    return study.metric(metric).corpus_score(study.statistics_of(metric, {"": lines})[""])


def by_direction(boards: dict[str, Scoreboard]) -> pd.DataFrame:
    """Table 6 of Wang and Lepage: the baseline and, for each kind of coverage, the best scheme on dev.

    BLEU is the lowest seed's, with its 95% bootstrap interval.
    """
    rows = []
    for direction, board in boards.items():
        by_dev = (
            board.scores().groupby("scheme")["dev_bleu"].mean().sort_values(ascending=False, kind="stable")
        )
        best: dict[str, int] = {}
        for scheme in by_dev.index:
            best.setdefault("baseline" if scheme == BASELINE else SCHEMES[scheme].coverage, scheme)
        bleu = board.study().intervals("bleu").set_index("name")[["score", "low", "high"]]
        for coverage in filter(best.__contains__, ("baseline", *COVERAGES)):
            rows.append((direction, coverage, best[coverage], *bleu.loc[system_name(best[coverage])]))
    return pd.DataFrame(rows, columns=["direction", "coverage", "scheme", "bleu", "low", "high"])
