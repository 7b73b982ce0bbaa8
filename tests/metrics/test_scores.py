import random
import string
from itertools import product

import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st

from tmcore.corpus import read_lines
from tmcore.languages import WORD
from tmcore.metrics.cutting import lowercased_words_and_marks, words_of_13a, words_of_chrf
from tmcore.metrics.overlap import Bleu, ChrF
from tmcore.metrics.symbols import Vocabulary
from tmcore.metrics.ter import Ter, ter_for
from tmcore.metrics.word_breaks import tokenizer_for

PIECES = [
    "a ",
    "b ",
    "c ",
    "The",
    "the ",
    "é",
    "😀",
    " ",
    ".",
    ", ",
    "-",
    "-\n",
    "3",
    "&quot;",
    "<skipped>",
    "'s",
    "語",
]
sentences = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)

METRICS = {
    "chrf": (ChrF(), sacrebleu.CHRF()),
    "chrf++": (ChrF(word_order=2), sacrebleu.CHRF(word_order=2)),
    "chrf with options": (ChrF(4, 1, 3, True), sacrebleu.CHRF(4, 1, 3, True)),
    "bleu": (Bleu(), sacrebleu.BLEU()),
    "bleu with options": (Bleu("char", 4, True), sacrebleu.BLEU(True, tokenize="char")),
    "ter": (Ter(), sacrebleu.TER()),
    "ter, unspaced": (Ter(True), sacrebleu.TER(normalized=True, asian_support=True)),
}


def assert_equals_sacrebleu(ours, theirs, output, references):
    statistics = ours.statistics({"system": output}, references)["system"]
    assert ours.corpus_score(statistics) == pytest.approx(
        theirs.corpus_score(output, references).score, abs=1e-9
    )
    assert ours.signature(references).endswith(f"|{theirs.get_signature()}")
    return statistics


@pytest.mark.parametrize("name", METRICS)
@settings(max_examples=150)
@given(st.lists(st.tuples(sentences, sentences, st.none() | sentences), min_size=1, max_size=5))
def test_equals_sacrebleu_with_one_or_two_references(name, rows):
    output, *references = map(list, zip(*rows, strict=True))
    assert_equals_sacrebleu(*METRICS[name], output, references)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (words_of_13a, lambda line: sacrebleu.BLEU().tokenizer(line.rstrip()).split()),
        (words_of_chrf, sacrebleu.CHRF()._remove_punctuation),
        (lowercased_words_and_marks, lambda line: WORD.findall(line.lower())),
    ],
)
def test_words_are_cut_as_the_slow_tokenisers_cut_them(ours, theirs):
    pieces = [*PIECES, *string.punctuation, *"..,,--12  \n\t\x1f\xa0\u3000٣", "&amp;", "lt;", "&gt;", "<skip"]
    draw = random.Random(0)
    lines = ["".join(draw.choices(pieces, k=draw.randrange(12))) for _ in range(5000)]
    lines += map("".join, product("a1.,- (", repeat=5))
    lines += map("".join, product("İ. ก\u0e31\u0301\u200d_語", repeat=4))
    vocabulary = Vocabulary()
    found, spelling = ours(lines, vocabulary), ["", *vocabulary]
    assert [[spelling[word] for word in found.segment(i)] for i in range(len(lines))] == list(
        map(theirs, lines)
    )


@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=5))
def test_chrf_plus_plus_can_build_on_chrf(rows):
    output, reference = map(list, zip(*rows, strict=True))
    outputs, with_words = {"system": output}, ChrF(word_order=2)
    built = with_words.statistics_with_words(ChrF().statistics(outputs, [reference]), outputs, reference)
    assert built["system"].tolist() == with_words.statistics(outputs, [reference])["system"].tolist()


@given(sentences, sentences)
def test_sentence_bleu_uses_the_effective_order(output, reference):
    statistics = Bleu().statistics({"system": [output]}, [[reference]])["system"]
    assert Bleu().sentence_scores(statistics)[0] == sacrebleu.sentence_bleu(output, [reference]).score


@pytest.mark.slow
def test_ter_follows_sacrebleus_search_limits():
    draw = random.Random(0)
    sizes = [(1, 130), (130, 2), (70, 75), (30, 90), (25, 25), *[(12, 12)] * 60]
    output, reference = (
        [" ".join(draw.choices("abcdefgh", k=size[side])) for size in sizes] for side in (0, 1)
    )
    edits = Ter().statistics({"system": output}, [reference])["system"][:, 0]
    assert edits.tolist() == [
        sacrebleu.sentence_ter(o, [r]).num_edits for o, r in zip(output, reference, strict=True)
    ]


@pytest.mark.parametrize("name", ["chrf", "chrf++", "bleu", "ter"])
def test_real_paragraphs(name, real_data):
    output, reference = (
        read_lines(real_data / "de-rm" / file)[::6] for file in ("systems/nllb-ft.rm", "test.rm")
    )
    assert_equals_sacrebleu(*METRICS[name], output, [reference])


def test_japanese_is_tokenised_by_mecab(real_data):
    output, reference = (read_lines(real_data / "en-ja" / file) for file in ("dev.ja", "test.ja"))
    assert_equals_sacrebleu(
        Bleu(tokenizer_for("ja-JP", reference)), sacrebleu.BLEU(trg_lang="ja"), output, [reference]
    )


def made_up_lines(first_letter, between_words):
    """References, and outputs that lack 3% of their letters."""
    draw = random.Random(0)
    letters = [chr(ord(first_letter) + i) for i in range(7)]
    references = [
        " ".join(between_words.join("".join(draw.choices(letters, k=4)) for _ in range(5)) for _ in range(2))
        for _ in range(30)
    ]
    return [
        "".join(c for c in line if c not in letters or draw.random() > 0.03) for line in references
    ], references


@pytest.mark.parametrize(
    ("first_letter", "between_words", "tokenize", "most"),
    [*((letter, "", "char", 5) for letter in "กດកကཀ"), ("ሀ", "፡", "intl", 15)],
    ids=["Thai", "Lao", "Khmer", "Burmese", "Tibetan", "Amharic"],
)
def test_words_are_found_where_spaces_do_not_part_them(first_letter, between_words, tokenize, most):
    output, references = made_up_lines(first_letter, between_words)
    assert tokenizer_for("tgt", references) == tokenize
    cut, theirs, ours = sacrebleu.BLEU(tokenize=tokenize).tokenizer, sacrebleu.TER(), ter_for(references)
    expected = theirs.corpus_score(list(map(cut, output)), [list(map(cut, references))]).score
    score = ours.corpus_score(ours.statistics({"system": output}, [references])["system"])
    assert score == pytest.approx(expected) and 0 < score < most
    assert ours.signature([references]) == f"TER|pretok:{tokenize}|{theirs.get_signature()}"


def test_sacrebleus_own_rules_stand_for_other_text():
    assert ter_for(made_up_lines("一", "")[1]) == Ter(unspaced=True)
    for between_words in " ", "፡ ":
        references = made_up_lines("ሀ", between_words)[1]
        assert ter_for(references) == Ter() and tokenizer_for("am", references) == "13a"
