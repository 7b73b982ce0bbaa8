"""The Data page, in a browser."""

import os
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

from playwright.sync_api import expect

HOSTILE = "<b>x</b> ![](http://127.0.0.1:9/x) :red[50%] & _a_"
FILES = {
    "train.en": "the red door\na blue cup\nPRIVATE words\nPRIVATE words\n",
    "train.de": f"die rote Tür\neine blaue Tasse\n{HOSTILE}\n{HOSTILE}\n",
    "test.en": "the red cup\na blue door\n",
    "test.de": "die rote Tasse\neine blaue Tür\n",
    "mine.de": "die rote Tür\neine blaue Tür\n",
    "second.de": "die rote Schale\neine blaue Pforte\n",
}


def upload(visitor, files, label="A test set"):
    payload = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()
    ]
    visitor.page.locator(f'section[aria-label^="{label}"] input').set_input_files(payload)


def says(visitor, sentence):
    expect(visitor.page.locator(".answer")).to_contain_text(sentence)
    visitor.settle()


def click(visitor, name):
    visitor.page.get_by_role("button", name=name, exact=True).first.click()


def test_upload_correct_a_role_and_swap(dashboard, new_visitor):
    visitor, other = new_visitor(), new_visitor()
    visitor.visit(f"{dashboard}/data")
    upload(visitor, FILES)
    says(visitor, "4 training pairs, 2 test sentences and 2 systems")
    visitor.choose("Role of second.de", "Further reference")
    click(visitor, "Apply roles")
    says(visitor, "2 test sentences and 1 system.")
    visitor.page.get_by_text("pairs repeat an earlier pair").click()
    expect(visitor.page.locator(".segments").first).to_contain_text(HOSTILE)

    click(visitor, "Swap direction")
    says(visitor, "4 training pairs and 2 test sentences.")
    expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("de to en")
    click(visitor, "Swap direction")
    says(visitor, "and 1 system.")

    visitor.go_to("Baselines")
    visitor.go_to("Data")
    says(visitor, "and 1 system.")
    other.visit(visitor.page.url)
    says(other, "200 test sentences")
    assert "PRIVATE" not in other.page.content()


def test_languages_and_columns_are_asked_for(dashboard, visitor):
    visitor.visit(f"{dashboard}/data")
    upload(visitor, {f"{split}.csv": "de,en,fr\nTür,door,porte\n" for split in ("train", "test")})
    says(visitor, "do not make a study yet")
    visitor.choose("Source language", "fr")
    visitor.choose("Target language", "en")
    says(visitor, "1 training pair and 1 test sentence")
    expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("fr to en")

    visitor.visit(f"{dashboard}/data")
    upload(visitor, {"test.tsv": "a b\tc d\te f\n"})
    expect(visitor.page.get_by_test_id("stAlert")).to_contain_text("Set the roles below")
    for column, role in enumerate(["System output", "Test source", "Test reference"], 1):
        visitor.choose(f"Role of test.tsv, column {column}", role)
    click(visitor, "Apply roles")
    says(visitor, "1 test sentence and 1 system")


def test_an_output_is_added_to_a_sample(dashboard, visitor):
    visitor.visit(f"{dashboard}/data")
    visitor.open_tab("Samples")
    click(visitor, "Sample: mismatched")
    expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("mismatched")
    visitor.open_tab("Add to this study")
    upload(visitor, {"mine.txt": "ein St@@ ück\n" * 200}, "System outputs")
    says(visitor, "and 4 systems")
    expect(visitor.page.get_by_text("200 of 200 lines still have subword marks")).to_be_visible()
    upload(visitor, {"short.txt": "x\n"}, "System outputs")
    expect(visitor.page.get_by_test_id("stAlert")).to_contain_text("short.txt has 1 line but the test set")


def test_a_folder_opens_only_under_the_served_one(start_dashboard, visitor, sample_data, tmp_path):
    for place in ("served/inside", "outside"):
        shutil.copytree(sample_data / "mismatched", tmp_path / place)
    visitor.visit(f"{start_dashboard(cwd=tmp_path / 'served')}/data")
    visitor.open_tab("Folder")
    box = visitor.page.get_by_role("textbox", name="A folder")
    box.fill("../outside")
    click(visitor, "Open")
    expect(visitor.page.get_by_test_id("stAlert")).to_contain_text("outside the folder")
    box.fill("inside")
    click(visitor, "Open")
    expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("mismatched")


def test_a_data_set_is_fetched_with_its_credit(start_dashboard, visitor, real_data, tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=real_data)) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        own = {"TMLENS_MIRROR": f"http://127.0.0.1:{mirror.server_port}", "TMLENS_CACHE": str(tmp_path)}
        visitor.visit(f"{start_dashboard(env=os.environ | own | {'no_proxy': '127.0.0.1'})}/data")
        visitor.open_tab("Papers' data")
        assert not (tmp_path / "datasets").exists()
        click(visitor, "Download and open")
        says(visitor, "8,966 training pairs, 994 dev pairs, 1,003 test sentences and 5 systems")
        mirror.shutdown()
    expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("AmericasNLP 2021")
