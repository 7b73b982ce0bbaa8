import random
import re
import unicodedata
from dataclasses import replace

import pytest
import sacrebleu

from tmcore import Study
from tmcore.analysis.headline import headline
from tmcore.analysis.unleaked import with_test_rows
from tmcore.analysis.view import View
from tmcore.corpus import Corpus, Pairs

YORUBA = ["Bàbá mi ń lọ sí ọjà lónìí.", "Àwọn ọmọ ń ṣeré ní ìta.", "Òjò rọ̀ púpọ̀ ní àná."]
PERSIAN = ["من هر روز به مدرسه می\u200cروم.", "بچه\u200cها کتاب\u200cهای خود را می\u200cخوانند."]
FRENCH = ["L'eau du puits n'est pas bonne à boire.", "J'ai vendu l'âne qu'il m'avait donné."]


def without_tones(line):
    return unicodedata.normalize("NFC", re.sub("[\u0300\u0301]", "", unicodedata.normalize("NFD", line)))


def conventions(study):
    return [finding for finding in study.checks() if finding.kind == "convention"]


@pytest.mark.parametrize(
    ("references", "change", "said"),
    [
        (YORUBA, without_tones, "acute accent"),
        (PERSIAN, lambda line: line.replace("\u200c", " "), "zero width non-joiner"),
        (
            PERSIAN,
            lambda line: line.replace("ی", "ي"),
            "ي (arabic letter yeh) for ی (arabic letter farsi yeh)",
        ),
        (YORUBA, lambda line: unicodedata.normalize("NFD", line), "another Unicode form"),
        (FRENCH, lambda line: line.replace("'", "&#39;"), "HTML entities"),
        (FRENCH, lambda line: line.replace("'", "’"), "’ (right single quotation mark) for ' (apostrophe)"),
    ],
)
def test_a_few_lines_are_enough(references, change, said):
    output = list(map(change, references))
    sources = [f"Sentence {'x' * number}" for number in range(len(references))]
    study = Study(Corpus("study", "en", "xx", Pairs(sources, references), systems={"mt": output}))
    [finding] = conventions(study)
    assert (finding.where, finding.warning) == ("mt", True) and said in finding.message
    [row] = study.conventions().to_dict("records")
    assert row["chrf"] == pytest.approx(sacrebleu.corpus_chrf(output, [references]).score)
    assert row["chrF without it"] == pytest.approx(100)


PREAMBLES = ["Here is the German translation: ", "Sure! Translation: ", ""]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda line: f"Here is the German translation: {line}", "opens many lines"),
        (lambda line: random.Random(line).choice(PREAMBLES) + line, "opens many lines"),
        (lambda line: f"{line} (translated by a machine)", "ends many lines"),
        (lambda line: line.translate(str.maketrans("aeo", "аео")), "е (cyrillic small letter ie) for “e”"),
        (lambda line: f'"{line}"', "puts quotation marks"),
        (lambda line: f"{len(line)}. {line}", "a bullet or a number"),
        (lambda line: line.replace("ü", "ue").replace("ä", "ae").replace("ö", "oe"), "“ue” for ü"),
        (lambda line: line.encode("ascii", "replace").decode(), "? (question mark) for"),
        (lambda line: line.encode().decode("cp1252", "replace"), "“Ã¼” for ü"),
        (str.lower, "lacks the references' capitals"),
        (str.upper, "far more capitals"),
    ],
)
def test_the_score_without_the_difference_is_near_the_original(study_of, good, change, said):
    study = study_of({"mt": map(change, good), "plain": good})
    [finding] = conventions(study)
    assert finding.where == "mt" and said in finding.message
    assert "translat" not in finding.message.lower()  # a message quotes no text, but its examples do
    assert finding.examples[0].beside == study.output("mt")[finding.examples[0].line - 1]
    [plain] = study.corpus_scores("chrf", ["plain"])
    assert study.conventions()["chrF without it"][0] == pytest.approx(plain, abs=1.5)


def test_further_references_are_rewritten_too():
    test = Pairs(["a", "b", "c"], [f"{line} Kò sí nǹkan." for line in YORUBA])
    systems = {"mt": list(map(without_tones, YORUBA))}
    corpus = Corpus("study", "en", "yo", test, systems=systems, extra_references=[[*YORUBA[:2], None]])
    alone = Study(Corpus("study", "en", "yo", test, systems=systems))
    assert Study(corpus).conventions()["chrF without it"][0] > alone.conventions()["chrF without it"][0]


def test_a_difference_that_costs_nothing_is_not_told(study_of, corpus, good):
    lower = {"mt": list(map(str.lower, good))}
    assert conventions(study_of(lower, {"lowercase": True})) == []
    assert conventions(study_of(lower, extra_references=[list(map(str.lower, corpus.test.target))])) == []


def test_a_preamble_gets_its_bleu_too(study_of, corpus, good):
    [finding] = conventions(study_of({"mt": [f"Here is the translation: {line}" for line in good]}))
    assert f"{sacrebleu.corpus_bleu(good, [corpus.test.target]).score:.1f} BLEU, not" in finding.message


def test_a_costly_convention_is_in_the_headline(study_of, good):
    said = headline(View.resolve(study_of({"mt": map(str.upper, good)})))
    assert "“mt” is written differently from the references, which costs it" in said


def test_ordinary_and_poor_systems_have_none(study_of, corpus):
    sample = study_of({})
    baselines = {f"like {name}": sample.output(name) for name in [*sample.tms, *sample.floor_names]}
    assert conventions(study_of({**corpus.systems, **baselines, "empty": [""] * len(corpus.test)})) == []


@pytest.mark.parametrize("name", ["es-tar", "es-hch", "fr-bam", "zul-en", "en-pcm"])
def test_real_systems_without_a_convention(real_study, name):
    assert conventions(real_study(name)) == []


def test_the_apostrophes_of_ewe_fr(real_study):
    said = real_study("ewe-fr").conventions().set_index("system").loc["m2m100_news", "difference"]
    assert said == "It writes ’ (right single quotation mark) for ' (apostrophe)."


@pytest.mark.parametrize(
    ("name", "system", "old", "new"),
    [
        ("fr-bam", "m2m100_news", "ɛɔ", "εͻ"),
        ("es-tar", "helsinki-B-100dev", "’", "'"),
        ("es-hch", "helsinki-B-100dev", "+", "ɨ"),
    ],
)
def test_letters_swapped_in_a_real_output_are_named_and_undone(real_study, name, system, old, new):
    study = real_study(name)
    output = [line.translate(str.maketrans(old, new)) for line in study.output(system)]
    [row] = Study(replace(study.corpus, systems={"mt": output})).conventions().to_dict("records")
    assert all(character in row["difference"] for character in old + new)
    assert row["chrF without it"] == pytest.approx(study.corpus_scores("chrf", [system])[0], abs=0.3)


@pytest.mark.parametrize("size", [5, 15, 50])
def test_short_test_sets_raise_no_false_alarm(real_study, size):
    for name in "es-tar", "es-hch", "zul-en", "en-pcm":
        assert conventions(Study(with_test_rows(real_study(name).corpus, range(100, 100 + size)))) == []
