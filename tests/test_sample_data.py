"""Plain-file checks of the bundled sample studies."""

import unicodedata
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1] / "sample_data"
TRAIN_SIZES = {"matched": 550, "mismatched": 500}
SYSTEMS = ("t5-small", "flan-t5-small", "flan-t5-base")
SHARED_SIZES = {
    "dev.en": 150,
    "dev.de": 150,
    "test.en": 200,
    "test.de": 200,
    "labels/topic.txt": 200,
    **{f"systems/{system}.de": 200 for system in SYSTEMS},
}


def read_lines(study: str, name: str) -> list[str]:
    return (ROOT / study / name).read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("study", TRAIN_SIZES)
def test_files_have_one_clean_line_per_sentence(study: str) -> None:
    sizes = {"train.en": TRAIN_SIZES[study], "train.de": TRAIN_SIZES[study], **SHARED_SIZES}
    for name, size in sizes.items():
        lines = read_lines(study, name)
        assert len(lines) == size, name
        assert all(line.strip() for line in lines), name
        assert all(unicodedata.is_normalized("NFC", line) for line in lines), name


@pytest.mark.parametrize("study", TRAIN_SIZES)
def test_no_source_repeats_within_or_across_splits(study: str) -> None:
    splits = ("train.en", "dev.en", "test.en")
    sources = [line for name in splits for line in read_lines(study, name)]
    assert len(set(sources)) == len(sources)


@pytest.mark.parametrize("name", SHARED_SIZES)
def test_studies_share_everything_but_train(name: str) -> None:
    assert read_lines("matched", name) == read_lines("mismatched", name)
