"""Benchmarks that were uploaded as a zip. Each is unpacked in the workspace, and read there as a folder."""

import shutil
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from tmcore.corpus.benchmarks import BENCHMARK_FILE, find_benchmark
from tmcore.corpus.plan import safe_tag
from tmcore.corpus.sources import DataFile, in_zip, reading, without_top_folder
from tmcore.corpus.vocabulary import split_in
from tmcore.files import stays_inside
from tmcore.workspace import private


def unpack_benchmark(file: DataFile, place: Path) -> Path | None:
    """Unpack a zip under `place`, and return its folder. Return None if it is no benchmark."""
    top, members = without_top_folder(in_zip(file))
    members = [member for member in members if stays_inside(member.name)]
    names = [PurePosixPath(member.name) for member in members]
    with_test_sets = {name.parts[0] for name in names if name.parent.name and "test" in split_in(name.name)}
    if PurePosixPath(BENCHMARK_FILE) not in names and len(with_test_sets) < 2:
        return None
    folder = private.make_private_folder(place) / safe_tag(top or PurePosixPath(file.name).stem)
    for member in members:
        with reading(member.name), member.open_raw() as stream:
            content = stream.read()
        private.write_private(folder / member.name, content)
    return folder if find_benchmark(folder, folder) else None


def keep_only(parent: Path, needed: Collection[Path]) -> None:
    """Remove the unpacked zips that hold none of the `needed` folders."""
    for place in parent.glob(private.ID_PATTERN):
        if not any(folder.is_relative_to(place) for folder in needed):
            shutil.rmtree(place)
