"""Several studies in one table: Table 4 of Knowles and Littell, with each study's verdicts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from tmcore.analysis.settings import SETTINGS, Settings
from tmcore.errors import InputError, check_choice
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.metrics.specs import METRICS, metric_label

if TYPE_CHECKING:
    from tmcore.study import Study

Summary = dict[str, Any]

_OF_THE_LANGUAGE = ("tokenize", "source_tokenize", "bertscore_model")  # settings that each study keeps
_MEMORIES = ("dev", "train", "all")
_BASELINES = [f"{kind} ({memory})" for kind in ("TM", "Oracle") for memory in _MEMORIES]


def same_settings(own: Settings, shared: Settings) -> Settings:
    """The `shared` settings, apart from those that a study chose for its languages."""
    return replace(shared, **{name: getattr(own, name) for name in _OF_THE_LANGUAGE})


def what_changed(own: Settings, used: Settings) -> str:
    """The settings in `used` that differ from a study's own, such as "beta 2"."""
    values = {name: getattr(used, name) for name in SETTINGS if getattr(used, name) != getattr(own, name)}
    return ", ".join(f"{name.replace('_', ' ')} {str(value).lower()}" for name, value in values.items())


def summary_for_table(study: Study, metrics: Sequence[str]) -> Summary:
    """What `tmlens run --json` prints. Another study's own scores stay empty in this one's column."""
    from tmcore.report.summary import summary  # a table of cached summaries needs no analyses

    if not study.corpus.has_references:
        raise InputError(f"{study.corpus.name} has no test references, so it has no scores to compare.")
    return summary(study, list(dict.fromkeys([*NGRAM_METRICS, *(m for m in metrics if m in study.metrics)])))


def headings_for(summaries: Sequence[Summary]) -> list[str]:
    """The language pair; where that repeats, with the study's name, and then with a number."""
    headings = [f"{each['source_lang']}-{each['target_lang']}" for each in summaries]
    for details in [each["name"] for each in summaries], range(1, len(summaries) + 1):
        uses = Counter(headings)
        headings = [h if uses[h] == 1 else f"{h} ({d})" for h, d in zip(headings, details, strict=True)]
    return headings


def _scores(found: Summary, metric: str) -> dict[str, object]:
    return {row["name"]: row.get(metric) for row in found["scores"]}


def _verdicts(found: Summary, metric: str) -> dict[str, object]:
    tests = [row for row in found["comparisons"] if row["metric"] == metric and row["p"] is not None]
    if "best_tm" not in found or not tests:
        return {}
    verdicts, scores = Counter(row["verdict"] for row in tests), _scores(found, metric)
    best = (min if metric in found["lower_is_better"] else max)(tests, key=lambda row: row["delta"])
    return {
        "Best system": scores[best["system"]],
        "Best system minus best TM": best["delta"],
        "Systems that beat the best TM": f"{verdicts['better']} of {len(tests)}",
        "Systems within noise of it": f"{verdicts['within noise']} of {len(tests)}",
    }


def _signature_differences(summaries: Sequence[Summary], metric: str) -> list[dict[str, object]]:
    """For each study, the parts of a metric's signature that not all share, such as its tokeniser."""
    found = [re.search(rf"(?:^| ){re.escape(metric)}=\[(.*?)\]", each["signature"]) for each in summaries]
    parts = [signature[1].split("|") if signature else [] for signature in found]
    own = [[part for part in each if any(other and part not in other for other in parts)] for each in parts]
    return [{"Signatures differ in": ", ".join(each) or None} for each in own]


def table_of_summaries(
    summaries: Sequence[Summary], metrics: Sequence[str] = ("chrf",), rescored: Sequence[str] = ()
) -> pd.DataFrame:
    """`rescored` has, for each study, the settings that it took from the first one."""
    for metric in metrics:
        if not any(metric in each["scores"][0] for each in summaries):
            check_choice("metric", metric, METRICS)
    rows: list[list[object]] = []

    def add(columns: list[dict[str, object]], metric: str = "", first: Sequence[str] = ()) -> None:
        for name in dict.fromkeys([*first, *(name for column in columns for name in column)]):
            if any(column.get(name) is not None for column in columns):
                rows.append([name, metric_label(metric), *(c.get(name) for c in columns)])

    sizes = [{f"{split.capitalize()} pairs": size for split, size in s["sizes"].items()} for s in summaries]
    add(sizes, first=["Train pairs", "Dev pairs"])
    for metric in metrics:
        add([_scores(each, metric) for each in summaries], metric, _BASELINES)
        add([_verdicts(each, metric) for each in summaries], metric)
        add(_signature_differences(summaries, metric), metric)
    add([{"Splits": each.get("mismatch", {}).get("verdict")} for each in summaries])
    add([{"Scored anew with": settings or None} for settings in rescored])
    return pd.DataFrame(rows, columns=["name", "metric", *headings_for(summaries)], dtype=object)


def side_by_side(studies: Iterable[Study], metrics: Sequence[str] = ("chrf",)) -> pd.DataFrame:
    """Set studies side by side, with a column for each. All are scored under the first one's settings.

    Given a generator, it holds one study in memory at a time.
    """
    summaries, rescored, shared = [], [], None
    for study in studies:
        shared = shared or study.settings
        settings = same_settings(study.settings, shared)
        rescored.append(what_changed(study.settings, settings))
        scored = study.with_settings(**vars(settings)) if rescored[-1] else study
        summaries.append(summary_for_table(scored, metrics))
    return table_of_summaries(summaries, metrics, rescored)
