"""Groups of pairs that must stay in one split, because they are nearly the same on either side.

Comparing all pairs with each other takes long, and is not needed: only the groups that go to the small splits
must be known whole. So groups are explored outwards from some pairs.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tmcore.analysis.leakage import NEAR
from tmcore.corpus import Pairs
from tmcore.retrieval.duplicates import near_duplicate_links

_STEPS = 2  # each costs a pass over all text. A group that reaches further is left open.


@dataclass(frozen=True)
class Groups:
    of_pair: np.ndarray  # each pair's group
    is_whole: np.ndarray  # for each group, whether no pair outside it can be a near-duplicate of one inside


class GroupFinder:
    """A graph whose nodes are the pairs, then the distinct sources, and then the distinct targets."""

    def __init__(self, pool: Pairs) -> None:
        self._pairs = len(pool)
        self._sides: list[tuple[int, list[str]]] = []  # the first node of a side, and its sentences
        self._links = []
        nodes = len(pool)
        for side in pool.source, pool.target:
            sentences = list(dict.fromkeys(filter(str.strip, side)))  # blanks leak nothing
            node_of = {sentence: node for node, sentence in enumerate(sentences, nodes)}
            held = [(pair, node_of[sentence]) for pair, sentence in enumerate(side) if sentence in node_of]
            self._links.append(np.array(held, np.int64).reshape(-1, 2).T)
            self._sides.append((nodes, sentences))
            nodes += len(sentences)
        self._is_explored = np.arange(nodes) < len(pool)

    def groups_around(self, pairs: np.ndarray) -> Groups:
        """Explore the groups of the pairs at these positions, and return all groups as now known."""
        for _ in range(_STEPS):
            group = self._components()
            self._explore(np.isin(group, group[pairs]) & ~self._is_explored)
        group = self._components()
        return Groups(group[: self._pairs], np.bincount(group, ~self._is_explored) == 0)

    def _components(self) -> np.ndarray:
        ends, nodes = np.hstack(self._links), len(self._is_explored)
        graph = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), shape=(nodes, nodes))
        return connected_components(graph, directed=False)[1]

    def _explore(self, is_asked: np.ndarray) -> None:
        """Link the asked sentences to their near-duplicates, both ways, since chrF is not symmetric."""
        for first, sentences in self._sides:
            nodes = np.arange(first, first + len(sentences))
            unexplored = nodes[~self._is_explored[nodes]]  # the others have all their links already
            asked, rest = unexplored[is_asked[unexplored]], unexplored[~is_asked[unexplored]]
            for queries, entries in (asked, unexplored), (rest, asked):
                query_texts = [sentences[at] for at in (queries - first).tolist()]
                entry_texts = [sentences[at] for at in (entries - first).tolist()]
                query, entry = near_duplicate_links(query_texts, entry_texts, NEAR)
                self._links.append(np.stack([queries[query], entries[entry]]))
        self._is_explored |= is_asked
