import json
import random
import re
from dataclasses import asdict, replace

import pytest

from tmcore.analysis.checks import checks
from tmcore.analysis.evaluation import Evaluation
from tmcore.corpus import Pairs, load_corpus
from tmcore.corpus.checks import Finding, run_checks


@pytest.fixture(scope="module")
def clean(sample_data):
    return load_corpus(sample_data / "matched")


def found(corpus, kind):
    return [finding for finding in checks(Evaluation(corpus)) if finding.kind == kind]


def with_output(corpus, lines):
    return replace(corpus, systems={"mine": list(lines)})


def with_pairs(corpus, *pairs):
    sources, targets = zip(*pairs, strict=True)
    return replace(corpus, dev=Pairs([*corpus.dev.source, *sources], [*corpus.dev.target, *targets]))


@pytest.mark.parametrize(
    "name", ["de-hsb", "es-tar", "es-hch", "de-rm", "en-ja", "formats/wmttest2022.en-liv.all.xml"]
)
def test_real_corpora_raise_no_warning(real_data, name):
    assert [finding for finding in run_checks(load_corpus(real_data / name)) if finding.warning] == []


def test_other_real_corpora_raise_no_warning(real_data):
    sides = [real_data / "iu-en" / f"sample.{language}" for language in ("iu", "en")]
    for corpus in (
        load_corpus(real_data / "multi30k", "fr", "de"),
        load_corpus(test=sides, systems=sides[1]),
    ):
        assert [f for f in run_checks(corpus) if f.warning and f.kind != "is-reference"] == []


def test_the_sample_raises_no_warning(clean):
    assert not any(finding.warning for finding in checks(Evaluation(clean)))


@pytest.mark.parametrize(
    ("kind", "pairs", "line"),
    [
        ("empty", [(" ", "nur hier")], 1),
        ("duplicates", [("said twice", "zweimal"), ("said twice", "zweimal")], 2),
        ("conflicts", [("one source", "erstens"), ("one source", "zweitens")], 1),
        ("length-ratio", [("Short.", "sehr lang " * 30)], 1),
        ("copied", [("Left as it is", "Left as it is")], 1),
        ("subwords", [("a piece", "ein St@@ ück")], 1),
    ],
)
def test_a_faulty_pair_is_counted_and_shown(clean, kind, pairs, line):
    [finding] = [f for f in found(with_pairs(clean, *pairs), kind) if f.where == "dev"]
    shown = finding.examples[0]
    assert (finding.count, shown.line, (shown.text, shown.beside)) == (
        1,
        len(clean.dev) + line,
        pairs[line - 1],
    )


@pytest.mark.parametrize("shift", [1, -1, 2])
def test_a_slip_is_found_about_where_it_starts(clean, shift):
    def slipped(lines):
        if shift > 0:
            return [*lines[:80], *["Eine Zeile zu viel."] * shift, *lines[80:-shift]]
        return [*lines[:80], *lines[81:], "Ende."]

    in_train = replace(clean, train=replace(clean.train, target=slipped(clean.train.target)))
    for corpus, where in (
        (in_train, "train"),
        (with_output(clean, slipped(clean.systems["t5-small"])), "mine"),
    ):
        [finding] = found(corpus, "slipped")
        assert (finding.where, finding.warning) == (where, True)
        assert abs(int(re.search(r"line (\d+)", finding.message)[1]) - 81) <= 5
        assert f"{abs(shift)} line" in finding.message
        assert ("behind" in finding.message) == (shift > 0)


def test_a_split_that_slips_far_is_found(clean):
    lines = clean.train.target
    train = replace(clean.train, target=[*lines[:200], *lines[230:], *clean.dev.target[:30]])
    [finding] = found(replace(clean, train=train), "slipped")
    assert "30 lines ahead of the source" in finding.message


def test_a_short_slip_is_found_in_a_large_file(real_data):
    corpus = load_corpus(real_data / "de-hsb")
    lines = corpus.train.target
    lines[100_000:100_060] = [*lines[100_001:100_060], lines[100_000]]
    [finding] = found(corpus, "slipped")
    assert finding.where == "train (train.2021.de.gz)"
    assert abs(finding.examples[0].line - 40_001) <= 10


def test_a_shuffled_output_is_found(clean):
    lines = random.Random(0).sample(clean.test.target, len(clean.test))
    assert [finding.where for finding in found(with_output(clean, lines), "unaligned")] == ["mine"]


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_the_swapped_split_is_named(clean, split):
    pairs = clean.splits[split]
    findings = found(replace(clean, **{split: Pairs(pairs.target, pairs.source)}), "swapped")
    assert [(finding.where, finding.warning) for finding in findings] == [(split, True)]


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("subwords", lambda source, target: target.replace("e", "e@@ ", 1)),
        ("subwords", lambda source, target: target.replace(" ", " ▁")),
        ("decoder-marks", lambda source, target: f"H-{len(source)}\t-0.5\t{target}"),
        ("decoder-marks", lambda source, target: f"{len(source)} ||| {target} ||| -0.5"),
        ("decoder-marks", lambda source, target: f"deu_Latn {target}"),
        ("decoder-marks", lambda source, target: f"{target}</s>"),
        ("decoder-marks", lambda source, target: repr([target])),
        ("tokenised", lambda source, target: re.sub(r"([.,])", r" \1", target)),
        ("copied", lambda source, target: source),
        ("wrong-language", lambda source, target: source + "!"),
        ("empty", lambda source, target: ""),
        ("is-reference", lambda source, target: target),
    ],
)
def test_a_faulty_output_raises_a_warning(clean, kind, change):
    corpus = with_output(clean, map(change, clean.test.source, clean.test.target, strict=True))
    [finding] = [f for f in found(corpus, kind) if f.where == "mine"]
    assert finding.warning
    assert finding.count > 100
    assert finding.examples[0].beside == corpus.systems["mine"][finding.examples[0].line - 1]


def test_overlap_is_exact(clean):
    test = list(zip(clean.test.source, clean.test.target, strict=True))
    corpus = with_pairs(clean, *test[10:20], (test[30][0], "anders"))
    memory = set(zip(corpus.dev.source, corpus.dev.target, strict=True))
    [finding] = [f for f in found(corpus, "overlap") if "dev" in f.message]
    assert (finding.count, finding.warning) == (sum(pair in memory for pair in test), True)
    assert 31 in [example.line for f in found(corpus, "source-overlap") for example in f.examples]


def test_what_reading_changed_is_reported_without_text_in_the_message(write):
    files = {
        "train.csv": "ZEBRA title\nsource,target\nZEBRA,café ZEBRA\n".encode("cp1252"),
        "train.2.json": '{"ZEBRA one": "a", "ZEBRA two": "b", "ZEBRA three": "c"}',
        "test.src": "a\nZEBRA\n".encode("utf-16"),
        "test.ref": "我今天很高兴我今天很高兴\ne\u0301 ZEBRA\n",
    }
    findings = run_checks(load_corpus(write(files)))
    assert {(f.kind, f.where, f.count, f.warning) for f in findings} >= {
        ("encoding", "train.csv", 1, True),
        ("encoding", "test.src", 2, False),
        ("title", "train.csv", 1, False),
        ("nfc", "test.ref", 1, False),
        ("unused", "train.2.json", 1, True),
        ("unnamed-language", "test", 2, True),
    }
    assert [(e.line, e.text) for f in findings if f.kind == "nfc" for e in f.examples] == [(2, "é ZEBRA")]
    assert not any("ZEBRA" in finding.message + finding.where for finding in findings)


def test_findings_survive_json(clean):
    findings = run_checks(
        with_output(with_pairs(clean, ("a", ""), ("a", "b"), ("a", "c")), clean.test.source)
    )
    assert [Finding.from_dict(json.loads(json.dumps(asdict(f)))) for f in findings] == findings != []
