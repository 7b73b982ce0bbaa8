import shutil

import pytest
from playwright.sync_api import expect

from tests.figure_text import TEXT_FAULTS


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


def choose_source(visitor, name):
    visitor.page.get_by_role("radiogroup", name="Scores from").get_by_text(name, exact=True).click()
    visitor.settle()


def click_point(visitor, index):
    box = visitor.page.locator(".scatterlayer .trace").first.locator(".point").nth(index).bounding_box()
    visitor.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=100)
    visitor.settle()
    return visitor.page.locator(".st-key-clicked-scheme")


def test_it_opens_on_the_users_own_sentence_and_keeps_the_paper_apart(dashboard, visitor, sample_data):
    page, parts = visitor.page, visitor.page.locator(".model-input small")
    visitor.visit(f"{dashboard}/schemes")
    sentence = page.locator(".model-input [dir]").first.inner_text()
    assert sentence in (sample_data / "matched/test.en").read_text().splitlines()
    expect(parts).to_have_text(["sentence to translate", *["match", "translation"] * 2])
    visitor.choose("Order", "all target then source")
    expect(parts).to_have_text(["sentence to translate", "translation", "translation", "match", "match"])
    expect(answer(visitor)).to_contain_text("Of 3 systems")
    expect(page.get_by_text("Published figures")).to_have_count(0)

    choose_source(visitor, "Wang and Lepage")
    expect(page.get_by_role("status").filter(has_text="Not your data.")).to_contain_text("Published figures")
    expect(answer(visitor)).to_contain_text("Of 54 schemes, scheme-34")
    expect(page.get_by_text("For BLEU, side stands out.")).to_be_visible()
    expect(page.locator(".boxlayer path.box")).to_have_count(13)
    card = click_point(visitor, 0)
    expect(card).to_contain_text("scheme-15 scores 25.2 BLEU")
    expect(card.locator(".model-input .sentence")).to_contain_text(sentence)
    visitor.open_tab("Run a sweep")
    expect(page.get_by_test_id("stCode")).to_contain_text("matched -s en -t de --scheme balanced")


def test_a_real_tiny_sweep_opens_on_its_own_results(start_dashboard, visitor, tmlens, sample_data, tmp_path):
    pytest.importorskip("torch")
    options = ["--scheme=1,2,5", "--preset=tiny", "--max-epochs=1", "--beam=1", "--jobs=1"]
    trained = tmlens("sweep", sample_data / "matched", *options, "--out", tmp_path)
    visitor.visit(f"{start_dashboard(tmp_path)}/schemes")
    expect(answer(visitor)).to_have_text(trained.stdout.splitlines()[0])
    expect(answer(visitor)).to_contain_text("Of 3 schemes")
    expect(click_point(visitor, 0)).to_contain_text("Coverage formal")
    visitor.open_tab("Ranking")
    expect(visitor.page.get_by_text("Against the baseline:")).to_be_visible()


def test_an_uploaded_table_outlives_a_reload(dashboard, visitor):
    page = visitor.page
    visitor.visit(f"{dashboard}/schemes")
    choose_source(visitor, "A score table")
    name = "![](/x)"
    content = f"System;{name};BLEU\nbaseline;;20,5\n{name};{name};21,5\n".encode()
    page.locator("input[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(answer(visitor)).to_contain_text(f"{name} scores 21.5 BLEU against the baseline's 20.5")
    visitor.visit(f"{dashboard}/schemes")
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
    visitor.visit(page.url)
    expect(page.locator(".js-plotly-plot").first).to_contain_text("roomy")

    visitor.open_tab("By length")
    expect(page.get_by_text("Scheme 19 is ahead of the baseline")).to_be_visible()
    page.get_by_text("10–20", exact=True).last.click()
    visitor.settle()
    expect(page.get_by_text("of 200 sentences")).to_be_visible()


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 900)])
def test_no_text_is_cut_off_or_overprinted(theme, width, dashboard, visitor):
    page = visitor.page
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": width, "height": 720})
    visitor.visit(f"{dashboard}/schemes")

    def assert_readable():
        visitor.settle()
        expect(page.locator(".scatterlayer .point").first).to_be_attached()
        assert page.evaluate(TEXT_FAULTS) == []

    for source in ("Wang and Lepage", "Multi30k, 24,012 pairs"):
        choose_source(visitor, source)
        assert_readable()
    choose_source(visitor, "A score table")
    name, value = "m2m100_418M_religious_then_news_finetuned", "pretrained on religious text and then on news"
    rows = [f"{name}_{at},{at % 3} {value},{at % 2},{20 + at / 10}" for at in range(8)]
    content = "\n".join(["system,what it was trained on before fine-tuning,size,BLEU", *rows]).encode()
    page.locator("input[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(answer(visitor)).to_contain_text("Of 8 systems")
    assert_readable()
