"""Blind choices and imported ratings in one form: for two outputs of a sentence, which is preferred."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations

import numpy as np
import pandas as pd

from tmcore.analysis.comparison import TIE
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.judging.codes import short_digest
from tmcore.analysis.judging.keeping import KeptChoice, kept
from tmcore.analysis.needs import Need, require
from tmcore.corpus.plan import AmbiguousRoles
from tmcore.metrics.specs import metric_key

FEWEST = 10  # sentences, below which no conclusion is drawn
_Z = 1.959963984540054  # the normal quantile of a 95% interval


class Verdict(IntEnum):
    SYSTEM = 0
    AGAINST = 1
    BOTH = 2
    NEITHER = 3
    SPLIT = 4  # as many raters for one output as for the other


@dataclass(frozen=True)
class JudgedPair:
    """Two outputs, and the sentences on which they were compared. A TM is always `against`."""

    system: str
    against: str
    rows: np.ndarray
    lead: np.ndarray  # above 0 where `system` is preferred
    verdicts: np.ndarray


def _name_now(study: Evaluation, name: str, digest: str, row: int) -> str | None:
    """Return the name of the output that was judged, which may have been renamed. None if it has changed."""
    names = [name] if name in study.names else study.systems
    return next((name for name in names if short_digest(study.output(name)[row]) == digest), None)


def _votes(study: Evaluation) -> Iterator[tuple[str, str, int, str, Verdict] | None]:
    """Yield each kept choice on the study's lines, or None where an output has changed since."""
    rows = {line: row for row, line in enumerate(study.lines.tolist())}
    for line, item in kept(study.annotations, KeptChoice):
        if (row := rows.get(line)) is None:
            continue
        first = _name_now(study, item.first, item.first_digest, row)
        second = _name_now(study, item.second, item.second_digest, row)
        if first is None or second is None:
            yield None
            continue
        against, system = sorted([first, second], key=study.names.index)
        if chosen := {"first": first, "second": second}.get(item.choice):
            yield system, against, row, item.person, Verdict.SYSTEM if chosen == system else Verdict.AGAINST
        else:
            yield system, against, row, item.person, Verdict[item.choice.upper()]


def votes(study: Evaluation) -> pd.DataFrame:
    """Each rater's answer to each blind comparison whose outputs are still as they saw them."""
    return pd.DataFrame(filter(None, _votes(study)), columns=["system", "against", "row", "rater", "vote"])


def outdated_votes(study: Evaluation) -> int:
    return sum(vote is None for vote in _votes(study))


def _has_direction(study: Evaluation, metric: str) -> bool:
    try:
        study.direction(metric)
    except AmbiguousRoles:
        return False
    return True


def rated_metrics(study: Evaluation) -> list[str]:
    """The user's own scores, those with named raters first. It must be known whether lower is better."""
    own = [metric for metric in study.own_scores if _has_direction(study, metric)]
    return sorted(own, key=lambda metric: not by_rater(study, metric))


def by_rater(study: Evaluation, metric: str) -> dict[str, dict[str, list[float]]]:
    """Return system -> rater -> scores, where the table of ratings named its raters."""
    given_names = dict(zip(study.own_scores, study.corpus.own_scores, strict=True))
    return study.corpus.ratings.get(given_names[metric], {})


def rated_names(study: Evaluation, metric: str) -> list[str]:
    return [name for name in study.names if name in study.own_scores[metric]]


OPINIONS = Need(
    "people's answers to blind comparisons, or scores of your own",
    lambda study: any(_votes(study)) or bool(study.own_scores),
)


def ratings_for(study: Evaluation, metric: str | None) -> str | None:
    """Return the own scores to judge by, or None for the blind comparisons.

    Those are the default. Where there are none, it is the first of the own scores.
    """
    require(study, OPINIONS)
    if metric and metric_key(metric) in study.own_scores:
        return metric
    return None if any(_votes(study)) else [*rated_metrics(study), *study.own_scores][0]


def _blind_pairs(study: Evaluation) -> Iterator[JudgedPair]:
    """Raters of one sentence are not independent, so each sentence gets one verdict: that of most of them."""
    for (system, against), table in votes(study).groupby(["system", "against"]):
        counts = pd.crosstab(table["row"], table["vote"]).reindex(columns=list(Verdict), fill_value=0)
        for_system, for_against, both, neither, _ = counts.to_numpy().T
        lead = (for_system - for_against) / counts.to_numpy().sum(axis=1)
        verdicts = np.select(
            [lead > 0, lead < 0, (for_system > 0) | (both == neither), both > neither],
            [Verdict.SYSTEM, Verdict.AGAINST, Verdict.SPLIT, Verdict.BOTH],
            Verdict.NEITHER,
        )
        yield JudgedPair(str(system), str(against), counts.index.to_numpy(), lead, verdicts)


def _rated_pairs(study: Evaluation, metric: str) -> Iterator[JudgedPair]:
    """The output with the better mean rating is preferred. Two identical texts make no pair."""
    names = rated_names(study, metric)
    scores = {name: study.direction(metric) * study.sentence_scores(name, metric) for name in names}
    texts = {name: np.array(study.output(name), object) for name in names}
    for against, system in combinations(names, 2):
        lead = scores[system] - scores[against]
        rows = np.flatnonzero(~np.isnan(lead) & (texts[system] != texts[against]))
        lead = np.where(np.abs(lead[rows]) > TIE, lead[rows], 0)
        verdicts = np.select([lead > 0, lead < 0], [Verdict.SYSTEM, Verdict.AGAINST], Verdict.BOTH)
        if len(rows):
            yield JudgedPair(system, against, rows, lead, verdicts)


def judged_pairs(study: Evaluation, ratings: str | None) -> Iterator[JudgedPair]:
    return _rated_pairs(study, ratings) if ratings else _blind_pairs(study)


def percent_with_interval(count: int, total: int, sentences: int | None = None) -> tuple[float, float, float]:
    """Return a share and its 95% Wilson interval, in percent.

    Where one sentence gives several of the `total`, the interval is as wide as for `sentences` of them.
    """
    if not total:
        return np.nan, np.nan, np.nan
    share, size = count / total, sentences or total
    middle = (share + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    reach = _Z * np.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return 100 * share, 100 * max(0, middle - reach), 100 * min(1, middle + reach)
