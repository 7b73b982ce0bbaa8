"""MT minus TM sentence by sentence (Knowles and Littell, section 6), and the sentences themselves."""

import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from tmcore.analysis.comparison import TIE
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.remembering import remembered, stored
from tmcore.analysis.view import View
from tmcore.retrieval.search import Matches


@remembered
def gains(
    study: Evaluation, system: str | None = None, tm: str | None = None, metric: str = "chrf"
) -> pd.DataFrame:
    """For each sentence, the source match score and the system's score minus the TM's.

    `system` and `tm` default to the best under `metric`.
    """
    view = View.resolve(study, metric, system, tm)
    system, tm = view.system, view.tm
    study.statistics(metric, [system, tm])
    by_system, by_tm = study.sentence_scores(system, metric), study.sentence_scores(tm, metric)
    return pd.DataFrame(
        {
            "line": study.lines,
            "match score": study.match_scores(tm),
            "TM score": by_tm,
            "MT score": by_system,
            "MT minus TM": by_system - by_tm,
            "MT at least as good": study.direction(metric) * (by_system - by_tm) >= -TIE,
        }
    )


def shares(study: Evaluation, tm: str | None = None, metric: str = "chrf") -> pd.DataFrame:
    """For each system, on how many scored sentences it is at least as good as `tm`, by default the best.

    A misaligned system has no count.
    """
    view = View.resolve(study, metric, tm=tm)
    table = _shares(study, view.tm, view.metric)
    if slipped := misaligned(study):
        table = table.astype({"at least as good": "Int64"})
        table.loc[table["system"].isin(slipped), ["at least as good", "percent"]] = None
    return table


@stored
def _shares(study: Evaluation, tm: str, metric: str) -> pd.DataFrame:
    study.statistics(metric, [tm, *study.systems])
    rows = []
    for system in study.systems:
        scored = gains(study, system, tm, metric).dropna()
        good = scored["MT at least as good"]
        rows.append((system, tm, int(good.sum()), len(scored), 100 * good.mean()))
    return pd.DataFrame(rows, columns=["system", "against", "at least as good", "sentences", "percent"])


@remembered
def arrows(
    study: Evaluation,
    system: str | None = None,
    against: str | None = None,
    tm: str | None = None,
    metric: str = "chrf",
) -> pd.DataFrame:
    """How MT minus TM moves from `against` (by default the weakest system) to `system`."""
    view = View.resolve(study, metric, system, tm, against)
    start, end = gains(study, view.start, tm, metric), gains(study, view.system, tm, metric)
    lead = study.direction(metric) * (end["MT score"] - start["MT score"])
    change = np.select([lead > TIE, lead < -TIE], ["better", "worse"], "same")
    table = start[["line", "match score"]].assign(
        start=start["MT minus TM"], end=end["MT minus TM"], change=change
    )
    return table.dropna()


@remembered
def sentences(study: Evaluation, tm: str | None = None, metric: str = "chrf") -> pd.DataFrame:
    """One row a test sentence: its match, and the output and score of the TM and every system."""
    test = study.corpus.test
    columns = {"line": study.lines, "source": test.source, "reference": test.target}
    columns |= {f"label: {name}": values for name, values in study.corpus.labels.items()}
    names = study.systems
    if study.tms:
        view = View.resolve(study, metric, tm=tm)
        names, memory = view.contenders, view.memory
        found = study.memories.matches(memory, "source")
        best = study.memories.describe(memory, Matches(found.score[:, :1], found.index[:, :1]))
        best = best.set_index("query").reindex(range(1, len(test) + 1)).astype({"line": "Int64"})
        columns["match score"] = found.best.score
        columns |= {f"match {name}": best[name].array for name in ("source", "split", "file", "line")}
    study.statistics(metric, names)
    for name in names:
        columns[f"{name}: output"] = study.output(name)
        columns[f"{name}: {study.label(metric)}"] = study.sentence_scores(name, metric)
    return pd.DataFrame(columns)


def _ranked_pairs(study: Evaluation, memory: str, found: Matches) -> pd.DataFrame:
    """A pair that stands in both train and dev is listed once."""
    table = study.memories.describe(memory, found).drop_duplicates(
        ["query", "source", "target"], ignore_index=True
    )
    return table.assign(rank=table.groupby("query").cumcount() + 1)


def matches(study: Evaluation, line: int = 1, tm: str | None = None) -> pd.DataFrame:
    """The best matches of the test sentence at `line`, from 1, with their split, file and line."""
    row = study.row(line)
    memory = View.resolve(study, tm=tm).memory
    found = study.memories.matches(memory, "source")
    rows = slice(row, row + 1)
    return _ranked_pairs(study, memory, Matches(found.score[rows], found.index[rows])).drop(columns="query")


def all_matches(study: Evaluation, tm: str | None = None) -> pd.DataFrame:
    """The best matches of every test sentence, with their split, file and line."""
    memory = View.resolve(study, tm=tm).memory
    table = study.memories.describe(memory, study.memories.matches(memory, "source"))
    table.insert(0, "test line", study.lines[table.pop("query").to_numpy(int) - 1])
    return table


def outputs(study: Evaluation, line: int = 1, metric: str = "chrf") -> pd.DataFrame:
    """Every translation of the test sentence at `line`, from 1, with its score."""
    row = study.row(line)
    statistics = np.array([each[row] for each in study.statistics(metric, study.names)])
    return pd.DataFrame(
        {
            "name": study.names,
            "kind": map(study.kind, study.names),
            "output": [study.output(name)[row] for name in study.names],
            "score": study.metric(metric).sentence_scores(statistics),
        }
    )


@remembered
def lookup(
    study: Evaluation, queries: str | Iterable[str], k: int = 5, memory: str | None = None
) -> pd.DataFrame:
    """The `k` best matches of any sentences.

    `memory` is dev, train or all. The default is train and dev together.
    """
    queries = [queries] if isinstance(queries, str) else list(queries)
    if study.corpus.nfc:
        queries = [unicodedata.normalize("NFC", query) for query in queries]
    memory = memory or next(reversed(study.memories.names), "")
    return _ranked_pairs(study, memory, study.memories.lookup(queries, memory, k))
