"""Controls who may talk to the server, and what a browser may do with its replies."""

import ipaddress
import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass

from fastapi import Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from qarac.documents.limits import MAX_FILE_BYTES
from qarac.errors import InputError
from qarac.server.replies import failure

MAX_BODY_BYTES = 1 << 20

_LARGER_BODIES = {"/api/files": ("file", MAX_FILE_BYTES), "/api/review/export": ("grid", 64 << 20)}
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    """The address to listen on, its token, other names for the host, and whether files may be added."""

    host: str = "127.0.0.1"
    token: str | None = None
    names: Collection[str] = ()
    uploads: bool = False

    def __post_init__(self) -> None:
        if self.token is not None and not re.fullmatch("[!-~]+", self.token):
            raise InputError("A token is made of ASCII letters, digits and punctuation")
        if self.token is None and (self.names or not _is_loopback(self.host)):
            raise InputError(
                f"Other machines can reach {', '.join(self.names) or self.host or 'that address'}, "
                "so it needs a token: set QARAC_TOKEN or give --token"
            )


class Guard:
    """Middleware that checks the Host against DNS rebinding, the Origin, the token and the body's size."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._token = app, access.token
        self._hosts = {name.lower() for name in (*_LOOPBACK_NAMES, access.host, *access.names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        # This stops a body that doesn't declare its length. The others are refused unread.
        app = refusal or RequestBodyLimitMiddleware(self._app, _body_limit(scope)[1])
        await app(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        named, reached = _HOST.fullmatch(host), scope["server"][0]
        if not named or (named[1] or named[2]) not in (*self._hosts, reached):
            return failure(403, "The server doesn't go by that name. See --allow-host.")
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return failure(403, "Requests from other sites are refused")
        if scope["path"] == "/" or scope["path"].startswith("/page/"):
            return None  # The page holds no data, and asks for the token itself.
        if headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return failure(403, "Requests from other sites are refused")
        if self._token and not _has_token(headers, self._token):
            return failure(401, "This server needs its token", {"WWW-Authenticate": "Bearer"})
        length = headers.get("content-length", "")
        what, limit = _body_limit(scope)
        if length.isdecimal() and int(length) > limit:
            return failure(413, f"A {what} holds at most {limit >> 20} MiB")
        return None


def _body_limit(scope: Scope) -> tuple[str, int]:
    return _LARGER_BODIES.get(scope.get("path", ""), ("request", MAX_BODY_BYTES))


def _has_token(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(given.encode(), token.encode())


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
