"""A study's main results as plain data, and as the files that `tmlens run --out` writes."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from tmcore.analysis import findings
from tmcore.corpus.archive import SUFFIX
from tmcore.corpus.protection import protect_inputs
from tmcore.corpus.sources import EXPORT_MARK, exported
from tmcore.errors import InputError
from tmcore.files import lines_to_bytes, write_bytes, write_lines
from tmcore.report.tables import table_bytes
from tmcore.study import Study


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows with unrounded numbers, and None for a missing one."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def summary(study: Study, metrics: Sequence[str], test: str = "randomisation") -> dict[str, Any]:
    """What `tmlens run --json` prints."""
    corpus = study.corpus
    result = {
        "name": corpus.name,
        "source_lang": corpus.source_lang,
        "target_lang": corpus.target_lang,
        "sizes": {name: len(pairs) for name, pairs in corpus.splits.items()},
        "signature": study.signature(metrics),
        "scores": records(study.scores(metrics)),
        "comparisons": [row for metric in metrics for row in records(study.comparisons(metric, test=test))],
        "lower_is_better": [metric for metric in metrics if study.direction(metric) < 0],
        "withheld": study.withheld,
        "checks": list(map(asdict, study.checks())),
    }
    if not study.tms:
        return result
    without_leaks = [records(study.scores_without_leaks(metric).assign(metric=metric)) for metric in metrics]
    return result | {
        "best_tm": study.best_tm(),
        "shares": records(study.shares()),
        "mismatch": asdict(study.verdict()),
        "leakage": {
            "sentences": len(study.leaks()),
            "scores": [row for rows in without_leaks for row in rows],
        },
    }


def to_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False)


def tm_outputs(study: Study) -> dict[str, bytes]:
    """Each TM's and oracle's output as a text file, for a shared task's own scorer."""
    language = "".join(c for c in study.corpus.target_lang if c.isalnum() or c in "-_") or "txt"
    return {
        f"{study.kind(name).lower()}-{memory}.{language}": lines_to_bytes(study.output(name))
        for name, memory in (study.tms | study.oracles).items()
    }


def result_files(study: Study, metrics: Sequence[str], test: str = "randomisation") -> dict[str, bytes]:
    return tm_outputs(study) | {
        "scores.csv": table_bytes(findings.with_metric_labels(study.scores(metrics)), "csv"),
        "sentences.csv": table_bytes(study.sentences(), "csv"),
        "results.json": to_json(summary(study, metrics, test)).encode(),
    }


def write_results(study: Study, folder: Path, files: dict[str, bytes]) -> list[Path]:
    """Write `files` where they can neither replace the user's files nor be taken for inputs."""
    loose = (Path(path) for path in study.corpus.read_from if path and not path.lower().endswith(SUFFIX))
    protect_inputs(study.corpus, (folder / name for name in files))
    if any(path.parent == folder.resolve() for path in loose):
        raise InputError(f"{folder} holds inputs of this study. Give --out a folder of its own.")
    ours = exported(folder)
    if foreign := [name for name in files if name not in ours and (folder / name).exists()]:
        raise InputError(
            f"{folder / foreign[0]} was not written by TM Lens. Move it, or choose another --out."
        )
    write_lines(folder / EXPORT_MARK, dict.fromkeys([*ours, *files]))
    for name, content in files.items():
        write_bytes(folder / name, content)
    return [folder / name for name in files]
