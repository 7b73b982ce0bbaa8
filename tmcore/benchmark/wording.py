"""What a benchmark's results say, in plain sentences."""

import pandas as pd

from tmcore.analysis.wording import listed, with_verb
from tmcore.benchmark.ranking import ALPHA, FEWEST_FOR_A_TEST, counted_cells
from tmcore.benchmark.results import BenchmarkResults
from tmcore.corpus.model import counted
from tmcore.metrics.specs import metric_decimals, metric_label
from tmcore.report.tables import labelled

NOISE, UNDER_FLOOR, LEAK, MISALIGNED = "≈", "↓", "L", "†"

TEXT_STATEMENT = "This report holds no sentence of the corpora."
_MARKS_LEGEND = (
    f"Marks: {NOISE} within noise of the TM; {UNDER_FLOOR} no better than a floor, such as a copy of the "
    f"source; {LEAK} another verdict without the leaked lines; {MISALIGNED} misaligned with the test set."
)
SIZE_CAPTION = (
    "Each direction's best system and best TM, on the unleaked lines. Scores in different languages are not "
    "on one scale, so read the gap within a direction first."
)


def shown_directions(results: BenchmarkResults, metric: str | None = None) -> pd.DataFrame:
    """The table of directions for a reader, without the columns that no direction fills."""
    return labelled(results.directions(metric).dropna(axis="columns", how="all"), results.metric(metric))


def main_table(results: BenchmarkResults) -> pd.DataFrame:
    """A row for each direction of a benchmark, or a column for each study that was named."""
    return shown_directions(results) if results.is_benchmark else results.side_by_side()


def shown_ranking(results: BenchmarkResults, metric: str | None = None) -> pd.DataFrame:
    table = results.ranking(metric).rename(columns=lambda name: name.replace("_", " "))
    return labelled(table.rename(columns={"mean lead": "mean lead over TM"}), results.metric(metric))


def shown_cells(cells: pd.DataFrame) -> pd.DataFrame:
    """One direction's rows of `BenchmarkResults.cells`, for a reader."""
    cells = cells.assign(against_tm=cells["against_tm"].mask(cells["misaligned"], "misaligned"))
    headings = {"system": "system", "score": "score", "lead": "lead over TM", "against_tm": "against TM"}
    if is_changed_by_leaks(cells).any():
        headings |= {"unleaked_lead": "lead without leaks", "without_leaks": "verdict without leaks"}
    headings["against_floor"] = "against floor"
    return cells[list(headings)].rename(columns=headings).dropna(axis="columns", how="all")


def directions_caption(metric: str) -> str:
    return (
        f"Scores are {metric_label(metric)}, and train, dev and test count pairs. A test line leaks if train "
        "or dev holds it or nearly so. Splits says whether the three belong together. The floor is the best "
        "score that needs no translating. The TM is the best translation memory, which looks up the closest "
        "known sentence. Misaligned outputs are not counted."
    )


def leads_caption(metric: str, without_leaks: bool = False) -> str:
    lines = " on the unleaked lines" if without_leaks else ""
    lead = f"Each cell is a system's lead over that direction's best TM{lines}, in {metric_label(metric)}."
    return f"{lead} {_MARKS_LEGEND}"


def ranking_caption(results: BenchmarkResults, metric: str) -> str:
    cells = results.cells(metric)
    used = set(counted_cells(cells)["direction"])
    said = [
        f"Means over directions, in {metric_label(metric)}, without leaked lines and misaligned outputs. "
        "A system is ranked if at least half of the directions have it."
    ]
    if len(used) < FEWEST_FOR_A_TEST:
        said.append(f"A test over directions needs {FEWEST_FOR_A_TEST} of them, so all share one cluster.")
    else:
        said.append(
            f"Systems in one cluster cannot be told apart (Wilcoxon's signed-rank test, p > {ALPHA})."
        )
    if left_out := [name for name in cells["direction"].unique() if name not in used]:
        said.append(f"Left out, as most ranked systems are missing or misaligned there: {listed(left_out)}.")
    return " ".join(said)


def leader(results: BenchmarkResults, metric: str) -> str:
    ranking = results.ranking(metric)
    if ranking.empty:
        return "No system is in at least half of the directions, so none is ranked."
    first, level = ranking.iloc[0], ranking.loc[ranking["cluster"] == 1, "system"].tolist()[1:]
    said = f"{first['system']} ranks first over {counted(first['directions'], 'direction')}"
    if pd.notna(lead := first["mean_lead"]):
        points = f"{abs(lead):.{metric_decimals(metric)}f} {metric_label(metric)}"
        said += f", on average {points} {'ahead of' if lead >= 0 else 'behind'} the TM"
    if level and first["directions"] < FEWEST_FOR_A_TEST:
        return f"{said}. That is too few directions to tell systems apart."
    return f"{said}. It cannot be told apart from {listed(level)}." if level else f"{said}."


def _by_direction(cells: pd.DataFrame) -> str:
    counts = cells.groupby("direction", sort=False).size()
    return listed(f"{direction} ({counted(count, 'output')})" for direction, count in counts.items())


def findings(results: BenchmarkResults, metric: str) -> list[str]:
    """Who leads, how many outputs beat the TM, and what should be mended before the scores are trusted."""
    cells = results.cells(metric)
    if cells.empty:
        return ["No direction has a system's output yet, so the table gives only the baselines."]
    said, judged = [leader(results, metric)], cells.dropna(subset="against_tm")
    if len(judged):
        better = judged["against_tm"] == "better"
        said.append(f"{better.sum():,} of {counted(len(judged), 'output')} beat their direction's TM.")
        if count := (better & judged["against_floor"].isin(["within noise", "worse"])).sum():
            said[-1] += f" Of those, {count:,} {'does' if count == 1 else 'do'} no better than a floor."
    if len(changed := judged[is_changed_by_leaks(judged)]):
        said.append(f"Leaked test lines change the verdict in {_by_direction(changed)}.")
    if len(slipped := cells[cells["misaligned"]]):
        said.append(f"Misaligned with the test set, and so not judged: {_by_direction(slipped)}.")
    return said


def is_changed_by_leaks(cells: pd.DataFrame) -> pd.Series:
    return cells["without_leaks"].notna() & (cells["without_leaks"] != cells["against_tm"])


def problems(results: BenchmarkResults) -> list[str]:
    """The directions that failed, and the studies that were not scored with their own settings."""
    return [
        *(f"{name} is left out. {error}" for name, error in results.failed.items()),
        *(
            f"{each.name} is scored with {each.rescored}, like the others, and not with its own settings."
            for each in results.finished
            if each.rescored
        ),
    ]


def stray_files(results: BenchmarkResults) -> list[str]:
    """A sentence for each reason, since one often holds for many files."""
    files: dict[str, list[str]] = {}
    for file, why in results.stray.items():
        files.setdefault(why, []).append(file)
    return [
        f"{with_verb(names, 'is not used:', 'are not used. For each,')} {why.rstrip('.')}."
        for why, names in files.items()
    ]


def signatures(results: BenchmarkResults) -> list[str]:
    """Each part's signature. Where directions differ, as in their tokenisers, each form names its own."""
    users: dict[str, dict[str, list[str]]] = {}
    for each in results.finished:
        for part, signature in each.signatures.items():
            users.setdefault(part, {}).setdefault(signature, []).append(each.name)
    return [
        f"{part}: {signature}" if len(forms) == 1 else f"{part} ({', '.join(names)}): {signature}"
        for part, forms in users.items()
        for signature, names in forms.items()
    ]


def warnings(results: BenchmarkResults, briefly: bool = False) -> list[str]:
    """Each direction's data warnings, gravest first, and why any score is withheld.

    `briefly` keeps only each direction's first warning and its unused files, and counts the rest.
    """
    said, left_out = [], 0
    for each in results.finished:
        checks = [check for check in each.summary["checks"] if check["warning"]]
        kept = [check for check in checks if not briefly or check is checks[0] or check["kind"] == "unused"]
        left_out += len(checks) - len(kept)
        said += [f"{each.name}: {check['where']}: {check['message']}" for check in kept]
        said += [f"{each.name}: {reason}" for reason in each.summary["withheld"].values()]
    if left_out:
        said.append(f"The report and --json have {counted(left_out, 'further warning')}.")
    return said
