import zipfile

from playwright.sync_api import expect

FILES = {
    "train.en": "my old dog barks\nshe sleeps <b>outside</b> ![](/x)\n",
    "train.de": "mein alter Hund bellt\nsie schläft draußen\n",
    "test.en": "an old dog\nnothing alike\n",
    "test.de": "ein alter Hund\nnichts\n",
}


def test_matches_axes_and_download(start_dashboard, visitor, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    visitor.visit(start_dashboard(tmp_path, "-s", "en", "-t", "de") + "/enrichment")
    page = visitor.page
    model_input = page.locator(".model-input [dir]")
    expect(page.locator(".answer")).to_have_text(
        "One match from train covers 2 of the 3 words of this sentence."
    )

    page.get_by_role("button", name="Retrieval settings").click()
    links = {"name": "links", "mimeType": "text/plain", "buffer": b"0-0 1-1 2-3\n0-0\n"}
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(links)
    expect(page.locator(".covers mark")).to_have_text(["old dog", "old dog", "alter Hund bellt"])
    visitor.visit(page.url)
    expect(page.locator(".covers mark")).to_have_text(["old dog", "old dog", "alter Hund bellt"])

    visitor.choose("Parts", "n-gram")
    visitor.choose("Side", "target")
    expect(model_input).to_have_text(["an old dog", "alter Hund bellt"])
    expect(page.get_by_role("heading", name="under scheme 4")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download train, test").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.read("scheme-04/test.en") == b"an old dog <tm-tgt> alter Hund bellt\nnothing alike\n"

    page.get_by_label("Or type a sentence in en").fill("he sleeps <b>outside</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".cover")).to_have_text("he sleeps <b>outside</b>")
    expect(page.get_by_role("spinbutton", name="Test line")).to_be_disabled()
    expect(page.locator(".covers td").nth(1)).to_have_text(FILES["train.en"].splitlines()[1])


def test_a_scheme_by_number_its_leaks_and_settings_that_are_kept(start_dashboard, visitor, tmp_path):
    for name, text in (FILES | {"test.de": "alter Hund\nnichts\n"}).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    address, page = start_dashboard(tmp_path, "-s", "en", "-t", "de"), visitor.page
    visitor.visit(f"{address}/enrichment")
    expect(page.get_by_text("On test line 1, a match's translation holds")).to_be_visible()
    page.get_by_role("combobox", name="Scheme").fill("12")
    page.get_by_role("option", name="12", exact=True).click()
    expect(page.locator(".model-input small")).to_have_text(["sentence to translate", "translation", "match"])

    page.get_by_role("button", name="Retrieval settings").click()
    page.get_by_label("Most words in a line").fill("4")
    page.keyboard.press("Enter")
    expect(page.get_by_text("over the length cap")).to_be_visible()
    visitor.go_to("Schemes")
    visitor.open_tab("Run a sweep")
    expect(page.get_by_test_id("stCode")).to_contain_text("--max-words 4")
    visitor.visit(f"{address}/enrichment")
    expect(page.get_by_text("over the length cap")).to_be_visible()
