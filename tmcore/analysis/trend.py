"""How MT minus TM changes with the match score, and where the two cross."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.remembering import remembered
from tmcore.analysis.sentences import gains

_BAND_WIDTH = 5
_SMALLEST_BAND = 15
_COLUMNS = ["from", "to", "sentences", "match score", "MT minus TM", "low", "high"]


@dataclass(frozen=True)
class Crossing:
    match_score: float
    mt_leads_below: bool
    is_clear_above: bool  # whether the other's lead above it is more than noise


def _bands(match: np.ndarray) -> np.ndarray:
    """Number each sentence's band. Small bands join the next lower one, starting from the best matches."""
    narrow = (match.round(9) // _BAND_WIDTH).astype(int)
    counts = np.bincount(narrow)
    joined, band, held = np.zeros(len(counts), int), 0, 0
    for position in reversed(range(len(counts))):
        if held >= _SMALLEST_BAND and counts[: position + 1].sum() >= _SMALLEST_BAND:
            band, held = band - 1, 0
        joined[position] = band
        held += counts[position]
    return joined[narrow]


@remembered
def trend(
    study: Evaluation, system: str | None = None, tm: str | None = None, metric: str = "chrf"
) -> pd.DataFrame:
    """The mean of MT minus TM in bands of match score, with its 95% interval by Student's t.

    Bands are 5 points wide, and are joined until each holds 15 sentences. `match score` is a band's mean.
    """
    table = gains(study, system, tm, metric).dropna()
    if len(table) < 2:
        return pd.DataFrame(columns=_COLUMNS)
    bands = table.groupby(_bands(table["match score"].to_numpy()))
    match, gain = bands["match score"], bands["MT minus TM"]
    mean, margin = gain.mean(), stdtrit(gain.size() - 1, 0.975) * gain.sem()
    values = [match.min(), match.max(), gain.size(), match.mean(), mean, mean - margin, mean + margin]
    return pd.DataFrame(dict(zip(_COLUMNS, values, strict=True))).reset_index(drop=True)


def crossing(table: pd.DataFrame, direction: int) -> Crossing | None:
    """Find where a `trend` changes sign after the first band in which one side clearly leads.

    Where the other side clearly leads later on, this is the last change of sign before it does.
    """
    x, y = table["match score"].to_numpy(float), table["MT minus TM"].to_numpy(float)
    clear = np.where(table["low"] * table["high"] > 0, np.sign(y), 0)
    if not clear.any():
        return None
    leader = clear[np.flatnonzero(clear)[0]]
    overtaken = np.flatnonzero(clear == -leader)
    end = overtaken[0] if len(overtaken) else len(y)
    last = np.flatnonzero(np.sign(y[:end]) == leader)[-1]
    if last == len(y) - 1:
        return None
    at = x[last] + (x[last + 1] - x[last]) * y[last] / (y[last] - y[last + 1])
    return Crossing(float(at), bool(leader * direction > 0), bool(len(overtaken)))
