import random

import pytest

from tmcore.annotations import Annotations
from tmcore.corpus import Pairs

LINES = [
    ("The kettle is on the stove.", "Der Kessel steht auf dem Herd."),
    ("Yes.", "Ja."),
    ("The bus leaves at nine.", "Der Bus fährt um neun."),
    ("The bus leaves at five.", "Der Bus fährt um fünf."),
    ("Yes.", "Ja."),
    ("Nobody fed the goats today.", "Niemand hat heute die Ziegen gefüttert."),
]
NEW = ("Where did you put the ladder?", "Wohin hast du die Leiter gestellt?")


def pairs(lines):
    return Pairs([source for source, _ in lines], [target for _, target in lines])


def with_third(*lines):
    return [*LINES[:2], *lines, *LINES[3:]]


@pytest.mark.parametrize(
    ("line", "edited", "expected"),
    [
        (3, [NEW, *LINES], 4),
        (3, LINES[::-1], 4),
        (5, [NEW, *LINES], 6),
        (5, LINES[2:], 3),
        (3, with_third(NEW, (LINES[2][0], "Um neun geht er.")), 4),
        (3, with_third(NEW, ("At nine it goes.", LINES[2][1])), 4),
        (3, with_third(NEW, ("The bus leaves at nine!", "Der Bus fährt um neun!")), 4),
        (3, [(target, source) for source, target in LINES], 3),
        (3, with_third(), None),  # and not to the bus at five
        (3, with_third(NEW), None),
    ],
)
def test_a_mark_follows_its_sentence_and_comes_back_with_it(line, edited, expected):
    marked = Annotations({line}, {line: "look"}, by_line={"votes": {line: 2}})
    moved = marked.moved(pairs(LINES), pairs(edited))
    if expected:
        assert moved == Annotations({expected}, {expected: "look"}, by_line={"votes": {expected: 2}})
    else:
        assert (moved.notes, [mark.note for mark in moved.unplaced]) == ({}, ["look"])
    assert moved.moved(pairs(edited), pairs(LINES)) == marked


@pytest.mark.parametrize("seed", range(20))
def test_no_note_is_lost_or_put_on_another_sentence(seed):
    rng = random.Random(seed)
    pool = [(f"{rng.getrandbits(96):x}", f"{rng.getrandbits(96):x}") for _ in range(30)]
    lines = pool[:15]
    annotations = Annotations(notes={at: source for at, (source, _) in enumerate(lines, 1)})
    for _ in range(8):
        edited = rng.sample(pool, rng.randint(1, 30))
        annotations, lines = annotations.moved(pairs(lines), pairs(edited)), edited
        assert annotations.notes == {at: line[0] for at, line in enumerate(lines, 1) if line in pool[:15]}
        assert len(annotations.notes) + len(annotations.unplaced) == 15
