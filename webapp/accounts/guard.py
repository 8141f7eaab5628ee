"""The outermost layer, in front of Flask and Socket.IO alike: turns away other sites' requests."""

from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response

LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1"}
OPEN_TO_ANY_ORIGIN = "/events"  # the event stream asks for a token, and ignores the cookie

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
    """WSGI middleware that answers 403 to a request with the wrong Host or Origin."""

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
    """Return why the request is turned away, or None if it may pass."""
    host = request.headers.get("Host", "")
    try:
        name = urlsplit(f"//{host}").hostname
    except ValueError:
        name = None
    proxied = any(header in request.headers for header in ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host"))
    # A site can point its own name at 127.0.0.1. With accounts, all that it gets is the sign-in form.
    is_local = name in LOOPBACK_NAMES and not proxied
    if not name or not (accounts or is_local):
        return "Without --accounts, handspot answers only to localhost, and not through a proxy."
    is_cross_origin = request.headers.get("Origin") not in (None, f"{request.scheme}://{host}")
    if is_cross_origin and request.path != OPEN_TO_ANY_ORIGIN:
        hint = " Behind a proxy, start it with --proxy." if proxied else ""
        return f"handspot answers only to its own pages.{hint}"
    return None
