"""The map, the verdict and the repairs, on small and large corpora.

`python -m benchmarks.mismatch DATA` draws the manual's maps instead. They hold no word of the corpora.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.spliced import splice
from benchmarks.timing import Row, timed, timed_command
from tmcore import Study, plots
from tmcore.cache import Results
from tmcore.cleaning import clean
from tmcore.corpus import Corpus, load_corpus
from tmcore.report.images import figure_images

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def _load(data: Path, pair: str) -> Corpus:
    source, target = pair.split("-")
    return load_corpus(data / pair, source, target)


def _described(corpus: Corpus) -> str:
    return f"{corpus.name}, {sum(map(len, corpus.splits.values())):,} pairs"


def _uncached(work: Callable[[Study], object], corpus: Corpus, repeats: int = 2) -> float:
    return timed(lambda: work(Study(corpus, results=Results(on_disk=False))), repeats)


def measure(data: Path) -> Iterator[Row]:
    small, large = _load(data, "es-tar"), _load(data, "de-hsb")
    huge = replace(large, name="spliced de-hsb", train=splice(large.splits["train"], 1_300_000, 1))
    for corpus in small, large, huge:
        seconds = _uncached(plots.mismatch_map, corpus)
        yield Row("The map of both sides, labelled and drawn", _described(corpus), seconds, target="4 s")
        yield Row("The verdict", _described(corpus), _uncached(Study.verdict, corpus))
    for corpus, target in (small, ""), (large, "30 s"):
        seconds = _uncached(lambda study: clean(study, resplit=True), corpus, repeats=1)
        yield Row("Re-splitting", _described(corpus), seconds, target=target)
        options = "-s", corpus.source_lang, "-t", corpus.target_lang, "--resplit", "--no-cache"
        with tempfile.TemporaryDirectory() as out:
            seconds = timed_command("clean", data / corpus.name, "--out", out, *options)
        feature = "Re-splitting, with the scores before and after"
        yield Row(feature, _described(corpus), seconds, target=target, interface="command")


def draw_maps(data: Path) -> None:
    studies = {pair: Study(_load(data, pair)) for pair in ("es-tar", "es-hch", "de-hsb")}
    figures = {f"map-{pair}": plots.mismatch_map(study, quoted=()) for pair, study in studies.items()}
    for name, image in figure_images(figures, ["png"]).items():
        (IMAGES / name).write_bytes(image)


if __name__ == "__main__":
    draw_maps(Path(sys.argv[1]))
