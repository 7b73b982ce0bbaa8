import pandas as pd
import pytest
import sacrebleu

from tmcore.analysis.factors.findings import headline
from tmcore.analysis.factors.sources import from_study
from tmcore.cli.sweep import parse_directions
from tmcore.nmt.scores import Model, Scoreboard, by_direction
from tmcore.nmt.task import Finished


def board_of(corpus, right_lines):
    """Each model gets so many (dev, test) lines right, and nothing of the rest."""

    def lines(pairs, right):
        return pairs.target[:right] + ["wrong"] * (len(pairs) - right)

    board = Scoreboard(corpus, None)
    for model, (dev, test) in right_lines.items():
        board.add(Model(*model), Finished(lines(corpus.dev, dev), lines(corpus.test, test), []))
    return board


def test_the_scheme_is_chosen_on_dev_and_reported_on_test(toy):
    board = board_of(toy, {(0, 1): (10, 20), (3, 1): (25, 21), (4, 1): (15, 40), (19, 1): (5, 5)})
    chosen = sacrebleu.corpus_bleu(board.systems()[3], [toy.test.target]).score
    said = headline(from_study(board.study()))
    assert "schemes, scheme-03 (" in said and f"is best on dev. On test it scores {chosen:.2f}" in said
    table = by_direction({"xx-yy": board})
    assert table[["coverage", "scheme"]].to_numpy().tolist() == [
        ["baseline", 0],
        ["formal", 3],
        ["semantic", 19],
    ]
    assert table.bleu[1] == pytest.approx(chosen)


@pytest.mark.parametrize(
    ("test_lines", "reading"),
    [
        ({(0, 1): 20}, "only baseline"),
        ({(0, 1): 20, (1, 1): 21}, "within the noise of the test set"),
        ({(0, 1): 20, (1, 1): 38}, "another seed may differ"),
        ({(0, 1): 20, (1, 1): 38, (0, 2): 36, (1, 2): 37}, "within the spread between seeds"),
        ({(0, 1): 20, (1, 1): 38, (0, 2): 21, (1, 2): 37}, "That exceeds the spread between seeds"),
        ({(0, 1): 38, (1, 1): 20, (0, 2): 37, (1, 2): 21}, "That exceeds the spread between seeds"),
    ],
)
def test_a_difference_must_exceed_both_kinds_of_noise(test_lines, reading, toy):
    board = board_of(toy, {model: (10, right) for model, right in test_lines.items()})
    assert reading in headline(from_study(board.study()))


def test_directions():
    assert parse_directions("zh-CN:en, en:fr") == [("zh-CN", "en"), ("en", "fr")]
    assert len(set(parse_directions("de,en,fr"))) == 6


def test_the_shipped_scores_have_a_sweeps_columns(sample_data, toy):
    shipped = pd.read_csv(sample_data / "scheme_scores" / "measured-multi30k.csv")
    assert list(shipped)[:5] == list(board_of(toy, {(0, 1): (1, 1)}).scores())
    assert {0, 3, 19, 36} <= set(shipped.scheme)
