"""A corpus as the files of a folder that loads as the same study."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tmcore.corpus import Corpus
from tmcore.corpus.model import UNNAMED_LANGUAGES
from tmcore.corpus.plan import safe_tag
from tmcore.files import lines_to_bytes
from tmcore.report.file_names import with_safe_names


def study_files(corpus: Corpus) -> dict[str, bytes]:
    """study.toml names every file but the test set's, so that outputs which are added later are found too."""
    source, target = safe_tag(corpus.source_lang), safe_tag(corpus.target_lang)
    if source.lower() == target.lower():
        source, target = UNNAMED_LANGUAGES
    files: dict[str, bytes] = {}

    def written(name: str, lines: list[Any]) -> str:
        files[name] = lines_to_bytes(line or "" for line in lines)
        return name

    def each_written(pattern: str, texts: Mapping[str, list[Any]]) -> dict[str, str]:
        return {name: written(pattern.format(stem), texts[name]) for stem, name in _stems(texts).items()}

    about: dict[str, Any] = {
        "name": corpus.name,
        "description": corpus.description,
        "source_lang": corpus.source_lang,
        "target_lang": corpus.target_lang,
        "references": [
            written(f"references/ref{number}.{target}", lines)
            for number, lines in enumerate(corpus.extra_references, 2)
        ],
    }
    if corpus.has_source:
        written(f"test.{source}", corpus.test.source)
    if corpus.has_references:
        written(f"test.{target}", corpus.test.target)
    tables = {
        split: {
            "source": written(f"{split}.{source}", pairs.source),
            "target": written(f"{split}.{target}", pairs.target),
        }
        for split, pairs in corpus.splits.items()
        if split != "test"
    }
    tables["systems"] = each_written(f"systems/{{}}.{target}", corpus.systems)
    tables["labels"] = each_written("labels/{}.txt", corpus.labels)
    tables["scores"] = {}
    for stem, metric in _stems(corpus.own_scores).items():
        if rows := list(_score_rows(corpus, metric)):
            tables["scores"][metric] = f"scores/{stem}.csv"
            files[f"scores/{stem}.csv"] = _csv([("line", "system", "score", "rater"), *rows])
    for key, is_lower in ("lower_is_better", True), ("higher_is_better", False):
        about[key] = [metric for metric in tables["scores"] if corpus.lower_is_better.get(metric) is is_lower]

    lines = [f"{key} = {_toml(value)}" for key, value in about.items() if value]
    for heading, table in tables.items():
        if table:
            lines += ["", f"[{heading}]", *(f"{_key(key)} = {_toml(file)}" for key, file in table.items())]
    return {"study.toml": lines_to_bytes(lines), **files}


def _score_rows(corpus: Corpus, metric: str) -> Iterator[tuple[object, ...]]:
    for system, means in corpus.own_scores[metric].items():
        for rater, scores in (corpus.ratings.get(metric, {}).get(system) or {"": means}).items():
            for line, score in enumerate(scores, 1):
                if not math.isnan(score):
                    yield line, system, score, rater


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode()


def _stems(named: Mapping[str, object]) -> dict[str, str]:
    """Map a distinct stem for a file's name to each name."""
    return with_safe_names({name: name for name in named})


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _toml(name)


def _toml(value: object) -> str:
    """JSON's strings and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False)
