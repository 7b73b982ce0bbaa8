import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tmcore.nmt.batches import Sentences, by_length, shuffled
from tmcore.nmt.task import source_tokens
from tmcore.nmt.tokens import END, PAD, UNKNOWN, Vocabulary, as_copied, detokenise, tokenise


@given(st.text() | st.text(alphabet="ab1 .,'&;#京のé\u0301\u200d\t\x1c\u00a0ก่"))
def test_detokenising_gives_the_text_back(text):
    assert detokenise(tokenise(text)) == " ".join(text.split())


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("¿Dónde (ya), t-shirt?", "¿ Dónde ( ya ) , t - shirt ?"),
        ("京都はKyoto。", "京 都 は Kyoto 。"),
        ("d&apos; un vélo", "d &apos; un vélo"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
    ],
)
def test_pieces(text, pieces):
    assert [token.strip() for token in tokenise(text)] == pieces.split()


def test_a_word_is_the_same_token_beside_punctuation():
    assert tokenise('dog "dog", (dog) dog.').count("dog") == 4


def test_markers_stay_whole():
    assert source_tokens("a <tm-src> <tm-span> a </tm-span>") == [
        "a",
        "<tm-src>",
        "<tm-span>",
        "a",
        "</tm-span>",
    ]


def test_a_copied_word_is_spaced_as_the_target_script_is():
    assert detokenise(["the", as_copied(tokenise("京都")[1], unspaced=False)]) == "the 都"
    assert detokenise(["京", as_copied("Kyoto", unspaced=True)]) == "京Kyoto"


def test_rare_words_and_those_past_the_cap_are_unknown():
    sentences = [list("aaabbc")]
    assert Vocabulary(sentences, 10).encode("abc") == [4, 5, UNKNOWN, END]
    assert Vocabulary(sentences, 1).encode("abc") == [4, UNKNOWN, UNKNOWN, END]


def test_padding():
    assert Sentences.of([[5, 6, 7], [8]]).padded(np.array([1, 0])).tolist() == [[8, PAD, PAD], [5, 6, 7]]


def test_an_epoch_holds_every_pair_once_with_little_padding():
    random = np.random.default_rng(0)
    source, target = (Sentences.of([4] * n for n in random.integers(5, top, 20_000)) for top in (120, 25))
    batches = shuffled(source, target, 64, random)
    assert sorted(np.concatenate(batches)) == list(range(20_000))
    for side in (source, target):
        assert sum(side.padded(rows).size for rows in batches) < 1.15 * len(side.ids)


def test_long_sentences_make_small_batches():
    batches = by_length(np.array([10] * 64 + [50_000]), np.array([256] * 65), 64)
    assert sorted(map(len, batches)) == [1, 16, 16, 16, 16]
