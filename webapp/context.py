"""What a view or socket handler needs: the current user's library, and a way to tell their other tabs."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import current_app

from webapp.accounts.sessions import user_id
from webapp.actions.dispatcher import Dispatcher
from webapp.config import Config
from webapp.database import Database
from webapp.library import Library
from webapp.live.roster import Roster
from webapp.rooms import user_room

STORAGE_FAILED = "the server can't use its database; its disk may be full. What was saved before is safe"


def config() -> Config:
    found: Config = current_app.extensions["config"]
    return found


def database() -> Database:
    found: Database = current_app.extensions["database"]
    return found


def roster() -> Roster:
    found: Roster = current_app.extensions["roster"]
    return found


def dispatcher() -> Dispatcher:
    found: Dispatcher = current_app.extensions["dispatcher"]
    return found


@contextmanager
def reading() -> Iterator[Library]:
    user = user_id()  # first, since finding it takes a connection too
    with database().reading() as session:
        yield Library(session, user)


@contextmanager
def writing() -> Iterator[Library]:
    """Once the changes are safe, the user's open pages hear of them."""
    user = user_id()
    with database().writing() as session:
        library = Library(session, user).changing()
        revision = library.user.revision
        yield library
    current_app.extensions["socketio"].emit("changed", revision, to=user_room(user))
