"""A dashboard in a process of its own, for benchmarks and tests."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page

from tmcore.dashboard.gate import cookie_name
from tmcore.workspace.private import write_private

KEY = secrets.token_hex(24)  # of every dashboard that this process starts
COOKIE = f"{cookie_name(KEY)}={KEY}"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def owners_page(browser: Browser, **options: Any) -> Page:
    """Open a page in a new browser profile that has the key. The options are those of `new_context`."""
    context = browser.new_context(**options)
    context.add_cookies([{"name": cookie_name(KEY), "value": KEY, "url": "http://127.0.0.1/"}])
    return context.new_page()


@contextmanager
def running_dashboard(
    *arguments: object,
    program: Sequence[str] = (sys.executable, "-m", "tmcore"),
    workspace: Path | None = None,
    env: Mapping[str, str] = os.environ,
    **options: Any,
) -> Iterator[str]:
    """Run `tmlens app` and give its address, without the key. By default its workspace is new and empty."""
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    command = [*program, "app", *map(str, arguments), "--no-browser", "--port", str(port)]
    with tempfile.TemporaryDirectory() as empty:
        folder = workspace or Path(empty)
        write_private(folder / "key", KEY.encode())
        options = {"stdout": subprocess.DEVNULL, "env": {**env, "TMLENS_WORKSPACE": str(folder)}, **options}
        server = subprocess.Popen(command, **options)
        try:
            for _ in range(600):
                assert server.poll() is None, "the dashboard did not start"
                try:
                    urllib.request.urlopen(f"{address}/_stcore/health").close()
                    break
                except OSError:
                    time.sleep(0.2)
            yield address
        finally:
            server.kill()
            server.wait()
