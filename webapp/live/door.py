"""Admits sockets: a page's by its cookie, and a program's to the event stream by its token."""

import hashlib

from flask import request
from flask_login import current_user
from flask_socketio import ConnectionRefusedError, join_room
from sqlalchemy import select

from webapp.accounts.sessions import signed_in
from webapp.context import database, reading, roster
from webapp.live.roster import FullError, Visitor
from webapp.models import Token
from webapp.rooms import EVENTS, token_room, user_room


def sid() -> str:
    return str(request.sid)  # type: ignore[attr-defined]


def digest_of(token: str) -> str:
    """Tokens are long and random, so a fast hash protects them."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def connect_page(_auth: object = None) -> None:
    if not signed_in():
        raise ConnectionRefusedError("This browser is signed out.")
    with reading() as library:
        visitor = Visitor(library.user_id, "/", current_user.session_key, library.user.revision)
    _join(visitor, user_room(visitor.user_id))


def connect_program(auth: object = None) -> None:
    digest = digest_of(str(auth.get("token")) if isinstance(auth, dict) else "")
    with database().reading() as session:
        if not (token := session.scalar(select(Token).filter_by(digest=digest))):
            raise ConnectionRefusedError("This token is unknown, or has been revoked.")
    _join(Visitor(token.user_id, EVENTS, digest, 0), token_room(digest))


def _join(visitor: Visitor, room: str) -> None:
    try:
        roster().join(sid(), visitor)
    except FullError as error:
        raise ConnectionRefusedError(str(error), {"full": True}) from error
    join_room(room)
