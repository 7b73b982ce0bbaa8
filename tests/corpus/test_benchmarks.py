"""A benchmark.toml, a folder of studies and WMT's metrics data give one study for each direction."""

import pickle

import pytest

from tests.corpus.layouts import described, files_of
from tmcore.corpus import load_corpus
from tmcore.corpus.benchmarks import find_benchmark
from tmcore.corpus.benchmarks.suggesting import benchmark_file_text
from tmcore.errors import InputError

BY_PAIR = """
data/fr-bam/train.json=fr:ts,bam:tt data/fr-bam/test.json=fr:S,bam:R
data/en-bbj/train.json=en:us,bbj:ut data/en-bbj/test.json=en:os,bbj:ot
out/bam/mt5_fr_bam_news.txt=A out/bam/mt5_bam_fr_news.txt=B out/bam/big_fr_bam_rel_ft.txt=C
out/bbj/mt5_en_bbj_news.txt=ot~ out/bbj/mt5_bbj_en_news.txt=os~
"""
BY_PAIR_FILE = """
both_directions = true
train = "data/{src}-{tgt}/train.json"
test = "data/{src}-{tgt}/test.json"
systems = "out/*/*_{src}_{tgt}_*.txt"
"""
BY_PAIR_READ = {
    "en-bbj": "us>ut os>ot mt5_news=ot~",
    "bbj-en": "ut>us ot>os mt5_news=os~",
    "fr-bam": "ts>tt S>R big_rel_ft=C mt5_news=A",
    "bam-fr": "tt>ts R>S mt5_news=B",
}
ONE_SOURCE = """
data/aymara-spanish/train.es=ts data/aymara-spanish/train.aym=tt
data/wixarika-spanish/train.es=us data/wixarika-spanish/train.hch=ut
test_data/test.es=S test_data/test.aym=R test_data/test.hch=F
outputs/aym.results.1=A outputs/aym.results.2=B outputs/hch.results.1=C
"""
ONE_SOURCE_FILE = """
source_lang = "es"
train = ["data/*-spanish/train.{src}", "data/*-spanish/train.{tgt}"]
test = ["test_data/test.{src}", "test_data/test.{tgt}"]
systems = "outputs/{tgt}.results.*"
"""
ONE_SOURCE_READ = {"es-aym": "ts>tt S>R results.1=A results.2=B", "es-hch": "us>ut S>F results.1=C"}


def read(path):
    return {
        direction.name: described(direction.load(), names=True)
        for direction in find_benchmark(path).directions
    }


@pytest.mark.parametrize(
    ("layout", "content", "expected"),
    [(BY_PAIR, BY_PAIR_FILE, BY_PAIR_READ), (ONE_SOURCE, ONE_SOURCE_FILE, ONE_SOURCE_READ)],
    ids=["by pair", "one source"],
)
def test_patterns_as_written_and_as_suggested(write, layout, content, expected):
    folder = write(files_of(layout))
    for text in content, benchmark_file_text(folder, folder):
        write({"benchmark.toml": text})
        assert read(folder) == read(folder / "benchmark.toml") == expected


def test_a_multilingual_test_set_has_the_directions_that_have_outputs(write):
    layout = "devtest/eng_Latn.devtest=S devtest/deu_Latn.devtest=R devtest/fra_Latn.devtest=F"
    layout += " runs/a/eng_Latn-deu_Latn.txt=A runs/b/eng_Latn-deu_Latn.txt=B runs/a/fra_Latn-eng_Latn.txt=C"
    content = 'test = ["devtest/{src}.devtest", "devtest/{tgt}.devtest"]\nsystems = "runs/*/{src}-{tgt}.txt"'
    assert read(write(files_of(layout) | {"benchmark.toml": content})) == {
        "eng_Latn-deu_Latn": "S>R a=A b=B",
        "fra_Latn-eng_Latn": "F>S a=C",
    }


@pytest.mark.parametrize(
    "test_set",
    [
        "devtest/en.devtest=S devtest/de.devtest=R devtest/fr.devtest=F devtest/bem.devtest=C",
        "newstest2019-src.en.txt=S newstest2019-ref.de.txt=R newstest2019-ref.fr.txt=F",
        "en-de.jsonl=source:S,target:R en-fr.jsonl=source:S,target:F",
    ],
    ids=["FLORES", "NTREX", "WMT24++"],
)
def test_patterns_are_suggested_for_public_test_sets(write, test_set):
    folder = write(files_of(f"{test_set} out/a/en-de.txt=A out/b/en-fr.txt=B"))
    write({"benchmark.toml": benchmark_file_text(folder, folder)})
    assert read(folder) == {"en-de": "S>R a=A", "en-fr": "S>F b=B"}


def test_the_reverse_of_a_table_that_names_no_languages(write):
    layout = "en-de/test.csv=source:S,target:R en-de.txt=A de-en.txt=B"
    content = 'both_directions = true\ntest = "{src}-{tgt}/test.csv"\n[systems]\nmine = "{src}-{tgt}.txt"'
    expected = {"en-de": "S>R mine=A", "de-en": "R>S mine=B"}
    assert read(write(files_of(layout) | {"benchmark.toml": content})) == expected


def test_a_bad_direction_or_a_stray_file_is_reported_and_the_rest_go_on(write):
    bad = "data/en-zul/train.json=en:ts,zul:tt out/bam/mt5_fr_ewe_news.txt=A out/bam/cut_fr_bam_x.txt=ot"
    folder = write(files_of(f"{BY_PAIR} {bad}") | {"benchmark.toml": BY_PAIR_FILE})
    benchmark = find_benchmark(folder)
    assert read(folder) == BY_PAIR_READ
    assert "data/en-zul/test.json" in benchmark.failed["en-zul"]
    assert list(benchmark.stray) == ["out/bam/mt5_fr_ewe_news.txt"]
    corpus = pickle.loads(pickle.dumps(benchmark.direction("fr", "bam"))).load()
    assert [(note.kind, note.file) for note in corpus.notes] == [("unused", "out/bam/cut_fr_bam_x.txt")]


def test_one_direction_opens_as_a_study(write):
    folder = write(files_of(BY_PAIR) | {"benchmark.toml": BY_PAIR_FILE})
    assert described(load_corpus(folder, "bam", "fr"), names=True) == BY_PAIR_READ["bam-fr"]
    with pytest.raises(InputError, match="is a benchmark: en-bbj"):
        load_corpus(folder / "benchmark.toml")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('train = "{src}-{tgt}.tsv"', "names no test set"),
        ('test = "nowhere/{src}-{tgt}.tsv"', "no direction was found"),
        ('tset = "{src}-{tgt}.tsv"', "Unknown setting 'tset'"),
        ('test = "../{src}-{tgt}.tsv"', "outside the folder"),
        ('test = "*/../../{src}-{tgt}.tsv"', "outside the folder"),
    ],
)
def test_a_wrong_benchmark_file_is_explained(write, content, message):
    folder = write({"benchmark.toml": content})
    with pytest.raises(InputError, match=f"benchmark.toml: .*{message}"):
        find_benchmark(folder, root=folder)


def test_a_folder_of_studies(write):
    layout = "en-de/test.en=S en-de/test.de=R en-de/systems/a.de=A"
    layout += " hau/train.tsv=en:ts,ha:tt hau/test.tsv=en:S,ha:F"
    folder = write(files_of(f"{layout} en-fr/train.en=ts notes.txt=A plots/a.txt=B"))
    benchmark = find_benchmark(folder)
    good, bad, table = benchmark.directions
    assert (described(good.load()), described(table.load())) == ("S>R A", "ts>tt S>F")
    assert sorted(benchmark.stray) == ["notes.txt", "plots/"]
    with pytest.raises(InputError, match=r"train\.en has no"):
        bad.load()


@pytest.mark.parametrize(
    "layout",
    [
        "en/train.txt=ts en/test.txt=S de/train.txt=tt de/test.txt=R",
        "raw/train.tsv=:ts,:tt raw/test.tsv=:S,:R tok/train.tsv=:ts~,:tt~ tok/test.tsv=:S~,:R~",
        "a/test.en=S a/test.de=A b/test.en=S b/test.de=B",
        "dev/en.dev=ds dev/de.dev=dt devtest/en.devtest=S devtest/de.devtest=R devtest/fr.devtest=F",
    ],
)
def test_the_folders_of_one_study_are_no_benchmark(write, layout):
    folder = write(files_of(layout))
    assert (find_benchmark(folder), benchmark_file_text(folder, folder)) == (None, None)


def test_wmt_metrics_data(write):
    layout = """
        sources/en-de.txt=S references/en-de.refA.txt=R references/en-de.refB.txt=R2
        system-outputs/en-de/X.txt=A system-outputs/en-de/refB.txt=R2 documents/en-de.docs=:L,:N
        sources/zh-en.txt=os references/zh-en.refA.txt=ot system-outputs/zh-en/X.txt=ot~
    """
    scores = "".join(f"{name}\t{-n if n else None}\n" for name in ("X", "refB") for n in range(12))
    benchmark = find_benchmark(write(files_of(layout) | {"human-scores/en-de.mqm.seg.score": scores}))
    first, second = (direction.load(accept_guess=True) for direction in benchmark.directions)
    assert (described(first), described(second)) == ("S>R ref=R2 A labels=L labels=?", "os>ot ot~")
    assert (first.own_scores["mqm"]["X"][1:3], first.is_lower_better("mqm")) == ([-1, -2], False)


def test_mafand(real_data):
    benchmark = find_benchmark(real_data / "mafand")
    assert (len(benchmark.directions), benchmark.failed) == (10, {})
    corpus = benchmark.direction("fr", "bam").load()
    outputs = sorted((real_data / "mafand/model_predictions/bam").glob("*_fr_bam_*"))
    loose = load_corpus([real_data / "mafand/data/json_files/fr-bam", *outputs])
    assert (len(corpus.systems), corpus.systems, corpus.test.target) == (16, loose.systems, loose.test.target)
    assert corpus.systems["mt5_news"][0] == outputs[-5].read_text("utf-8").split("\n")[0]
