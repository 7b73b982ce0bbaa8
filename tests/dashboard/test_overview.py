from playwright.sync_api import expect

from tests.benchmark.conftest import write_benchmark
from tests.figure_text import TEXT_FAULTS


def test_the_overview_leads_to_each_study_and_follows_its_files(start_dashboard, visitor, tmp_path):
    page = visitor.page
    page.goto(start_dashboard(write_benchmark(tmp_path)))
    expect(page.get_by_text("Download the report")).to_be_visible(timeout=240_000)
    visitor.settle()
    expect(page.locator(".answer")).to_contain_text("strong ranks first over 7 directions")
    assert page.evaluate(TEXT_FAULTS) == []

    visitor.choose("Metric", "BLEU")
    expect(page.locator(".answer")).to_contain_text("BLEU ahead of the TM")
    weak_in_the_second_direction = page.locator(".barlayer .point path").nth(3 * 8 + 1)
    weak_in_the_second_direction.hover(force=True)  # plotly takes a click only on what it is hovering over
    expect(page.locator(".hovertext")).to_contain_text("weak in fi-de")
    weak_in_the_second_direction.click(force=True)
    expect(page.locator("h1").first).to_have_text("Sentences")
    visitor.settle()
    expect(page.get_by_role("combobox", name="Metric").first).to_have_value("BLEU")
    visitor.visit(page.url)
    expect(page.locator(".answer")).to_contain_text("weak")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("fi to de")

    (tmp_path / "data/de-hu/train.hu").write_text("only one line\n")
    visitor.go_to("Overview")
    expect(page.get_by_text("hu-de is left out")).to_be_visible()
    expect(page.locator(".answer")).to_contain_text("strong ranks first over 5 directions")
    visitor.settle()
    page.locator("table.links tr", has_text="pl-de").click()
    expect(page.locator("h1").first).to_have_text("Baselines")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("pl to de")
