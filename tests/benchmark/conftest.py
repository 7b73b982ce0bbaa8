import random
import shutil

import pytest

from tmcore.benchmark.comparing import compare
from tmcore.files import write_lines

PAIRS = [("de", "fi"), ("de", "hu"), ("de", "pl"), ("de", "tr")]
NOISE = {"strong": 0.1, "middling-a": 0.45, "middling-b": 0.45, "weak": 0.8}
SIZES = {"train": 120, "dev": 40, "test": 80}

BENCHMARK_FILE = """name = "Made up"
both_directions = true
train = ["data/{src}-{tgt}/train.{src}", "data/{src}-{tgt}/train.{tgt}"]
dev = ["data/{src}-{tgt}/dev.{src}", "data/{src}-{tgt}/dev.{tgt}"]
test = ["data/{src}-{tgt}/test.{src}", "data/{src}-{tgt}/test.{tgt}"]
systems = "outputs/*_{src}_{tgt}.txt"
"""


def write_pair(folder, pair):
    """Two made-up languages that translate word for word, and systems that get a share of the words wrong."""
    draw = random.Random(str(pair))
    words = {lang: ["".join(draw.choices("aeiouklmnprst", k=6)) for _ in range(600)] for lang in pair}
    splits = {
        split: [draw.sample(range(600), draw.randint(6, 14)) for _ in range(size)]
        for split, size in SIZES.items()
    }
    if pair == ("de", "pl"):
        splits["train"][:60] = splits["test"][:60]
    for lang, other in pair, pair[::-1]:
        for split, sentences in splits.items():
            lines = [" ".join(words[lang][word] for word in sentence) for sentence in sentences]
            write_lines(folder / "data" / "-".join(pair) / f"{split}.{lang}", lines)
        for system, noise in (NOISE | ({"rare": 0.0} if "fi" in pair else {})).items():
            lines = [
                " ".join(
                    draw.choice(words[lang]) if draw.random() < noise else words[lang][word] for word in each
                )
                for each in splits["test"]
            ]
            if system == "weak" and pair == ("de", "pl"):  # it learnt the leaked lines by heart
                lines[:60] = [" ".join(words[lang][word] for word in each) for each in splits["test"][:60]]
            if system == "strong" and lang == "tr":
                lines = lines[2:] + lines[:2]
            write_lines(folder / "outputs" / f"{system}_{other}_{lang}.txt", lines)


def write_benchmark(folder):
    """Eight directions. Most of de-pl's test set leaks, and one output of de-tr has slipped."""
    for pair in PAIRS:
        write_pair(folder, pair)
    (folder / "benchmark.toml").write_text(BENCHMARK_FILE)
    return folder


@pytest.fixture(scope="session")
def benchmark(tmp_path_factory):
    return write_benchmark(tmp_path_factory.mktemp("benchmark"))


@pytest.fixture
def own_benchmark(benchmark, tmp_path):
    """A copy to change."""
    return shutil.copytree(benchmark, tmp_path / "benchmark")


@pytest.fixture(scope="session")
def results(benchmark, private_cache):
    return compare(benchmark, ["chrf", "ter"])
