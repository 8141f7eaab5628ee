"""The programs that listen to the event stream. Telling one never waits, and what waits for one is bounded."""

import threading
import time
from collections import deque
from collections.abc import Iterable
from typing import Any, NamedTuple

from flask_socketio import SocketIO

from webapp.live.firing import MAX_EVENT_AGE_S
from webapp.live.queues import MAX_WAITING
from webapp.live.rooms import EVENTS

DEFAULT_KINDS = frozenset(["gesture", "dial"])  # the kinds of event that every listener gets
ON_REQUEST = {"hands": "hands", "releases": "release"}  # the other kinds, by the option that asks for each
REVOKED = {"error": "This token has been revoked."}
MOST_UNSENT = 2  # packets to a socket, beyond which frames of hands are skipped


class Notice(NamedTuple):
    """One event, as it is sent to listeners."""

    kind: str
    fields: dict[str, Any]


class Listener:
    """One listening program. `options` are the keys of ON_REQUEST that it has asked for."""

    def __init__(self, options: Iterable[str]) -> None:
        self.kinds = DEFAULT_KINDS.union(ON_REQUEST[option] for option in options)

    def tell(self, notice: Notice) -> None:
        """Pass a notice on to the program, without waiting for it."""
        raise NotImplementedError

    def revoke(self) -> None:
        """Tell the program that its token has been revoked, and hang up."""
        raise NotImplementedError


class SocketListener(Listener):
    """A program that listens over Socket.IO."""

    def __init__(self, options: Iterable[str], socketio: SocketIO, sid: str) -> None:
        super().__init__(options)
        self._server = socketio.server
        self._sid = sid

    def tell(self, notice: Notice) -> None:
        if notice.kind != "hands" or self._unsent() <= MOST_UNSENT:
            self._server.emit(notice.kind, notice.fields, to=self._sid, namespace=EVENTS, ignore_queue=True)

    def revoke(self) -> None:
        self.tell(Notice("revoked", REVOKED))  # some clients wait on in silence after a mere disconnect
        self._server.disconnect(self._sid, EVENTS, ignore_queue=True)

    def _unsent(self) -> int:
        """Return how many packets wait to be written to the socket."""
        socket = self._server.eio.sockets.get(self._server.manager.eio_sid_from_sid(self._sid, EVENTS))
        return int(socket.queue.qsize()) if socket else 0


class Mailbox(Listener):
    """A program that listens to server-sent events, whose response takes the notices from here as they come.

    Of the frames of hands, only the newest waits.
    """

    def __init__(self, options: Iterable[str]) -> None:
        super().__init__(options)
        self._waiting: deque[tuple[float, Notice]] = deque(maxlen=MAX_WAITING)  # (arrival time, notice)
        self._arrived = threading.Condition()

    def tell(self, notice: Notice) -> None:
        with self._arrived:
            if notice.kind == "hands":
                stale = [(at, waiting) for at, waiting in self._waiting if waiting.kind == "hands"]
                for entry in stale:
                    self._waiting.remove(entry)
            self._waiting.append((time.monotonic(), notice))
            self._arrived.notify()

    def revoke(self) -> None:
        self.tell(Notice("revoked", REVOKED))

    def take(self, timeout_s: float) -> list[Notice]:
        """Wait up to `timeout_s` for notices, empty the mailbox, and return those that are still fresh."""
        with self._arrived:
            self._arrived.wait_for(lambda: self._waiting, timeout_s)
            waiting = list(self._waiting)
            self._waiting.clear()
        return [notice for at, notice in waiting if time.monotonic() - at < MAX_EVENT_AGE_S or notice.kind == "revoked"]
