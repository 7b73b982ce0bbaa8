import json
import re

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from tmcore import Settings, Study
from tmcore.analysis.sentence_map import layout, points
from tmcore.analysis.sentence_map.colouring import BY_GAIN, colour_values, colourings
from tmcore.analysis.sentence_map.regions import labelled_regions, region_numbers, telling_of
from tmcore.analysis.view import View
from tmcore.cache import Results
from tmcore.catalogue import ANALYSES
from tmcore.corpus import Corpus, Pairs
from tmcore.plots.sentence_map import mismatch_map


def mixed(study, side):
    """1 where the splits mix evenly, and 0 where they lie apart."""
    found = points.mixing(study, side)
    return found.nearby / found.overall


def test_the_gradient_is_that_of_the_cost():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(25, 5))
    attraction = layout.affinities(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    wanted, positions = attraction.toarray(), random.normal(size=(25, 2))
    assert wanted.sum() == pytest.approx(1, abs=1e-5) and np.allclose(wanted, wanted.T)

    def cost(flat):
        at = flat.reshape(-1, 2)
        closeness = 1 / (1 + ((at[:, None] - at) ** 2).sum(axis=2))
        return -(wanted * np.log(closeness / (closeness.sum() - len(at)))).sum()

    found = layout.gradient(attraction, positions.astype(np.float32), 1.0)
    assert found.ravel() == pytest.approx(approx_fprime(positions.ravel(), cost), abs=1e-4)


@pytest.mark.parametrize(
    "sentences",
    [[], ["a"], ["a", "b", "c"], ["same"] * 70, ["", " ", "x"] * 5, ["語" * 5000, "😀", "a b"] * 2],
)
def test_any_sentences_get_a_place(sentences):
    positions = layout.lay_out(sentences, 1)
    assert positions.shape == (len(sentences), 2) and (np.abs(positions) <= 1 + 1e-9).all()


@pytest.mark.slow
def test_a_spelling_parts_the_splits_on_its_side_only(respelt, mismatched):
    assert mixed(respelt, "source") > 0.8 and mixed(respelt, "target") < 0.1
    assert mixed(mismatched, "source") < 0.6
    answer = ANALYSES["map"].result(respelt).answer
    assert (
        answer == "On the source side, test mixes with train. On the target side, test lies apart from train."
    )


def test_a_region_is_told_by_its_letters_and_words(respelt):
    of_train = np.flatnonzero(points.points(respelt, "target")["split"] == "train")
    assert set(telling_of(respelt, "target", of_train, "character", 2)) == {"ë", "ŋ"}
    regions, numbers = labelled_regions(respelt, "target"), region_numbers(respelt, "target")
    assert len(regions) > 3
    for region, label in zip(regions["region"], regions["label"], strict=True):
        is_mostly_train = np.isin(np.flatnonzero(numbers == region), of_train).mean() > 0.5
        assert ("ë" in label or "ŋ" in label) == is_mostly_train


def test_a_large_corpus_is_sampled_by_the_seed_and_cached(matched, monkeypatch):
    monkeypatch.setattr(points, "MOST_POINTS", {"train": 40, "dev": 10, "test": 20})

    def drawn(seed, results):
        return Study(matched.corpus, Settings(seed=seed), results).map()

    results = Results(on_disk=False)
    table = drawn(1, results)
    source, target = (
        table[table["side"] == side][["split", "line"]].to_numpy() for side in ("source", "target")
    )
    assert table["split"].value_counts().to_dict() == {"train": 80, "test": 40, "dev": 20}
    assert (source == target).all()
    assert table.equals(drawn(1, Results(on_disk=False))) and not table.equals(drawn(2, results))
    monkeypatch.delattr(points, "lay_out")
    assert table.equals(drawn(1, results))


@pytest.mark.slow
def test_lines_keep_their_numbers_without_the_leaks(matched):
    table = points.points(matched.with_settings(without_leaks=True), "source").query("split == 'test'")
    assert len(table) < len(matched.corpus.test)
    assert table["sentence"].tolist() == [matched.corpus.test.source[line - 1] for line in table["line"]]


def test_points_take_their_own_sentence_s_colour(mismatched):
    view, table = View.resolve(mismatched), points.points(mismatched, "target")
    is_test = table["split"] == "test"
    assert colourings(mismatched) == ["split", "file", "label:topic", BY_GAIN]
    assert (colour_values(view, "target", "file").str.partition(".")[0] == table["split"]).all()
    assert colour_values(view, "target", "label:topic")[is_test].tolist() == mismatched.corpus.labels["topic"]
    gains = colour_values(view, "target", BY_GAIN)
    expected = mismatched.sentence_scores(view.system) - mismatched.sentence_scores(view.tm)
    assert gains[is_test].to_numpy() == pytest.approx(expected) and gains[~is_test].isna().all()
    for by in colourings(mismatched):
        assert sum(len(trace.x) for trace in mismatch_map(mismatched, colour_by=by).data) == 2 * len(table)


def test_a_shared_map_quotes_only_test_and_a_figures_only_one_nothing(mismatched):
    full, bare = (ANALYSES["map"].result(mismatched, with_text=text).figure() for text in (True, False))
    assert [trace.name for trace in full.data if trace.text is not None] == ["test"]
    assert [trace.text for trace in bare.data] == [None] * 3
    assert [each.text for each in bare.layout.annotations] == ["Source side (en)", "Target side (de)"]


def test_sentences_stay_text():
    pairs = Pairs(["<img src=x> %{y} $a$"] * 4, ["b"] * 4)
    shown = json.dumps(json.loads(mismatch_map(Study(Corpus("c", "en", "de", pairs, pairs))).to_json()))
    assert "&lt;img" in shown and not re.search(r"<img|%\{y|\$a", shown)


def test_es_tar_has_an_island_and_de_hsb_none(real_data):
    assert mixed(Study.load(real_data / "es-tar", "es", "tar"), "target") < 0.15
    assert mixed(Study.load(real_data / "de-hsb", "de", "hsb"), "target") > 0.85
