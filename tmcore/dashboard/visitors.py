"""Tells browsers apart by a random cookie, so that each keeps its own studies across reloads."""

import secrets
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "tmlens_visitor"


def visitor_id() -> str:
    """Without cookies, a visitor lasts as long as the tab's connection."""
    if _COOKIE not in st.session_state:
        st.session_state[_COOKIE] = st.context.cookies.get(_COOKIE) or secrets.token_urlsafe(24)
    return st.session_state[_COOKIE]


def _set_cookie(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and _COOKIE not in HTTPConnection(scope).cookies:
                cookie = (
                    f"{_COOKIE}={secrets.token_urlsafe(24)}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax"
                )
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        await app(scope, receive, send_with_cookie)

    return serve


def _refuse_other_sites(app: ASGIApp) -> ASGIApp:
    """Streamlit would look up this machine's public address before it refused another site's connection."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            headers = HTTPConnection(scope).headers
            if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
                return await send({"type": "websocket.close", "code": 1008})
        await app(scope, receive, send)

    return serve


MIDDLEWARE = [Middleware(_refuse_other_sites), Middleware(_set_cookie)]
