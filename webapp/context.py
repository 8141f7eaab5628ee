"""What a view or socket handler needs: the current user's library, and a way to tell their other tabs."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import current_app

from webapp.access import user_id
from webapp.actions.dispatcher import Dispatcher
from webapp.config import Config
from webapp.database import Database
from webapp.library import Library
from webapp.rooms import user_room


def config() -> Config:
    found: Config = current_app.extensions["config"]
    return found


def database() -> Database:
    found: Database = current_app.extensions["database"]
    return found


def dispatcher() -> Dispatcher:
    found: Dispatcher = current_app.extensions["dispatcher"]
    return found


@contextmanager
def reading() -> Iterator[Library]:
    with database().reading() as session:
        yield Library(session, user_id())


@contextmanager
def writing() -> Iterator[Library]:
    """Once the changes are safe, the user's open pages hear of them."""
    with database().writing() as session:
        yield Library(session, user_id())
    current_app.extensions["socketio"].emit("changed", to=user_room(user_id()))
