"""Covers as tables: the matches themselves, and the statistics of Wang and Lepage's Table 4."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tmcore.enrichment.enricher import Queries


def match_table(queries: Queries, kinds: Sequence[str]) -> pd.DataFrame:
    """A row for each match. `*_start` and `*_end` count characters of the query, source and target."""
    tables = [_matches(queries, kind) for kind in kinds]
    return pd.concat(tables, ignore_index=True)


def _matches(queries: Queries, kind: str) -> pd.DataFrame:
    enricher, covers = queries.enricher, queries.covers(kind)
    origins = [enricher.train.origin(entry) for entry in covers.entry.tolist()]
    table = pd.DataFrame(origins, columns=["file", "line"]).assign(cosine=covers.similarity)
    table.insert(0, "cover", kind)
    table.insert(0, "sentence", covers.query + 1)
    for name, words, sentence, span in (
        ("query", queries.words, covers.query, covers.query_span),
        ("source", enricher.source, covers.entry, covers.entry_span),
        ("target", enricher.target, covers.entry, queries.target_spans(covers)),
    ):
        table[name] = [words.sentences[index] for index in sentence.tolist()]
        table[f"{name}_start"], table[f"{name}_end"] = words.character_spans(sentence, span).T
    return table


def cover_statistics(queries: Queries, kinds: Sequence[str]) -> pd.DataFrame:
    """Sentences retrieved for a query, their total length, and the share of query words in a span."""
    source = queries.enricher.source
    characters = np.fromiter(map(len, source.sentences), np.int64, len(source))
    rows = []
    for kind in kinds:
        covers = queries.covers(kind)
        sizes = covers.sizes
        rows.append(
            {
                "cover": kind,
                "mean": sizes.mean(),
                "st. dev.": sizes.std(),
                "median": np.median(sizes),
                "mode": np.bincount(sizes).argmax(),
                "words": source.lengths[covers.entry].sum() / len(sizes),
                "characters": characters[covers.entry].sum() / len(sizes),
                "covered %": 100 * covers.covered_words(queries.words) / max(1, len(queries.words.ids)),
            }
        )
    return pd.DataFrame(rows)
