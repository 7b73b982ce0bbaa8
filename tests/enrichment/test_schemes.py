import csv
from collections import Counter
from itertools import combinations
from operator import attrgetter

import pytest

from tmcore.enrichment.schemes import SCHEMES, Scheme, parse_schemes, scheme_with
from tmcore.errors import InputError

pytestmark = pytest.mark.slow  # they need the enrich extra

# The worked example of docs/enrichment.md.
MEMORY = [
    ("my old dog barks", "mein alter Hund bellt"),
    ("she sleeps outside today", "sie schläft draußen heute"),
    ("puppy naps outside", "Welpe döst draußen"),
]
LINKS = "0-0 1-1 2-2 3-3\n0-0 1-1 2-2 3-3\n0-0 1-1 2-2\n"
QUERY = "old dog sleeps outside"
EXPECTED = {
    # coverage
    1: "<tm-src> old dog <tm-src> sleeps outside",
    19: "<tm-src> puppy naps outside <tm-src> old",
    37: "<tm-src> old dog <tm-src> sleeps outside <tm-src> puppy naps outside <tm-src> old",
    # parts
    2: "<tm-src> my old dog barks <tm-src> she sleeps outside today",
    3: "<tm-src> my <tm-span> old dog </tm-span> barks "
    "<tm-src> she <tm-span> sleeps outside </tm-span> today",
    # side
    4: "<tm-tgt> alter Hund <tm-tgt> schläft draußen",
    # order
    7: "<tm-src> old dog <tm-src> sleeps outside <tm-tgt> alter Hund <tm-tgt> schläft draußen",
    8: "<tm-tgt> alter Hund <tm-tgt> schläft draußen <tm-src> old dog <tm-src> sleeps outside",
    9: "<tm-src> old dog <tm-tgt> alter Hund <tm-src> sleeps outside <tm-tgt> schläft draußen",
    10: "<tm-tgt> alter Hund <tm-src> old dog <tm-tgt> schläft draußen <tm-src> sleeps outside",
    # the paper's choice
    36: "<tm-tgt> <tm-span> Welpe döst draußen </tm-span> <tm-src> <tm-span> puppy naps outside </tm-span> "
    "<tm-tgt> mein <tm-span> alter </tm-span> Hund bellt <tm-src> my <tm-span> old </tm-span> dog barks",
}


@pytest.fixture
def example(make_enricher, toy_model, tmp_path):
    (tmp_path / "links").write_text(LINKS)
    return lambda **settings: make_enricher(MEMORY, [QUERY], alignments=tmp_path / "links", **settings)


@pytest.mark.parametrize("number", EXPECTED)
def test_worked_example(example, number):
    assert example().lines(number, "test") == [f"{QUERY} {EXPECTED[number]}"]


def test_every_scheme_gives_another_line(example):
    enricher = example()
    assert len({enricher.lines(number, "test")[0] for number in SCHEMES}) == 54


@pytest.mark.parametrize(
    ("cap", "added"),
    [
        (1, ""),
        (5, ""),
        (7, " <tm-src> old dog"),
        (10, " <tm-src> puppy naps outside <tm-src> old"),
        (11, " <tm-src> old dog <tm-src> puppy naps outside"),
        (16, f" {EXPECTED[37]}"),
    ],
)
def test_cap_keeps_the_input_and_the_whole_matches_that_cover_most(example, cap, added):
    assert example(max_words=cap).lines(37, "test") == [QUERY + added]


def test_cap_drops_both_sides_of_a_match_together(example):
    enriched = example(max_words=15).split("test").enriched(7)
    assert enriched.lines == [f"{QUERY} <tm-src> old dog <tm-tgt> alter Hund"]
    assert enriched.dropped == 1


def test_numbers_are_those_of_table_5(real_data):
    with (real_data / "wang-lepage-table5.csv").open() as file:
        table = [Scheme(int(row[0]), *row[1:5]) for row in list(csv.reader(file))[1:]]
    assert list(SCHEMES.values()) == table


def test_schemes_are_found_by_number_or_by_axes():
    assert len(parse_schemes("all")) == 54
    assert [scheme.number for scheme in parse_schemes("36, 3,03")] == [36, 3]
    assert scheme_with("semantic", "sentence with markers", "both", "each target then source").number == 36
    assert scheme_with("formal", "n-gram", "target", "each target then source").number == 4


@pytest.mark.parametrize("text", ["0", "55", "", "3,", "best", "1.5"])
def test_unknown_schemes_are_refused(text):
    with pytest.raises(InputError, match="1 to 54"):
        parse_schemes(text)


def test_the_balanced_set_covers_every_factor_evenly():
    chosen = parse_schemes("Balanced")
    for pair in combinations(("coverage", "parts", "side"), 2):
        assert list(Counter(map(attrgetter(*pair), chosen)).values()) == [2] * 9
    assert sorted(Counter(scheme.order for scheme in chosen if scheme.order).values()) == [1, 1, 2, 2]
    assert len(parse_schemes("balanced,18,19")) == 19
