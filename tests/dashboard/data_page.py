"""What a user does on the Data page, and a small study to do it with."""

from playwright.sync_api import expect

HOSTILE = "<b>x</b> ![](/x) :red[50%] & _a_"
FILES = {
    "study.toml": 'name = "doors"\nsource_lang = "en"\ntarget_lang = "de"\n',
    "train.en": "the red door\na blue cup\nPRIVATE words\nPRIVATE words\n",
    "train.de": f"die rote Tür\neine blaue Tasse\n{HOSTILE}\n{HOSTILE}\n",
    "test.en": "the red cup\na blue door\n",
    "test.de": "die rote Tasse\neine blaue Tür\n",
    "mine.de": "die rote Tür\neine blaue Tür\n",
    "other.de": "die rote Schale\neine blaue Pforte\n",
}


def upload(visitor, files):
    contents = {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}
    payload = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in contents.items()]
    before = visitor.page.locator("input[type=file]").first.element_handle()
    before.set_input_files(payload)
    visitor.page.wait_for_function("input => !input.isConnected", arg=before)
    visitor.settle()


def click(visitor, name):
    visitor.page.get_by_role("button", name=name, exact=True).first.click()
    visitor.settle()


def remove(visitor, name):
    row = visitor.page.get_by_test_id("stHorizontalBlock").filter(
        has=visitor.page.get_by_text(name, exact=True)
    )
    row.get_by_role("button", name="Remove").click()
    visitor.settle()


def start_study(visitor, address, files=FILES):
    visitor.visit(f"{address}/data")
    click(visitor, "New study")
    upload(visitor, files)


def says(visitor, sentence):
    expect(visitor.page.locator(".answer").first).to_contain_text(sentence)
    visitor.settle()


def sidebar(visitor):
    return visitor.page.get_by_test_id("stSidebar")


def reload(visitor):
    visitor.visit(visitor.page.url)


def note_box(visitor, address, line, study=""):
    visitor.visit(f"{address}/sentences?line={line}" + (f"&study={study}" if study else ""))
    return visitor.page.get_by_role("textbox", name="Note", exact=True)


def type_into(visitor, box, text):
    box.fill(text)
    box.press("Enter")
    visitor.settle()
