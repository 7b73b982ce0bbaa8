import io

import openpyxl
from playwright.sync_api import expect

from tests.dashboard.data_page import HOSTILE, click, reload, type_into, upload
from tests.judging.conftest import SYSTEM, TM, answers_file, changed
from tests.report.test_report_page import download


def test_from_the_report_page_to_the_data_page_and_the_answer(dashboard, visitor, study):
    page = visitor.page
    visitor.visit(f"{dashboard}/report?study=matched&share=Blind+comparisons")
    type_into(visitor, page.get_by_label("Sentences", exact=True).and_(page.locator("input")), "12")
    page.get_by_text("Ask in another language").click()
    type_into(visitor, page.get_by_label("Both", exact=True), "Beide")
    reload(visitor)
    expect(page.get_by_text(f"It asks for 12 blind comparisons of {SYSTEM} with TM")).to_be_visible()
    assert "Beide" in download(visitor, "Download the page").read_text()
    book = openpyxl.load_workbook(io.BytesIO(download(visitor, "Download the spreadsheet").read_bytes()))
    for row in book.active["A2:F13"]:
        row[4].value = 1 if row[2].value in study.output(SYSTEM) else 2
    book.active["F2"] = "Awa"
    book.save(sheet := io.BytesIO())

    visitor.go_to("Data")
    files = {
        "filled.xlsx": sheet.getvalue(),
        "ben.json": answers_file(study, "Ben", comments={2: HOSTILE}).read(),
        "old.json": answers_file(changed(study, systems={SYSTEM: ["old"] * 200}), "Cy", {1: TM}).read(),
    }
    upload(visitor, files)
    for said in "12 comparisons from Awa", "1 comment from Ben", "t5-small that has since changed":
        expect(page.get_by_text(said)).to_be_visible()

    visitor.visit(f"{dashboard}/sentences?line=2")
    expect(page.get_by_role("textbox", name="Note", exact=True)).to_have_value(f"Ben: {HOSTILE}")
    visitor.open_tab("People’s judgement")
    expect(page.locator(".answer").first).to_contain_text("on 12 of the 12 sentences with a winner")

    visitor.go_to("Data")
    page.get_by_text("Answers from 2 collaborators").click()
    click(visitor, "Remove")
    click(visitor, "Remove all answers from Awa")
    expect(page.get_by_text("Answers from 1 collaborator")).to_be_visible()
