"""Parts of the map, and the words and spellings that set them apart."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial import KDTree

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.remembering import remembered
from tmcore.analysis.sentence_map.points import points
from tmcore.analysis.vocabulary import UNITS, more_frequent, shown_item, word_unit

_REGIONS, _POINTS_PER_REGION = 8, 60
_CLUSTERED_POINTS = 1000
_LABEL_WORDS = 2
_WORDLIKE = re.compile(r"[^\W\d][^\s\d]+")  # no number, lone letter or sign
_MIN_SENTENCES = 5  # a rarer item says little about a region, and might give away one sentence of train


@remembered
def _items(study: Evaluation, side: str, unit: str) -> tuple[list[tuple[str, ...]], Counter[str]]:
    """Each point's distinct items, and how many points hold each item."""
    by_point = [tuple(dict.fromkeys(UNITS[unit](sentence))) for sentence in points(study, side)["sentence"]]
    return by_point, Counter(chain.from_iterable(by_point))


def telling_of(study: Evaluation, side: str, chosen: Iterable[int], unit: str, most: int) -> list[str]:
    """List the items that set the points at the positions `chosen` apart from the rest of the map."""
    by_point, everywhere = _items(study, side, unit)
    chosen, sentences = list(chosen), points(study, side)["sentence"]
    inside = Counter(chain.from_iterable(by_point[position] for position in chosen))
    outside = everywhere.copy()
    outside.subtract(inside)
    found = [each.item for each in more_frequent(inside, outside, len(inside))]
    shown = []
    for item in [item for item in found if inside[item] >= _MIN_SENTENCES][:most]:
        example = next(position for position in chosen if item in by_point[position])
        shown.append(shown_item(item, unit, sentences.iloc[example]))
    return shown


@remembered
def region_numbers(study: Evaluation, side: str) -> np.ndarray:
    """For each point, the compact region that it lies in."""
    positions = points(study, side)[["x", "y"]].to_numpy()
    count = min(_REGIONS, len(positions) // _POINTS_PER_REGION)
    if count < 2:
        return np.ones(len(positions), int)
    some = positions[:: -(-len(positions) // _CLUSTERED_POINTS)]  # the others join their nearest
    return fcluster(ward(some), count, "maxclust")[KDTree(some).query(positions)[1]]


@remembered
def labelled_regions(study: Evaluation, side: str) -> pd.DataFrame:
    """The regions that have words of their own, largest first: `region`, `label`, and the middle `x`, `y`."""
    positions, numbers = points(study, side)[["x", "y"]].to_numpy(), region_numbers(study, side)
    rows = []
    for number, _ in Counter(numbers.tolist()).most_common():
        inside = np.flatnonzero(numbers == number)
        telling = telling_of(study, side, inside, word_unit(study, side), 3 * _LABEL_WORDS)
        if words := [word for word in telling if _WORDLIKE.fullmatch(word)][:_LABEL_WORDS]:
            rows.append((number, ", ".join(words), *np.median(positions[inside], axis=0)))
    return pd.DataFrame(rows, columns=["region", "label", "x", "y"])
