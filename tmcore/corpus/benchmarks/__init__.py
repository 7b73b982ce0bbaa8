"""Finds the directions of a benchmark, each a study of its own. Files are listed, and no text is read."""

from pathlib import Path

from tmcore.corpus import sources
from tmcore.corpus.benchmarks.directions import Benchmark, Direction
from tmcore.corpus.benchmarks.layouts import metrics_data, study_folders
from tmcore.corpus.benchmarks.patterns import is_benchmark_file, read_benchmark_file
from tmcore.corpus.inputs import STUDY_FILE

__all__ = ["BENCHMARK_FILE", "Benchmark", "Direction", "find_benchmark"]

BENCHMARK_FILE = "benchmark.toml"


def find_benchmark(path: str | Path, root: Path | None = None) -> Benchmark | None:
    """Open a benchmark.toml, a folder of studies or WMT's metrics data. Return None for a single study."""
    real = sources.locate(Path(path), root)
    if not real.is_dir():
        is_named = real.name == BENCHMARK_FILE or (real.suffix == ".toml" and is_benchmark_file(real, root))
        return read_benchmark_file(real, root) if is_named else None
    if (real / STUDY_FILE).exists():
        return None
    if (real / BENCHMARK_FILE).exists():
        return read_benchmark_file(real / BENCHMARK_FILE, root)
    return metrics_data(real, root) or study_folders(real, root)
