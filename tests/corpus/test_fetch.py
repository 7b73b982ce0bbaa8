"""Downloads, against a server on loopback."""

import csv
import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tmcore.corpus import datasets, load_corpus
from tmcore.errors import TMLensError

TINY = {"test.en": b"a\n", "test.de": b"x\n", "systems/s.de": b"y\n"}


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests.append(self.path)
            content = served.content(self.path[1:])
            self.send_response(served.statuses.pop(0) if served.statuses else 200 if content else 404)
            self.send_header("Content-Length", str(len(content) + served.missing_bytes))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    monkeypatch.setattr(datasets, "_RETRY_SECONDS", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests, served.missing_bytes, served.url = [], 0, f"http://127.0.0.1:{served.server_port}"
        served.statuses = []
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


@pytest.fixture
def tiny(server, monkeypatch):
    files = [
        datasets.Download(n, f"{server.url}/{n}", hashlib.sha256(c).hexdigest()) for n, c in TINY.items()
    ]
    listed = replace(datasets.data_set("es-tar"), source_lang="en", target_lang="de", files=tuple(files))
    monkeypatch.setattr(datasets, "data_sets", lambda: {"tiny": listed})
    server.content = TINY.get
    return server


def test_the_list_has_every_pinned_file(real_data):
    with (real_data / "downloads.tsv").open(encoding="utf-8") as file:
        expected = list(csv.reader(file, delimiter="\t"))[1:]
    listed = [[name, f.name, f.url, f.sha256] for name, d in datasets.data_sets().items() for f in d.files]
    assert sorted(listed) == sorted(expected)


@pytest.mark.parametrize("name", ["es-tar", "es-hch", "de-hsb", "multi30k"])
def test_the_command_fetches_a_study_that_loads(tmlens, real_data, server, tmp_path, name):
    server.content = lambda path: (real_data / path).read_bytes()
    done = tmlens("fetch", name, "--mirror", server.url, cwd=tmp_path)
    fetched = load_corpus(tmp_path / name)
    original = load_corpus(real_data / name, fetched.source_lang, fetched.target_lang)
    assert (fetched.splits, fetched.systems) == (original.splits, original.systems)
    assert "Licence:" in fetched.description
    assert fetched.description in done.stdout
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_command_lists_and_refuses_without_downloading(tmlens, server, tmp_path):
    assert "es-gn: Spanish to Guarani" in tmlens("fetch", "--mirror", server.url).stdout
    assert "es-nah" in tmlens("fetch", "nothing", "--mirror", server.url, fails=True, cwd=tmp_path).stderr
    assert server.requests == []


@pytest.mark.parametrize(
    ("content", "missing", "message"),
    [(b"other\n", 0, "SHA-256 differs"), (b"y", 5, "Could not download"), (b"", 0, "Could not download")],
)
def test_a_failed_download_leaves_no_study_and_resumes(tiny, tmp_path, content, missing, message):
    def failing(path):
        tiny.missing_bytes = missing if path == "systems/s.de" else 0
        return content if path == "systems/s.de" else TINY[path]

    tiny.content = failing
    with pytest.raises(TMLensError, match=message):
        datasets.fetch("tiny", tmp_path / "out")
    assert not (tmp_path / "out").exists()
    tiny.content, tiny.missing_bytes, tiny.requests = TINY.get, 0, []
    for _ in range(2):
        assert load_corpus(datasets.fetch("tiny", tmp_path / "out")).systems == {"s": ["y"]}
    assert tiny.requests == ["/systems/s.de"]


def test_a_passing_fault_is_tried_again(tiny, tmp_path):
    tiny.statuses = [503, 429]
    assert load_corpus(datasets.fetch("tiny", tmp_path / "out")).systems == {"s": ["y"]}


@pytest.mark.parametrize(
    ("status", "tries", "cause"), [(404, 1, "no longer has"), (429, 3, "too many"), (503, 3, "out of order")]
)
def test_each_refusal_is_named(tiny, tmp_path, status, tries, cause):
    tiny.statuses = [status] * 9
    with pytest.raises(TMLensError, match=f"{cause}.*HTTP {status}"):
        datasets.fetch("tiny", tmp_path / "out")
    assert len(tiny.requests) == tries


def test_a_folder_of_the_users_is_never_overwritten(tiny, write):
    folder = write({"test.en": "mine"})
    with pytest.raises(TMLensError, match="already holds other files"):
        datasets.fetch("tiny", folder)
    assert (folder / "test.en").read_text() == "mine"
