"""Benchmarks that need no benchmark.toml: a folder of studies, and WMT's metrics data."""

import glob
from pathlib import Path

from tmcore.corpus import sources, vocabulary
from tmcore.corpus.benchmarks.directions import Benchmark, Direction
from tmcore.corpus.formats import TABLE_SUFFIXES, suffix_of
from tmcore.corpus.formats.no_data import has_other_suffix
from tmcore.corpus.inputs import STUDY_FILE
from tmcore.errors import InputError

_METRICS_FILES = (
    "sources/{}.txt", "references/{}.*", "documents/{}.docs", "system-outputs/{}/*",
    "human-scores/{}.*.seg.score",
)  # fmt: skip


def metrics_data(folder: Path, root: Path | None) -> Benchmark | None:
    pairs = sorted(path.stem for path in folder.glob("sources/*-*.txt"))
    if len(pairs) < 2 or not (folder / "references").is_dir():
        return None
    directions = []
    for pair in pairs:
        paths = [
            path
            for pattern in _METRICS_FILES
            for path in sorted(folder.glob(pattern.format(glob.escape(pair))))
        ]
        names = tuple(path.relative_to(folder).as_posix() for path in paths)
        source, _, target = pair.partition("-")
        directions.append(Direction(pair, folder, source, target, names, root=root))
    strays = sorted(path for path in folder.glob("system-outputs/*") if path.name not in pairs)
    stray = {f"system-outputs/{path.name}": "sources/ has no such pair" for path in strays}
    return Benchmark(folder.name, directions, stray=stray)


def _holds_a_study(names: list[str]) -> bool:
    """One system's folder may hold a copy of the test set, but a study has more than that."""
    tests = [name for name in names if "test" in vocabulary.split_in(name)]
    has_sides = len(tests) > 1 or any(suffix_of(name) in TABLE_SUFFIXES for name in tests)
    has_more = any(vocabulary.split_in(n) in ("train", "dev") or n.startswith("systems/") for n in names)
    return STUDY_FILE in names or (has_sides and has_more)


def _is_part_of_a_study(folder: Path) -> bool:
    """`test/`, `systems/` and `tok/` lie inside one study."""
    is_copy = not vocabulary.processing(vocabulary.tokens(folder.name))[1]
    return is_copy or folder.name.lower() in vocabulary.SPLITS or bool(vocabulary.folder_kind(folder.name))


def study_folders(folder: Path, root: Path | None) -> Benchmark | None:
    entries = sorted(path for path in folder.iterdir() if not sources.is_clutter(path.name))
    folders = [path for path in entries if path.is_dir() and not (path / sources.EXPORT_MARK).exists()]
    files = [path.name for path in entries if not path.is_dir() and not has_other_suffix(path.name)]
    if len(folders) < 2 or any(map(vocabulary.split_in, files)):
        return None
    directions, failed, stray, whole = [], {}, dict.fromkeys(files, "it lies in no study's folder"), 0
    for path in folders:
        try:
            names = [file.name for file in sources.in_folder(sources.locate(path, root), root)]
        except InputError as error:
            failed[path.name] = str(error)
            continue
        is_whole = _holds_a_study(names) and not _is_part_of_a_study(path)
        whole += is_whole
        if is_whole or (any(map(vocabulary.split_in, names)) and not _is_part_of_a_study(path)):
            directions.append(Direction(path.name, path, root=root))
        else:
            stray[f"{path.name}/"] = "it holds no study"
    return Benchmark(folder.name, directions, failed, stray) if whole > 1 else None
