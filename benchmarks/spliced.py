"""Large studies made by seeded splicing of real sentences, so that lines are new but the language is real."""

import random
from pathlib import Path

from tmcore.corpus import Pairs, load_corpus
from tmcore.files import write_lines


def splice(pairs: Pairs, count: int, seed: int) -> Pairs:
    """Each pair is the start of one real pair and the end of another, cut at the same share on both sides."""
    draw = random.Random(seed)
    sides = [[line.split() for line in side] for side in (pairs.source, pairs.target)]
    spliced: tuple[list[str], list[str]] = [], []
    for _ in range(count):
        first, second, cut = draw.randrange(len(pairs)), draw.randrange(len(pairs)), draw.uniform(0.25, 0.75)
        for words, lines in zip(sides, spliced, strict=True):
            head, tail = words[first], words[second]
            lines.append(" ".join(head[: round(cut * len(head))] + tail[round(cut * len(tail)) :]))
    return Pairs(*spliced)


def write_study(data: Path, folder: Path, train: int, test: int, systems: int) -> Path:
    """A de-hsb study of any size. Its systems are the reference with more and more words replaced."""
    real = load_corpus(data / "de-hsb", "de", "hsb").splits
    splits = {
        "train": splice(real["train"], train, 1),
        "dev": real["dev"],
        "test": splice(real["test"], test, 2),
    }
    for name, pairs in splits.items():
        write_lines(folder / f"{name}.de", pairs.source)
        write_lines(folder / f"{name}.hsb", pairs.target)
    draw, words = random.Random(3), " ".join(real["dev"].target).split()
    for system in range(systems):
        noise = 0.3 + 0.5 * system / systems
        output = (
            " ".join(draw.choice(words) if draw.random() < noise else word for word in line.split())
            for line in splits["test"].target
        )
        write_lines(folder / "systems" / f"system-{system:02}.hsb", output)
    (folder / "study.toml").write_text('source_lang = "de"\ntarget_lang = "hsb"\n')
    return folder
