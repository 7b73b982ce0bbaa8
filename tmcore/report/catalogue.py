"""Every table and figure that a study can give, by name. Each is made only when it is called."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore import plots
from tmcore.analysis.memories import SIDES
from tmcore.analysis.slices import MAX_GROUPS, groupings
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.study import TABLES, Study

_FOR_ONE_LINE = ("outputs", "matches")  # `sentences` and `all_matches` hold these for every line


def chosen_metrics(study: Study, added: Sequence[str] = ()) -> tuple[str, list[str]]:
    """The metric that leads findings and figures, and all that are shown.

    The first one added leads, if everything has a score under it.
    """
    for metric in added:
        study.metric(metric)  # a mistyped name fails before the search
    lead = next(iter(added), "chrf")
    is_complete = not np.isnan(study.corpus_scores(lead, [*study.tms, *study.systems])).any()
    return lead if is_complete else "chrf", list(dict.fromkeys([*NGRAM_METRICS, *added]))


def usable_groupings(study: Study) -> list[str]:
    """Without labels, such as sentence ids, that have too many values to group by."""
    return [by for by in groupings(study) if study.groups(by)["group"].nunique() <= MAX_GROUPS]


def comparisons(study: Study, metrics: Sequence[str]) -> pd.DataFrame:
    tables = [study.comparisons(metric).assign(metric=study.label(metric)) for metric in metrics]
    return pd.concat(tables, ignore_index=True)


def all_matches(study: Study, tm: str | None = None) -> pd.DataFrame:
    """The best matches of every test sentence."""
    memory = study.tms[study.tm_or_best(tm)]
    table = study.memories.describe(memory, study.memories.matches(memory, "source"))
    return table.rename(columns={"query": "test line"})


def _marked_sentences(study: Study) -> pd.DataFrame:
    marks, test = study.annotations, study.corpus.test
    rows = [
        (line, line in marks.starred, marks.notes.get(line, ""), test.source[line - 1], test.target[line - 1])
        for line in sorted({*marks.starred, *marks.notes})
    ]
    return pd.DataFrame(rows, columns=["line", "starred", "note", "source", "reference"])


def tables(study: Study, added: Sequence[str] = ()) -> dict[str, Callable[[], pd.DataFrame]]:
    """A table that needs what the study lacks, such as a dev split, raises InputError when called."""
    lead, metrics = chosen_metrics(study, added)
    made: dict[str, Callable[[], pd.DataFrame]] = {}
    for name, table in TABLES.items():
        if name.startswith("scheme"):
            made |= {name: partial(table, study)} if study.has_schemes() else {}
        elif name not in (*_FOR_ONE_LINE, "groups", "slices"):
            takes_metric = "metric" in inspect.signature(table).parameters
            made[name] = partial(table, study, **({"metric": lead} if takes_metric else {}))
    for by in usable_groupings(study):
        made |= {f"slices-{by}": partial(study.slices, by, lead), f"groups-{by}": partial(study.groups, by)}
    if study.annotations.starred or study.annotations.notes:
        made["notes"] = partial(_marked_sentences, study)
    return made | {
        "scores": partial(study.scores, metrics),
        "comparisons": partial(comparisons, study, metrics),
        "matches": partial(all_matches, study),
    }


def figures(study: Study, metric: str = "chrf") -> dict[str, Callable[[], go.Figure]]:
    """Those that apply to this study. None holds a sentence."""
    made: dict[str, Callable[[], go.Figure]] = {"baselines": partial(plots.baselines, study, metric)}
    made |= {f"slices-{by}": partial(plots.slices, study, by, metric) for by in usable_groupings(study)}
    if study.systems and len(study.names) > 1:
        rival = study.best_tm(metric) if study.tms else study.ranked(study.systems)[-1]
        made["comparisons"] = partial(plots.comparisons, study, metric)
        made["head-to-head"] = partial(plots.head_to_head, study, None, metric)
        made["paired-scores"] = partial(plots.paired_scores, study, None, rival, metric, with_text=False)
    if study.has_schemes():
        made["schemes"] = partial(plots.schemes, study)
    if not study.tms:
        return made
    tm = study.best_tm(metric)
    if "all" in study.memories.names:
        made["control"] = partial(plots.control, study)
    made |= {f"match-distribution-{side}": partial(plots.match_distribution, study, side) for side in SIDES}
    made["size-curve"] = partial(plots.size_curve, study, metric)
    made |= {f"coverage-{y}": partial(plots.coverage, study, metric, y) for y in ("percent", "score")}
    made["differences"] = partial(plots.differences, study)
    made["word-accuracy"] = partial(plots.word_accuracy, study)
    for system in study.systems:
        made[f"gains-{system}"] = partial(plots.gains, study, system, tm, metric, with_text=False)
    if study.systems:
        made["hybrid"] = partial(plots.hybrid, study, None, tm, metric)
    if len(study.systems) > 1:
        made["arrows"] = partial(plots.arrows, study, None, None, tm, metric, with_text=False)
    return made
