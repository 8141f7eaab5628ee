"""The jobs that each worker repeats in the background. Those here read the database, so they work without Redis."""

import logging
import math
import threading
import time
from collections.abc import Callable

from flask_socketio import SocketIO

from webapp.background.health import Health
from webapp.background.helpers import Helpers
from webapp.live.connections import Connection, Connections
from webapp.live.rooms import EVENTS
from webapp.live.switch import SavedSwitch
from webapp.storage import all_users
from webapp.storage.bin import UNDO_S, empty_old_bins
from webapp.storage.database import Database
from webapp.storage.models import User

EVERY_S = 1.0  # the pause between two runs of a task
UNADMITTED_S = 5.0  # how long a connection may stay open without having been admitted
BIN_EVERY_S = 3600  # how often old rows are removed from the bins


class PeriodicTasks:
    """Keeps this worker's sockets in step with the database, and tidies the database."""

    def __init__(
        self,
        database: Database,
        socketio: SocketIO,
        connections: Connections,
        health: Health,
        helpers: Helpers,
        switch: SavedSwitch,
    ) -> None:
        self._database = database
        self._server = socketio.server
        self._connections = connections
        self._unadmitted_since: dict[str, float] = {}  # by Engine.IO's id of the connection
        self._health = health
        self._helpers = helpers
        self._bins_emptied_at = -math.inf
        self._switch = switch

    def start(self, *other_tasks: Callable[[], None]) -> None:
        """Repeat each task, and each of the others that are given, on a thread of its own."""
        own_tasks = [
            self.sweep,
            self._close_unadmitted,
            self._empty_the_bin,
            self._checkpoint,
            self._health.report,
            self._helpers.close_if_idle,
            self._switch.store_unsaved,
        ]
        for task in [*own_tasks, *other_tasks]:
            repeat_in_background(task)

    def sweep(self) -> None:
        """Close the sockets whose cookie or token is no longer valid, and tell pages of changes they have missed."""
        connections = self._connections.by_sid()
        if not connections:
            return
        user_ids = {connection.user_id for connection in connections.values()}
        with self._database.reading() as session:
            users = all_users.users_by_id(session, user_ids)
            token_digests = all_users.token_digests(session, user_ids)
        valid_credentials = token_digests | {user.session_key for user in users.values()}
        for sid, connection in connections.items():
            is_valid = connection.credential in valid_credentials
            if connection.listener:  # a program on the event stream
                if not is_valid:
                    connection.listener.revoke()
            elif is_valid:
                self._update_page(sid, connection, users[connection.user_id])
            else:
                self._server.disconnect(sid, "/", ignore_queue=True)

    def _update_page(self, sid: str, connection: Connection, user: User) -> None:
        """Tell a page if its user's data or arming has changed since this last did."""
        if connection.revision < user.revision:
            connection.revision = user.revision
            self._server.emit("changed", user.revision, to=sid, ignore_queue=True)
        if connection.switchings < user.switchings:
            connection.switchings = user.switchings
            self._server.emit("arming", self._switch.news(user), to=sid, ignore_queue=True)

    def _close_unadmitted(self) -> None:
        """Close the connections that have been open for UNADMITTED_S without being admitted to any namespace."""
        now = time.monotonic()
        sockets = dict(self._server.eio.sockets)
        unadmitted = [eio_sid for eio_sid in sockets if not self._is_admitted(eio_sid)]
        self._unadmitted_since = {eio_sid: self._unadmitted_since.get(eio_sid, now) for eio_sid in unadmitted}
        for eio_sid, since in self._unadmitted_since.items():
            if now - since > UNADMITTED_S:
                sockets[eio_sid].close(wait=False)

    def _is_admitted(self, eio_sid: str) -> bool:
        return any(self._server.manager.sid_from_eio_sid(eio_sid, namespace) for namespace in ("/", EVENTS))

    def _checkpoint(self) -> None:
        self._database.checkpoint(timeout_s=0)

    def _empty_the_bin(self) -> None:
        """Remove the deleted rows and the backups that are older than UNDO_S, if that is due."""
        if time.monotonic() - self._bins_emptied_at > BIN_EVERY_S:
            self._bins_emptied_at = time.monotonic()
            with self._database.writing() as session:
                empty_old_bins(session)
            self._database.drop_old_backups(UNDO_S)


def repeat_in_background(task: Callable[[], None], until: threading.Event | None = None) -> None:
    """Call `task` every EVERY_S on a new thread, until the event is set. A run of failures is logged once."""
    threading.Thread(target=_repeat, args=[task, until or threading.Event()], daemon=True).start()


def _repeat(task: Callable[[], None], stop: threading.Event) -> None:
    failing = False
    while not stop.wait(EVERY_S):
        try:
            task()
            failing = False
        except Exception as error:
            if not failing:
                logging.getLogger(__name__).warning("%s fails for now: %s", task.__name__, error)
            failing = True
