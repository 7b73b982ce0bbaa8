"""The Data page, in a browser."""

import os
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

from playwright.sync_api import expect

from benchmarks.server import running_dashboard
from tests.dashboard.data_page import (
    FILES,
    HOSTILE,
    click,
    note_box,
    reload,
    remove,
    says,
    sidebar,
    start_study,
    type_into,
    upload,
)
from tmcore.corpus.sources import in_memory
from tmcore.workspace.workspace import Workspace

OUTPUT = "die rote Tasse da\neine blaue Tür da\n"
TABLES = {
    f"{split}.csv": f"de,en,fr\nDas Fenster ist {word}.,The window is {word}.,La fenêtre est {word}.\n"
    for split, word in (("train", "gross"), ("test", "modern"))
}


def alert(visitor):
    return visitor.page.get_by_test_id("stMain").get_by_test_id("stAlert")


def role(visitor, name):
    return visitor.page.get_by_role("combobox", name=f"Role of {name}")


def test_roles_additions_and_a_swap_outlast_reloads_and_a_restart(visitor, tmp_path):
    with running_dashboard(workspace=tmp_path) as address:
        start_study(visitor, address)
        says(visitor, "4 training pairs, 2 test sentences and 2 systems")
        visitor.page.get_by_text("repeat").first.click()
        expect(visitor.page.get_by_test_id("stMain")).to_contain_text(HOSTILE)
        upload(visitor, {"added.de": OUTPUT})
        reload(visitor)
        remove(visitor, "mine.de")
        says(visitor, "and 2 systems")
        visitor.choose("Role of other.de", "Further reference")
        click(visitor, "Apply roles")
        says(visitor, "and 1 system.")

        sidebar(visitor).get_by_text("Settings").click()
        sidebar(visitor).get_by_text("Ignore case").click()
        click(visitor, "Apply")
        click(visitor, "Swap direction")
        says(visitor, "4 training pairs and 2 test sentences.")
        expect(sidebar(visitor)).to_contain_text("de to en")

    with running_dashboard(workspace=tmp_path) as address:
        visitor.visit(f"{address}/data")
        click(visitor, "Swap direction")
        says(visitor, "and 1 system.")
        expect(visitor.page.get_by_role("textbox", name="Name of added.de")).to_have_value("added")
        expect(sidebar(visitor)).to_contain_text("Changed settings")
        expect(visitor.page.get_by_test_id("stMain")).to_contain_text("Further reference: other.de")


def test_a_second_corpus_is_a_second_study_with_its_own_notes(dashboard, visitor):
    start_study(visitor, dashboard)
    type_into(visitor, note_box(visitor, dashboard, 1), "on doors")
    visitor.go_to("Data")
    upload(visitor, TABLES)
    expect(alert(visitor)).to_contain_text("would make another study")
    says(visitor, "2 test sentences and 2 systems")
    click(visitor, "Open as a new study")
    says(visitor, "more than one way")
    expect(alert(visitor)).to_contain_text("Best guess")
    visitor.go_to("Baselines")
    expect(alert(visitor)).to_contain_text("cannot be shown yet")
    visitor.go_to("Data")
    visitor.choose("Source language", "fr")
    visitor.choose("Target language", "de")
    says(visitor, "1 training pair and 1 test sentence")
    expect(sidebar(visitor)).to_contain_text("fr to de")

    expect(box := note_box(visitor, dashboard, 1)).to_have_value("")
    type_into(visitor, box, "on windows")
    visitor.choose("Switch study", "doors")
    expect(note_box(visitor, dashboard, 1)).to_have_value("on doors")
    visitor.go_to("Data")
    expect(role(visitor, "mine.de")).to_be_visible()
    expect(alert(visitor)).to_have_count(0)


def test_files_dropped_one_at_a_time_make_one_study(dashboard, shared_dashboard, visitor):
    start_study(visitor, dashboard, {"test.en": FILES["test.en"]})
    for name in "test.de", "study.toml", "train.en", "train.de", "mine.de":
        upload(visitor, {name: FILES[name]})
    says(visitor, "4 training pairs, 2 test sentences and 1 system")
    assert len(shared_dashboard[1].studies()) == 2  # with the sample


def test_a_bad_file_is_named_and_the_study_stays(dashboard, visitor):
    start_study(visitor, dashboard)
    upload(visitor, {"short.de": "eine Zeile\n", "paper.pdf": b"%PDF-1.4\n\0\xff\xfe"})
    expect(alert(visitor).filter(has_text="short.de")).to_contain_text("has 1 line")
    expect(alert(visitor).filter(has_text="paper.pdf")).to_contain_text("was not added")
    says(visitor, "and 2 systems")
    upload(visitor, {"later.de": OUTPUT})
    says(visitor, "and 3 systems")
    upload(visitor, {"short.de": OUTPUT.upper()})
    says(visitor, "and 4 systems")
    click(visitor, "Discard paper.pdf")
    expect(alert(visitor)).to_have_count(0)


def test_additions_are_taken_for_what_they_are(dashboard, visitor):
    start_study(visitor, dashboard)
    sheet = "nllb,madlad,gpt4\n" + "".join(f"{line} a,{line} b,{line} c\n" for line in OUTPUT.splitlines())
    upload(visitor, {"nllb-gold.de": OUTPUT, "nllb-in-domain.txt": OUTPUT.upper(), "outputs.csv": sheet})
    expect(alert(visitor)).to_contain_text("nllb-gold.de: System output “nllb-gold”")
    says(visitor, "and 7 systems")


def test_the_best_guess_is_offered_and_can_be_corrected(dashboard, visitor):
    start_study(visitor, dashboard, {"test.tsv": "a b\tc d\te f\n"})
    for column, chosen in enumerate(["System output", "Test source", "Test reference"], 1):
        visitor.choose(f"Role of test.tsv, column {column}", chosen)
    click(visitor, "Apply roles")
    says(visitor, "1 test sentence and 1 system")


def test_rename_and_delete(start_dashboard, visitor, tmp_path):
    start_study(visitor, start_dashboard(workspace=tmp_path))
    click(visitor, "Rename")
    type_into(visitor, visitor.page.get_by_role("dialog").get_by_role("textbox"), HOSTILE)
    expect(sidebar(visitor).get_by_role("heading")).to_contain_text("<b>x</b> ![](")
    visitor.page.get_by_text("Your workspace").click()
    expect(visitor.page.get_by_text("2 studies take")).to_contain_text("kB")
    click(visitor, "Delete")
    click(visitor, "Delete for good")
    says(visitor, "200 test sentences")
    assert [study.id for study in Workspace(tmp_path).studies()] == ["matched"]
    assert not any(b"PRIVATE" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_folder_opens_only_under_the_served_one(start_dashboard, visitor, sample_data, tmp_path):
    for place in ("served/inside", "outside"):
        shutil.copytree(sample_data / "mismatched", tmp_path / place)
    visitor.visit(f"{start_dashboard(cwd=tmp_path / 'served')}/data")
    click(visitor, "New study")
    visitor.open_tab("Folder")
    box = visitor.page.get_by_role("textbox", name="A folder")
    type_into(visitor, box, "../outside")
    expect(alert(visitor)).to_contain_text("outside the folder")
    expect(visitor.page.get_by_text("To read another folder")).to_contain_text("--folder DIR")
    type_into(visitor, box, "inside")
    expect(sidebar(visitor).get_by_role("heading", name="mismatched")).to_be_visible()


def test_a_study_without_a_test_set_says_what_to_add(dashboard, visitor):
    texts = {name.replace("test", "dev"): text for name, text in FILES.items() if name.startswith(("t", "s"))}
    start_study(visitor, dashboard, texts)
    says(visitor, "4 training pairs and 2 dev pairs")
    visitor.go_to("Systems")
    expect(alert(visitor)).to_contain_text("no test set yet")
    visitor.go_to("Data")
    upload(visitor, {"test.en": "the cup\n", "test.de": "die Tasse\n"})
    says(visitor, "2 dev pairs and 1 test sentence")


def test_a_benchmark_opens_each_direction(start_dashboard, visitor, sample_data, tmp_path):
    for name in "matched", "mismatched":
        shutil.copytree(sample_data / name, tmp_path / "both" / name)
    visitor.visit(start_dashboard(tmp_path / "both", workspace=tmp_path / "workspace"))
    expect(visitor.page.locator("h1").first).to_have_text("Overview")
    visitor.go_to("Data")
    says(visitor, "550 training pairs")
    visitor.choose("Switch study", "mismatched")
    says(visitor, "500 training pairs")


def test_a_data_set_is_fetched_with_its_credit(start_dashboard, visitor, real_data, tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=real_data)) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        own = {"TMLENS_MIRROR": f"http://127.0.0.1:{mirror.server_port}", "TMLENS_CACHE": str(tmp_path)}
        visitor.visit(f"{start_dashboard(env=os.environ | own | {'no_proxy': '127.0.0.1'})}/data")
        click(visitor, "New study")
        visitor.open_tab("Papers' data")
        assert not (tmp_path / "datasets").exists()
        click(visitor, "Download and open")
        says(visitor, "8,966 training pairs, 994 dev pairs, 1,003 test sentences and 5 systems")
        mirror.shutdown()
    expect(sidebar(visitor)).to_contain_text("AmericasNLP 2021")


def test_no_study_is_evicted_and_a_sample_is_listed_once(dashboard, shared_dashboard, visitor):
    start_study(visitor, dashboard)
    type_into(visitor, note_box(visitor, dashboard, 1), "the oldest")
    workspace = shared_dashboard[1]
    texts = [in_memory(name, text.encode()) for name, text in FILES.items()]
    names = [workspace.add_uploads(texts).name for _ in range(9)]
    visitor.go_to("Data")
    for name in names:
        visitor.choose("Switch study", name)
    click(visitor, "New study")
    visitor.open_tab("Samples")
    click(visitor, "Sample: matched")
    visitor.page.get_by_text("Your workspace").click()
    expect(visitor.page.get_by_text("11 studies take")).to_be_visible()
    visitor.choose("Switch study", "doors")
    expect(note_box(visitor, dashboard, 1)).to_have_value("the oldest")


def test_reset_drops_what_was_typed_but_not_applied(dashboard, visitor):
    start_study(visitor, dashboard)
    sidebar(visitor).get_by_text("Settings").click()
    seed = sidebar(visitor).get_by_role("spinbutton", name="Seed")
    before = seed.input_value()
    seed.fill("7")
    click(visitor, "Reset")
    expect(seed).to_have_value(before)


def test_a_failed_first_upload_leaves_the_page_as_it_was(dashboard, shared_dashboard, visitor):
    start_study(visitor, dashboard, {"study.zip": b"PK\3\4 and no more"})
    expect(alert(visitor)).to_contain_text("study.zip is damaged")
    assert len(shared_dashboard[1].studies()) == 1
    upload(visitor, FILES | {"other.de": "eine Zeile\n", "broken.zip": b"PK\3\4 and no more"})
    click(visitor, "Discard broken.zip")
    expect(alert(visitor).or_(visitor.page.get_by_test_id("stForm")).first).to_contain_text("other.de")


def test_the_guessed_direction_is_accepted_with_one_click(dashboard, visitor):
    start_study(visitor, dashboard, {name: text for name, text in FILES.items() if name.startswith("t")})
    expect(alert(visitor)).to_contain_text("Best guess: From en into de")
    click(visitor, "Accept the best guess")
    says(visitor, "4 training pairs and 2 test sentences")
    expect(visitor.page.get_by_test_id("stMain")).to_contain_text("Reference: test.de")
