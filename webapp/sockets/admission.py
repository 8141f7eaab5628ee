"""Admits sockets: a page's by its cookie, and a program's to the event stream by its token."""

from flask import request
from flask_login import current_user
from flask_socketio import ConnectionRefusedError, join_room
from sqlalchemy import select

from webapp.accounts.sessions import signed_in
from webapp.accounts.tokens import digest_of
from webapp.context import reading, services
from webapp.live.connections import Connection, FullError
from webapp.live.rooms import EVENTS, token_room, user_room
from webapp.storage.models import Token


def sid() -> str:
    return str(request.sid)  # type: ignore[attr-defined]


def connect_page(_auth: object = None) -> None:
    if not signed_in():
        raise ConnectionRefusedError("This browser is signed out.")
    with reading() as data:
        connection = Connection(data.user_id, "/", current_user.session_key, data.user.revision, data.user.switchings)
    _join(connection, user_room(connection.user_id))


def connect_program(auth: object = None) -> None:
    digest = digest_of(str(auth.get("token")) if isinstance(auth, dict) else "")
    with services().database.reading() as session:
        if not (token := session.scalar(select(Token).filter_by(digest=digest))):
            raise ConnectionRefusedError("This token is unknown, or has been revoked.")
    _join(Connection(token.user_id, EVENTS, digest, 0), token_room(digest))


def _join(connection: Connection, room: str) -> None:
    try:
        services().connections.join(sid(), connection)
    except FullError as error:
        raise ConnectionRefusedError(str(error), {"full": True}) from error
    join_room(room)
