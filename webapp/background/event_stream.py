"""Brings each event to its user's listeners, on this worker and on the others."""

import time
from collections.abc import Sequence
from typing import Any

from flask_socketio import SocketIO

from webapp.actions.event import Event, Hands
from webapp.background.bus import Bus
from webapp.background.periodic_tasks import EVERY_S
from webapp.live.connections import Connections
from webapp.live.listeners import Notice
from webapp.live.rooms import user_room

WANTED_FOR_S = 3 * EVERY_S  # how long hands are sent after another worker has last asked for them


class EventStream:
    """The server's event sink, which passes on what the dispatcher reports to programs and pages."""

    def __init__(self, socketio: SocketIO, connections: Connections, bus: Bus) -> None:
        self._socketio = socketio
        self._connections = connections
        self._bus = bus
        self._wanted_until: dict[int, float] = {}  # by user: until when another worker wants their hands
        bus.on("event", self._tell_local_listeners)
        bus.on("hands wanted", self._note_wanted)

    def on_event(self, event: Event | Hands, tokens: Sequence[str]) -> None:
        if tokens:
            self.publish(Notice(event.kind, event.fields()), tokens)

    def on_outcome(self, user_id: int, what: str, problem: str) -> None:
        self._socketio.emit("acted", to=user_room(user_id))

    def wants_hands(self, user_id: int) -> bool:
        return user_id in self._users_wanting_hands() or time.monotonic() < self._wanted_until.get(user_id, 0)

    def publish(self, notice: Notice, tokens: Sequence[str]) -> None:
        """Send a notice to the listeners, on any worker, whose tokens have these digests."""
        self._tell_local_listeners(*notice, tokens)
        replaces = tuple(tokens) if notice.kind == "hands" else None  # only the newest hands are worth sending
        self._bus.send("event", *notice, tokens, replaces=replaces)

    def ask_other_workers(self) -> None:
        """Ask the other workers for the hands that listeners on this one want. Call this every second."""
        if users := self._users_wanting_hands():
            self._bus.send("hands wanted", *users, replaces="all")

    def _note_wanted(self, *users: int) -> None:
        self._wanted_until |= dict.fromkeys(users, time.monotonic() + WANTED_FOR_S)

    def _tell_local_listeners(self, kind: str, fields: dict[str, Any], tokens: Sequence[str]) -> None:
        for connection in self._connections.by_sid().values():
            if connection.listener and connection.credential in tokens and kind in connection.listener.kinds:
                connection.listener.tell(Notice(kind, fields))

    def _users_wanting_hands(self) -> set[int]:
        """Return the ids of the users who have a listener for hands on this worker."""
        return {
            connection.user_id
            for connection in self._connections.by_sid().values()
            if connection.listener and "hands" in connection.listener.kinds
        }
