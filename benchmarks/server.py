"""A dashboard in a process of its own, for benchmarks and tests."""

import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any


@contextmanager
def running_dashboard(
    *arguments: object, program: Sequence[str] = (sys.executable, "-m", "tmcore"), **options: Any
) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [
        *program,
        "app",
        *map(str, arguments),
        "--no-browser",
        "--port",
        str(port),
    ]
    server, address = (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, **options),
        f"http://127.0.0.1:{port}",
    )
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
