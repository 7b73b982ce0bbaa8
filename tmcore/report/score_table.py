"""The corpus scores as a paper prints them: in groups, in rank order, and with significance marked."""

import pandas as pd

from tmcore.analysis.view import View
from tmcore.catalogue import Result, baselines
from tmcore.report.tables import labelled
from tmcore.report.tables.rounding import GROUPS, MARKS, NOTE
from tmcore.study import Study

_HEADINGS = {
    "floor": "Floors: no translating",
    "TM": "Translation memories",
    "oracle": "Oracles",
    "system": "Systems",
}
_MARKS = {"better": "↑", "worse": "↓", "misaligned": "†"}


def score_table(study: Study, result: Result) -> pd.DataFrame:
    """Lay out the result of the analysis `scores`."""
    view = View.resolve(study, result.metric)
    systems = view.ranked_systems if study.systems else []
    table = result.table.set_index("name").loc[[*study.tms, *study.oracles, *systems]].reset_index()
    metrics = [name for name in table if name in study.metrics]
    if baselines.floors.applies_to(study):
        table = pd.concat([study.floors(metrics).assign(kind="floor"), table], ignore_index=True)[list(table)]
    headings = table.pop("kind").map(_HEADINGS).tolist()
    shown = labelled(table, view.metric)
    shown.attrs |= {GROUPS: headings, NOTE: _note(study, metrics)}
    if systems:
        shown.attrs[MARKS] = {study.label(metric): _marks(study, metric, table["name"]) for metric in metrics}
    return shown


def _marks(study: Study, metric: str, names: pd.Series) -> list[str]:
    verdicts = study.comparisons(metric).set_index("system")["verdict"]
    return [_MARKS.get(verdicts.get(name), "") for name in names]


def _note(study: Study, metrics: list[str]) -> str:
    said = [f"Corpus scores on {len(study.corpus.test):,} test sentences."]
    said += [f"Lower {study.label(metric)} is better." for metric in metrics if study.direction(metric) < 0]
    if study.systems and len(study.names) > 1:
        rival = "the best TM under that metric" if study.tms else View.resolve(study).against
        said.append(f"↑ and ↓: significantly better and worse than {rival}.")
    if study.systems and study.standing()["misaligned"].any():
        said.append("†: some lines are misaligned with the test set, so the score is too low to compare.")
    return " ".join(said)
