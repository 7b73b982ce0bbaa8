import random
from dataclasses import replace

import numpy as np
import pytest

from tmcore import Study
from tmcore.analysis.faults.inspection import misaligned, realigned_rows
from tmcore.analysis.headline import headline
from tmcore.analysis.unleaked import with_test_rows
from tmcore.analysis.view import View
from tmcore.corpus import Pairs


def cut(lines, start, count, filler):
    """Lines are lost from the middle and made up at the end."""
    return [*lines[:start], *lines[start + count :], *filler[:count]]


def padded(lines, start, count, filler):
    return [*lines[:start], *filler[:count], *lines[start:]][: len(lines)]


def slips_of(study, system):
    rows = study.slips().query("system == @system")
    return list(zip(rows["from line"], rows["shift"].fillna(0), strict=True))


@pytest.mark.parametrize("count", [1, 2, 7, 40])
@pytest.mark.parametrize("start", [0, 80])
def test_lost_and_added_lines_are_placed(study_of, corpus, good, start, count):
    filler, size = corpus.dev.target, len(good)
    study = study_of({"cut": cut(good, start, count, filler), "padded": padded(good, start, count, filler)})
    assert slips_of(study, "cut") == [(start + 1, count)]
    assert slips_of(study, "padded") == [(start + 1, -count)]
    assert realigned_rows(study, "cut").tolist() == [
        *range(start),
        *[-1] * count,
        *range(start, size - count),
    ]
    assert realigned_rows(study, "padded").tolist() == [
        *range(start),
        *range(start + count, size),
        *[-1] * count,
    ]


def test_several_stretches_are_told_apart(study_of, corpus, good):
    filler = corpus.dev.target
    lines = cut(padded(cut(good, 30, 2, filler), 70, 2, filler[5:]), 140, 5, filler[10:])
    study = study_of({"mt": lines})
    assert slips_of(study, "mt") == [(31, 2), (141, 5)]
    assert abs(study.slips()["to line"][0] - 71) <= 2


def test_a_slip_is_found_without_a_source(study_of, corpus, good):
    test = Pairs([""] * len(good), corpus.test.target)
    study = study_of(
        {"mt": cut(good, 80, 3, corpus.dev.target), "fine": good}, test=test, train=None, dev=None
    )
    assert (misaligned(study), slips_of(study, "mt")) == (["mt"], [(81, 3)])


def test_another_order_or_test_set_is_misaligned(study_of, corpus, good):
    study = study_of(
        {
            "shuffled": random.Random(0).sample(good, len(good)),
            "sorted": sorted(good, key=len),
            "other set": corpus.train.target[: len(good)],
            "half": [*good[:100], *corpus.train.target[:100]],
        }
    )
    assert misaligned(study) == study.systems
    assert (realigned_rows(study, "other set") == -1).all()
    assert realigned_rows(study, "half")[:95].tolist() == list(range(95))
    assert {finding.kind for finding in study.checks() if finding.where == "shuffled"} == {"unaligned"}


def test_documents_in_another_order_are_put_back(study_of, good):
    documents = [good[start : start + 20] for start in range(0, len(good), 20)]
    output = [line for document in random.Random(0).sample(documents, len(documents)) for line in document]
    study = study_of({"mt": output})
    rows = realigned_rows(study, "mt")
    assert np.mean([row >= 0 and output[row] == line for row, line in zip(rows, good, strict=True)]) > 0.97
    assert "times, from about line" in headline(View.resolve(study))


def test_a_slip_is_found_in_a_dozen_lines(corpus):
    short = with_test_rows(corpus, range(12))
    fine = short.systems["t5-small"]
    study = Study(replace(short, systems={"fine": fine, "mt": cut(fine, 3, 1, corpus.dev.target)}))
    assert (misaligned(study), slips_of(study, "mt")) == (["mt"], [(4, 1)])


def test_a_system_that_is_only_bad_is_not_misaligned(study_of, corpus, good):
    draw, sample = random.Random(0), study_of({})
    words = " ".join(corpus.train.target).split()
    bad = {name: sample.output(name) for name in [*sample.names, *sample.floor_names]}
    bad |= {
        "empty": [""] * len(good),
        "word salad": [" ".join(draw.choices(words, k=len(line.split()))) for line in good],
        "salad of one length": [" ".join(draw.choices(words, k=12)) for _ in good],
        "salad of any length": [" ".join(draw.choices(words, k=draw.randint(3, 25))) for _ in good],
        "random letters": ["".join(draw.choices("abcdefgh ", k=draw.randint(10, 120))) for _ in good],
        "loops": [" ".join(draw.choices(words, k=2) * draw.randrange(4, 30)) for _ in good],
        "a few stock sentences": draw.choices(corpus.train.target[:20], k=len(good)),
        "refuses a stretch": [*good[:50], *["Das kann ich nicht."] * 60, *good[110:]],
        "first word only": [line.split()[0] for line in good],
    }
    assert misaligned(study_of({f"bad {name}": lines for name, lines in bad.items()})) == []


def test_a_system_stuck_on_one_sentence_does_not_run_through_minimal_pairs(study_of, corpus):
    names = "Ada", "Ben", "Cem", "Dua"
    source, target = (
        [f"{name}: {line}" for line in side[:60] for name in names]
        for side in (corpus.test.source, corpus.test.target)
    )
    stuck = [*target[:120], *[target[8]] * 120]
    assert misaligned(study_of({"mt": stuck}, test=Pairs(source, target), labels={})) == []


def test_a_blank_line_after_each_output_is_a_misalignment(study_of, good):
    spaced = [each for line in good for each in (line, "")][: len(good)]
    assert misaligned(study_of({"mt": spaced})) == ["mt"]


def test_another_test_set_is_found_beside_one_that_is_sorted_by_length(corpus, good):
    by_length = sorted(range(len(good)), key=lambda row: len(corpus.test.source[row]))
    ordered = with_test_rows(corpus, by_length)
    systems = {**ordered.systems, "other set": corpus.train.target[: len(good)]}
    assert misaligned(Study(replace(ordered, systems=systems))) == ["other set"]


def test_another_test_set_is_found_where_long_and_short_lines_alternate(real_data):
    corpus = Study.load(real_data / "multi30k", "de", "en").corpus
    systems = {
        "other set": corpus.dev.target[: len(corpus.test)],
        "backwards": [line[::-1] for line in corpus.test.target],
    }
    assert misaligned(Study(replace(corpus, systems=systems))) == ["other set"]


def test_a_passage_that_the_test_set_holds_twice_is_no_slip(study_of, corpus, good):
    source, target = corpus.test.source, corpus.test.target
    test = Pairs([*source, *source[:40]], [*target, *good[:40]])
    assert misaligned(study_of({"mt": [*good, *target[:40]]}, test=test, labels={})) == []


def test_references_that_slip_are_not_blamed_on_the_systems(study_of, corpus, good):
    test = replace(corpus.test, target=cut(corpus.test.target, 50, 9, corpus.dev.target))
    study = study_of({"mt": good}, test=test)
    assert misaligned(study) == []
    assert headline(View.resolve(study)).startswith("The test set itself seems misaligned")
    assert "the references run 9 lines ahead of the source" in headline(View.resolve(study))


@pytest.mark.parametrize("name", ["es-tar", "es-hch", "de-rm", "fr-bam"])
def test_real_outputs_have_no_slip_until_one_is_planted(real_study, name):
    study, draw = real_study(name), random.Random(name)
    assert misaligned(study) == []
    corpus, planted, outputs = study.corpus, {}, {}
    # The rest are mostly loops and empty lines, of which nothing tells what they translate.
    readable = [system for system in study.systems if study.corpus_scores("chrf", [system])[0] > 15]
    for system in readable:
        lines = corpus.systems[system]
        for count in 1, draw.randrange(2, 20), draw.randrange(20, 200), 200:
            start, (plant, sign) = draw.randrange(len(lines) // 3), draw.choice([(cut, 1), (padded, -1)])
            outputs[f"{system} {count}"] = plant(lines, start, count, corpus.dev.target)
            planted[f"{system} {count}"] = start + 1, sign * count
    slipped, errors = Study(replace(corpus, systems=outputs)), []
    for system, (line, shift) in planted.items():
        found = [slip for slip in slips_of(slipped, system) if slip[1]]
        assert {slip[1] for slip in found} == {shift}, system
        errors.append(abs(found[0][0] - line))
    assert np.median(errors) <= 1 and max(errors) <= 60


@pytest.mark.parametrize("size", [10, 40, 150])
def test_short_test_sets_raise_no_false_slip(real_study, size):
    for name in "es-tar", "de-rm", "fr-bam":
        for start in 0, 170, 340:
            assert (
                misaligned(Study(with_test_rows(real_study(name).corpus, range(start, start + size)))) == []
            )


def test_a_slip_is_found_in_text_without_spaces(real_data):
    corpus = Study.load(real_data / "en-ja").corpus
    rough = [line[::2] + line[: len(line) // 2] for line in corpus.test.target]
    study = Study(replace(corpus, systems={"fine": rough, "mt": cut(rough, 100, 12, corpus.train.target)}))
    assert (misaligned(study), slips_of(study, "mt")) == (["mt"], [(101, 12)])


def test_twelve_outputs_of_fr_mos_slip_and_realigned_eight_beat_the_tm(real_study):
    study = real_study("fr-mos")
    assert misaligned(study) == [name for name in study.systems if "transformer" not in name]
    assert len(misaligned(study)) == 12
    assert set(study.slips()["shift"]) == {3}
    assert study.slips()["from line"].between(415, 440).all()
    assert max(study.corpus_scores("chrf", study.systems)) == pytest.approx(19.9, abs=0.05)
    mended = {
        name: [lines[row] if row >= 0 else "" for row in realigned_rows(study, name)]
        for name, lines in study.corpus.systems.items()
    }
    realigned = Study(replace(study.corpus, systems=mended))
    assert "Realigned, the best of them would score 27.5 chrF." in headline(View.resolve(study))
    assert (realigned.standing()["against_tm"] == "better").sum() == 8
    assert max(realigned.corpus_scores("chrf", study.systems)) == pytest.approx(27.6, abs=0.2)
