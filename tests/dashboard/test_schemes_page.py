import shutil

from playwright.sync_api import expect


def answer(visitor):
    return visitor.page.locator(".answer")


def add_factor(visitor):
    page = visitor.page
    page.get_by_label("Add a factor").fill("size")
    page.keyboard.press("Enter")
    visitor.settle()
    grid = page.locator(".stDataFrame:visible").last
    grid.click(position={"x": grid.bounding_box()["width"] - 40, "y": 52})
    page.keyboard.press("Enter")
    page.locator("#portal textarea").fill("roomy")
    page.keyboard.press("Enter")
    expect(page.locator(".js-plotly-plot").first).to_contain_text("roomy")
    expect(page.get_by_label("Add a factor")).to_be_visible()


def test_the_paper_then_an_upload_that_outlives_a_page_switch(dashboard, visitor):
    page = visitor.page
    visitor.visit(f"{dashboard}/schemes")
    expect(answer(visitor)).to_contain_text("Of 54 schemes, scheme-34")
    expect(page.get_by_text("Published figures, not ours")).to_be_visible()
    expect(page.locator(".boxlayer path.box")).to_have_count(26)
    visitor.open_tab("Run a sweep")
    expect(page.get_by_test_id("stCode")).to_contain_text("matched -s en -t de --scheme 3,19,36")
    visitor.open_tab("By factor")
    visitor.choose("Scores from", "This study's systems")
    add_factor(visitor)

    visitor.choose("Scores from", "A score table of yours")
    name = "![](http://127.0.0.1:9/x)"
    content = f"System;{name};BLEU\nbaseline;;20,5\n{name};{name};21,5\n".encode()
    page.locator("input[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(answer(visitor)).to_contain_text(f"{name} scores 21.5 BLEU against the baseline's 20.5")
    visitor.go_to("Lengths")
    visitor.go_to("Schemes")
    expect(answer(visitor)).to_contain_text("21.5 BLEU")
    visitor.open_tab("Ranking")


def test_outputs_named_by_scheme_and_a_factor_of_ones_own(start_dashboard, visitor, sample_data, tmp_path):
    folder, page = shutil.copytree(sample_data / "matched", tmp_path / "study"), visitor.page
    for old, new in ("flan-t5-base", "baseline"), ("flan-t5-small", "scheme_3"), ("t5-small", "Scheme 19"):
        (folder / f"systems/{old}.de").rename(folder / f"systems/{new}.de")
    visitor.visit(f"{start_dashboard(folder)}/schemes")
    expect(answer(visitor)).to_contain_text("Of 2 schemes, Scheme 19 (semantic, n-gram, source side)")

    page.get_by_text("Group by factors of your own").click()
    visitor.settle()
    add_factor(visitor)
    visitor.go_to("Lengths")
    visitor.go_to("Schemes")
    expect(page.locator(".js-plotly-plot").first).to_contain_text("roomy")

    visitor.open_tab("By length")
    expect(page.get_by_text("Scheme 19 is ahead of the baseline")).to_be_visible()
    page.get_by_text("10–20", exact=True).last.click()
    visitor.settle()
    expect(page.get_by_text("of 200 sentences")).to_be_visible()
