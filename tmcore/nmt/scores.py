"""The scores of a sweep's models, all through `Study`, and what they say about the schemes."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from tmcore.analysis.comparison import ALPHA
from tmcore.cache import Results
from tmcore.corpus import Corpus
from tmcore.enrichment.schemes import COVERAGES, SCHEMES
from tmcore.nmt.task import Finished
from tmcore.study import Settings, Study

BASELINE = 0
SCORES_FILE = "scheme-scores.csv"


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

    def summary(self) -> pd.DataFrame:
        """A row for each scheme, best on dev first. Scores are means over seeds; `spread` is BLEU's range.

        `low`, `high` and `p` (against the baseline, Holm-corrected) are for the lowest seed's BLEU.
        """
        by_scheme = self.scores().drop(columns="seed").groupby("scheme")
        bleu = by_scheme["bleu"]
        table = by_scheme.mean().assign(
            seeds=bleu.size(), spread=(bleu.max() - bleu.min()).where(bleu.size() > 1)
        )
        table.insert(0, "name", table.index.map(system_name))
        systems = {system_name(scheme): lines for scheme, lines in self.systems().items()}
        study = Study(replace(self._test.corpus, systems=systems), results=self._test.results)
        intervals = study.intervals("bleu").set_index("name")[["low", "high"]]
        p = study.comparisons("bleu", against=system_name(BASELINE)).set_index("system")["p"].astype(float)
        table = table.join(intervals, on="name").join(p, on="name")
        return table.sort_values("dev_bleu", ascending=False, kind="stable")


def _score(study: Study, metric: str, lines: list[str]) -> float:
    return study.metric(metric).corpus_score(study.statistics_of(metric, {"": lines})[""])


def verdict(summary: pd.DataFrame) -> str:
    """Choose a scheme on dev, and say whether it beats the baseline on test."""
    baseline, schemes = summary.loc[BASELINE], summary.drop(BASELINE)
    if schemes.empty:
        return f"The baseline scores {baseline['bleu']:.2f} BLEU on test."
    best = schemes.iloc[0]
    delta = best["bleu"] - baseline["bleu"]
    spread = summary.loc[[BASELINE, schemes.index[0]], "spread"].max()
    if best["p"] > ALPHA:
        reading = "That is within the noise of the test set."
    elif abs(delta) <= spread:
        reading = f"That is within the spread between seeds, {spread:.2f}."
    elif pd.isna(spread):
        reading = "That exceeds the noise of the test set, but another seed may differ as much: try --seeds."
    else:
        side = "better" if delta > 0 else "worse"
        reading = f"That is {side}, beyond the test set's noise and the spread between seeds, {spread:.2f}."
    return (
        f"The best scheme on dev is {best['name']}. On test it scores {best['bleu']:.2f} BLEU "
        f"against the baseline's {baseline['bleu']:.2f} ({delta:+.2f}). {reading}"
    )


def by_direction(boards: dict[str, Scoreboard]) -> pd.DataFrame:
    """Table 6 of Wang and Lepage: the baseline and, for each kind of coverage, the best scheme on dev.

    BLEU is the lowest seed's, with its 95% bootstrap interval.
    """
    rows = []
    for direction, board in boards.items():
        summary, bleu = board.summary(), board.scores().groupby("scheme")["bleu"].first()
        best: dict[str, int] = {}
        for scheme in summary.index:
            best.setdefault("baseline" if scheme == BASELINE else SCHEMES[scheme].coverage, scheme)
        for coverage in filter(best.__contains__, ("baseline", *COVERAGES)):
            scheme = best[coverage]
            rows.append((direction, coverage, scheme, bleu[scheme], *summary.loc[scheme, ["low", "high"]]))
    return pd.DataFrame(rows, columns=["direction", "coverage", "scheme", "bleu", "low", "high"])
