"""The figure, the list and the open sentence, in a window of 1280 by 720."""

import csv
import random
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.figure_text import TEXT_FAULTS
from tests.metrics.test_bertscore import save_tiny_model
from tmcore import Study, saved
from tmcore.analysis.view import View
from tmcore.cache import Results
from tmcore.corpus import Corpus, Pairs

WORKBENCH_PAGES = ["Baselines", "Sentences", "Systems", "Lengths"]


@pytest.fixture(scope="module")
def sample(sample_data, private_cache):
    return Study.load(sample_data / "matched")


@pytest.fixture
def reader(visitor):
    visitor.page.set_viewport_size({"width": 1280, "height": 720})
    return visitor


@pytest.fixture
def serve(start_dashboard, tmp_path):
    def start(study, *options):
        """`Study.save` would first compute every table, of which a test needs few."""
        path = tmp_path / "study.tmlens"
        path.write_bytes(saved.pack(study.corpus, study.settings, Results(on_disk=False), study.annotations))
        return start_dashboard(path, *options, cwd=tmp_path)

    return start


def click(reader, mark):
    """Plotly takes a click only on what it is hovering over."""
    mark.hover(force=True)
    expect(reader.page.locator(".hovertext").first).to_be_attached()
    mark.click(force=True)
    reader.settle()


def press(reader, name):
    reader.page.get_by_role("button", name=name, exact=True).click()
    reader.settle()


def expect_line(reader, line):
    expect(reader.page.get_by_role("spinbutton", name="Test line")).to_have_value(str(line))


def expect_count(reader, count, total=200):
    expect(reader.page.get_by_text(f"{count:,} of {total:,} sentences", exact=True)).to_be_visible()


def search(reader, text):
    reader.page.get_by_role("textbox", name="Search").fill(text)
    reader.page.keyboard.press("Enter")
    reader.settle()


def drag(reader, *corners):
    """Drag through these points, which are in the figure's own units."""
    plot = reader.page.locator(".js-plotly-plot")
    area = plot.locator(".nsewdrag").bounding_box()
    (left, right), (low, high) = plot.evaluate("({layout}) => [layout.xaxis.range, layout.yaxis.range]")
    for number, (x, y) in enumerate(corners):
        across, down = (x - left) / (right - left), (high - y) / (high - low)
        reader.page.mouse.move(area["x"] + across * area["width"], area["y"] + down * area["height"], steps=3)
        if number == 0:
            reader.page.mouse.down()
    reader.page.mouse.up()
    reader.settle()


def downloaded_rows(reader):
    reader.page.locator(".st-key-workbench").get_by_role("button", name="Download", exact=True).click()
    expect(reader.page.get_by_role("button", name="Markdown")).to_be_visible()
    expect(reader.page.get_by_role("button", name="LaTeX")).to_have_count(0)
    with reader.page.expect_download() as download:
        reader.page.get_by_role("button", name="CSV").click()
    reader.page.keyboard.press("Escape")
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def test_stepping_clicking_and_coming_back(dashboard, reader, sample):
    gains = sample.gains("flan-t5-base")
    largest = gains.sort_values("MT minus TM", key=abs, ascending=False, kind="stable")["line"].tolist()
    reader.visit(f"{dashboard}/sentences?system=flan-t5-base")
    expect_line(reader, largest[0])
    roles = reader.page.locator(".card .role b")
    expect(roles).to_have_text(
        ["Source", "Reference", re.compile("Closest match"), "TM (all)", "flan-t5-base"]
    )
    expect(roles.last).to_be_in_viewport()
    expect(reader.page.locator(".nsewdrag")).to_be_in_viewport(ratio=1)
    for _ in range(2):  # the same row opens again after a step away
        reader.page.locator(".sentences tbody tr").nth(3).click()
        expect_line(reader, largest[3])
        press(reader, "Next")
        expect_line(reader, largest[4])
    expect(roles.last).to_be_in_viewport()
    reader.page.reload()
    reader.settle()
    expect_line(reader, largest[4])
    texts = reader.page.locator(".card .text")
    expect(texts.first).to_have_text(sample.corpus.test.source[largest[4] - 1])
    expect(texts.last).to_have_text(sample.output("flan-t5-base")[largest[4] - 1])


def test_search_stars_notes_and_the_download(dashboard, reader):
    reader.visit(f"{dashboard}/sentences?line=7")
    reader.page.get_by_text("Star", exact=True).click()
    reader.settle()
    reader.page.get_by_role("textbox", name="Note").fill("ask Zoë")
    reader.page.keyboard.press("Enter")
    reader.settle()
    search(reader, "no such (text")
    expect_count(reader, 0)
    expect(reader.page.locator(".card")).to_have_count(0)
    search(reader, "ZOE")
    expect_line(reader, 7)
    expect(reader.page.locator(".sentences tbody td").first).to_contain_text("★ ✎")
    press(reader, "Clear")
    expect_count(reader, 200)
    press(reader, "Filters")
    reader.page.get_by_text("Starred", exact=True).click()
    expect_count(reader, 1)
    reader.page.keyboard.press("Escape")
    [row] = downloaded_rows(reader)
    assert (row["line"], row["starred"], row["note"]) == ("7", "True", "ask Zoë")


def test_a_selection_among_thousands_is_exact_and_outlasts_a_metric(serve, reader):
    """The TM gives the reference on even lines. So their points lie far below the others, with a gap."""
    draw, count = random.Random(0), 6000
    lines = [" ".join("".join(draw.choices("abcdefghijkl", k=5)) for _ in range(6)) for _ in range(count)]
    references = [line.upper() for line in lines]
    train = Pairs([line[: draw.randrange(18, 35)] for line in lines[1::2]], references[1::2])
    output = [line[: draw.randrange(20, 27)] for line in references]
    study = Study(Corpus("large", "en", "de", Pairs(lines, references), train, systems={"mt": output}))
    gains = study.gains()
    assert gains["MT minus TM"].abs().min() > 10
    left, right = gains["match score"].min() - 1, gains["match score"].max() + 1
    bottom = gains["MT minus TM"].min() - 2
    reader.visit(f"{serve(study)}/sentences")
    assert reader.page.locator(".scatterlayer .point").count() < 500

    drag(reader, (left, 0), (right, bottom))
    expect_count(reader, count // 2, count)
    assert sorted(int(row["line"]) for row in downloaded_rows(reader)) == list(range(2, count + 1, 2))
    reader.page.locator(".nsewdrag").scroll_into_view_if_needed()
    click(reader, reader.page.locator(".scatterlayer .trace").first.locator(".point").first)
    expect(reader.page.get_by_text("not in the list")).to_be_visible()
    reader.choose("Metric", "BLEU")
    expect_count(reader, count // 2, count)
    press(reader, "Clear")
    expect_count(reader, count, count)

    reader.choose("Metric", "chrF")
    reader.page.locator(".nsewdrag").hover(force=True)
    reader.page.get_by_role("button", name="Lasso Select").click()
    drag(reader, (left, 0), (right, 0), (right, bottom), (left, bottom))
    expect_count(reader, count // 2, count)


def test_each_cell_bar_and_ngram_leads_to_its_own_sentences(dashboard, reader, sample):
    names, marks = View.resolve(sample).ranked_systems, reader.page.locator(".barlayer .point")
    reader.visit(f"{dashboard}/lengths?edges=8,15")
    click(reader, marks.last)
    expect_count(reader, sum(len(line.split()) > 15 for line in sample.corpus.test.source))
    expect(reader.page.locator(".card .role b").last).to_have_text(names[-1])
    expect(reader.page.locator(".card")).to_be_in_viewport()

    reader.visit(f"{dashboard}/systems?comparison=Wins+and+losses")
    click(reader, marks.last)
    expect_count(
        reader, sample.head_to_head().set_index(["system", "against"])["losses"][names[0], names[-1]]
    )

    reader.open_tab("Flags")
    flags = sample.flags().set_index("system").loc[["(references)", *names]].reset_index()
    commonest = flags["sentences"].idxmax()
    click(reader, marks.nth(int(commonest)))
    expect_count(reader, flags["sentences"][commonest])
    expect(reader.page.locator(".card .flag").filter(has_text=flags["flag"][commonest])).to_be_visible()

    reader.page.get_by_role("tab", name="Words", exact=True).click()
    reader.page.locator(".links tbody tr").first.click()
    ngram = sample.ngram_differences()["n-gram"][0]
    expect(reader.page.locator(".card .text").nth(1)).to_contain_text(ngram, ignore_case=True)


def test_a_large_leak_is_told_and_can_be_left_out(serve, reader, sample):
    test, train = sample.corpus.test, sample.corpus.train
    leaky = Pairs([*train.source, *test.source[:100]], [*train.target, *test.target[:100]])
    study = Study(replace(sample.corpus, train=leaky))
    leaked = len(study.leaks())
    reader.visit(f"{serve(study)}/sentences")
    expect(reader.page.locator(".st-key-leak-notice")).to_contain_text(f"{leaked / 200:.0%} of test lines")
    press(reader, "Leave them out")
    expect_count(reader, 200 - leaked, 200 - leaked)
    press(reader, "Put them back")
    expect_count(reader, 200)


def views(reader):
    """Open each of the four pages and each of their tabs in turn."""
    for title in WORKBENCH_PAGES:
        reader.go_to(title)
        yield title
        for tab in reader.page.get_by_role("tab").all()[1:]:
            tab.click()
            reader.settle()
            yield tab.inner_text()


def test_no_text_is_clipped_or_overlaps_with_twenty_long_names(serve, reader, twenty_systems):
    reader.visit(serve(twenty_systems))
    figures = 0
    for name in views(reader):
        charts = reader.page.get_by_test_id("stPlotlyChart")
        expect(charts.locator(".cartesianlayer")).to_have_count(charts.count())
        figures += charts.count()
        assert reader.page.evaluate(TEXT_FAULTS) == [], name
    assert figures >= 11


def test_the_pages_under_bertscore_ter_and_own_scores(serve, reader, sample, tmp_path):
    pytest.importorskip("bert_score")
    corpus, draw = sample.corpus, random.Random(0)
    test = Pairs(
        corpus.test.source[:30], [line.encode("ascii", "ignore").decode() for line in corpus.test.target[:30]]
    )
    systems = {name: lines[:30] for name, lines in corpus.systems.items()}
    own = {"comet": {name: [draw.random() for _ in range(30)] for name in list(systems)[:2]}}
    study = Study(replace(corpus, test=test, systems=systems, labels={}, own_scores=own))
    reader.visit(serve(study, "--bertscore-model", save_tiny_model(tmp_path / "model")))
    for label in "BERTScore", "TER", "comet":
        for title, tabs in ("Baselines", []), ("Lengths", []), ("Sentences", [1]), ("Systems", [1, 2, 3, 7]):
            reader.go_to(title)
            reader.choose("Metric", label)
            for position in [None, *tabs]:
                if position:
                    reader.page.get_by_role("tab").nth(position).click()
                    reader.settle()
                expect(reader.page.locator(".js-plotly-plot")).to_contain_text(label)
                expect(reader.page.locator(".answer")).not_to_contain_text(re.compile(r"\bnan\b"))
                expect(reader.page.get_by_test_id("stAlert")).to_have_count(0)
