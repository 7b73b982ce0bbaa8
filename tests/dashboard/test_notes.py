import json
import os

from playwright.sync_api import expect

from benchmarks.server import running_dashboard


def note(visitor, address, line):
    visitor.visit(f"{address}/sentences?line={line}")
    return visitor.page.get_by_role("textbox", name="Note")


def write_note(visitor, address, line, text):
    note(visitor, address, line).fill(text)
    visitor.page.keyboard.press("Enter")
    visitor.settle()


def test_notes_outlast_killed_servers_that_ran_side_by_side(new_visitor, tmp_path):
    owner, other, env = new_visitor(), new_visitor(), os.environ | {"TMLENS_NOTES": str(tmp_path)}
    with running_dashboard(env=env) as first, running_dashboard(env=env) as second:
        expect(note(owner, second, 1)).to_have_value("")
        write_note(owner, first, 7, "ŕ is spelled r")
        write_note(owner, second, 8, "from the other window")
    [file] = tmp_path.glob("*/*.json")
    assert file.parent.stat().st_mode & 0o077 == 0

    with running_dashboard(env=env) as address:
        content = file.read_bytes()
        for damaged, cause in (content[:20], "is damaged"), (json.dumps({"version": 2}).encode(), "newer"):
            file.write_bytes(damaged)
            owner.page.goto(address)
            expect(owner.page.get_by_test_id("stAlert")).to_contain_text(cause)
            assert file.read_bytes() == damaged
        file.write_bytes(content)
        expect(note(owner, address, 7)).to_have_value("ŕ is spelled r")
        expect(note(owner, address, 8)).to_have_value("from the other window")
        expect(note(other, address, 7)).to_have_value("")


def test_a_note_that_cannot_be_stored_is_kept_and_says_so(start_dashboard, visitor, tmp_path):
    (tmp_path / "file").touch()
    address = start_dashboard(env=os.environ | {"TMLENS_NOTES": str(tmp_path / "file")})
    write_note(visitor, address, 3, "still here")
    expect(visitor.page.get_by_test_id("stToast")).to_contain_text("could not be stored")
    expect(note(visitor, address, 3)).to_have_value("still here")
