from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.figure_text import TEXT_FAULTS
from tests.report.conftest import HOSTILE
from tmcore.analysis.highlights import highlights
from tmcore.analysis.text_search import matching
from tmcore.analysis.view import View
from tmcore.catalogue import sentences
from tmcore.corpus import Pairs
from tmcore.plots.names import short_name
from tmcore.plots.sentences import CLASS_COLOURS
from tmcore.report.page import report_bytes
from tmcore.study import Study


def unfold(page, *chapters):
    for chapter in chapters or page.locator(".chapter").evaluate_all("all => all.map(each => each.id)"):
        page.click(f"#{chapter} > summary")
        for figure in page.locator(f"#{chapter} .figure").all():
            expect(figure).to_contain_class("js-plotly-plot")
    return page


def assert_all_drawn(page):
    unfold(page)
    assert all(
        page.locator(".figure").evaluate_all("all => all.map(e => e.querySelector('.trace path') !== null)")
    )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def drag_over_the_right_half(page, figure):
    area = page.locator(f"#{figure} .nsewdrag")
    area.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")  # clear of the menu
    box = area.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 3)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] - 3, steps=5)
    page.mouse.up()
    return page.wait_for_function(f"{figure}.layout.selections?.[0]?.x0").json_value()


def points_by_line(trace):
    points = zip(trace["customdata"], trace["x"], trace["y"], trace["text"], strict=True)
    return {line: (round(float(x), 5), round(float(y), 5), text) for line, x, y, text in points}


@pytest.mark.parametrize("metric", ["chrf", "ter"])
def test_the_chosen_systems_give_the_dashboards_figures(open_report, sample, metric):
    page = unfold(open_report(report_bytes(sample, [metric])), "sentences")
    for system, start in zip(sample.systems, np.roll(sample.systems, 1).tolist(), strict=True):
        page.select_option("#system", system)
        page.select_option("#start", start)
        for analysis, answer in (sentences.gains, "#share"), (sentences.arrows, "#movement"):
            result = analysis.result(sample, metric=metric, system=system, against=start)
            expect(page.locator(answer)).to_have_text(result.answer)
            figure = result.figure()
            for drawn, trace in zip(page.evaluate(f"{analysis.name}.data"), figure.data, strict=True):
                assert drawn.get("name") == trace.name
                if trace.meta != "trend" and len(trace.customdata):
                    assert drawn["marker"]["color"] == CLASS_COLOURS[trace.meta]
                    assert points_by_line(drawn) == points_by_line(trace)
        shafts = page.evaluate("arrows.layout.shapes.filter(shape => shape.name).map(shape => shape.path)")
        expected = [shape.path for shape in figure.layout.shapes if shape.name]
        assert [set(path.split("M")) for path in shafts] == [set(path.split("M")) for path in expected]


def test_starred_sentences_follow_the_first_screen_with_true_highlights(open_report, sample):
    sample.annotations.starred, sample.annotations.notes = {9, 20, 30}, {7: "Check the tense"}
    page, view = open_report(report_bytes(sample)), View.resolve(sample)
    expect(page.locator("#findings + #starred h4")).to_have_text(
        ["Line 9 ★", "Line 20 ★", "Line 30 ★", "Line 7"]
    )
    card = page.locator("#marked .sentence").first
    names = card.locator(".output .name").all_inner_texts()
    assert names == [view.tm, *view.ranked_systems]
    pieces = highlights(sample.output(view.tm)[8], sample.corpus.test.target[8])
    shown = card.locator(".output .text").first
    assert shown.text_content() == sample.output(view.tm)[8]
    assert shown.locator("ins").all_text_contents() == [text for text, kind in pieces if kind == "added"]


def test_selection_search_and_order_go_by_line_when_leaks_are_left_out(open_report, sample):
    test, train = sample.corpus.test, sample.corpus.train
    leaky = Pairs(train.source + test.source[:20], train.target + test.target[:20])
    study = Study(replace(sample.corpus, train=leaky)).with_settings(without_leaks=True)
    study.annotations.notes = {1: "left out", 90: "Vérifier l’accord"}
    page, table = unfold(open_report(report_bytes(study)), "sentences"), study.gains()
    count, first, total = page.locator("#count"), page.locator("#list h4").first, len(table)
    expect(page.locator("#marked h4")).to_have_text(["Line 90"])
    expect(first).to_have_text(f"Line {table['line'][table['MT minus TM'].abs().idxmax()]}")

    page.select_option("#order", "line")
    for figure in "gains", "arrows":
        inside = table[table["match score"] >= drag_over_the_right_half(page, figure)]
        expect(count).to_have_text(f"{len(inside)} of {total} sentences")
        expect(first).to_have_text(f"Line {inside['line'].min()}")
        page.click("#clear")
        expect(count).to_have_text(f"{total} of {total} sentences")

    best = table["line"][table["MT minus TM"].idxmax()]
    point = page.locator("#gains .point").nth(page.evaluate(f"gains.data[0].customdata.indexOf({best})"))
    point.click(force=True)
    expect(count).to_have_text(f"1 of {total} sentences")
    expect(page.locator("#list .source .text")).to_have_text(test.source[best - 1])
    page.click("#clear")

    texts = study.sentences().filter(regex="source|reference|output|label").astype(str).agg("|".join, axis=1)
    for query in "THE", "fur", "straße":
        page.fill("#search", query)
        expect(count).to_have_text(f"{matching(texts, query).sum()} of {total} sentences")
    page.fill("#search", "verifier l'acc")
    expect(page.locator("#list .found")).to_have_text(["Vérifier l’acc"])
    page.check("#exact")
    expect(count).to_have_text(f"0 of {total} sentences")


def test_twenty_long_names_fit_the_first_screen_and_nothing_is_clipped(open_report, twenty_systems):
    page = open_report(report_bytes(twenty_systems), viewport={"width": 1280, "height": 720})
    assert page.evaluate("document.querySelector('.figure').getBoundingClientRect().bottom") < 720
    assert page.evaluate("document.documentElement.scrollHeight") < 2000
    assert_all_drawn(page)
    assert page.evaluate(TEXT_FAULTS) == []
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("gains.layout.width < 360", timeout=180_000)  # every figure is drawn again
    assert page.evaluate(TEXT_FAULTS) == []


def test_hostile_text_stays_text(open_report, hostile):
    page = open_report(report_bytes(hostile))
    assert_all_drawn(page)
    assert page.title() == page.inner_text("h1") == page.inner_text(".notes") == HOSTILE[4]
    assert sorted(page.locator("#system option").all_inner_texts()) == sorted(HOSTILE)
    assert page.locator("#starred .source .text").all_text_contents() == HOSTILE
    assert page.locator("#starred .note .text").all_text_contents() == HOSTILE
    assert set(HOSTILE) < set(page.locator("#baselines td").all_inner_texts())
    ticks = page.locator("[data-figure=baselines] .ytick text").all_text_contents()
    assert {short_name(hostile, name) for name in HOSTILE} < {tick.removesuffix(" †") for tick in ticks}
    for name in HOSTILE:
        page.select_option("#system", label=name)
        page.fill("#search", name)
        expect(page.locator("#list mark").first).to_have_text(name)
        expect(page.locator("#share")).to_contain_text(name)
    page.select_option("#system", label=HOSTILE[0])
    for figure in "gains", "arrows":
        expect(page.locator(f"#{figure} .legendtext").first).to_contain_text(HOSTILE[0])
    page.evaluate("Plotly.Fx.hover(gains, [{curveNumber: 0, pointNumber: 0}])")
    assert any(text in page.text_content("#gains .hovertext") for text in HOSTILE)
    assert page.locator("main img, main b, .figure a").count() == 0


def test_its_policy_forbids_requests_and_foreign_scripts(open_report, sample):
    page = unfold(open_report(report_bytes(sample, figures_only=True)), "sentences")
    policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    assert policy.startswith("default-src 'none'; script-src 'sha256-")
    assert "http" not in policy and policy.count("'unsafe-inline'") == 1
    drag_over_the_right_half(page, "gains")
    expect(page.locator("#count")).to_contain_text("Lines ")
    with page.expect_download() as download:
        page.locator("#gains [data-title^=Download]").click()
    assert download.value.suggested_filename == "gains.svg"


def test_paper_has_every_chapter_and_figure(open_report, sample):
    page = open_report(report_bytes(sample), viewport={"width": 360, "height": 740}, has_touch=True)
    widths = "[...document.querySelectorAll('.figure')].map(figure => figure.layout.width)"
    page.evaluate(f"addEventListener('beforeprint', () => (window.printed = [{widths}, ({TEXT_FAULTS})()]))")
    assert page.pdf().startswith(b"%PDF")
    widths, faults = page.evaluate("printed")
    assert (set(widths), faults) == ({670}, [])
    assert page.locator("details[open]").count() == 0
    assert page.evaluate("document.querySelector('.figure').layout.width") < 360


@pytest.mark.parametrize(
    ("missing", "headings"),
    [
        ({"dev": None}, ["Mismatch", "Sentences", "Slices", "Significance"]),
        ({"dev": None, "train": None}, ["Sentences", "Slices", "Significance"]),
        ({"train": None, "systems": {}}, ["Mismatch", "Sentences", "Slices"]),
    ],
)
def test_studies_that_lack_a_part(open_report, sample, missing, headings):
    page = open_report(report_bytes(Study(replace(sample.corpus, **missing))))
    assert_all_drawn(page)
    assert page.locator("h2").all_inner_texts() == ["Baselines", *headings, "Data", "Method", "Terms"]
    expect(page.locator("#count")).to_have_text("200 of 200 sentences")


def test_a_sweep_gets_box_plots_and_stays_small(open_report, sample):
    outputs, random = np.array(list(sample.corpus.systems.values())), np.random.default_rng(0)
    names = ["baseline", *(f"scheme-{number:02}" for number in range(1, 55))]
    systems = {name: outputs[random.integers(3, size=200), range(200)].tolist() for name in names}
    report = report_bytes(Study(replace(sample.corpus, systems=systems)))
    page = open_report(report)
    assert_all_drawn(page)
    assert page.locator("[data-figure=schemes] path.box").count() > 8
    assert len(report) < len(report_bytes(sample)) + 500_000
