"""What MT tools write, and rows that are joined by their ids."""

import json

import pytest

from tests.corpus.layouts import described, files_of, lines_of
from tests.corpus.writers import delimited
from tmcore.corpus import load_corpus, read_lines, read_pairs
from tmcore.errors import InputError

S, R, R2, A, B = map(lines_of, ["S", "R", "R2", "A", "B"])
SHUFFLED = [7, 2, 11, 0, 5, 9, 1, 3, 10, 8, 6, 4]
TEST = files_of("test.en=S test.de=R")


def read(write, files, **options):
    return described(load_corpus(write(files), "en", "de", **options))


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(header, order, *columns):
    return delimited([header.split(","), *([column[n] for column in columns] for n in order)])


def sgml(kind, lines, order=(0, 1, 2), about=""):
    documents = (
        f'<doc docid="d{at}" {about}>\n<p>\n'
        + "".join(f'<seg id="{n + 1}">{lines[4 * at + n]}</seg>\n' for n in range(4))
        + "</p>\n</doc>\n"
        for at in order
    )
    return f'<{kind}set setid="x">\n{"".join(documents)}</{kind}set>\n'


def fairseq_log(source=S):
    entries = (
        f"S-{n}\t{source[n]}\nT-{n}\t{R[n]}\nH-{n}\t-0.5\tsub@@ words\nD-{n}\t-0.5\t{A[n]}\nP-{n}\t-1 -2\n"
        f"H-{n}\t-0.9\tworse\nD-{n}\t-0.9\tworse\n"
        for n in SHUFFLED
    )
    start, end = (
        "2024-01-01 | INFO | fairseq_cli.generate | start\n",
        "Generate test with beam=5: BLEU4 = 1\n",
    )
    return "".join([start, *entries, end])


@pytest.mark.parametrize(
    "name", ["generate-test.txt", "gen.out", "run.log", "systems/mine.de", "out/generate-test.txt"]
)
def test_a_fairseq_log_alone_or_as_an_output(write, name):
    assert read(write, TEST | {name: fairseq_log(lines_of("S~"))}) == "S>R A"
    alone = write({name.rpartition("/")[2]: fairseq_log()}, "alone")
    assert described(load_corpus(alone)) == "S>R A"


def test_a_fairseq_log_with_a_long_preamble(write):
    assert (
        read(write, TEST | {"systems/a.txt": "INFO | " + "setting, " * 4000 + "\n" + fairseq_log()})
        == "S>R A"
    )


@pytest.mark.parametrize(
    "lines",
    [
        [f"H-{n}\t-0.5\t{A[n]}" for n in SHUFFLED],
        [f"{n} ||| {text} ||| F0= -1.2 ||| -0.3" for n in range(12) for text in (A[n], B[n])],
        [f"{n + 1}|||{text}" for n in range(12) for text in (A[n], B[n])],
    ],
)
def test_the_first_hypothesis_of_each_sentence_counts(write, lines):
    assert read(write, TEST | {"systems/a.txt": "\n".join(lines)}) == "S>R A"


def test_a_log_of_lm_evaluation_harness(write):
    records = (
        {
            "doc_id": n,
            "doc": {"translation": {"de": R[n], "en": S[n]}},
            "target": f" {R[n]}",
            "arguments": {"gen_args_0": {"arg_0": f"English: {S[n]}\nGerman:", "arg_1": {"until": ["\n"]}}},
            "resps": [[f" {A[n]}\nEnglish:"]],
            "filtered_resps": [f" {A[n]}"],
            "bleu": [R[n], A[n]],
        }
        for n in SHUFFLED
    )
    log = {"samples_wmt16-en-de_2026.jsonl": json_lines(records)}
    assert read(write, log) == read(write, log | TEST) == "S>R A"


def test_a_log_of_llama_factory(write):
    records = (
        {"prompt": f"user: Translate: {s}", "predict": a, "label": f"{r}\n"}
        for s, r, a in zip(S, R, A, strict=True)
    )
    log = {"generated_predictions.jsonl": json_lines(records)}
    assert (read(write, log), read(write, log | TEST)) == ("->R A", "S>R A")


@pytest.mark.parametrize("header", ["system,seg_id,source,reference,output", "model,id,src,ref,translation"])
def test_a_row_for_each_system_and_sentence(write, header):
    rows = [(name, n, S[n], R[n], lines[n]) for n in SHUFFLED for name, lines in (("a", A), ("b", B))]
    content = {"results.csv": delimited([header.split(","), *rows])}
    assert described(load_corpus(write(content)), names=True) == "S>R a=A b=B"
    assert read(write, content | TEST) == "S>R A B"


def test_the_rows_of_one_direction_among_several(write):
    rows = [("en-de", *row) for row in zip(S, R, A, strict=True)] + [
        ("de-en", *row) for row in zip(R, S, B, strict=True)
    ]
    assert read(write, {"all.csv": delimited([("lp", "src", "ref", "mt"), *rows])}) == "S>R A"


def test_sgml_joins_by_document_and_segment(write):
    files = {"x-src.en.sgm": sgml("src", S), "x-ref.de.sgm": sgml("ref", R, (2, 0, 1))}
    assert read(write, files | {"systems/a.sgm": sgml("tst", A, (1, 2, 0))}) == "S>R A"
    with pytest.raises(InputError, match=r"a.sgm lacks 4 of the ids in x-src.en.sgm, such as d1/1"):
        read(write, {"systems/a.sgm": sgml("tst", A, (0, 2))})


def test_sgml_with_several_references_and_systems(write):
    references = sgml("ref", R, about='sysid="A"') + sgml("ref", R2, about='sysid="B"')
    outputs = sgml("tst", A, about="sysid=one") + sgml("tst", B, about="sysid=two")
    files = {"src.en.sgm": sgml("src", S), "ref.de.sgm": references, "runs.de.sgm": outputs}
    assert read(write, files) == "S>R ref=R2 A B"
    stated = {
        "test": [write({}) / "src.en.sgm", write({}) / "ref.de.sgm"],
        "systems": write({}) / "runs.de.sgm",
    }
    assert described(load_corpus(**stated)) == "S>R ref=R2 A B"


def test_iwslt_xml(write):
    def xml(kind, lines):
        return f'<?xml version="1.0" encoding="UTF-8"?>\n<mteval>\n{sgml(kind, lines)}</mteval>'.replace(
            "<p>", "<url>a&b</url>"
        )

    tagged = {
        f"train.tags.en-de.{language}": "\n".join(["<url>a</url>", "<title>b</title>", *lines_of(symbol)])
        for language, symbol in (("en", "ts"), ("de", "tt"))
    }
    files = {
        "IWSLT17.TED.tst2015.en-de.en.xml": xml("src", S),
        "IWSLT17.TED.tst2015.en-de.de.xml": xml("ref", R),
    }
    assert read(write, files | tagged) == "ts>tt S>R"


def test_an_address_in_sgml_stays_as_it_is(one):
    assert read_lines(one("a.sgm", '<seg id="1">?a=1&copy=2 &amp; b</seg>')) == ["?a=1&copy=2 & b"]


@pytest.mark.parametrize(("ours", "theirs"), [("id", "id"), ("segment_id", "ID"), ("idx", "idx")])
@pytest.mark.parametrize("ids", [range(12), [f"doc{n % 3}-{n}" for n in range(12)]])
def test_tables_join_by_their_ids(write, ours, theirs, ids):
    files = {
        "test.en.csv": table(f"{ours},text", range(12), ids, S),
        "test.de.csv": table(f"{theirs},text", SHUFFLED[::-1], ids, R),
        "systems/a.csv": table(f"{theirs},output", SHUFFLED, ids, A),
    }
    assert read(write, files) == "S>R A"


def test_ids_that_do_not_match_are_refused(write):
    ids = [f"s{n}" for n in range(12)]
    files = {"test.csv": table("id,en,de", range(12), ids, S, R)}
    with pytest.raises(InputError, match=r"lacks 1 of the ids in test\.csv, such as s11"):
        read(write, files | {"systems/a.csv": table("id,mt", SHUFFLED, [*ids[:-1], "x"], A)})
    with pytest.raises(InputError, match="id s0 more than once"):
        read(write, {"systems/a.csv": table("id,mt", SHUFFLED, [*ids[:-1], "s0"], A)})


def test_outputs_for_more_ids_than_the_test_set_has(write):
    ids = [f"s{n}" for n in range(13)]
    files = {
        "test.csv": table("id,en,de", range(12), ids, S, R),
        "mine.csv": table("id,mt", [12, *SHUFFLED], ids, [*A, "x y z"]),
    }
    assert read(write, files) == "S>R A"


def test_a_null_reference_does_not_stop_outputs_from_being_ordered(write):
    test = json_lines({"source": s, "target": r} for s, r in zip([*S, "lone"], [*R, None], strict=True))
    outputs = table("source,mt", [12, *SHUFFLED], [*S, "lone"], [*A, "x"])
    assert read(write, {"test.jsonl": test, "systems/a.csv": outputs}) == "S>R A"


def test_gettext(one):
    content = (
        'msgid ""\nmsgstr "Language: de\\n"\n\n'
        'msgid "one "\n"door"\nmsgid_plural "doors"\nmsgstr[0] "Tür"\nmsgstr[1] "Türen"\n\n'
        '#, fuzzy\nmsgid "a"\nmsgstr "b"\n\nmsgid "new"\nmsgstr ""\n\n#~ msgid "old"\n#~ msgstr "alt"\n'
    )
    pairs = read_pairs(one("a.po", content))
    assert (pairs.source, pairs.target, pairs.notes[0].count) == (["one door", "doors"], ["Tür", "Türen"], 2)
