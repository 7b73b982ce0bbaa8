"""A whole benchmark, beside sacrebleu's paired bootstrap over the same outputs."""

import string
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import Row, timed, timed_command, timed_with_memory
from tmcore.corpus import Corpus, load_corpus
from tmcore.corpus.benchmarks import find_benchmark
from tmcore.files import write_lines

_PEER = "sacrebleu --paired-bs"
_FEW_SYSTEMS = ("es-tar", "es-hch", "de-rm")

row = partial(Row, interface="command")


def _write_study(corpus: Corpus, folder: Path, shift: int = 0) -> None:
    """With `shift`, each letter moves so far along the alphabet, so that copies share no search."""
    letters = string.ascii_lowercase
    cipher = str.maketrans(letters, letters[shift:] + letters[:shift])
    source, target = (lang + "x" * shift for lang in (corpus.source_lang, corpus.target_lang))
    files = {f"systems/{name}.txt": lines for name, lines in corpus.systems.items()}
    for name, pairs in corpus.splits.items():
        files |= {f"{name}.{source}": pairs.source, f"{name}.{target}": pairs.target}
    for name, lines in files.items():
        write_lines(folder / name, (line.translate(cipher) for line in lines))
    (folder / "study.toml").write_text(f'source_lang = "{source}"\ntarget_lang = "{target}"\n')


def _sacrebleu_seconds(corpus: Corpus) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        _write_study(corpus, Path(scratch))
        reference, outputs = Path(scratch, f"test.{corpus.target_lang}"), Path(scratch).glob("systems/*")
        command = [sys.executable, "-m", "sacrebleu", str(reference), "-i", *map(str, outputs)]
        command += ["--paired-bs", "-m", "bleu", "chrf", "-f", "text"]
        return timed(lambda: subprocess.run(command, check=True, capture_output=True))


def _uncached(name: str, folder: Path, peer: float, target: str = "", repeats: int = 2) -> Row:
    seconds, megabytes = min(timed_with_memory("compare", folder, "--no-cache") for _ in range(repeats))
    return row("compare, uncached", name, seconds, _PEER, peer, target, megabytes=megabytes)


def measure(data: Path) -> Iterator[Row]:
    mafand = data / "mafand"
    benchmark = find_benchmark(mafand)
    assert benchmark
    corpora = [direction.load() for direction in benchmark.directions]
    shown = f"MAFAND, {len(corpora)} directions, {sum(len(each.systems) for each in corpora)} outputs"
    timed_command("compare", mafand, "--no-cache")  # compiles what is not yet compiled
    peer = sum(map(_sacrebleu_seconds, corpora))
    yield _uncached(shown, mafand, peer, "10×")
    yield row("compare, filling the cache", shown, timed_command("compare", mafand), _PEER, peer, "10×")
    yield row("compare, cached", shown, timed_command("compare", mafand, repeats=3), target="2 s")

    with tempfile.TemporaryDirectory() as scratch:
        thrice, few = Path(scratch, "thrice"), Path(scratch, "few")
        for shift in range(3):
            for corpus in corpora:
                _write_study(corpus, thrice / f"{corpus.name}-{shift}", shift)
        shown = "MAFAND in three ciphers, 30 folders; the peer's time is tripled"
        yield _uncached(shown, thrice, 3 * peer, "10×", repeats=1)

        corpora = [load_corpus(data / name) for name in _FEW_SYSTEMS]
        for name, corpus in zip(_FEW_SYSTEMS, corpora, strict=True):
            _write_study(corpus, few / name)
        yield _uncached(
            f"{', '.join(_FEW_SYSTEMS)}, five outputs each", few, sum(map(_sacrebleu_seconds, corpora))
        )
