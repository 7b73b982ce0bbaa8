import errno
import hashlib
import os
import stat

import pytest

from tmcore.errors import InputError
from tmcore.files import write_bytes
from tmcore.output_folder import MANIFEST, OutputFolder, with_manifest, written_files

FIRST = {"methods.tex": b"one", "memory.tmx": b"all of train", "tables/a.csv": b"1"}
SECOND = {"methods.tex": b"two", "figures/b.svg": b"2"}


def held(folder, manifest=False):
    paths = [path for path in folder.rglob("*") if path.is_file() and (manifest or path.name != MANIFEST)]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_stale_files_go_and_those_of_the_user_and_other_commands_stay(tmp_path):
    OutputFolder(tmp_path, "export").publish(FIRST)
    OutputFolder(tmp_path, "run").publish({"scores.csv": b"run", "methods.tex": b"run"})
    (tmp_path / "paper.tex").write_bytes(b"mine")
    OutputFolder(tmp_path, "export").publish(SECOND)
    assert held(tmp_path) == SECOND | {"scores.csv": b"run", "paper.tex": b"mine"}
    assert not (tmp_path / "tables").exists()
    assert sorted(written_files(tmp_path)) == sorted([*SECOND, "scores.csv"])


@pytest.mark.parametrize(
    ("name", "reason"),
    [("methods.tex", "was edited"), ("memory.tmx", "was edited"), ("figures/b.svg", "was not written by")],
)
def test_a_users_file_stops_everything_until_forced(tmp_path, name, reason):
    OutputFolder(tmp_path, "export").publish(FIRST)
    write_bytes(tmp_path / name, b"mine")
    before = held(tmp_path, manifest=True)
    with pytest.raises(InputError, match=f"{name} {reason}.*--force"):
        OutputFolder(tmp_path, "export").publish(SECOND)
    assert held(tmp_path, manifest=True) == before
    OutputFolder(tmp_path, "export", force=True).publish(SECOND)
    assert held(tmp_path) == SECOND


def test_force_spares_inputs_and_what_a_link_leads_to(tmp_path):
    out, elsewhere = tmp_path / "out", tmp_path / "elsewhere.tex"
    OutputFolder(out, "export").publish(FIRST)
    with pytest.raises(InputError, match="is an input"):
        OutputFolder(out, "export", force=True, inputs=[str(out / "methods.tex")]).publish(SECOND)
    (out / "methods.tex").rename(elsewhere)
    (out / "methods.tex").symlink_to(elsewhere)
    OutputFolder(out, "export", force=True, inputs=[str(out / "memory.tmx")]).publish(SECOND)
    assert held(out) == SECOND | {"memory.tmx": FIRST["memory.tmx"]} and elsewhere.read_bytes() == b"one"


def test_a_manifest_of_names_alone_proves_nothing_and_reaches_nowhere(tmp_path):
    out = tmp_path / "out"
    for name, content in (FIRST | {MANIFEST: "\n".join([*FIRST, "../mine", ""]).encode()}).items():
        write_bytes(out / name, content)
    (tmp_path / "mine").touch()
    assert written_files(out) == list(FIRST)
    with pytest.raises(InputError, match=r"earlier TM Lens.*--force"):
        OutputFolder(out, "export").publish(SECOND)
    OutputFolder(out, "export", force=True).publish(SECOND)
    assert held(out) == SECOND and (tmp_path / "mine").exists()


@pytest.mark.parametrize("known_from", ["an unpacked zip", "digests kept elsewhere"])
def test_files_written_before_the_folder_was_opened_count_as_ours(tmp_path, known_from):
    is_zip = known_from == "an unpacked zip"
    for name, content in (with_manifest(FIRST, "export") if is_zip else FIRST).items():
        write_bytes(tmp_path / name, content)
    digests = {name: [hashlib.sha256(content).hexdigest()] for name, content in FIRST.items()}
    OutputFolder(tmp_path, "export", also_written=None if is_zip else digests).publish(SECOND)
    assert held(tmp_path) == SECOND


def test_a_run_that_stopped_half_way_does_not_block_the_next(tmp_path):
    OutputFolder(tmp_path, "export").publish(FIRST)
    with pytest.raises(KeyboardInterrupt), OutputFolder(tmp_path, "export").writing(SECOND) as create:
        with create("methods.tex") as file:
            file.write(b"t")
            file.write(b"wo")
        raise KeyboardInterrupt
    for name in "methods.tex", "memory.tmx":
        (tmp_path / f".{name}.0123abcd.partial").touch()  # as after a kill
    OutputFolder(tmp_path, "export").publish(SECOND)
    assert held(tmp_path) == SECOND


@pytest.mark.parametrize("mode", [0o400, 0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path, mode):
    path, link = tmp_path / "a.html", tmp_path / "link.html"
    path.touch()
    path.chmod(mode)
    link.symlink_to(path)
    write_bytes(link, b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode), link.is_symlink()) == (b"new", mode, True)


def test_a_full_disk_names_the_file_and_keeps_the_old_one(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_bytes(tmp_path / "a.csv", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left on device: .*a\.csv'"):
        write_bytes(tmp_path / "a.csv", b"new")
    assert held(tmp_path) == {"a.csv": b"old"}
