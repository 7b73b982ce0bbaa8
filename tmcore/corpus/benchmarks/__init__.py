"""Finds the directions of a benchmark, each a study of its own. Files are listed, and no text is read."""

from pathlib import Path

from tmcore.corpus import sources
from tmcore.corpus.benchmarks.directions import Benchmark, Direction
from tmcore.corpus.benchmarks.layouts import metrics_data, study_folders
from tmcore.corpus.benchmarks.patterns import is_benchmark_file, read_benchmark_file
from tmcore.corpus.inputs import STUDY_FILE

__all__ = ["BENCHMARK_FILE", "Benchmark", "Direction", "find_benchmark", "read_benchmark"]

BENCHMARK_FILE = "benchmark.toml"


def read_benchmark(path: str | Path, root: Path | None = None) -> Benchmark | None:
    """Open a benchmark.toml under any name, or the one in a folder. Return None if there is none."""
    real = sources.locate(Path(path), root)
    if real.is_dir():
        is_named = (real / BENCHMARK_FILE).exists() and not (real / STUDY_FILE).exists()
        real /= BENCHMARK_FILE
    else:
        is_toml = real.suffix.lower() == ".toml"
        is_named = real.name == BENCHMARK_FILE or (is_toml and is_benchmark_file(real, root))
    return read_benchmark_file(real, root) if is_named else None


def find_benchmark(path: str | Path, root: Path | None = None) -> Benchmark | None:
    """Open a benchmark.toml, a folder of studies or WMT's metrics data. Return None for a single study."""
    real, benchmark = sources.locate(Path(path), root), read_benchmark(path, root)
    if benchmark or not real.is_dir() or (real / STUDY_FILE).exists():
        return benchmark
    return metrics_data(real, root) or study_folders(real, root)
