"""The outermost layer, in front of Flask and Socket.IO alike: turns away other sites' requests."""

from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response

LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1"}
OPEN_TO_ANY_ORIGIN = "/events"  # where the cookie counts for nothing

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; "  # pdf.js decodes some pictures in WebAssembly
        "style-src 'self'; font-src 'self'; connect-src 'self'; worker-src 'self'; "
        "img-src 'self' blob:; media-src blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: WSGIApplication, accounts: bool) -> None:
        self._app = app
        self._accounts = accounts

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ, populate_request=False)
        if reason := refusal(request, self._accounts):
            return Response(reason, 403, HEADERS)(environ, start_response)
        # Refuse WebSocket compression, with which a small message can unpack to any size.
        environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
        return self._app(environ, start_response)


def refusal(request: Request, accounts: bool) -> str | None:
    host = request.headers.get("Host", "")
    try:
        name = urlsplit(f"//{host}").hostname
    except ValueError:
        name = None
    proxied = any(header in request.headers for header in ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host"))
    # A site can point its own name at 127.0.0.1. With accounts, all that it gets is the sign-in form.
    if not name or (not accounts and (name not in LOOPBACK_NAMES or proxied)):
        return "Without --accounts, handspot answers only to localhost, and not through a proxy."
    if request.path != OPEN_TO_ANY_ORIGIN and request.headers.get("Origin") not in (None, f"{request.scheme}://{host}"):
        hint = " Behind a proxy, start it with --proxy." if proxied else ""
        return f"handspot answers only to its own pages.{hint}"
    return None
