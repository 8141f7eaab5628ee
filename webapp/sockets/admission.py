"""Admits sockets: a page's by its cookie, and a program's to the event stream by its token."""

from flask import request
from flask_login import current_user
from flask_socketio import ConnectionRefusedError, join_room

from webapp.accounts.sessions import signed_in
from webapp.accounts.tokens import digest_of
from webapp.context import reading, services
from webapp.live.connections import Connection, FullError
from webapp.live.listeners import ON_REQUEST, SocketListener
from webapp.live.rooms import user_room
from webapp.storage import all_users
from webapp.storage.models import Token

UNKNOWN_TOKEN = "This token is unknown, or has been revoked."


def sid() -> str:
    """Return the Socket.IO session id of the socket that is being handled."""
    return str(request.sid)  # type: ignore[attr-defined]


def connect_page(_auth: object = None) -> None:
    """Admit a page that is signed in, and put it in its user's room."""
    if not signed_in():
        raise ConnectionRefusedError("This browser is signed out.")
    with reading() as data:
        _join(Connection(data.user_id, current_user.session_key, data.user.revision, data.user.switchings))
    join_room(user_room(data.user_id))


def connect_program(auth: object = None) -> None:
    """Admit a program to the event stream. `auth` has its token, and the options that it asks for."""
    asked = auth if isinstance(auth, dict) else {}
    token = find_token(str(asked.get("token")))
    if not token:
        raise ConnectionRefusedError(UNKNOWN_TOKEN)
    options = [option for option in ON_REQUEST if asked.get(option)]
    listener = SocketListener(options, services().socketio, sid())
    _join(Connection(token.user_id, token.digest, listener=listener))


def find_token(secret: str) -> Token | None:
    """Return the token with this secret, whoever owns it, or None."""
    with services().database.reading() as session:
        return all_users.find_token(session, digest_of(secret))


def _join(connection: Connection) -> None:
    try:
        services().connections.join(sid(), connection)
    except FullError as error:
        raise ConnectionRefusedError(str(error), {"full": True}) from error
