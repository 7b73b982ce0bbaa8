"""Wang and Lepage's use of Multi30k: train plus dev, split 80/10/10 at random.

python -m benchmarks.multi30k DATA OUT            where DATA holds the folder multi30k
python -m benchmarks.multi30k DATA OUT --scarce   keeps only the start of each split
"""

import argparse
import random
from pathlib import Path

from tmcore.files import write_bytes

LANGUAGES = ("de", "en", "fr")
SEED = 1
SCARCE_PAIRS = {"train": 6_000, "dev": 500, "test": 1_000}


def write_split(data: Path, out: Path, scarce: bool = False) -> None:
    for language in LANGUAGES:
        files = [data / "multi30k" / f"{split}.{language}" for split in ("train", "dev")]
        lines = [line + b"\n" for file in files for line in file.read_bytes().splitlines()]
        random.Random(SEED).shuffle(lines)  # one seed and one length give every language the same order
        tenth = len(lines) // 10
        splits = {"test": lines[:tenth], "dev": lines[tenth : 2 * tenth], "train": lines[2 * tenth :]}
        for split, chosen in splits.items():
            kept = chosen[: SCARCE_PAIRS[split]] if scarce else chosen
            write_bytes(out / f"{split}.{language}", b"".join(kept))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--scarce", action="store_true")
    write_split(**vars(parser.parse_args()))
