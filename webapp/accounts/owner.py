"""Admits the one owner: the token in the printed URL is exchanged for a cookie."""

import hmac
import secrets
from urllib.parse import urlencode

from flask import Flask, abort, redirect, request, session
from werkzeug import Response

from webapp.accounts.sessions import PUBLIC, admit, derived, keep_sessions, signed_in
from webapp.storage.database import Database
from webapp.storage.models import User
from webapp.storage.user_data import OWNER


class OwnerAccess:
    def __init__(self, app: Flask, database: Database) -> None:
        self.token = derived(database, "token")[:32]
        self._database = database
        self._single_use: set[str] = set()
        keep_sessions(app, database, "owner")
        app.before_request(self._admit)

    def single_use_token(self) -> str:
        """For launching a browser, whose command line other accounts on the machine can read."""
        token = secrets.token_hex(16)
        self._single_use.add(token)
        return token

    def _admit(self) -> Response | None:
        token = request.args.get("token")
        if token and (token in self._single_use or hmac.compare_digest(token.encode(), self.token.encode())):
            self._single_use.discard(token)
            session.permanent = True
            with self._database.reading() as reader:
                admit(reader.get_one(User, OWNER))
        if request.endpoint not in PUBLIC and not signed_in():
            abort(401, "Open the whole address that handspot printed when it started, with its token.")
        if token and request.endpoint and request.method == "GET":
            rest = urlencode([(name, value) for name, value in request.args.items() if name != "token"])
            return redirect(f"{request.base_url}?{rest}".rstrip("?"))
        return None
