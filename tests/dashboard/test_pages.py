import os
import shutil

import pytest
from playwright.sync_api import expect

from tmcore import Study
from tmcore.dashboard.navigation import PAGES

HOSTILE = ["<b>x</b>", "![](/x)", "=1+1", "50% & _a_"]


def visit_everything(visitor):
    for name in PAGES:
        visitor.go_to(name.capitalize())
        for tab in visitor.page.get_by_role("tab").all()[1:]:
            tab.click()
            visitor.settle()
        expect(visitor.page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_the_sample_opens_with_results_and_every_view_works(dashboard, visitor):
    visitor.visit(dashboard)
    expect(visitor.page.locator(".answer")).to_contain_text("2 of 3 systems beat TM (all)")
    expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("model-written")
    visit_everything(visitor)


def test_a_cold_deep_link_and_a_look_up(start_dashboard, visitor, sample_data):
    train = Study.load(sample_data / "matched").corpus.train
    visitor.visit(f"{start_dashboard()}/sentences?system=flan-t5-base")
    expect(visitor.page.locator(".answer")).to_contain_text("flan-t5-base is at least as good")
    visitor.open_tab("Look up")
    box = visitor.page.get_by_role("textbox", name="A sentence in the source language")
    expect(box).to_have_css("unicode-bidi", "plaintext")  # Arabic runs from the right
    box.fill(train.source[9])
    visitor.page.keyboard.press("Enter")
    best = visitor.page.locator(".card .part").first
    expect(best).to_contain_text(f"line 10 of train.enmatch score 100.0{train.source[9]}{train.target[9]}")


def test_notes_and_settings_survive_a_reload(dashboard, new_visitor):
    owner, other = new_visitor(), new_visitor()
    owner.visit(f"{dashboard}/sentences?study=mismatched&line=7")
    owner.page.get_by_role("textbox", name="Note").fill("check this")
    owner.page.keyboard.press("Enter")
    owner.settle()
    owner.page.get_by_text("Settings").click()
    owner.page.get_by_text("Ignore case").click()
    owner.page.get_by_role("button", name="Apply").click()
    owner.settle()
    for visitor, note, case in (owner, "check this", "case:lc"), (other, "check this", "case:lc"):
        visitor.visit(f"{dashboard}/sentences?study=mismatched&line=7")
        expect(visitor.page.get_by_role("textbox", name="Note")).to_have_value(note)
        visitor.go_to("Baselines")
        expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("Sample: mismatched")
        visitor.page.get_by_text("Signatures").click()
        expect(visitor.page.get_by_test_id("stCode")).to_contain_text(case)
        assert "study=mismatched" in visitor.page.url
    owner.visit(f"{dashboard}/sentences?study=matched&line=7")  # another study with the same test set
    expect(owner.page.get_by_role("textbox", name="Note")).to_have_value("")


def test_hostile_text_stays_text(start_dashboard, visitor, tmp_path):
    lines = "\n".join(HOSTILE)
    for name in "train.en", "train.de", "dev.en", "dev.de", "test.en", "test.de", "out.de", "labels.txt":
        (tmp_path / name).write_text(lines)
    splits = [
        part
        for split in ("train", "dev", "test")
        for lang in ("en", "de")
        for part in (f"--{split}", tmp_path / f"{split}.{lang}")
    ]
    systems = [
        part
        for name in (HOSTILE[0], HOSTILE[1], HOSTILE[3])
        for part in ("--system", f"{name}={tmp_path / 'out.de'}")
    ]
    labels = "--labels", f"{HOSTILE[1]}={tmp_path / 'labels.txt'}"
    visitor.visit(start_dashboard(*splits, *systems, *labels, "-s", "en", "-t", "de"))
    for name in HOSTILE[0], HOSTILE[1], HOSTILE[3]:
        expect(visitor.page.locator(".answer")).to_contain_text(name)
        expect(visitor.page.locator(".ytick").get_by_text(name, exact=True)).to_be_visible()
    visitor.go_to("Sentences")
    expect(visitor.page.locator(".sentences tbody tr").first).to_contain_text(HOSTILE[0])
    expect(visitor.page.locator(".card .text").first).to_have_text(HOSTILE[0])
    visit_everything(visitor)


@pytest.mark.parametrize("missing", [("systems", "dev"), ("train", "dev")])
def test_a_partial_study_shows_what_it_can(start_dashboard, visitor, sample_data, tmp_path, missing):
    ignore = shutil.ignore_patterns(*(f"{name}*" for name in missing))
    visitor.visit(
        start_dashboard(shutil.copytree(sample_data / "matched", tmp_path / "study", ignore=ignore))
    )
    expect(visitor.page.locator(".answer")).to_contain_text("chrF")
    visit_everything(visitor)


def test_three_visitors_at_once_under_the_workqueue_layer(start_dashboard, new_visitor, real_data, tmp_path):
    environment = os.environ | {"NUMBA_THREADING_LAYER": "workqueue", "TMLENS_CACHE": str(tmp_path)}
    address = start_dashboard(real_data / "de-hsb", "-s", "de", "-t", "hsb", env=environment)
    expected = {"": "38.3 chrF", "mismatch": "well matched", "?study=mismatched": "TM (dev)"}
    visitors = [new_visitor() for _ in expected]
    for visitor, path in zip(visitors, expected, strict=True):
        visitor.page.goto(f"{address}/{path}", wait_until="commit")
    for visitor, text in zip(visitors, expected.values(), strict=True):
        expect(visitor.page.locator(".answer")).to_contain_text(text)
