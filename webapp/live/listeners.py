"""The programs that listen to the event stream. Telling one never waits, and what waits for one is bounded."""

import threading
import time
from collections import deque
from collections.abc import Iterable
from typing import Any, NamedTuple

from flask_socketio import SocketIO

from webapp.live.firing import FRESH_S
from webapp.live.queues import MOST_WAITING
from webapp.live.rooms import EVENTS

ALWAYS = frozenset(["gesture", "dial"])
ON_REQUEST = {"hands": "hands", "releases": "release"}  # the kinds of event, by the option that asks for each
REVOKED = {"error": "This token has been revoked."}
MOST_UNSENT = 2  # packets to a socket, beyond which frames of hands are skipped


class Notice(NamedTuple):
    kind: str
    fields: dict[str, Any]


class Listener:
    def __init__(self, options: Iterable[str]) -> None:
        self.kinds = ALWAYS.union(ON_REQUEST[option] for option in options)

    def tell(self, notice: Notice) -> None:
        raise NotImplementedError

    def revoke(self) -> None:
        """Say so, and hang up."""
        raise NotImplementedError


class SocketListener(Listener):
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
        socket = self._server.eio.sockets.get(self._server.manager.eio_sid_from_sid(self._sid, EVENTS))
        return int(socket.queue.qsize()) if socket else 0


class Mailbox(Listener):
    """For a response that is written as events come. Of the frames of hands, only the newest waits."""

    def __init__(self, options: Iterable[str]) -> None:
        super().__init__(options)
        self._waiting: deque[tuple[float, Notice]] = deque(maxlen=MOST_WAITING)  # each with its time
        self._arrived = threading.Condition()

    def tell(self, notice: Notice) -> None:
        with self._arrived:
            if notice.kind == "hands":
                for stale in [pair for pair in self._waiting if pair[1].kind == "hands"]:
                    self._waiting.remove(stale)
            self._waiting.append((time.monotonic(), notice))
            self._arrived.notify()

    def revoke(self) -> None:
        self.tell(Notice("revoked", REVOKED))

    def take(self, patience_s: float) -> list[Notice]:
        """Those that are still fresh."""
        with self._arrived:
            self._arrived.wait_for(lambda: self._waiting, patience_s)
            waiting = list(self._waiting)
            self._waiting.clear()
        return [notice for at, notice in waiting if time.monotonic() - at < FRESH_S or notice.kind == "revoked"]
