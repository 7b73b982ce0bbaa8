import random
import shutil

import pytest
import sacrebleu

from tmcore.analysis.factors.sources import from_table
from tmcore.corpus.sources import in_memory


@pytest.fixture
def table():
    def read(content, name="scores.csv"):
        return from_table(in_memory(name, content if isinstance(content, bytes) else content.encode()))

    return read


@pytest.fixture
def outputs(sample_data):
    """Scheme 3 equals the baseline, 19 has a third of the references, and 36 lacks half its lines."""
    base = (sample_data / "matched/systems/t5-small.de").read_text().splitlines()
    references = (sample_data / "matched/test.de").read_text().splitlines()
    chance = random.Random(1).random
    return {
        "baseline": base,
        "scheme-03": base,
        "scheme-19": [ref if chance() < 0.33 else line for line, ref in zip(base, references, strict=True)],
        "scheme-36": [line if chance() < 0.5 else "nichts" for line in base],
    }


@pytest.fixture
def folder(tmp_path, sample_data, outputs):
    path = shutil.copytree(sample_data / "matched", tmp_path / "study", ignore=shutil.ignore_patterns("*t5*"))
    for name, lines in outputs.items():
        (path / "systems" / f"{name}.de").write_text("\n".join(lines) + "\n")
    return path


@pytest.fixture
def sweep(folder, outputs):
    """With a second seed, 1 BLEU higher, but a failed run for scheme 19. Scheme 3 is best on dev."""
    references = [(folder / "test.de").read_text().splitlines()]
    rows = ["scheme,seed,bleu,chrf,dev_bleu"]
    for number, lines in zip([0, 3, 19, 36], outputs.values(), strict=True):
        bleu, chrf = (
            score(lines, references).score for score in (sacrebleu.corpus_bleu, sacrebleu.corpus_chrf)
        )
        second, dev = (1 if number == 19 else bleu + 1), (40 if number == 3 else 30)
        rows += [f"{number},1,{bleu},{chrf},{dev}", f"{number},2,{second},{chrf},{dev}"]
    (folder / "scheme-scores.csv").write_text("\n".join(rows) + "\n")
    return folder
