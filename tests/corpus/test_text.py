"""Line-aligned text."""

import bz2
import gzip
import lzma
import subprocess
import sys

import pytest
import sacrebleu

from tmcore.corpus import load_corpus, read_lines, read_pairs
from tmcore.errors import InputError


def pairs_of(write, source, target, **options):
    folder = write({"a.en": source, "a.fr": target})
    pairs = read_pairs(folder / "a.en", folder / "a.fr", **options)
    return list(zip(pairs.source, pairs.target, strict=True))


def study_of(write, source, reference, output, **options):
    return load_corpus(write({"test.en": source, "test.fr": reference, "systems/a.fr": output}), **options)


@pytest.mark.parametrize("source", ["a\nb", "a\nb\n\n\n", "a\r\nb\r\n \r\n", "\ufeffa\n\ufeffb\n", "a\rb\r"])
def test_line_ends_and_marks_do_not_matter(write, source):
    assert pairs_of(write, source, "x\ny\n") == [("a", "x"), ("b", "y")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_of_notepad_and_excel(write, encoding):
    text = "l’été à Noël\r\nœuf € 5\r\n".encode(encoding)
    assert pairs_of(write, "a\nb\n", text) == [("a", "l’été à Noël"), ("b", "œuf € 5")]


@pytest.mark.parametrize("inside", ["\r", "\x0b", "\x0c", "\x85", "\u2028", "\u2029"])
def test_only_a_line_feed_ends_a_line(write, inside):
    assert pairs_of(write, f"one{inside}two\n", "un deux\n") == [(f"one{inside}two", "un deux")]


def test_an_empty_line_keeps_its_place(write):
    assert pairs_of(write, "a\n\nc", "x\ny\nz") == [("a", "x"), ("", "y"), ("c", "z")]
    assert pairs_of(write, "a\nb\n", "x\n\n\n\n") == [("a", "x"), ("b", "")]


def test_empty_references_and_outputs_are_kept(write):
    corpus = study_of(write, "a\nb\nc\n", "x\n\nz\n", "x\ny\n\n")
    assert (corpus.test.target, corpus.systems["a"]) == (["x", "", "z"], ["x", "y", ""])


@pytest.mark.parametrize(("output", "count"), [("x\n", 1), ("x\ny\nz\n", 3)])
def test_an_output_of_another_length_is_refused(write, output, count):
    with pytest.raises(InputError, match=rf"systems/a.fr has {count} lines? but .*test.en\) has 2"):
        study_of(write, "a\nb\n", "x\ny\n", output)


def test_unequal_or_empty_sides_are_refused(write):
    with pytest.raises(InputError, match=r"a.en has 3 lines but a.fr has 2"):
        pairs_of(write, "a\nb\nc\n", "x\ny\n")
    with pytest.raises(InputError, match=r"a.en and a.fr yield no pairs"):
        pairs_of(write, "", "\n")


@pytest.mark.parametrize("names", [("ref.txt", "src.txt"), ("a.en", "b.en"), ("a.fr", "a.en"), ("x", "hyp")])
def test_the_first_file_is_the_source_whatever_its_name(one, names):
    assert read_pairs(one(names[0], "a\tb"), one(names[1], "x\ty")).source == ["a\tb"]


def test_a_mistyped_path_is_not_found(tmp_path):
    for read in (read_lines, read_pairs, load_corpus):
        with pytest.raises(InputError, match=r"nowhere.txt: not found"):
            read(tmp_path / "nowhere.txt")


def test_composed_and_decomposed_text_agree_unless_nfc_is_off(write):
    def chrf(**options):
        corpus = study_of(write, "summer\n", "été\n", "e\u0301te\u0301\n", **options)
        return sacrebleu.corpus_chrf(corpus.systems["a"], [corpus.test.target]).score

    assert chrf() == 100
    assert chrf(nfc=False) < 50


def test_a_damaged_byte_does_not_turn_utf8_into_windows_1252(one):
    with pytest.raises(InputError, match="damaged character on line 2"):
        read_lines(one("a.txt", "été\n".encode() + b"ab\xffc\n" + "où\n".encode()))


@pytest.mark.parametrize("content", ["привет, как дела\n".encode("cp1251"), bytes(range(256))])
def test_other_encodings_and_binary_files_are_refused(one, content):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_lines(one("a.txt", content))


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files_load_and_cut_ones_do_not(one, suffix, module):
    packed = module.compress("été\nb\n".encode())
    assert read_lines(one(f"a.txt.{suffix}", packed)) == ["été", "b"]
    with pytest.raises(InputError, match="damaged"):
        read_lines(one(f"a.txt.{suffix}", packed[:-6]))


def test_wmt_sgml_gives_its_segments(one):
    content = (
        '<refset>\n<doc docid="a">\n<seg id="1">a &amp; b</seg>\n<seg id="2">c</seg>\n</doc>\n</refset>\n'
    )
    assert read_lines(one("ref.sgm", content)) == ["a & b", "c"]


def test_loading_text_imports_no_heavy_library(sample_data):
    script = (
        "import sys; from tmcore.corpus import load_corpus; load_corpus(sys.argv[1]);"
        "print({'pandas', 'lxml', 'numba', 'pyarrow', 'pooch'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, sample_data / "matched"], capture_output=True, text=True
    )
    assert done.stdout.strip() == "set()", done.stderr


@pytest.mark.parametrize(("name", "start"), [("a.pdf", b"%PDF-1.7\n\xe2\xe3"), ("a.docx", b"PK\x03\x04\0\0")])
def test_a_pdf_or_word_file_is_not_read(one, name, start):
    with pytest.raises(InputError, match="kind of file is not read"):
        read_pairs(one(name, start), one("b.de", "a\n"))
