"""Admits the one owner: the token in the printed URL is exchanged for a cookie, and a proof.

Browsers send a localhost cookie to every port, so any local web server may have it. Whatever concerns keys, the
mouse, programs or secrets therefore needs the proof too, which a page keeps where only its own port can read it.
"""

import hmac
import secrets
from urllib.parse import urlencode

from flask import Flask, abort, redirect, request, session
from werkzeug import Response

from webapp.accounts.sessions import EVENT_STREAM, PUBLIC, set_up_sessions, sign_in_as, signed_in
from webapp.storage.database import Database
from webapp.storage.models import User
from webapp.storage.user_data import OWNER

PROOF_HEADER = "X-Handspot-Token"
NO_PROOF = f"For this, open the whole address that handspot printed. A script sends its token as {PROOF_HEADER}."


class OwnerAccess:
    """Checks every request to a server without accounts. `token` is the one in the printed URL."""

    def __init__(self, app: Flask, database: Database) -> None:
        self._database = database
        self.token = secrets.token_hex(16)
        self._single_use = set[str]()
        self._session_key = self._owner().session_key  # signing out changes it, and that revokes the tokens
        set_up_sessions(app, database, "owner")
        app.before_request(self._admit)

    def single_use_token(self) -> str:
        """Return a token that works once. It is for launching a browser, whose command line other accounts can read."""
        token = secrets.token_hex(16)
        self._single_use.add(token)
        return token

    def accepts(self, proof: str) -> bool:
        """Return whether this is the proof that pages keep, or a valid token, which scripts send instead."""
        return _same(proof, self._proof()) or self._is_token(proof)

    def is_proven(self) -> bool:
        """Return whether the current request carries the proof."""
        return self.accepts(request.headers.get(PROOF_HEADER, ""))

    def _owner(self) -> User:
        with self._database.reading() as reader:
            return reader.get_one(User, OWNER)

    def _proof(self) -> str:
        """Return the proof. Like the cookie, it is valid until the owner signs out."""
        return self._database.derived_secret(f"proof {self._owner().session_key}")

    def _is_token(self, token: str) -> bool:
        known = token in self._single_use or _same(token, self.token)
        return known and self._owner().session_key == self._session_key

    def _admit(self) -> Response | None:
        """Sign in a request that brings a token, and refuse one that isn't signed in.

        A GET is then redirected to its address without the token, and with the proof in the fragment.
        """
        if request.endpoint == EVENT_STREAM:
            return None
        token = request.args.get("token")
        fragment = ""
        if token and self._is_token(token):
            self._single_use.discard(token)
            session.permanent = True
            fragment = f"#proof={self._proof()}"
            sign_in_as(self._owner())
        if request.endpoint not in PUBLIC and not signed_in():
            abort(401, "Open the whole address that handspot printed when it last started, with its token.")
        if token and request.endpoint and request.method == "GET":
            other_arguments = urlencode([(name, value) for name, value in request.args.items() if name != "token"])
            return redirect(f"{request.base_url}?{other_arguments}".rstrip("?") + fragment)
        return None


def _same(given: str, secret: str) -> bool:
    """Compare in constant time."""
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
