"""What a view or socket handler needs: the current user's library, and a way to tell their other tabs."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import current_app

from webapp.access import user_id
from webapp.database import Database
from webapp.library import Library


def database() -> Database:
    found: Database = current_app.extensions["database"]
    return found


def user_room() -> str:
    return f"user:{user_id()}"


@contextmanager
def reading() -> Iterator[Library]:
    with database().reading() as session:
        yield Library(session, user_id())


@contextmanager
def writing() -> Iterator[Library]:
    """Once the changes are safe, the user's open pages hear of them."""
    with database().writing() as session:
        yield Library(session, user_id())
    current_app.extensions["socketio"].emit("changed", to=user_room())
