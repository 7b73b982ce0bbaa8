"""A study's main results as plain data, and as the files that `tmlens run --out` writes."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tmcore.analysis.headline import headline
from tmcore.analysis.verdict import verdict_without_leaks
from tmcore.analysis.view import View
from tmcore.corpus.archive import SUFFIX
from tmcore.errors import InputError
from tmcore.files import lines_to_bytes
from tmcore.output_folder import OutputFolder
from tmcore.plain_data import records, to_json
from tmcore.report.tables import labelled, table_bytes
from tmcore.study import Study


def summary(study: Study, metrics: Sequence[str], test: str = "randomisation") -> dict[str, Any]:
    """What `tmlens run --json` prints. Without references there are only checks, leaks and the mismatch."""
    corpus = study.corpus
    result = {
        "name": corpus.name,
        "source_lang": corpus.source_lang,
        "target_lang": corpus.target_lang,
        "sizes": {name: len(pairs) for name, pairs in corpus.splits.items()},
        "roles": list(map(asdict, corpus.roles)),
        **(_scores(study, metrics, test) if corpus.has_references else {}),
        "headline": headline(View.resolve(study), test),
        "checks": list(map(asdict, study.checks())),
    }
    if study.tms:
        unleaked = verdict_without_leaks(study)
        result["mismatch"] = {**asdict(study.verdict()), "without_leaks": unleaked and asdict(unleaked)}
    if study.tms and corpus.has_test and not corpus.has_references:
        result["leakage"] = {"sentences": len(study.leaks()), "scores": []}
    return result


def _scores(study: Study, metrics: Sequence[str], test: str) -> dict[str, Any]:
    for metric in metrics:
        study.statistics(metric, [*study.names, *study.floor_names])  # in one pass, which is quicker
    compared = metrics if study.systems else []
    result = {
        "signature": study.signature(metrics),
        "scores": records(study.scores(metrics)),
        "floors": records(study.floors(metrics)),
        "standing": records(study.standing(test=test)),
        "comparisons": [row for metric in compared for row in records(study.comparisons(metric, test=test))],
        "lower_is_better": [metric for metric in metrics if study.direction(metric) < 0],
        "withheld": study.withheld,
    }
    if not study.tms:
        return result
    without_leaks = [records(study.scores_without_leaks(metric).assign(metric=metric)) for metric in metrics]
    return result | {
        "best_tm": View.resolve(study).tm,
        "shares": records(study.shares()),
        "leakage": {
            "sentences": len(study.leaks()),
            "scores": [row for rows in without_leaks for row in rows],
        },
    }


def tm_outputs(study: Study) -> dict[str, bytes]:
    """Each TM's and oracle's output as a text file, for a shared task's own scorer."""
    language = "".join(c for c in study.corpus.target_lang if c.isalnum() or c in "-_") or "txt"
    scored = study.tms | study.oracles if study.corpus.has_references else study.tms
    return {
        f"{study.kind(name).lower()}-{memory}.{language}": lines_to_bytes(study.output(name))
        for name, memory in scored.items()
        if study.corpus.has_test
    }


def result_files(study: Study, metrics: Sequence[str], test: str = "randomisation") -> dict[str, bytes]:
    files = {"results.json": to_json(summary(study, metrics, test)).encode()}
    if study.corpus.has_references:
        files["scores.csv"] = table_bytes(labelled(study.scores(metrics)), "csv")
        files["sentences.csv"] = table_bytes(study.sentences(), "csv")
    return tm_outputs(study) | files


def results_folder(study: Study, path: str | Path, command: str, force: bool) -> OutputFolder:
    """A folder for a command's files, where they cannot later be taken for the study's inputs."""
    folder = OutputFolder(path, command, force=force, inputs=study.corpus.read_from)
    loose = (Path(file) for file in study.corpus.read_from if file and not file.lower().endswith(SUFFIX))
    if any(file.parent == folder.path.resolve() for file in loose):
        raise InputError(f"{folder.path} holds inputs of this study. Give --out a folder of its own.")
    return folder
