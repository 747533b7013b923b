"""Who may read a run and who may control it."""

from __future__ import annotations

import ipaddress
import secrets
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

#: On every answer. The page loads only its own files, cannot be framed, and cannot turn text into markup.
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
#: The key under which the Gate tells a request's handler whether it came with the token.
HAS_TOKEN = "robostream.has_token"


@dataclass(frozen=True)
class Gate:
    """Middleware that refuses other hosts and origins, and control without the token.

    Attributes:
        host: what the server was told to listen on.
        private: only this machine can connect. Otherwise reading the run needs the token too.
    """

    app: ASGIApp
    token: str
    host: str
    private: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        given = Headers(scope=scope).get("authorization", "")
        scope = {**scope, HAS_TOKEN: secrets.compare_digest(given.encode(), f"Bearer {self.token}".encode())}
        refusal = self._refusal(scope)
        await (PlainTextResponse(refusal, 403) if refusal else self.app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self._is_ours(host):
            return "the inspector does not answer to this host name; use the address that it printed"
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "the inspector answers only its own page"
        reading = scope["method"] in ("GET", "HEAD")
        if reading and (self.private or not scope["path"].startswith("/api/")):
            return None
        if scope[HAS_TOKEN]:
            return None
        return "this needs the token; open the whole address that the inspector printed"

    def _is_ours(self, host: str) -> bool:
        """A stranger can point a name of their own at this machine. The port may be that of a tunnel."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in ("localhost", self.host.lower()):
                return bool(name)
            if not self.private and name == socket.gethostname().lower():
                return True
            return ipaddress.ip_address(name).is_loopback or not self.private
        except ValueError:
            return False
