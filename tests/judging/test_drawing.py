import io
from collections import Counter

import openpyxl
import pytest

from tests.judging.conftest import SYSTEM, TM, changed
from tests.report.conftest import unpacked  # noqa: F401
from tmcore.analysis.judging.codes import Codes
from tmcore.analysis.judging.drawing import describe_draw, draw_comparisons
from tmcore.analysis.view import View
from tmcore.errors import InputError
from tmcore.report.judging import comparisons_page, comparisons_sheet
from tmcore.report.judging.words import read_words, words_for


def drawn_lines(study, count, names=()):
    """Each comparison's line, and the names behind its candidates."""
    drawn, codes = draw_comparisons(View.resolve(study), count, names), Codes(study)
    found = [codes.read_comparison(each.code) for each in drawn]
    for each, (line, shown) in zip(drawn, found, strict=True):
        assert each.source == study.corpus.test.source[study.row(line)]
        assert each.candidates == tuple(study.output(name)[study.row(line)] for name in shown)
    return found


def test_the_draw_is_seeded_spans_the_match_scores_and_turns_the_pair(study):
    found, match = drawn_lines(study, 60, [SYSTEM, TM]), study.match_scores(TM)
    assert len({line for line, _ in found}) == 60
    assert 20 <= Counter(shown[0] for _, shown in found)[TM] <= 40
    differs = [ours != theirs for ours, theirs in zip(study.output(SYSTEM), study.output(TM), strict=True)]
    bands = {min(score, 99) // 10 for score in match[differs]}
    assert {min(match[line - 1], 99) // 10 for line, _ in found[: len(bands)]} == bands
    assert drawn_lines(study, 20, [SYSTEM, TM]) == found[:20]
    assert drawn_lines(study.with_settings(seed=1), 20, [SYSTEM, TM]) != found[:20]


def test_which_two_are_compared(study):
    view, (first, second, _) = View.resolve(study), study.systems
    for names, pair in {
        (): {view.system, view.tm},
        (first,): {first, view.tm},
        ("TM (dev)",): {view.system, "TM (dev)"},
        (first, second): {first, second},
    }.items():
        assert set(drawn_lines(study, 1, names)[0][1]) == pair
    assert set(drawn_lines(changed(study, train=None, dev=None), 1)[0][1]) == set(view.ranked_systems[:2])
    for names, message in ([first, first], "two different outputs"), (["nllb"], "Unknown system 'nllb'"):
        with pytest.raises(InputError, match=message):
            drawn_lines(study, 1, names)


def test_nobody_is_asked_about_equal_or_empty_outputs(study):
    output = study.output(SYSTEM)
    study = changed(study, systems={"a": output, "b": ["other", "", "another", *output[3:]], "c": output})
    assert sorted(line for line, _ in drawn_lines(study, 50, ["a", "b"])) == [1, 3]
    assert "2 blind comparisons of a with b. On the other" in describe_draw(
        View.resolve(study), 50, ["a", "b"]
    )
    with pytest.raises(InputError, match="No test sentence"):
        drawn_lines(study, 5, ["a", "c"])


def test_the_files_of_their_own_hold_no_reference_name_or_score(study, unpacked):  # noqa: F811
    test = study.corpus.test
    study = changed(study, test=type(test)(test.source, [f"{text} zzreference" for text in test.target]))
    page = comparisons_page(study, 30)
    cells = list(openpyxl.load_workbook(io.BytesIO(comparisons_sheet(study, 30))).active.values)
    assert len(cells) == 31 and len(page) < 30_000
    for held in unpacked(page), str(cells):
        assert not any(word in held for word in ("zzreference", "TM (", "chrF", *study.systems))
        assert cells[1][1] in held.replace("\\'", "'")


def test_words_come_from_a_file_then_from_the_study(study, tmp_path):
    (path := tmp_path / "fr.toml").write_text('both = "Les deux"\n', encoding="utf-8-sig")
    study.annotations.kept["words"] = {"both": "Beide", "neither": "Keiner", "next": 3}
    words = words_for(study, read_words(path))
    assert [words[name] for name in ("both", "neither", "next")] == ["Les deux", "Keiner", "Next"]
    for given, message in ({"bothe": "x"}, "Unknown word"), ({"both": "keiner"}, "must differ"):
        with pytest.raises(InputError, match=message):
            words_for(study, given)
