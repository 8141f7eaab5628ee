"""Admits the one owner: the token in the printed URL is exchanged for a cookie."""

import hashlib
import hmac
import secrets
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from flask import Flask, abort, redirect, request, session
from werkzeug import Response

from webapp.library import OWNER


def stored_secret(folder: Path) -> bytes:
    """The data folder's secret. It lasts, so that an open page and a bookmark outlive a restart."""
    file = folder / "secret"
    if not file.exists():
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as draft:  # only we can read it
            draft.write(secrets.token_bytes(32))
        Path(draft.name).replace(file)
    return file.read_bytes()


class Access:
    def __init__(self, app: Flask, secret: bytes) -> None:
        def derived(purpose: bytes) -> str:
            return hmac.new(secret, purpose, hashlib.sha256).hexdigest()

        self.token = derived(b"token")[:32]
        self._single_use: set[str] = set()
        app.secret_key = derived(b"cookie")
        # Browsers share cookies between ports, so servers with different data need different names.
        app.config.update(SESSION_COOKIE_NAME=f"handspot-{derived(b'name')[:8]}", SESSION_COOKIE_SAMESITE="Lax")
        app.before_request(self._admit)

    def single_use_token(self) -> str:
        """For launching a browser, whose command line other accounts on the machine can read."""
        self._single_use.add(token := secrets.token_hex(16))
        return token

    def _admit(self) -> Response | None:
        token = request.args.get("token")
        if token and (token in self._single_use or hmac.compare_digest(token.encode(), self.token.encode())):
            self._single_use.discard(token)
            session["user"], session.permanent = OWNER, True
        if not signed_in() and request.endpoint != "static":
            abort(401, "Open the whole address that handspot printed when it started, with its token.")
        if token and request.endpoint and request.method == "GET":
            rest = urlencode([(name, value) for name, value in request.args.items() if name != "token"])
            return redirect(f"{request.base_url}?{rest}".rstrip("?"))
        return None


def signed_in() -> bool:
    return "user" in session


def user_id() -> int:
    return int(session["user"])
