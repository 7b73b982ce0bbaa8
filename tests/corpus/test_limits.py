"""Limits, and what a file cannot make the loader read or write."""

import gzip
import zipfile

import openpyxl
import pytest

from tests.corpus.writers import tmx_of, tu
from tmcore.corpus import limits, load_corpus, read_lines, read_pairs
from tmcore.corpus.inputs import open_inputs
from tmcore.corpus.sources import in_memory
from tmcore.errors import InputError

STUDY = {"train.en": "a", "train.de": "b", "test.en": "c", "test.de": "d"}


def test_a_long_segment_loads_up_to_the_limit(one):
    longest = "a" * limits.MAX_SEGMENT_CHARACTERS
    assert read_pairs(one("a.csv", f"source,target\n{longest},x")).source == [longest]
    with pytest.raises(InputError, match="line 2: a segment of 50,001 characters"):
        read_lines(one("a.txt", f"a\n{longest}a\n"))


def test_a_large_corpus_loads(one):
    assert len(read_lines(one("a.gz", gzip.compress(b"a short line\n" * 1_300_000, 1)))) == 1_300_000


def test_a_huge_file_is_refused_unread(one):
    path = one("a.txt", "")
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="more than 2,147,483,648 bytes"):
        read_lines(path)


def test_a_file_that_unpacks_too_far_is_refused(one, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 1024**2)
    content = b"a\n" * 2 * 1024**2
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.tsv", content)
    for path in (
        tmp_path / "a.zip",
        one("a.tsv.gz", gzip.compress(content)),
        one("a.xlsx", (tmp_path / "a.zip").read_bytes()),
    ):
        with pytest.raises(InputError, match="unpacks to more than 1 MB"):
            read_pairs(path)


def test_a_stray_cell_far_away_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "a"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="cells"):
        read_pairs(tmp_path / "a.xlsx")


def test_a_sparse_sheet_just_under_the_limit_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["AW1000000"] = "a"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="Delete the stray cells"):
        read_pairs(tmp_path / "a.xlsx")


def test_a_stray_cell_in_an_open_document_is_refused(tmp_path):
    row = '<table:table-row><table:table-cell {}/><table:table-cell office:value="1"/></table:table-row>'
    gap = '<table:table-row table:number-rows-repeated="1000000"/>'
    rows = row.format("") + gap + row.format('table:number-columns-repeated="900"')
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as file:
        file.writestr("content.xml", f"<table:table>{rows}</table:table>")
    with pytest.raises(InputError, match="cells, which is the limit"):
        read_pairs(tmp_path / "a.ods")


def test_too_many_cells_are_refused_before_they_are_parsed(one, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    with pytest.raises(InputError, match="more than 100 cells"):
        read_pairs(one("a.csv", "a,b\n" * 60 + '"never closed'))


def test_xml_loads_no_external_entity_and_no_endless_one(one):
    secret = one("secret.txt", "SECRET")
    definitions = one("a.dtd", '<!ENTITY e "SECRET">')
    nested = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(10))
    for doctype in (
        f'[<!ENTITY e SYSTEM "{secret.as_uri()}">]',
        f'SYSTEM "{definitions.as_uri()}"',
        f'[<!ENTITY % d SYSTEM "{definitions.as_uri()}"> %d;]',
        f'[<!ENTITY e "&e0;">{nested}<!ENTITY e10 "ha">]',
    ):
        with pytest.raises(InputError, match="malformed XML") as refusal:
            read_pairs(one("a.tmx", f"<!DOCTYPE tmx {doctype}>" + tmx_of(tu(("en", "a &e;"), ("fr", "x")))))
        assert "SECRET" not in str(refusal.value)


def test_a_zip_writes_nothing(tmp_path):
    with zipfile.ZipFile(tmp_path / "en-de.zip", "w") as archive:
        for name, text in STUDY.items():
            archive.writestr(f"../{name}", text)
    assert load_corpus(tmp_path / "en-de.zip").test.target == ["d"]
    assert [path.name for path in tmp_path.iterdir()] == ["en-de.zip"]
    assert not (tmp_path.parent / "test.de").exists()


def test_nothing_outside_the_root_is_read(write, tmp_path):
    outside = write(STUDY, "outside/en-de")
    root = write({"en-de/" + name: text for name, text in STUDY.items()}, "served")
    assert load_corpus("en-de", root=root).test.source == ["c"]
    (root / "link").symlink_to(outside)
    write({"up/study.toml": 'test = ["../../outside/en-de/test.en", "x"]'}, "served")
    write({"absolute/study.toml": f'train = "{outside.as_posix()}"'}, "served")
    (root / "en-de" / "systems").mkdir()
    (root / "en-de" / "systems" / "a.de").symlink_to(outside / "test.de")
    for path in (outside, "../outside/en-de", "../nowhere", "link", "up", "absolute", "en-de"):
        with pytest.raises(InputError, match="outside the folder"):
            load_corpus(path, root=root)


def test_an_uploaded_study_file_names_only_uploads(one):
    study_file = f'test = "{one("secret.tsv", "a b").as_posix()}"'.encode()
    with pytest.raises(InputError, match="not found among the files"):
        open_inputs([in_memory("study.toml", study_file)])


def test_a_folder_that_links_to_itself_loads(write):
    folder = write(STUDY, "en-de")
    (folder / "again").symlink_to(folder)
    assert load_corpus(folder).train.source == ["a"]
