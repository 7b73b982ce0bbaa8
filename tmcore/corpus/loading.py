"""Loads a folder of line-aligned text files."""

import tomllib
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from xopen import xopen

from tmcore.corpus.model import Corpus, Pairs, Part
from tmcore.errors import InputError

_SPLITS = {"train": "train", "dev": "dev", "valid": "dev", "val": "dev", "devel": "dev", "test": "test"}


def read_lines(path: str | Path, nfc: bool = True) -> list[str]:
    if not Path(path).is_file():
        raise InputError(f"{path}: not found.")
    with xopen(path, "rb", threads=0) as file:
        text = file.read().decode("utf-8-sig")
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    return [unicodedata.normalize("NFC", line) for line in lines] if nfc else lines


def read_pairs(
    path: str | Path,
    target_path: str | Path,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    nfc: bool = True,
) -> Pairs:
    source, target = read_lines(path, nfc), read_lines(target_path, nfc)
    if len(source) != len(target):
        raise InputError(f"{path} has {len(source):,} lines but {target_path} has {len(target):,}.")
    return Pairs(source, target, (Part(Path(path).name, len(source)),))


def load_corpus(
    paths: str | Path | Sequence[str | Path],
    source_lang: str | None = None,
    target_lang: str | None = None,
    *,
    nfc: bool = True,
    root: Path | None = None,
) -> Corpus:
    folder = Path(paths if isinstance(paths, str | Path) else paths[0]).resolve()
    if not folder.is_dir() or (root and not folder.is_relative_to(root.resolve())):
        raise InputError(f"{folder.name}: not found.")
    toml = folder / "study.toml"
    about = tomllib.loads(toml.read_text("utf-8")) if toml.exists() else {}
    first, _, second = folder.name.partition("-")
    source_lang = source_lang or about.get("source_lang", first)
    target_lang = target_lang or about.get("target_lang", second)
    splits: dict[str, Pairs] = {}
    for path in sorted([*folder.glob(f"*.{source_lang}"), *folder.glob(f"*.{source_lang}.gz")]):
        if split := _SPLITS.get(path.name.split(".")[0]):
            head, _, tail = path.name.rpartition(f".{source_lang}")
            new = read_pairs(path, folder / f"{head}.{target_lang}{tail}", nfc=nfc)
            old = splits.get(split, Pairs([], []))
            splits[split] = Pairs(old.source + new.source, old.target + new.target, old.parts + new.parts)
    if "test" not in splits:
        raise InputError(f"{folder.name} has no test set. Name the languages with -s and -t.")
    return Corpus(
        about.get("name", folder.name),
        str(source_lang),
        str(target_lang),
        splits["test"],
        splits.get("train"),
        splits.get("dev"),
        {p.stem: read_lines(p, nfc) for p in sorted(folder.glob(f"systems/*.{target_lang}"))},
        labels={p.stem: read_lines(p, nfc) for p in sorted(folder.glob("labels/*.txt"))},
        description=about.get("description", ""),
        nfc=nfc,
    )
