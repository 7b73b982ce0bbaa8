"""Draws plotly figures in the Chrome or Chromium that is installed. One page serves them all, offline."""

import asyncio
import base64
import json
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from tmcore.errors import TMLensError, import_extra

_OFFLINE = ["--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
_TIMEOUT_SECONDS = 300
_SHOW_FOR_PRINTING = """async (source, width, height) => {
  document.head.innerHTML = `<style>@page { margin: 0; size: ${width}px ${height}px }
    body { margin: 0 } img { display: block; width: ${width}px; height: ${height}px }</style>`;
  const image = new Image();
  image.src = source;
  document.body.replaceChildren(image);
  await image.decode();
}"""


class Drawer:
    """The browser's event loop has a thread of its own, since a notebook already runs one in this thread."""

    def __init__(self, thread: ThreadPoolExecutor, runner: asyncio.Runner) -> None:
        self._thread, self._runner = thread, runner
        self._browser: Any = None

    def open(self) -> None:
        self._wait(self._open())
        self.evaluate(f"{get_plotlyjs()};\nnull")

    def close(self) -> None:
        if self._browser:
            self._wait(self._browser.close())

    async def _open(self) -> None:
        from choreographer import Browser
        from choreographer.browsers import Chromium

        class OfflineChromium(Chromium):
            def get_cli(self) -> list[str]:
                return [*super().get_cli(), *_OFFLINE]

        self._browser = await Browser(browser_cls=OfflineChromium)
        self._tab = await self._browser.create_tab("about:blank")

    def _wait(self, work: Coroutine[Any, Any, Any]) -> Any:
        from choreographer.errors import ChromeNotFoundError

        try:
            return self._thread.submit(self._runner.run, asyncio.wait_for(work, _TIMEOUT_SECONDS)).result()
        except ChromeNotFoundError as error:
            raise TMLensError(
                "Saving figures needs Chrome, Chromium or Edge, and none was found. "
                "Install one, or set BROWSER_PATH to its program."
            ) from error
        except Exception as error:  # the browser's failures share no base class
            raise TMLensError(f"The browser could not draw the figures: {error!r}") from error

    def _send(self, command: str, **parameters: object) -> dict[str, Any]:
        reply = self._wait(self._tab.send_command(command, parameters))
        if failure := reply.get("error") or reply["result"].get("exceptionDetails"):
            raise TMLensError(f"The browser could not draw the figures: {failure}")
        return reply["result"]

    def evaluate(self, script: str) -> Any:
        reply = self._send("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        return reply["result"].get("value")

    def draw(self, figure: dict[str, Any], format: str, scale: float) -> bytes:
        """Draw a figure as svg, pdf or png, at `scale` times the size in its layout."""
        width, height = figure["layout"]["width"], figure["layout"]["height"]
        options = {"format": "png" if format == "png" else "svg", "width": width, "height": height}
        address = self.evaluate(
            f"Plotly.toImage({to_json_plotly(figure)}, {json.dumps(options | {'scale': scale})})"
        )
        content = address.partition(",")[2]
        if format == "png":
            return base64.b64decode(content)
        if format == "svg":
            return unquote(content).encode()
        self.evaluate(f"({_SHOW_FOR_PRINTING})({json.dumps(address)}, {width * scale}, {height * scale})")
        printed = self._send("Page.printToPDF", preferCSSPageSize=True, printBackground=True, pageRanges="1")
        return base64.b64decode(printed["data"])


@contextmanager
def open_drawer() -> Iterator[Drawer]:
    import_extra("choreographer", "images")
    with ThreadPoolExecutor(1) as thread:
        runner = asyncio.Runner()
        drawer = Drawer(thread, runner)
        try:
            drawer.open()
            yield drawer
        finally:
            drawer.close()
            thread.submit(runner.close).result()
