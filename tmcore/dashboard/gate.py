"""Lets in only those who have a key. The address gives it once, and a cookie keeps it."""

import hashlib
import logging
import secrets
from collections.abc import Mapping
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

KEY_PARAMETER = "key"
OWNER = "owner"
LOOPBACK_NAMES = ("127.0.0.1", "localhost")

_HEALTH_PATH = "/_stcore/health"  # answers only "ok"
_COOKIE_SECONDS = 365 * 24 * 3600
_WITHOUT_A_KEY = """<!doctype html><html lang="en"><meta charset="utf-8"><title>TM Lens needs its key</title>
<body style="font: 1.1rem/1.5 sans-serif; max-width: 36rem; margin: 4rem auto; padding: 0 1rem">
<h1>TM Lens needs its key</h1>
<p>Open the whole address that was printed in the terminal where <code>tmlens app</code> was started.
It ends in <code>?key=…</code>, and this browser will remember it.</p>
<p>The key is the same at every start. It is also in the file <code>key</code> in your workspace,
which on Linux is <code>~/.local/share/tmlens/workspace</code>.</p>
<p>If this is someone else's dashboard, ask them for the guest link.</p>"""

_log = logging.getLogger("tmlens")


def cookie_name(key: str) -> str:
    """Browsers share cookies between ports, so dashboards with different keys need different names."""
    return f"tmlens_{hashlib.sha256(key.encode()).hexdigest()[:12]}"


def _is(given: str, key: str | None) -> bool:
    return key is not None and secrets.compare_digest(given.encode(errors="replace"), key.encode())


class Gate:
    """Checks every request and connection.

    Args:
        guest_key: None unless the dashboard serves others.
        public_host: The name under which those others reach it.
    """

    def __init__(self, owner_key: str, guest_key: str | None = None, public_host: str | None = None) -> None:
        self.owner_key, self.guest_key, self._public_host = owner_key, guest_key, public_host
        self._ticket: str | None = None
        self._own_origins: set[tuple[str, str]] = set()  # with the visitor whose browser vouched for each

    def new_ticket(self) -> str:
        """Make an owner's key that works once, for a command line, which other accounts can read."""
        self._ticket = secrets.token_hex(24)
        return self._ticket

    def visitor(self, cookies: Mapping[str, str]) -> str | None:
        """Return OWNER, a guest's id, or None for someone without a key."""
        if _is(cookies.get(cookie_name(self.owner_key), ""), self.owner_key):
            return OWNER
        if self.guest_key:
            key, _, secret = cookies.get(cookie_name(self.guest_key), "").partition(".")
            if secret and _is(key, self.guest_key):
                return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]
        return None

    def guarding(self, app: ASGIApp) -> ASGIApp:
        async def serve(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["type"] == "http":
                await self._serve_request(app, scope, receive, send)
            elif scope["type"] != "websocket" or self._admit_connection(scope):
                await app(scope, receive, send)
            else:
                await send({"type": "websocket.close", "code": 1008})

        return serve

    async def _serve_request(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        visitor = self.visitor(request.cookies)
        cookie = self._cookie_for(request, visitor)
        if not (visitor or cookie or scope["path"] == _HEALTH_PATH):
            await HTMLResponse(_WITHOUT_A_KEY, 403, {"cache-control": "no-store"})(scope, receive, send)
            return
        if visitor and request.headers.get("sec-fetch-site") == "same-origin":
            self._own_origins.add((visitor, _origin_of(request.headers.get("referer", ""))))

        async def send_with_cookie(message: Message) -> None:
            if cookie and message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("set-cookie", cookie)
                headers["cache-control"] = "no-store"
            await send(message)

        await app(scope, receive, send_with_cookie)

    def _cookie_for(self, request: HTTPConnection, visitor: str | None) -> str | None:
        """Return the cookie that the key in the address earns. A returning guest keeps their workspace."""
        given = request.query_params.get(KEY_PARAMETER, "")
        if _is(given, self._ticket):
            self._ticket, given = None, self.owner_key
        if _is(given, self.owner_key):
            value = given
        elif _is(given, self.guest_key) and visitor != OWNER:
            value = request.cookies[cookie_name(given)] if visitor else f"{given}.{secrets.token_hex(24)}"
        else:
            return None
        is_encrypted = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
        cookie = f"{cookie_name(given)}={value}; Path=/; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
        return f"{cookie}; Secure" if is_encrypted else cookie

    def _admit_connection(self, scope: Scope) -> bool:
        request = HTTPConnection(scope)
        if not (visitor := self.visitor(request.cookies)):
            return False
        if not self._is_own_page(request.headers, visitor):
            _log.warning(
                "Refused a connection from the page %r, sent to the host %r. If that page is this dashboard "
                "behind a proxy, give its address to --serve-to-others.",
                request.headers.get("origin"),
                request.headers.get("host"),
            )
            return False
        # Streamlit's own check of these knows no proxy, and looks up this machine's public address.
        headers = MutableHeaders(scope=scope)
        headers["host"] = LOOPBACK_NAMES[0]
        del headers["origin"]
        return True

    def _is_own_page(self, headers: Headers, visitor: str) -> bool:
        """Tell whether our own page opened this connection, and not another site in the same browser."""
        host = urlsplit(f"//{headers.get('host', '')}")
        origin = urlsplit(headers["origin"]) if "origin" in headers else host
        if (visitor, origin.netloc) in self._own_origins:
            return True
        if host.netloc in (origin.netloc, origin.hostname):  # a proxy may drop the port
            return bool(self._public_host) or host.hostname in LOOPBACK_NAMES
        # A proxy changed Host. On loopback, browsers vouch for the page, so another port is another site.
        return origin.hostname == self._public_host and origin.hostname not in (None, *LOOPBACK_NAMES)


def _origin_of(address: str) -> str:
    return urlsplit(address).netloc or "nowhere"
