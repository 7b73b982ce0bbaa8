"""A whole benchmark, beside sacrebleu's paired bootstrap over the same outputs."""

import string
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.timing import Row, timed, timed_command, timed_with_memory
from tmcore.corpus import Corpus, load_corpus
from tmcore.corpus.benchmarks import find_benchmark
from tmcore.files import write_lines
from tmcore.locations import SAMPLE_FOLDER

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


def _output_characters(corpora: Sequence[Corpus]) -> int:
    return sum(len(line) for corpus in corpora for output in corpus.systems.values() for line in output)


def _first_run(name: str, folder: Path, peer: str, peer_seconds: float) -> Row:
    seconds, megabytes = timed_with_memory("compare", folder)
    return row("compare, uncached", name, seconds, peer, peer_seconds, "10×", megabytes=megabytes)


def measure(data: Path) -> Iterator[Row]:
    mafand = data / "mafand"
    benchmark = find_benchmark(mafand)
    assert benchmark
    corpora = [direction.load() for direction in benchmark.directions]
    timed_command("run", SAMPLE_FOLDER / "mismatched", "--no-cache")  # compiles what is not yet compiled
    some = corpora[::5]
    peer = f"{_PEER}, timed on {len(some)} directions and scaled by the outputs' length"
    seconds = sum(map(_sacrebleu_seconds, some)) * _output_characters(corpora) / _output_characters(some)
    shown = f"MAFAND, {len(corpora)} directions, {sum(len(each.systems) for each in corpora)} outputs"
    yield _first_run(shown, mafand, peer, seconds)
    yield row("compare, cached", shown, timed_command("compare", mafand, repeats=3), target="2 s")

    with tempfile.TemporaryDirectory() as scratch:
        twice, few = Path(scratch, "twice"), Path(scratch, "few")
        for shift in 1, 2:
            for corpus in corpora:
                _write_study(corpus, twice / f"{corpus.name}-{shift}", shift)
        shown = f"MAFAND in two ciphers, {2 * len(corpora)} folders"
        yield _first_run(shown, twice, "the same, doubled", 2 * seconds)

        corpora = [load_corpus(data / name) for name in _FEW_SYSTEMS]
        for name, corpus in zip(_FEW_SYSTEMS, corpora, strict=True):
            _write_study(corpus, few / name)
        shown = f"{', '.join(_FEW_SYSTEMS)}, five outputs each"
        yield _first_run(shown, few, _PEER, sum(map(_sacrebleu_seconds, corpora)))
