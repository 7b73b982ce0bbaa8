from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tmcore import Study, plots
from tmcore.analysis.view import View
from tmcore.catalogue import ANALYSES
from tmcore.plots.crowd import MAX_MARKS, add_points, inside
from tmcore.plots.names import LONGEST, short_name, short_names, text_width
from tmcore.plots.sentences import opening
from tmcore.plots.theme import BLUE, ORANGE, new_figure


@given(st.lists(st.text("ab_ 猫", min_size=1, max_size=60), max_size=12))
def test_short_names_fit_and_stay_distinct(names):
    short = short_names(names)
    assert len(set(short.values())) == len(set(names))
    assert all(text_width(name) <= LONGEST for name in short.values())


def test_short_names_keep_what_tells_systems_apart():
    names = [f"facebook_nllb_200_distilled_600M_{end}" for end in ("seed1", "seed2", "with_backtranslation")]
    assert list(short_names(names).values()) == ["seed1", "seed2", "with_backtranslation"]


@pytest.mark.parametrize(
    "draw", [plots.baselines, plots.ranking, plots.slices, plots.word_accuracy, plots.flags]
)
def test_all_twenty_systems_are_shown_in_rank_order(twenty_systems, draw):
    ranked = [short_name(twenty_systems, name) for name in View.resolve(twenty_systems).ranked_systems]
    assert list(draw(twenty_systems).layout.yaxis.categoryarray)[-20:] == ranked


def test_only_the_two_compared_have_colour(twenty_systems):
    view, bars = View.resolve(twenty_systems), plots.baselines(twenty_systems).data[0]
    colours = dict(zip(bars.customdata, bars.marker.color, strict=True))
    assert (colours.pop(view.system), colours.pop(view.tm)) == (BLUE, ORANGE)
    assert len(set(colours.values())) == 1


def test_head_to_head_writes_its_counts_in_full(sample):
    figure, table = (
        plots.head_to_head(sample, "t5-small"),
        sample.head_to_head().query("system == 't5-small'"),
    )
    counts = {row.against: f"{row.wins} / {row.ties} / {row.losses}" for row in table.itertuples()}
    assert dict(zip(figure.layout.yaxis.categoryarray, figure.layout.yaxis2.ticktext, strict=True)) == counts


@pytest.mark.slow
def test_no_bucket_is_dropped_and_further_labels_are_told(sample):
    result = ANALYSES["slices"].result(sample, edges=range(20, 100, 4), unit="characters")
    groups = result.table["group"].nunique()
    assert groups > 12 and len(result.table_to_read.columns) == groups + 1
    assert len(result.figure().layout.xaxis.ticktext) == groups
    labelled = Study(replace(sample.corpus, labels={"talk": [f"t{line % 40}" for line in range(200)]}))
    assert "31 largest of 40 groups" in plots.slices(labelled, "label:talk").layout.xaxis.title.text


@pytest.mark.parametrize("name", ["scores", "ranking", "comparisons", "slices", "gains", "arrows", "hybrid"])
def test_under_ter_a_figure_says_that_lower_is_better(sample, name):
    layout = ANALYSES[name].result(sample, metric="ter").figure().layout
    assert "lower is better" in f"{layout.xaxis.title.text}{layout.yaxis.title.text}"


def test_arrows_name_both_systems(sample):
    legend = " ".join(trace.name for trace in plots.arrows(sample, "t5-small", "flan-t5-base").data)
    assert "t5-small better" in legend and "flan-t5-base better" in legend


def test_a_crowd_has_few_marks_and_every_outlier_is_one():
    x, y = np.random.default_rng(0).normal(size=(2, 30_000))
    x[7], y[7] = 9, 9
    figure = new_figure()
    add_points(figure, x, y, BLUE, "points", np.arange(len(x)))
    assert len(figure.data[0].x) == MAX_MARKS and 7 in figure.data[0].customdata
    assert 0 < len(figure.layout.shapes) <= 4


def test_outlines_against_their_inequalities():
    x, y = np.random.default_rng(0).random((2, 500))
    assert (inside(x, y, [0.8, 0.2], [0, 0.5]) == ((x >= 0.2) & (x <= 0.8) & (y <= 0.5))).all()
    assert (inside(x, y, [0, 1, 0], [0, 0, 1]) == (x + y < 1)).all()


def test_a_right_to_left_tooltip_ends_in_its_ellipsis():
    assert opening("كتاب " * 30).endswith("…\u2069") and opening("book " * 30).endswith("…")
