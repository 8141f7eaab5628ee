"""The event stream: a Socket.IO namespace on which a user's own programs hear of gestures."""

import hashlib

from flask_socketio import ConnectionRefusedError, join_room
from sqlalchemy import select

from webapp.context import database
from webapp.models import Token
from webapp.rooms import token_room


def digest_of(token: str) -> str:
    """Tokens are long and random, so a fast hash protects them."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def connect_program(auth: object = None) -> None:
    digest = digest_of(str(auth.get("token")) if isinstance(auth, dict) else "")
    with database().reading() as session:
        if not session.scalar(select(Token).filter_by(digest=digest)):
            raise ConnectionRefusedError("This token is unknown, or has been revoked.")
    join_room(token_room(digest))
