"""The whole report, uncached, against compare-mt's report with its BLEU bootstrap on the same files."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row, timed, timed_command


def _compare_mt(study: Path, out: Path) -> None:
    outputs = sorted(study.glob("systems/*.tar"))
    command = [sys.executable, "-m", "compare_mt.compare_mt_main", study / "test.tar", *outputs]
    command += ["--compare_scores", "score_type=bleu,bootstrap=1000", "--output_directory", out]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def measure(data: Path) -> Iterator[Row]:
    study = data / "es-tar"
    with tempfile.TemporaryDirectory() as folder:
        report, saved = Path(folder, "report.html"), Path(folder, "es-tar.tmlens")
        ours = timed_command("report", study, "--out", report, "--no-cache", repeats=2)
        peer = timed(lambda: _compare_mt(study, Path(folder, "compare-mt")))
        size = f"es-tar, five systems; {report.stat().st_size / 1e6:.1f} MB"
        yield Row("Report, uncached", size, ours, "compare-mt", peer, "half its time, under 8 MB", "command")
        timed_command("save", study, "--out", saved)
        size = f"es-tar; {saved.stat().st_size / 1e6:.1f} MB"
        yield Row("Run on a saved study", size, timed_command("run", saved, repeats=2), interface="command")
