"""MT minus TM sentence by sentence (Knowles and Littell, section 6), and the sentences themselves."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tmcore.analysis.comparison import TIE
from tmcore.analysis.evaluation import Evaluation, remembered, stored
from tmcore.errors import InputError
from tmcore.retrieval.search import Matches


@remembered
def gains(
    study: Evaluation, system: str | None = None, tm: str | None = None, metric: str = "chrf"
) -> pd.DataFrame:
    """For each sentence, the source match score and the system's score minus the TM's."""
    system, tm = study.system_or_best(system), study.tm_or_best(tm)
    study.statistics(metric, [system, tm])
    by_system, by_tm = study.sentence_scores(system, metric), study.sentence_scores(tm, metric)
    return pd.DataFrame(
        {
            "line": np.arange(len(by_tm)) + 1,
            "match score": study.match_scores(tm),
            "TM score": by_tm,
            "MT score": by_system,
            "MT minus TM": by_system - by_tm,
            "MT at least as good": study.direction(metric) * (by_system - by_tm) >= -TIE,
        }
    )


@stored
def shares(study: Evaluation, tm: str | None = None, metric: str = "chrf") -> pd.DataFrame:
    """For each system, on how many scored sentences it is at least as good as the TM."""
    tm = study.tm_or_best(tm)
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
    system = study.system_or_best(system)
    start, end = (
        gains(study, name, tm, metric) for name in (against or study.ranked(study.systems)[-1], system)
    )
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
    columns = {"line": np.arange(len(test)) + 1, "source": test.source, "reference": test.target}
    columns |= {f"label: {name}": values for name, values in study.corpus.labels.items()}
    names = study.systems
    if study.tms:
        tm = study.tm_or_best(tm)
        names = [tm, *names]
        memory = (study.tms | study.oracles)[tm]
        found = study.memories.matches(memory, "source")
        best = study.memories.describe(memory, Matches(found.score[:, :1], found.index[:, :1]))
        best = best.set_index("query").reindex(columns["line"]).astype({"line": "Int64"})
        columns["match score"] = found.best.score
        columns |= {f"match {name}": best[name].array for name in ("source", "split", "file", "line")}
    study.statistics(metric, names)
    for name in names:
        columns[f"{name}: output"] = study.output(name)
        columns[f"{name}: {study.label(metric)}"] = study.sentence_scores(name, metric)
    return pd.DataFrame(columns)


def _check_line(study: Evaluation, line: int) -> None:
    if not 1 <= line <= len(study.corpus.test):
        raise InputError(f"The test set has lines 1 to {len(study.corpus.test)}, not {line}.")


def _ranked_pairs(study: Evaluation, memory: str, found: Matches) -> pd.DataFrame:
    """A pair that stands in both train and dev is listed once."""
    table = study.memories.describe(memory, found).drop_duplicates(
        ["query", "source", "target"], ignore_index=True
    )
    return table.assign(rank=table.groupby("query").cumcount() + 1)


def matches(study: Evaluation, line: int = 1, tm: str | None = None) -> pd.DataFrame:
    """The best matches of one test sentence, with their split, file and line."""
    _check_line(study, line)
    memory = (study.tms | study.oracles)[study.tm_or_best(tm)]
    found = study.memories.matches(memory, "source")
    rows = slice(line - 1, line)
    return _ranked_pairs(study, memory, Matches(found.score[rows], found.index[rows])).drop(columns="query")


def outputs(study: Evaluation, line: int = 1, metric: str = "chrf") -> pd.DataFrame:
    """Every translation of one test sentence, with its score."""
    _check_line(study, line)
    statistics = np.array([each[line - 1] for each in study.statistics(metric, study.names)])
    return pd.DataFrame(
        {
            "name": study.names,
            "kind": map(study.kind, study.names),
            "output": [study.output(name)[line - 1] for name in study.names],
            "score": study.metric(metric).sentence_scores(statistics),
        }
    )


@remembered
def lookup(
    study: Evaluation, queries: str | Sequence[str], k: int = 5, memory: str | None = None
) -> pd.DataFrame:
    """The best matches of any sentences, by default in train and dev together."""
    queries = [queries] if isinstance(queries, str) else queries
    if study.corpus.nfc:
        queries = [unicodedata.normalize("NFC", query) for query in queries]
    memory = memory or next(reversed(study.memories.names), "")
    return _ranked_pairs(study, memory, study.memories.lookup(queries, memory, k))
