"""Each worker's round of chores. It reads the database, so it works whether or not Redis does."""

import logging
import math
import threading
import time
from collections.abc import Callable

from flask_socketio import SocketIO
from sqlalchemy import select

from webapp.live.connections import Connection, Connections
from webapp.live.rooms import EVENTS
from webapp.live.switch import SavedSwitch
from webapp.storage.database import Database
from webapp.storage.models import Token, User
from webapp.storage.user_data import UNDO_S, empty_old_bins
from webapp.upkeep.health import Health
from webapp.upkeep.helpers import Helpers

EVERY_S = 1.0
STRANGER_S = 5.0  # for which a connection may stay without having been admitted
BIN_EVERY_S = 3600


class Chores:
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
        self._strangers: dict[str, float] = {}
        self._health = health
        self._helpers = helpers
        self._emptied_at = -math.inf
        self._switch = switch

    def start(self, *others: Callable[[], None]) -> None:
        own = [self.sweep, self._close_strangers, self._empty_the_bin, self._checkpoint]
        for chore in [*own, self._health.report, self._helpers.close_if_idle, self._switch.store_unsaved, *others]:
            keep_doing(chore)

    def sweep(self) -> None:
        """Close the sockets of those who have signed out, and announce changes that nobody else has."""
        connections = self._connections.by_sid()
        if not connections:
            return
        ids = {connection.user_id for connection in connections.values()}
        with self._database.reading() as session:
            users = {user.id: user for user in session.scalars(select(User).where(User.id.in_(ids)))}
            valid = {*session.scalars(select(Token.digest).where(Token.user_id.in_(ids)))}
        valid |= {user.session_key for user in users.values()}
        for sid, connection in connections.items():
            is_valid = connection.credential in valid
            if connection.listener and not is_valid:
                connection.listener.revoke()
            elif not is_valid:
                self._server.disconnect(sid, "/", ignore_queue=True)
            elif not connection.listener:
                self._announce(sid, connection, users[connection.user_id])

    def _announce(self, sid: str, connection: Connection, user: User) -> None:
        if connection.revision < user.revision:
            connection.revision = user.revision
            self._server.emit("changed", user.revision, to=sid, ignore_queue=True)
        if connection.switchings < user.switchings:
            connection.switchings = user.switchings
            self._server.emit("arming", self._switch.news(user), to=sid, ignore_queue=True)

    def _close_strangers(self) -> None:
        now = time.monotonic()
        sockets = dict(self._server.eio.sockets)
        find = self._server.manager.sid_from_eio_sid
        self._strangers = {
            key: self._strangers.get(key, now) for key in sockets if not (find(key, "/") or find(key, EVENTS))
        }
        for key, since in self._strangers.items():
            if now - since > STRANGER_S:
                sockets[key].close(wait=False)

    def _checkpoint(self) -> None:
        self._database.checkpoint(patience_s=0)

    def _empty_the_bin(self) -> None:
        if time.monotonic() - self._emptied_at > BIN_EVERY_S:
            self._emptied_at = time.monotonic()
            with self._database.writing() as session:
                empty_old_bins(session)
            self._database.drop_old_backups(UNDO_S)


def keep_doing(chore: Callable[[], None], until: threading.Event | None = None) -> None:
    threading.Thread(target=_repeat, args=[chore, until or threading.Event()], daemon=True).start()


def _repeat(chore: Callable[[], None], stop: threading.Event) -> None:
    failing = False
    while not stop.wait(EVERY_S):
        try:
            chore()
            failing = False
        except Exception as error:
            if not failing:
                logging.getLogger(__name__).warning("%s fails for now: %s", chore.__name__, error)
            failing = True
