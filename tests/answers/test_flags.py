import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tmcore import Study
from tmcore.analysis.faults.flags import FLAGS, Flagger
from tmcore.analysis.faults.inspection import REFERENCES

SOURCE = "The ferry leaves the harbour at 7 with 120 people on board."
REFERENCE = "Die Fähre verlässt den Hafen um 7 mit 120 Leuten an Bord."


def flags_of(output, source=SOURCE, reference=REFERENCE, unspaced=False):
    [row] = Flagger([source], [reference], unspaced).of_output([output])
    return {flag for flag, is_set in zip(FLAGS, row, strict=True) if is_set}


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (REFERENCE, set()),
        ("Die Fähre legt um ७ mit १२० Leuten an Bord vom Hafen ab.", set()),
        ("Um 7 mit 120 an Bord an Bord an Bord an Bord", {"loop"}),
        ("Um 7 mit 120 Leuten an Bord an Bord an Bord", set()),
        ("Um 7 verlässt die Fähre mit 120 den Hafenfenfenfenfenfenfenfen.", {"stutter"}),
        (REFERENCE.replace("120", "12"), {"number"}),
        (SOURCE.replace(".", " . "), {"copy"}),
        (" ", {"empty", "number"}),
        ("Um 7, 120.", {"short"}),
        (f"{REFERENCE} {REFERENCE.upper()} {REFERENCE.lower()}", {"long"}),
        ("Паром уходит из гавани в 7, на борту 120 человек.", {"script"}),
    ],
)
def test_each_flag(output, expected):
    assert flags_of(output) == expected


def test_what_the_reference_does_too_is_no_fault():
    assert flags_of("Hotel Lux", "Hotel Lux", "Hotel Lux") == set()
    assert flags_of("ha ha ha ha", "ho ho ho ho", "ha ha ha ha") == set()
    assert flags_of("Um sieben Uhr.", "At 7 o'clock.", "Um sieben.") == set()


def test_a_number_may_group_its_thousands_otherwise():
    assert flags_of("Es kamen 12000.", "12,000 came.", "Es kamen 12.000.") == set()
    assert flags_of("Es kamen 12.000.", "12000 came.", "Es kamen 12000.") == set()
    assert flags_of("1,20,000 kamen.", "120,000 came.", "120.000 kamen.") == set()
    assert flags_of("Es kamen 12\u202f000.", "12000 came.", "Es kamen 12000.") == set()
    assert flags_of("Es kamen 1200.", "12,000 came.", "Es kamen 12.000.") == {"number"}


def test_text_without_spaces_loops_by_characters():
    source, reference = "It costs ten thousand yen today.", "今日は一万円かかります。"
    assert flags_of("今日は今日は今日は今日は", source, reference, unspaced=True) == {"loop"}
    assert flags_of("キョウは10000円です。", source, reference, unspaced=True) == set()


@given(st.lists(st.lists(st.sampled_from(["a", "b", "ab"]), max_size=30), min_size=1, max_size=5))
def test_loops_equal_a_plain_search(lines):
    def loops(words):
        starts = range(len(words))
        return any(words[i : i + n] * 4 == words[i : i + 4 * n] for n in range(1, 7) for i in starts)

    found = Flagger(["x"] * len(lines), ["y"] * len(lines), False).of_output(["  ".join(w) for w in lines])
    assert found[:, list(FLAGS).index("loop")].tolist() == list(map(loops, lines))


def with_loops(lines, rows):
    looped = [f"{line} {' '.join(line.split()[-3:] * 4)}" for line in lines]
    return [looped[row] if row in rows else line for row, line in enumerate(lines)]


def test_planted_loops_are_counted_listed_and_warned_of(study_of, good):
    rows = sorted(random.Random(0).sample(range(len(good)), 40))
    study = study_of({"mt": with_loops(good, rows), "fine": good})
    counts = study.flags().query("flag == 'loop'").set_index("system")["sentences"].to_dict()
    assert counts == {REFERENCES: 0, "mt": 40, "fine": 0}
    assert study.flagged("mt", "loop")["line"].tolist() == [row + 1 for row in rows]
    assert [(f.kind, f.where, f.count) for f in study.checks() if f.warning] == [("loop", "mt", 40)]


def test_systems_that_are_the_same_text_are_named(study_of, corpus, good):
    study = study_of({"a": good, "b": corpus.systems["flan-t5-base"], "c": [f"{line} " for line in good]})
    [finding] = [finding for finding in study.checks() if finding.kind == "same-text"]
    assert (finding.where, finding.warning) == ("a", True) and "same text as c." in finding.message


def test_the_flags_of_fr_bam(real_study):
    study = real_study("fr-bam")
    counts = study.flags().set_index(["flag", "system"])["sentences"]
    assert counts["loop"][["mt5_news", "afrit5_news", "mbart50_news", REFERENCES]].tolist() == [
        1127,
        1080,
        2,
        0,
    ]
    assert counts["number"][["m2m100_rel", "m2m100_news"]].tolist() == [279, 23]
    assert ("loop", "mt5_news") in [(f.kind, f.where) for f in study.checks()[:4]]


def test_loops_planted_in_a_real_output_are_found(real_study):
    study = real_study("es-hch")
    rows = set(random.Random(1).sample(range(len(study.lines)), 100))
    before = set(study.flagged("helsinki-B-100dev", "loop")["line"] - 1)
    looping = Study(
        replace(study.corpus, systems={"mt": with_loops(study.output("helsinki-B-100dev"), rows)})
    )
    assert set(looping.flagged("mt", "loop")["line"] - 1) == rows | before


def test_two_systems_of_en_pcm_are_the_same_text(real_study):
    said = {f.where: f.message for f in real_study("en-pcm").checks() if f.kind == "same-text"}
    assert "m2m100_rel_newsft" in said["m2m100_rel_ft"]
