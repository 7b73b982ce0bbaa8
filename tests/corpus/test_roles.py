"""From file names to a study."""

import gzip
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.corpus.writers import WRITERS
from tmcore.corpus import load_corpus
from tmcore.corpus.assemble import build_corpus
from tmcore.corpus.checks import run_checks
from tmcore.corpus.inputs import open_inputs
from tmcore.corpus.plan import Choices
from tmcore.corpus.roles.suggest import suggest_plan
from tmcore.corpus.sources import in_memory
from tmcore.errors import InputError


def named(names):
    """Files whose one line is their own name, so that a result shows where it came from."""
    return {name: gzip.compress(name.encode()) if name.endswith(".gz") else name for name in names.split()}


def outline(corpus):
    splits = [" ".join(map("+".join, zip(p.source, p.target, strict=True))) for p in corpus.splits.values()]
    extras = [f"ref={lines[0]}" for lines in corpus.extra_references]
    extras += [f"{name}={lines[0]}" for name, lines in (corpus.systems | corpus.labels).items()]
    return " | ".join([f"{corpus.source_lang}>{corpus.target_lang}", *splits, *extras])


def unused(corpus):
    return sorted(note.file for note in corpus.notes if note.kind in ("unused", "set-aside"))


BASIC = "train.en train.de test.en test.de"
BASIC_OUTLINE = "en>de | train.en+train.de | test.en+test.de"


@pytest.mark.parametrize(
    "expected",
    [
        "hsb>de | train.hsb-de.hsb.gz+train.hsb-de.de.gz train2021.hsb-de.hsb+train2021.hsb-de.de"
        " | devel.hsb-de.hsb+devel.hsb-de.de | devel_test.hsb-de.hsb+devel_test.hsb-de.de",
        "en>de | train.lc.norm.tok.en+train.lc.norm.tok.de | val.lc.norm.tok.en+val.lc.norm.tok.de"
        " | test_2016_flickr.lc.norm.tok.en+test_2016_flickr.lc.norm.tok.de",
        "src>tgt | src+ref | hyp=hyp",
        "src>tgt | source.txt+reference.txt | ref=ref2.txt | output=output.txt | domain=domain.txt",
        "src>tgt | src-train.txt+tgt-train.txt | src-val.txt+tgt-val.txt | src-test.txt+tgt-test.txt"
        " | pred=pred.txt",
        "src>tgt | corpus.src+corpus.tgt | test.src+test.ref | test=test.mt",
        "en>de | train_en.txt+train_de.txt | en_test.txt+de_test.txt",
        "en>de | corpus.en+corpus.de | newsdev2020.en+newsdev2020.de | newstest2020.en+newstest2020.de",
        "en>de | train/a.en+train/a.de | test/b.en+test/b.de | nllb-3.3b=nllb-3.3b.de",
        "en>de | en/train.txt+de/train.txt | en/test.txt+de/test.txt",
        "de>en | wmt22.de-en.src.de+wmt22.de-en.ref.A.en | ref=wmt22.de-en.ref.B.en"
        " | wmt22.hyp.X=wmt22.de-en.hyp.X.en",
        "eng_Latn>quy_Latn | dev/eng_Latn.dev+dev/quy_Latn.dev"
        " | devtest/eng_Latn.devtest+devtest/quy_Latn.devtest | a=systems/a.quy_Latn",
        "spanish>quechua | test.spanish+test.quechua | a=systems/a.quechua",
        "en>pt-BR | test.en+test.pt-BR | a=systems/a.pt-BR",
        "en>mt | train.en+train.mt | test.en+test.mt | a=systems/a.mt",
        "en>de | test.en+test.de | ref=references/b.de | gpt-3.5=systems/gpt-3.5 | no-bt=systems/no-bt.txt",
        "en>de | dev.en+dev.de | test.en+test.de | tuned-on-dev=tuned-on-dev.de",
        "en>de | test.en+test.de | test.nllb=test.nllb.de",
    ],
)
@pytest.mark.parametrize("form", ["folder", "zip", "loose"])
def test_names_from_real_projects(write, expected, form):
    names = [word.rpartition("=")[2] for word in expected.replace("+", " ").split()[1:] if word != "|"]
    folder = write(named(" ".join(names)), "study.en-de" if expected.startswith("en>de") else "study")
    paths = {"folder": [folder], "loose": [folder / name for name in names]}.get(form)
    corpus = load_corpus(paths or shutil.make_archive(folder, "zip", folder.parent, folder.name))
    assert (outline(corpus), unused(corpus)) == (expected, [])


def test_clutter_is_ignored_and_other_data_is_reported(write):
    clutter = (
        "README.md LICENSE .hidden __MACOSX/._a sweep/train.en scheme-scores.csv train.py systems/.DS_Store"
    )
    data = "all.de all.en dev.hyp old/test.de old/test.en test.fr"
    data += " train.bpe.de train.bpe.en train.en.gz train.mono.de"
    corpus = load_corpus(write(named(f"{BASIC} {clutter} {data}"), "en-de"))
    assert (outline(corpus), unused(corpus)) == (BASIC_OUTLINE, data.split())


def test_languages_are_asked_for_when_nothing_tells(write):
    folder = write(named(BASIC))
    with pytest.raises(InputError, match=r"hold de, en. Which is the source"):
        load_corpus(folder)
    with pytest.raises(InputError, match="hold de, en, and none is in fr"):
        load_corpus(folder, "en", "fr")
    with pytest.raises(InputError, match="both en"):
        load_corpus(folder, "en", "en")
    assert outline(load_corpus(folder, "en")) == outline(load_corpus(folder, None, "de")) == BASIC_OUTLINE


@pytest.mark.parametrize(
    "turn", [{"swap": True}, {"source_lang": "de"}, {"source_lang": "de", "target_lang": "en"}]
)
def test_a_swap_leaves_out_the_other_directions_systems(write, turn):
    about = {"study.toml": 'source_lang = "en"\ntarget_lang = "de"', "scores/comet/a.txt": "0.5"}
    corpus = load_corpus(write(named(f"{BASIC} systems/a.de systems/b.en systems/c.txt") | about), **turn)
    assert outline(corpus) == "de>en | train.de+train.en | test.de+test.en | b=systems/b.en"
    assert unused(corpus) == ["scores/comet/a.txt", "systems/a.de", "systems/c.txt"]
    added = write({"mine.txt": "0.5"}, "more") / "mine.txt"
    corpus = load_corpus(write({}), systems=added, scores={"comet": {"mine": added}}, **turn)
    assert (list(corpus.systems), corpus.own_scores) == (["mine", "b"], {"comet": {"mine": [0.5]}})


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (f"{BASIC} dev.en", "dev.en has no de file"),
        (f"{BASIC} train.2.de", "train.2.de has no en file"),
        ("train.en train.de", "No test set"),
        ("test.en test.de", "only a test set"),
        ("README.md", "No test set"),
    ],
)
def test_a_missing_file_is_named(write, names, message):
    with pytest.raises(InputError, match=message):
        load_corpus(write(named(names), "en-de"))


def test_systems_never_overwrite_each_other_or_a_baseline(write):
    files = named(f"{BASIC} systems/a.de systems/a.txt") | {
        "systems/TM (dev).de": "x",
        "systems/=1+1 <b>.de": "y",
    }
    corpus = load_corpus(write(files), systems=[write({"a.de": "z"}, "more") / "a.de"])
    assert sorted(lines[0] for lines in corpus.systems.values()) == [
        "systems/a.de",
        "systems/a.txt",
        "x",
        "y",
        "z",
    ]
    assert {"System TM (dev)", "=1+1 <b>"} < set(corpus.systems)
    assert sum(finding.kind == "renamed" for finding in run_checks(corpus)) == 4


def test_stated_roles_take_any_names_and_replace_a_folders(write, monkeypatch):
    monkeypatch.chdir(write(named(f"{BASIC} dev.en dev.de one.foo two.bar hyp.txt ref.txt gold"), "en-de"))
    corpus = load_corpus(
        train=["one.foo", "two.bar"],
        test="hyp.txt",
        references="gold",
        systems={"s": "ref.txt"},
        source_lang="en",
        target_lang="de",
    )
    assert outline(corpus) == "en>de | one.foo+two.bar | hyp.txt+gold | s=ref.txt"
    for name in "gold", "ref.txt":
        Path(name).unlink()
    assert outline(
        load_corpus(".", test=["dev.de", "dev.en"], source_lang="en", target_lang="de")
    ).startswith("en>de | train.en+train.de | dev.en+dev.de")


STUDY_FILE = """
name = "Mine"
description = "Some text"
source_lang = "en"
target_lang = "fr"
train = ["../memory.tmx", "b.fr", "b.en"]
references = ["second"]
[test]
source = { file = "t.csv", column = "question" }
target = { file = "t.csv", column = "answer" }
[systems]
big = { file = "t.csv", column = "guess" }
small = "o/1"
[labels]
topic = "o/2"
[scores.comet]
big = { file = "t.csv", column = "q" }
"TM (train)" = "o/3"
"""


def test_a_study_file_names_files_anywhere(write):
    write({"memory.tmx": WRITERS["a.tmx"]([("m", "n")])}, ".")
    table = "answer,question,guess,q\nx,a,g,0.5\n"
    folder = write(
        named("b.fr b.en second o/1 o/2 dev.en") | {"study.toml": STUDY_FILE, "t.csv": table, "o/3": "0,25"}
    )
    for path in (folder / "study.toml", folder):
        corpus = load_corpus(path)
        assert outline(corpus) == "en>fr | m+n b.en+b.fr | a+x | ref=second | big=g | small=o/1 | topic=o/2"
        assert corpus.own_scores == {"comet": {"big": [0.5], "TM (train)": [0.25]}}
        assert (corpus.name, corpus.description) == ("Mine", "Some text")
    assert unused(corpus) == ["dev.en"]
    assert outline(load_corpus(folder, "fr", "en")).startswith("fr>en | n+m b.fr+b.en | x+a")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name = ", "study.toml"),
        ('trian = "a"', "Unknown setting 'trian'"),
        ("train = 3", "needs a path"),
        ('[test]\nsrc = "a"', "Unknown key in test 'src'"),
        ('scores = "a"', "by metric and system"),
        ('test = "gone.tmx"', "gone.tmx: not found"),
    ],
)
def test_a_wrong_study_file_is_explained(write, content, message):
    with pytest.raises(InputError, match=message):
        load_corpus(write({"study.toml": content}))


def test_own_scores_load_and_are_checked(write):
    files = named(f"{BASIC} systems/a.de") | {
        "scores/comet/a.txt": "0.5\n",
        "scores/human/TM (train).txt": "-3",
    }
    assert load_corpus(write(files)).own_scores == {"comet": {"a": [0.5]}, "human": {"TM (train)": [-3]}}
    for content, message in (("inf", "not a number"), ("1,234", "not a number"), ("1\n2", "has 2 lines")):
        with pytest.raises(InputError, match=message):
            load_corpus(write({"scores/comet/a.txt": content}))
    with pytest.raises(InputError, match="one of: a"):
        load_corpus(write({"scores/comet/a.txt": "1", "scores/comet/b.txt": "1"}))


def test_a_guess_on_uploads_can_be_corrected():
    inputs = open_inputs(
        [in_memory(name, name.encode()) for name in ("src.txt", "ref.txt", "a.txt", "b.txt")]
    )
    plan = suggest_plan(inputs, Choices())
    assert list(build_corpus(inputs, plan).systems) == ["a", "b"]
    roles = tuple(replace(role, kind="reference") if role.file == "b.txt" else role for role in plan.roles)
    assert (
        outline(build_corpus(inputs, replace(plan, roles=roles)))
        == "src>tgt | src.txt+ref.txt | ref=b.txt | a=a.txt"
    )


@pytest.mark.parametrize(
    ("name", "languages", "sizes", "systems"),
    [
        ("de-hsb", (), [147_521, 2000, 2000], 0),
        ("de-hsb", ("hsb", "de"), [147_521, 2000, 2000], 0),
        ("es-tar", (), [14_720, 995, 1003], 5),
        ("es-tar", ("tar", "es"), [14_720, 995, 1003], 0),
        ("de-rm", (), [449, 511], 5),
        ("multi30k", ("fr", "en"), [29_000, 1014, 1000], 0),
    ],
)
def test_real_folders(real_data, name, languages, sizes, systems):
    corpus = load_corpus(real_data / name, *languages)
    assert ([len(pairs) for pairs in corpus.splits.values()], len(corpus.systems)) == (sizes, systems)
    assert (corpus.source_lang, corpus.target_lang) == (languages or tuple(name.split("-")))
    raw = (real_data / name / f"test.{corpus.target_lang}").read_text("utf-8")
    assert corpus.test.target == raw.removesuffix("\n").split("\n")


@pytest.mark.parametrize("languages", [(None, None), ("en", "de")])
def test_a_bare_tag_does_not_hide_the_units_with_a_region(write, languages):
    unit = '<tu><tuv xml:lang="{}"><seg>{}</seg></tuv><tuv xml:lang="{}"><seg>x</seg></tuv></tu>'
    units = (
        unit.format("en-US", "a", "de-DE") + unit.format("en", "b", "de") + unit.format("en-US", "c", "de-DE")
    )
    tmx = f'<tmx><header srclang="en"/><body>{units}</body></tmx>'
    folder = write({"train.tmx": tmx, "test.en": "t", "test.de": "t"})
    assert load_corpus(folder, *languages).train.source == ["a", "b", "c"]


def test_parts_may_differ_in_whether_they_name_a_region(write):
    folder = write(named("train.a.en train.a.de train.b.en-GB train.b.de-DE test.en test.de"))
    assert load_corpus(folder, "en", "de").train.target == ["train.a.de", "train.b.de-DE"]


def test_in_the_systems_folder_a_name_is_the_whole_stem(write):
    folder = write(named("test.en test.de systems/x.de systems/x.hyp.de") | {"systems/caf\udce9.de": "x"})
    assert set(load_corpus(folder).systems) == {"x", "x.hyp", "caf\ufffd"}


@pytest.mark.parametrize(
    ("output", "sentences"), [("red door\nzzz\n", 2), ("red door\n\n", 1), ("red door", 1)]
)
def test_a_blank_last_pair_counts_where_an_output_has_text_for_it(write, output, sentences):
    folder = write({"test.en": "a b\n\n", "test.de": "red door\n\n", "systems/a.de": output})
    assert len(load_corpus(folder).test) == sentences


@pytest.mark.parametrize(
    "header", ["Segment ID,Source,Human translation", "No.,Source (de),Reference", "#,German,Romansh"]
)
def test_a_reviewers_sheet_loads_unaided(write, header):
    rows = "".join(f"{n},Haus {n},chasa {n},la chasa {n}\n" for n in range(1, 4))
    corpus = load_corpus(write({"results.csv": f"{header},NLLB\n{rows}"}))
    assert (corpus.test.source[0], corpus.test.target[0], list(corpus.systems)) == (
        "Haus 1",
        "chasa 1",
        ["NLLB"],
    )
