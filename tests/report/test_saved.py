import io
import json
import math
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sacrebleu

from tmcore import files, saved
from tmcore.analysis import memories
from tmcore.annotations import MarkedLine
from tmcore.cache import Results, cache_size
from tmcore.catalogue import entries
from tmcore.corpus import Corpus, Pairs, limits, load_corpus
from tmcore.corpus.sources import in_memory
from tmcore.errors import InputError
from tmcore.report.page import report_bytes
from tmcore.report.summary import summary
from tmcore.study import Annotations, Settings, Study


def rewritten(path, target, member, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in dict.fromkeys([*old.namelist(), member]):
            content = old.read(name) if name in old.namelist() else b""
            new.writestr(name, change(content) if name == member else content)
    return target


def with_json(**changes):
    return lambda content: json.dumps(json.loads(content) | changes)


@pytest.mark.slow
def test_it_reopens_with_equal_results_and_computes_nothing(sample, tmp_path, monkeypatch):
    study = sample.with_settings(match="chrf++", threshold=20.0)
    study.annotations = Annotations({1, 200}, {3: "two\nlines"}, "Title", "Summary", {"factors": ["a"]})
    study.annotations.by_line["comments"] = {7: {"by": "a reader"}}
    study.annotations.unplaced.append(MarkedLine(4, "gone", "weg", note="kept"))
    study.save(tmp_path / "a.tmlens", ["ter"])
    tables = {entry.name: entry.result().table for entry in entries(study)}
    report, results = report_bytes(study, ["ter"]), summary(study, ["chrf", "ter"])

    monkeypatch.setenv("TMLENS_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(Results, "put", lambda *_: pytest.fail("a result was computed again"))
    monkeypatch.setattr(memories, "search", lambda *_, **__: pytest.fail("a search was run again"))
    reopened = Study.load(tmp_path / "a.tmlens")
    assert vars(reopened.corpus) | {"read_from": 0} == vars(study.corpus) | {"read_from": 0}
    assert (reopened.settings, reopened.annotations) == (study.settings, study.annotations)
    for entry in entries(reopened):
        pd.testing.assert_frame_equal(entry.result().table, tables[entry.name])
    assert summary(reopened, ["chrf", "ter"]) == results
    assert report_bytes(reopened, ["ter"]) == report


@pytest.mark.slow
def test_odd_text_survives_and_no_path_is_written(hostile, tmp_path):
    corpus = replace(
        hostile.corpus,
        name="not UTF-8: \udcff",
        extra_references=[[None, "a\nb", "\u2028", "\0", "e\u0301", "", "😀"]],
        own_scores={"rating": {"=1+1": [math.nan, *[0.1] * 6]}},
        ratings={"rating": {"=1+1": {"a": [math.nan, *[0.1] * 6]}}},
        lower_is_better={"rating": True},
        sweep_scores="name,bleu\n",
        read_from=frozenset(["/home/private/train.en"]),
    )
    Study(corpus).save(tmp_path / "a.tmlens")
    assert repr(load_corpus(tmp_path / "a.tmlens")) == repr(corpus)
    with zipfile.ZipFile(tmp_path / "a.tmlens") as packed:
        assert all(name.endswith((".json", ".npy")) for name in packed.namelist())
        assert not any(b"/home/private" in packed.read(name) for name in packed.namelist())


@pytest.mark.slow
def test_it_holds_slow_scores_but_nothing_of_a_study_that_shares_its_results(version_1, monkeypatch):
    study = Study.load(version_1)
    study.scores(["ter"])
    alone = zipfile.ZipFile(io.BytesIO(study.to_bytes())).namelist()
    other = Study(
        replace(study.corpus, systems={"private": ["secret@@ text"] * 4}), study.settings, study.results
    )
    assert "secret" in str(other.checks()) and len(other.scores())
    content = study.to_bytes()
    assert zipfile.ZipFile(io.BytesIO(content)).namelist() == alone

    monkeypatch.setattr(Results, "put", lambda *_: pytest.fail("TER was computed again"))
    assert Study.load([in_memory("a.tmlens", content)]).scores(["ter"]).equals(study.scores(["ter"]))


def test_version_1_opens(version_1):
    study = Study.load(version_1)
    corpus = study.corpus
    assert {name: len(pairs) for name, pairs in corpus.splits.items()} == {"train": 6, "dev": 3, "test": 4}
    assert (corpus.source_lang, corpus.target_lang, list(corpus.labels)) == ("en", "de", ["place"])
    assert corpus.train.origin(0) == ("train.csv", 2)
    assert study.settings == Settings(match="chrf++", seed=7)
    assert study.annotations == Annotations(
        {1, 3}, {3: "The memory has the wrong day."}, "Kitchen", "Four lines."
    )
    assert study.output("TM (train)")[0] == "Die Suppe ist noch heiß."
    expected = sacrebleu.corpus_chrf(corpus.systems["draft"], study.references).score
    assert study.corpus_scores("chrf", ["draft"]) == pytest.approx([expected])
    assert study.corpus_scores("rating", ["draft"]) == pytest.approx([4])


def test_version_1_keeps_its_searches(version_1, monkeypatch):
    monkeypatch.setattr(memories, "search", lambda *_, **__: pytest.fail("a search was run again"))
    assert Study.load(version_1).output("Oracle (all)")


@pytest.mark.slow
def test_its_results_never_enter_the_disk_cache(version_1, tmp_path, monkeypatch):
    monkeypatch.setenv("TMLENS_CACHE", str(tmp_path))
    study = Study.load(version_1)
    study.scores()
    study.with_settings(match="bleu").to_bytes()
    assert cache_size() == 0


@pytest.mark.slow
def test_commands_take_it_as_a_study(tmlens, version_1, tmp_path):
    def run(*arguments):
        return json.loads(tmlens("run", *arguments, "--json").stdout)

    (tmp_path / "new.de").write_text("Die Suppe\nist\nnoch\nheiß\n")
    tmlens("save", version_1, "--system", tmp_path / "new.de", "--seed", "8", "--out", tmp_path / "b.tmlens")
    result = run(tmp_path / "b.tmlens")
    assert "seed:8" in result["signature"] and "match=[chrF2++" in result["signature"]
    assert [row["name"] for row in result["scores"]][-2:] == ["draft", "new"]
    assert Study.load(tmp_path / "b.tmlens").annotations.starred == {1, 3}
    assert "Die Suppe ist noch heiß." in tmlens("match", version_1, "-q", "The soup is hot").stdout


def test_choices_that_it_can_and_cannot_follow(version_1, sample_data):
    turned = load_corpus(version_1, "de")
    assert (turned.test.source, turned.systems) == (load_corpus(version_1, "en", "de").test.target, {})
    refused = {
        "holds only en and de": {"target_lang": "fr"},
        "original files": {"nfc": False},
        "its own splits": {"dev": sample_data / "matched" / "dev.en"},
        "outside the folder": {"root": sample_data},
    }
    for message, options in refused.items():
        with pytest.raises(InputError, match=message):
            Study.load(version_1, **options)
    with pytest.raises(InputError, match="name it alone"):
        Study.load([version_1, sample_data / "matched"])


def pickled(_):
    np.save(file := io.BytesIO(), np.array([{}]), allow_pickle=True)
    return file.getvalue()


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("study.json", with_json(version=99), "newer TM Lens, in format 99"),
        ("study.json", with_json(format="other"), "not a saved study"),
        ("study.json", lambda _: "[", "damaged"),
        ("study.json", with_json(settings={"colour": 1}), "damaged"),
        ("study.json", with_json(settings={"threshold": "high"}), "damaged"),
        ("study.json", with_json(annotations={"starred": [99], "notes": {}}), "line that the test set lacks"),
        ("corpus.json", with_json(systems={"short": ["one line"]}), "list of 4 texts"),
        ("corpus.json", with_json(labels={"numbers": [1, 2, 3, 4]}), "list of 4 texts"),
        ("corpus.json", with_json(splits={}), "damaged"),
        ("results/key/array.npy", pickled, "damaged"),
    ],
)
def test_a_file_with_bad_content_is_refused(version_1, tmp_path, member, change, message):
    with pytest.raises(InputError, match=f"bad.tmlens.*{message}"):
        Study.load(rewritten(version_1, tmp_path / "bad.tmlens", member, change))


def test_a_cut_or_flipped_file_is_refused_or_unharmed(version_1, tmp_path):
    content, path, good = version_1.read_bytes(), tmp_path / "bad.tmlens", Study.load(version_1)
    for size in 0, 10, len(content) // 2, len(content) - 1:
        path.write_bytes(content[:size])
        with pytest.raises(InputError, match="damaged"):
            Study.load(path)
    for at in range(0, len(content), len(content) // 60):
        path.write_bytes(content[:at] + bytes([content[at] ^ 0xFF]) + content[at + 1 :])
        try:
            study = Study.load(path)
        except InputError:
            continue
        assert study.scores().equals(good.scores())


def test_an_oversized_file_is_refused(version_1, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 1024**2)
    with pytest.raises(InputError, match="unpacks to more than"):
        Study.load(rewritten(version_1, tmp_path / "a.tmlens", "corpus.json", lambda _: " " * 30_000_000))


@pytest.mark.slow
def test_saving_spares_its_input_and_survives_a_failed_write(version_1, tmp_path, monkeypatch):
    path, other = tmp_path / "a.tmlens", tmp_path / "b.tmlens"
    for each in path, other:
        each.write_bytes(version_1.read_bytes())
    study = Study.load(path)
    for target, message in (path, "is an input"), (tmp_path / "train.de", "ends in .tmlens"):
        with pytest.raises(InputError, match=message):
            study.save(target)

    def full(_):
        raise OSError("No space left")

    monkeypatch.setattr(files.os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        study.save(other)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [version_1.read_bytes()] * 2


def test_a_corpus_without_a_test_set_is_saved(version_1):
    corpus = load_corpus(version_1)
    corpus = Corpus("early", "en", "de", Pairs([], []), corpus.train, corpus.dev)
    content = saved.pack(corpus, Settings(), Results(on_disk=False), Annotations())
    assert load_corpus([in_memory("a.tmlens", content)]) == corpus
