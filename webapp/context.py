"""What a view or socket handler needs: the app's services, and the current user's data."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from flask import Flask, current_app
from flask_socketio import SocketIO

from webapp.accounts.owner import OwnerAccess
from webapp.accounts.sessions import user_id
from webapp.background.announcer import Announcer
from webapp.background.awake import Awake
from webapp.background.bus import Bus
from webapp.background.compiler import Compiler
from webapp.background.event_stream import EventStream
from webapp.background.helpers import Helpers
from webapp.background.periodic_tasks import PeriodicTasks
from webapp.background.request_queues import RequestQueues
from webapp.background.run_link import accept_commands
from webapp.cameras.pictures import Pictures
from webapp.cameras.watches import Watches
from webapp.config import Config
from webapp.live.connections import Connections
from webapp.live.dispatcher import Dispatcher
from webapp.live.rooms import user_room
from webapp.live.switch import SavedSwitch
from webapp.storage.database import Database
from webapp.storage.user_data import Store, UserData


@dataclass(frozen=True)
class Services:
    """The objects that last as long as the app, and that all its requests share."""

    config: Config
    database: Database
    socketio: SocketIO
    connections: Connections
    switch: SavedSwitch
    event_stream: EventStream
    dispatcher: Dispatcher
    announcer: Announcer
    periodic_tasks: PeriodicTasks
    awake: Awake
    request_queues: RequestQueues
    helpers: Helpers
    compiler: Compiler
    bus: Bus
    pictures: Pictures
    watches: Watches
    owner: OwnerAccess | None  # None if there are accounts

    def start_background_tasks(self, address: str) -> None:
        """Start the background threads of a process that serves. `address` is the URL to give `handspot open`."""

        def admitting_address() -> str:
            return f"{address}?token={self.owner.single_use_token()}" if self.owner else address

        self.periodic_tasks.start(
            self.announcer.announce,
            self.bus.listen,
            self.event_stream.ask_other_workers,
            self.pictures.forget_unwanted,
            self.watches.reconcile,
        )
        has_own_data_folder = not (self.config.accounts and self.config.database_url)
        if has_own_data_folder:
            accept_commands(self.config.data, self.database, self.event_stream, admitting_address)

    def close(self) -> None:
        self.watches.close()
        self.helpers.close()


def services(app: Flask = current_app) -> Services:
    found: Services = app.extensions["handspot"]
    return found


def store() -> Store:
    """Return where the current user's data lies."""
    return Store(services().database, user_id())


def reading() -> AbstractContextManager[UserData]:
    """Open the current user's data for reading."""
    return UserData.reading(services().database, user_id())


@contextmanager
def writing() -> Iterator[UserData]:
    """Open the current user's data for changes. Once those are committed, the user's open pages are told."""
    with UserData.writing(services().database, user_id()) as data:
        revision = data.user.revision
        yield data
    services().socketio.emit("changed", revision, to=user_room(data.user_id))
