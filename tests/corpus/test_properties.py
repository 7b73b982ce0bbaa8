"""Written then read gives the same pairs, and damage gives our own error."""

import bz2
import gzip
import io
import lzma
import random
import unicodedata
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.corpus.writers import WRITERS, delimited, workbook
from tmcore.corpus import load_corpus, read_pairs
from tmcore.corpus.checks import run_checks
from tmcore.errors import InputError

LETTERS = st.characters(categories=["L", "M", "N", "P", "S"]) | st.sampled_from(
    " \"',;|<>&\\é\u0301\u00a0\u2028"
)
SEGMENTS = st.text(LETTERS, min_size=1, max_size=30).map(lambda text: f"w{text}w")
PAIRS = st.lists(st.tuples(SEGMENTS, SEGMENTS), min_size=1, max_size=6)


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def packed(name, content, suffix):
    packers = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
    return name + suffix, zipped(name, content) if suffix == ".zip" else packers[suffix](content)


def normal(pairs):
    return [[unicodedata.normalize("NFC", text) for text in side] for side in zip(*pairs, strict=True)]


@pytest.mark.slow
@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=30)
@example(pairs=[("w0w", "w00000ក㐀㐀㐀w")], suffix="")  # the first could pass for a code
@given(pairs=PAIRS, suffix=st.sampled_from(["", ".gz", ".bz2", ".xz", ".zip"]))
def test_written_then_read(one, name, pairs, suffix):
    read = read_pairs(one(*packed(name, WRITERS[name](pairs), suffix)), source_lang="en", target_lang="fr")
    assert [read.source, read.target] == normal(pairs)


@pytest.mark.slow
@given(
    pairs=PAIRS,
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    end=st.sampled_from(["\n", "\r\n"]),
)
def test_lines_written_then_read(one, pairs, encoding, end):
    sides = zip(("a.en", "a.fr"), zip(*pairs, strict=True), strict=True)
    read = read_pairs(*(one(name, end.join(lines).encode(encoding)) for name, lines in sides))
    assert [read.source, read.target] == normal(pairs)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["", ".gz", ".zip"])
@pytest.mark.parametrize("name", WRITERS)
def test_damage_gives_our_own_error(one, name, suffix):
    name, whole = packed(name, WRITERS[name]([("One, two", "Un été"), ('A "b"', "C")] * 3), suffix)
    chance, refused = random.Random(0), 0
    for _ in range(60):
        at = chance.randrange(len(whole))
        damage = chance.choice(
            [b"", chance.randbytes(1) + whole[at + 1 :], whole[at + 5 :], b'"<{\0' + whole[at:]]
        )
        try:
            read_pairs(one(name, whole[:at] + damage))
        except InputError:
            refused += 1
    assert refused


NAME_PARTS = [
    "train",
    "dev",
    "test",
    "en",
    "de",
    "fr",
    "src",
    "ref",
    "hyp",
    "tok",
    "systems",
    "labels",
    "scores",
    "a",
    "1",
    "txt",
    "csv",
    "tmx",
    "en-de",
    "mt",
    "zip",
    "_",
    "-",
]


@pytest.mark.slow
@settings(max_examples=300)
@given(
    names=st.sets(st.lists(st.sampled_from(NAME_PARTS), min_size=1, max_size=3).map(".".join), max_size=6),
    base=st.sampled_from([(), ("test.en", "test.de"), ("test.src", "test.ref"), ("test.csv",)]),
    folder=st.sampled_from(["", "systems/", "labels/", "scores/m/", "references/", "train/", "other/"]),
    content=st.sampled_from(["", "a\nb\n", "source,target\na,b\n", "a\tb\n", "hyp\na\n", "1\n2\n"]),
    languages=st.sampled_from([(), ("en", "de"), ("de",)]),
)
def test_any_folder_loads_or_gives_our_own_error(tmp_path_factory, names, base, folder, content, languages):
    study = tmp_path_factory.mktemp("any")
    (study / folder).mkdir(parents=True, exist_ok=True)
    for name in base:
        (study / name).write_text("source,target\na,b\n")
    for name in names:
        (study / folder / name).write_text(content)
    try:
        corpus = load_corpus(study, *languages)
    except InputError as error:
        assert str(error)
    else:
        assert all(len(lines) == len(corpus.test) for lines in corpus.systems.values())
        assert all(finding.message for finding in run_checks(corpus))


def _as_text(rows, separator, encoding):
    return delimited(rows, separator).decode().encode(encoding)


@pytest.mark.parametrize(
    ("suffix", "save"),
    [
        ("csv", lambda rows: _as_text(rows, ",", "utf-8-sig")),
        ("csv", lambda rows: _as_text([["Export"], [], *rows, [], []], ";", "cp1252")),
        ("csv", lambda rows: b"sep=;\r\n" + _as_text(rows, ";", "utf-8")),
        ("txt", lambda rows: _as_text(rows, "\t", "utf-16")),
        (
            "tsv",
            lambda rows: _as_text(
                [[cell.upper() for cell in rows[0][:2]] + rows[0][2:], *rows[1:]], "\t", "utf-8"
            ),
        ),
        ("xlsx", lambda rows: workbook({"Tabelle1": [["Export"], [], *rows]})),
    ],
)
def test_a_study_saved_by_excel_or_notepad_is_the_same(write, sample_data, suffix, save):
    study = load_corpus(sample_data / "matched")
    files = {}
    for name, pairs in study.splits.items():
        columns = {"source": pairs.source, "reference": pairs.target} | (
            study.systems if name == "test" else {}
        )
        files[f"{name}.{suffix}"] = save([list(columns), *map(list, zip(*columns.values(), strict=True))])
    again = load_corpus(write(files), "en", "de")
    assert [(p.source, p.target) for p in again.splits.values()] == [
        (p.source, p.target) for p in study.splits.values()
    ]
    assert again.systems == study.systems
