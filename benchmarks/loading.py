"""Loading and checking: against a plain Python read, a whole-tree XML parse, and the search."""

import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

import tmcore
from benchmarks.timing import Row, timed
from tmcore.corpus import Pairs, load_corpus, read_pairs
from tmcore.corpus.checks import run_checks
from tmcore.files import write_lines

LINE_PAIRS = 1_000_000

_PEAK_MEMORY = """
import re, sys
from lxml import etree
from tmcore.corpus import read_pairs
def peak(): return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak()
{work}(sys.argv[1])
print((peak() - before) // 1024)
"""


def _plain_read(paths: list[Path]) -> list[list[str]]:
    sides = []
    for path in paths:
        with path.open(encoding="utf-8") as file:
            sides.append([unicodedata.normalize("NFC", line.rstrip("\n")) for line in file])
    return sides


def _lines(train: Pairs, folder: Path) -> Row:
    paths = [folder / "train.de", folder / "train.hsb"]
    for path, lines in zip(paths, (train.source, train.target), strict=True):
        write_lines(path, islice(cycle(lines), LINE_PAIRS))
    ours, plain = timed(lambda: read_pairs(*paths), 3), timed(lambda: _plain_read(paths), 3)
    return Row(
        "Load text", f"{LINE_PAIRS:,} line pairs", ours, "plain read and NFC", plain, "at most 2× its time"
    )


def _extra_megabytes(work: str, path: Path) -> str:
    command = [sys.executable, "-c", _PEAK_MEMORY.format(work=work), str(path)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def _tmx(train: Pairs, folder: Path) -> Row:
    path = folder / "train.tmx"
    unit = '<tu><tuv xml:lang="de"><seg>{}</seg></tuv><tuv xml:lang="hsb"><seg>{}</seg></tuv></tu>'
    units = map(unit.format, map(escape, train.source), map(escape, train.target), strict=True)
    write_lines(path, ['<tmx version="1.4"><header srclang="de"/><body>', *units, "</body></tmx>"])
    size = f"{len(train):,} units, {path.stat().st_size // 1024**2} MB"
    if sys.platform == "linux":
        ours, tree = _extra_megabytes("read_pairs", path), _extra_megabytes("etree.parse", path)
        size += f"; {ours} MB of memory, where its XML tree takes {tree} MB"
    return Row("Load TMX", size, timed(lambda: read_pairs(path), 2), target="streams")


def measure(data: Path) -> Iterator[Row]:
    corpus = load_corpus(data / "de-hsb")
    train = corpus.splits["train"]
    with tempfile.TemporaryDirectory() as folder:
        yield _lines(train, Path(folder))
        yield _tmx(train, Path(folder))
    checks = timed(lambda: run_checks(corpus), 2)
    search = timed(lambda: tmcore.best_matches(corpus.test.source, train.source), 2)
    yield Row("Data checks", "de-hsb", checks, "one chrF search", search, "less than its time")
