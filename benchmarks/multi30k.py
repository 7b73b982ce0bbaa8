"""Wang and Lepage's use of Multi30k: train plus dev, split 80/10/10 at random.

python -m benchmarks.multi30k DATA OUT    where DATA holds the folder multi30k
"""

import random
import sys
from pathlib import Path

from tmcore.files import write_bytes

LANGUAGES = ("de", "en", "fr")
SEED = 1


def write_split(data: Path, out: Path) -> None:
    for language in LANGUAGES:
        files = [data / "multi30k" / f"{split}.{language}" for split in ("train", "dev")]
        lines = [line + b"\n" for file in files for line in file.read_bytes().splitlines()]
        random.Random(SEED).shuffle(lines)  # one seed and one length give every language the same order
        tenth = len(lines) // 10
        splits = {"test": lines[:tenth], "dev": lines[tenth : 2 * tenth], "train": lines[2 * tenth :]}
        for split, chosen in splits.items():
            write_bytes(out / f"{split}.{language}", b"".join(chosen))


if __name__ == "__main__":
    write_split(Path(sys.argv[1]), Path(sys.argv[2]))
