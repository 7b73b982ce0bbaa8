"""Who gets in: the key, the guest link, and both behind a reverse proxy."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.server import COOKIE, KEY, free_port, running_dashboard
from tests.dashboard.data_page import click, note_box, says, sidebar, start_study, type_into

pytestmark = pytest.mark.slow

APP = Path(__file__).parents[2] / "app.py"
NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {
        listen 127.0.0.1:%d;
        location %s/ {
            proxy_pass %s/;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection "upgrade";
            %s
        }
    }
}"""


def status(address, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    connection.request("GET", f"{parts.path}?{parts.query}", headers=headers)
    with connection.getresponse() as response:
        return response.status


def connects(address, host, origin, cookie=COOKIE):
    with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as local:
        try:
            options = {"origin": origin, "proxy": None, "additional_headers": {"Cookie": cookie}}
            with connect(f"ws://{host}/_stcore/stream", sock=local, **options):
                return True
        except InvalidStatus:
            return False


def wait_for(condition):
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.1)
    pytest.fail("it never happened")


def printed_addresses(log):
    return re.findall(r"http\S+", log.read_text())


@contextmanager
def started(command, tmp_path, **environment):
    """Gives the first address that a command prints."""
    env = os.environ | {"TMLENS_WORKSPACE": str(tmp_path / "workspace")} | environment
    with (tmp_path / "log").open("w") as log, subprocess.Popen(command, stdout=log, env=env) as server:
        try:
            yield wait_for(lambda: printed_addresses(tmp_path / "log"))[0]
        finally:
            server.kill()


def test_nothing_is_served_without_the_key(dashboard, visitor, new_visitor):
    visitor.visit(f"{dashboard}/report?share=Report")
    with visitor.page.expect_download() as download:
        click(visitor, "Download the report")
    assert status(download.value.url, Cookie=COOKIE) == 200
    assert status(download.value.url) == 403
    for path in "", "data", "?key=wrong", "?key=%C3%A4", "favicon.png", "_stcore/host-config":
        assert status(f"{dashboard}/{path}") == 403
    host = urlsplit(dashboard).netloc
    assert connects(dashboard, host, dashboard) and not connects(dashboard, host, dashboard, COOKIE[:-1])

    stranger = new_visitor(has_key=False)
    stranger.page.goto(dashboard)
    expect(stranger.page.locator("body")).to_contain_text("printed in the terminal")
    stranger.visit(f"{dashboard}/mismatch?key={KEY}")
    assert KEY not in stranger.page.url
    stranger.visit(f"{dashboard}/data")
    says(stranger, "200 test sentences")


def test_it_listens_on_loopback_and_refuses_other_sites(start_dashboard, tmp_path):
    with (tmp_path / "log").open("w") as log:
        address = start_dashboard(stderr=log)
    port, own = urlsplit(address).port, urlsplit(address).netloc
    sockets = [each for each in psutil.net_connections() if each.laddr and each.laddr.port == port]
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
    for host, origin in (own, "other.invalid"), ("other.invalid", "other.invalid"), (own, "127.0.0.1:9"):
        assert not connects(address, host, f"http://{origin}")
    assert (tmp_path / "log").read_text().count("give its address to --serve-to-others") == 3


def test_a_named_host_connects_whatever_a_proxy_makes_of_it(start_dashboard):
    address = start_dashboard("--serve-to-others", "http://lab.invalid:8080")
    for host in "lab.invalid:8080", "lab.invalid", "upstream", urlsplit(address).netloc:
        assert connects(address, host, "http://lab.invalid:8080")
        assert not connects(address, host, "http://other.invalid:8080")


def test_both_commands_print_the_accounts_key_and_the_browser_gets_in_once(tmp_path):
    command = [sys.executable, "-m", "streamlit", "run", APP, f"--server.port={free_port()}"]
    with started(command, tmp_path) as first:
        assert status(first) == 200

    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o700)
    command = [sys.executable, "-m", "tmcore", "app", f"--port={free_port()}"]
    with started(command, tmp_path, BROWSER=str(browser)) as second:
        assert (
            urlsplit(first).query
            == urlsplit(second).query
            == f"key={(tmp_path / 'workspace/key').read_text()}"
        )
        [ticket] = wait_for(lambda: opened.exists() and printed_addresses(opened))
        assert [status(ticket), status(ticket), status(second)] == [200, 403, 200]


def test_guests_have_workspaces_of_their_own(visitor, new_visitor, sample_data, tmp_path):
    shared, log = shutil.copytree(sample_data / "mismatched", tmp_path / "shared"), tmp_path / "log"
    guest, other = new_visitor(has_key=False), new_visitor(has_key=False)
    serving = partial(running_dashboard, workspace=tmp_path / "workspace")
    with log.open("w") as output, serving(shared, "--serve-to-others", "127.0.0.1", stdout=output) as address:
        _, link = printed_addresses(log)
        assert KEY not in link
        type_into(visitor, note_box(visitor, address, 7), "the owner's")
        start_study(visitor, address)
        guest.visit(link)
        expect(sidebar(guest)).to_contain_text("train 500")
        expect(box := note_box(guest, address, 7)).to_have_value("")
        type_into(guest, box, "a guest's")
        guest.visit(visitor.page.url)
        says(guest, "500 training pairs")
        assert "doors" not in guest.page.content()
        click(guest, "New study")
        guest.open_tab("Folder")
        expect(guest.page.get_by_test_id("stAlert")).to_contain_text("shares no folder")
        guest.visit(link)
        expect(note_box(guest, address, 7)).to_have_value("a guest's")
        other.visit(link)
        expect(note_box(other, address, 7)).to_have_value("")

    with serving("--serve-to-others", "127.0.0.1") as address:  # no longer on that study
        guest.visit(f"{address}/data")
        says(guest, "550 training pairs")
        expect(guest.page.get_by_role("combobox", name="Switch study")).to_have_count(0)
    with serving() as address:
        assert status(f"{address}/?{urlsplit(link).query}") == guest.page.goto(address).status == 403


def test_a_start_that_cannot_work_says_why(tmlens, tmp_path):
    env = os.environ | {"TMLENS_WORKSPACE": str(tmp_path / "workspace")}
    refusals = {
        "Guests could read your workspace": ["--serve-to-others", "127.0.0.1", "--folder", tmp_path],
        "not found": [tmp_path / "missing"],
    }
    for message, arguments in refusals.items():
        done = tmlens(
            "app", "--no-browser", "--port", free_port(), *arguments, fails=True, env=env, timeout=120
        )
        assert message in done.stderr
    assert not list((tmp_path / "workspace").rglob("study.json"))


@pytest.mark.parametrize(
    ("path", "header"),
    [("", ""), ("", "proxy_set_header Host $host;"), ("/lens", "proxy_set_header Host $http_host;")],
    ids=["changes Host", "drops the port", "under a path"],
)
def test_behind_nginx(start_dashboard, new_visitor, tmp_path, path, header):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("nginx is not installed")
    port, log = free_port(), tmp_path / "log"
    public = f"http://127.0.0.1:{port}{path}"
    with log.open("w") as output:
        address = start_dashboard("--serve-to-others", public, stdout=output)
    (tmp_path / "nginx.conf").write_text(NGINX % (port, path, address, header))
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            wait_for(lambda: psutil.Process(proxy.pid).net_connections())
            assert status(f"{public}/") == 403
            guest = new_visitor(has_key=False)
            guest.visit(printed_addresses(log)[1])
            start_study(guest, public)
            says(guest, "2 test sentences and 2 systems")
            guest.go_to("Report")
            with guest.page.expect_download() as download:
                click(guest, "Download the report")
            assert b"doors" in download.value.path().read_bytes() and download.value.url.startswith(public)
        finally:
            proxy.kill()
