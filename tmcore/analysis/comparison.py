"""Whether one system is better than another, over the test set and sentence by sentence."""

from collections.abc import Sequence
from itertools import compress, permutations

import numpy as np
import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.leakage import clean_rows
from tmcore.analysis.remembering import remembered, stored
from tmcore.analysis.view import View
from tmcore.errors import check_choice
from tmcore.metrics.significance import bootstrap_p, bootstrap_scores, holm, interval, randomisation_p

TESTS = {"randomisation": "approximate randomisation", "bootstrap": "paired bootstrap"}
ALPHA = 0.05
TIE = 1e-9
VERDICTS = ("better", "within noise", "worse")
_DRAWS_PER_COMPARISON = 200  # so that a corrected p-value can still fall well under ALPHA
_COLUMNS = ["system", "against", "metric", "delta", "low", "high", "p", "p uncorrected", "verdict"]


def paired_differences(study: Evaluation, metric: str, pairs: Sequence[Sequence[np.ndarray]]) -> pd.DataFrame:
    """For each pair of statistics, the first corpus score minus the second, with a paired 95% interval."""
    scorer, statistics = study.metric(metric), [each for pair in pairs for each in pair]
    scores = np.array(list(map(scorer.corpus_score, statistics)))
    samples = bootstrap_scores(scorer, statistics, study.settings.samples, study.settings.seed)
    low, high = interval(samples[::2] - samples[1::2])
    return pd.DataFrame({"difference": scores[::2] - scores[1::2], "low": low, "high": high})


def comparisons(
    study: Evaluation, metric: str = "chrf", against: str | None = None, test: str = "randomisation"
) -> pd.DataFrame:
    """Each system minus the best TM, or minus `against`, with its 95% interval and p-value.

    `test` is randomisation or bootstrap. Holm's method corrects p for the number of systems. A misaligned
    system keeps its difference, but is not tested.
    """
    view = View.resolve(study, metric, against=against)
    return compared(study, view.metric, view.against, test)


def compared(
    study: Evaluation, metric: str, against: str, test: str, without_leaks: bool = False
) -> pd.DataFrame:
    """The table of `comparisons`, over the whole test set or its unleaked lines."""
    check_choice("test", test, TESTS)
    slipped = misaligned(study)
    return _compared(
        study, metric, against, test, without_leaks, study.systems if against in slipped else slipped
    )


@stored
def _compared(
    study: Evaluation, metric: str, against: str, test: str, without_leaks: bool, untested: Sequence[str]
) -> pd.DataFrame:
    systems = [name for name in study.systems if name != against]
    if not systems:
        return pd.DataFrame(columns=_COLUMNS)
    rows = clean_rows(study) if without_leaks else slice(None)
    baseline, *statistics = (each[rows] for each in study.statistics(metric, [against, *systems]))
    scores = study.corpus_scores(metric, [against, *systems], rows)
    deltas, is_slipped = np.array(scores[1:]) - scores[0], np.isin(systems, untested)
    tested = ~np.isnan(deltas) & ~is_slipped
    low, high, p, corrected = np.full((4, len(systems)), np.nan)
    if tested.any():
        chosen = list(compress(statistics, tested))
        low[tested], high[tested], p[tested] = _tested(study, metric, baseline, chosen, deltas[tested], test)
        corrected[tested] = holm(p[tested].tolist())
    verdict = np.select(
        [is_slipped, ~tested, (corrected > ALPHA) | (low * high <= 0), deltas * study.direction(metric) > 0],
        ["misaligned", "no score", "within noise", "better"],
        "worse",
    )
    values = [systems, against, metric, deltas, low, high, corrected, p, verdict]
    return pd.DataFrame(dict(zip(_COLUMNS, values, strict=True)))


def _tested(
    study: Evaluation,
    metric: str,
    baseline: np.ndarray,
    statistics: list[np.ndarray],
    deltas: np.ndarray,
    test: str,
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """The bounds of each difference's interval, and its uncorrected p-value."""
    scorer, samples, seed = study.metric(metric), study.settings.samples, study.settings.seed
    draws = max(samples, _DRAWS_PER_COMPARISON * len(statistics))
    scores = bootstrap_scores(
        scorer, [baseline, *statistics], draws if test == "bootstrap" else samples, seed
    )
    resampled = scores[1:] - scores[0]
    low, high = interval(resampled)
    if test == "randomisation":
        return low, high, randomisation_p(scorer, statistics, baseline, draws, seed)
    differing = [int(np.any(each != baseline, axis=1).sum()) for each in statistics]
    return low, high, list(map(bootstrap_p, resampled, deltas, differing, strict=True))


@stored
def difference(study: Evaluation, metric: str, name: str, against: str) -> pd.DataFrame:
    """One corpus score minus another, with a paired 95% interval."""
    return paired_differences(study, metric, [study.statistics(metric, [name, against])])


@remembered
def head_to_head(study: Evaluation, metric: str = "chrf", names: Sequence[str] | None = None) -> pd.DataFrame:
    """On how many sentences each system beats, ties with and loses to each other one.

    `names` are those to compare. The default is the best TM and every system. A misaligned one is left out.
    """
    slipped = misaligned(study)
    names = [name for name in names or View.resolve(study, metric).contenders if name not in slipped]
    study.statistics(metric, names)
    scores = {name: study.direction(metric) * study.sentence_scores(name, metric) for name in names}
    rows = []
    for system, against in permutations(names, 2):
        lead = scores[system] - scores[against]
        rows.append((system, against, np.sum(lead > TIE), np.sum(np.abs(lead) <= TIE), np.sum(lead < -TIE)))
    return pd.DataFrame(rows, columns=["system", "against", "wins", "ties", "losses"])


@remembered
def paired_scores(
    study: Evaluation, system: str | None = None, against: str | None = None, metric: str = "chrf"
) -> pd.DataFrame:
    """The scores of `system` and `against` on each sentence. The defaults are the best system and TM."""
    view = View.resolve(study, metric, system, against=against)
    return pd.DataFrame(
        {
            "line": study.lines,
            "system score": study.sentence_scores(view.system, metric),
            "against score": study.sentence_scores(view.rival, metric),
        }
    )
