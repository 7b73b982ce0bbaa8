"""Each analysis's answer in a plain sentence. They hold names and figures, never corpus text."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from tmcore.analysis import comparison, leakage, mismatch, sentences, slices, thresholds
from tmcore.analysis.evaluation import Evaluation
from tmcore.metrics.options import METRIC_LABELS

_LISTED = 5


def decimals(study: Evaluation, metric: str) -> int:
    """One for scores out of 100; more for those, like BERTScore, that may run from 0 to 1."""
    return 3 if metric == "bertscore" or metric in study.own_scores else 1


def with_metric_labels(table: pd.DataFrame) -> pd.DataFrame:
    """Columns such as `chrf` and `bleu low` under the names that readers know."""
    ends = ("", " low", " high")
    return table.rename(
        columns={name + end: label + end for name, label in METRIC_LABELS.items() for end in ends}
    )


def listed(names: Iterable[str]) -> str:
    names = list(names)
    if len(names) > _LISTED:
        return f"{', '.join(names[: _LISTED - 1])} and {len(names) - _LISTED + 1} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _score(study: Evaluation, name: str, metric: str) -> str:
    return f"{study.corpus_scores(metric, [name])[0]:.{decimals(study, metric)}f} {study.label(metric)}"


def _verb(names: Sequence[str], one: str, several: str) -> str:
    return f"{listed(names)} {one if len(names) == 1 else several}"


def significance(
    study: Evaluation, metric: str = "chrf", against: str | None = None, test: str = "randomisation"
) -> str:
    table = comparison.comparisons(study, metric, against, test)
    if table.empty:
        return "There is no other system to compare."
    by_verdict = {verdict: rows["system"].tolist() for verdict, rows in table.groupby("verdict")}
    against = table["against"].iloc[0]
    if list(by_verdict) == ["better"] and len(table) > 1:
        return f"{'Both' if len(table) == 2 else f'All {len(table)}'} systems beat {against}."
    phrases = {
        "better": (f"beats {against}", f"beat {against}"),
        "within noise": (f"is within noise of {against}", f"are within noise of {against}"),
        "worse": (f"is worse than {against}", f"are worse than {against}"),
        "no score": ("cannot be compared by this metric",) * 2,
    }
    return " ".join(f"{_verb(by_verdict[v], *phrases[v])}." for v in phrases if v in by_verdict)


def baselines(study: Evaluation, metric: str = "chrf", test: str = "randomisation") -> str:
    best = study.best_tm(metric) if study.tms else study.ranked(study.systems, metric)[0]
    if metric in study.withheld:
        return f"{study.label(metric)} is withheld. {study.withheld[metric]}"
    if not study.tms:
        return f"The best system is {best}, at {_score(study, best, metric)}. A TM needs train or dev."
    if np.isnan(study.corpus_scores(metric, [best])[0]):
        return f"No TM has {study.label(metric)} scores, so the systems cannot be set against one."
    lead = f"Looking up the closest sentence scores {_score(study, best, metric)}, with {best}."
    if threshold := study.memories.matcher("source").threshold:
        unmatched = np.mean(study.match_scores(best) == 0)
        lead += f" The threshold of {threshold:g} leaves it no output for {unmatched:.0%} of sentences."
    return f"{lead} {significance(study, metric, test=test)}" if study.systems else lead


def data_match(study: Evaluation) -> str:
    found = mismatch.verdict(study)
    opening = {"matched": "The splits are well matched.", "mismatched": "The splits are mismatched."}
    return f"{opening.get(found.verdict, 'Cannot tell whether the splits match.')} {found.explanation}"


def share(study: Evaluation, system: str | None = None, tm: str | None = None, metric: str = "chrf") -> str:
    system, tm = study.system_or_best(system), study.tm_or_best(tm)
    good = sentences.gains(study, system, tm, metric).dropna()["MT at least as good"]
    if good.empty:
        return study.withheld.get(metric, f"{system} and {tm} do not both have {study.label(metric)} scores.")
    count = f"{good.sum():,} of {len(good):,} sentences ({good.mean():.1%})"
    return f"{system} is at least as good as {tm} on {count}."


def movement(study: Evaluation, system: str, against: str, metric: str = "chrf") -> str:
    if system == against:
        return "Choose two different systems."
    _, _, wins, ties, losses = comparison.head_to_head(study, metric, [system, against]).iloc[0]
    return (
        f"{system} is better than {against} on {wins:,} sentences, worse on {losses:,} and level on {ties:,}."
    )


def by_group(study: Evaluation, table: pd.DataFrame, metric: str = "chrf", unit: str = "") -> str:
    """For a table from `slices.slices`. `unit` follows each group's name."""
    signed = table.assign(
        group=(table["group"] + f" {unit}").str.rstrip(), score=table["score"] * study.direction(metric)
    ).dropna(subset="score")
    if signed.empty:
        return study.withheld.get(metric, "There are no scores to show.")
    best = signed.groupby(["group", "kind"], sort=False)["score"].max().unstack(sort=False)
    if len(best.columns) == 1:
        scores = best.iloc[:, 0]
        return f"Scores are best for {scores.idxmax()} and worst for {scores.idxmin()}."
    lead, places = best["system"] - best["TM"], decimals(study, metric)
    behind = lead.index[lead <= 0].tolist()
    if behind:
        return f"No system beats the TM in {'any group' if len(behind) == len(lead) else listed(behind)}."
    if len(lead) == 1:
        return f"The best system leads the TM by {lead.max():.{places}f} {study.label(metric)}."
    return (
        f"The best system leads the TM in every group: most for {lead.idxmax()} "
        f"({lead.max():.{places}f} {study.label(metric)}), "
        f"least for {lead.idxmin()} ({lead.min():.{places}f})."
    )


def lengths(study: Evaluation, metric: str = "chrf") -> str:
    table = slices.slices(study, "length", metric)
    return f"By source length: {by_group(study, table, metric, slices.length_unit(study))}"


def hybrid(study: Evaluation, system: str | None = None, tm: str | None = None, metric: str = "chrf") -> str:
    system, tm = study.system_or_best(system), study.tm_or_best(tm)
    row = thresholds.hybrid(study, tm, metric).set_index("system").loc[system]
    if pd.isna(row["threshold"]) or pd.isna(row["gain"]):
        return f"No threshold makes it worth taking {tm} in place of {system}."
    gain, low, high = (f"{row[part]:+z.{decimals(study, metric) + 1}f}" for part in ("gain", "low", "high"))
    change = f"{gain} {study.label(metric)} (95% interval {low} to {high})"
    if min(study.direction(metric) * row[["low", "high"]]) <= 0:
        return f"Taking {tm} for close matches brings no clear gain over {system} alone: {change}."
    return f"Taking {tm} from a match score of {row['threshold']}, and {system} below it, gains {change}."


def leaks(study: Evaluation, near: float = leakage.NEAR) -> str:
    kinds, memory = leakage.leaks(study, near)["kind"], " or ".join(study.memories.splits)
    if kinds.empty:
        return f"No test sentence has a duplicate or near duplicate in {memory}."
    counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.value_counts().items())
    return f"{len(kinds):,} of {len(study.corpus.test):,} test sentences also occur in {memory} ({counts})."


def zero_bleu(study: Evaluation) -> str | None:
    """Why corpus BLEU is 0 for outputs that do share words with the references."""
    order = study.settings.bleu_order
    totals = (statistics.sum(axis=0) for statistics in study.statistics("bleu", study.names))
    short = [
        name for name, total in zip(study.names, totals, strict=True) if total[0] and not total[order - 1]
    ]
    if not short:
        return None
    return f"Corpus BLEU is 0 for {listed(short)} because every segment is under {order} tokens. Use chrF."
