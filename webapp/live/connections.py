"""Who is connected to this worker, and whose cameras it serves."""

import threading
import time
from collections import Counter, deque
from dataclasses import dataclass, field

from spotting.errors import InputError
from webapp.live.listeners import Listener
from webapp.live.stream import Stream

MAX_SOCKETS = 200  # each holds a thread
MAX_SOCKETS_A_USER = 20
# from one socket
MAX_MESSAGES = 1500
IN_SECONDS = 5
MAX_LOAD = 2  # of all a user's connections
SEAT_KEPT_S = 5.0  # after a camera's last frame


class FullError(InputError):
    """There is no room now, but there may be later, or on another worker."""


@dataclass
class Connection:
    user_id: int
    credential: str  # the session key or token digest that admitted it
    revision: int = 0  # of the user's data, as last announced
    switchings: int = 0  # of their arming, likewise
    messages: deque[float] = field(default_factory=lambda: deque(maxlen=MAX_MESSAGES))
    stream: Stream | None = None  # a page's
    listener: Listener | None = None  # a program's
    load: float = 0  # of its lanes together


class Connections:
    def __init__(self, cameras: int) -> None:
        self._room = cameras
        self._connections: dict[str, Connection] = {}
        self._seats: dict[str, float] = {}
        self._counts = Counter(frames=0, frames_dropped=0, cameras_turned_away=0)
        self._lock = threading.Lock()

    def by_sid(self) -> dict[str, Connection]:
        with self._lock:
            return dict(self._connections)

    def join(self, sid: str, connection: Connection) -> None:
        with self._lock:
            if sum(other.user_id == connection.user_id for other in self._connections.values()) >= MAX_SOCKETS_A_USER:
                raise FullError(f"You have {MAX_SOCKETS_A_USER} pages and programs connected. Close one.")
            if len(self._connections) >= MAX_SOCKETS:
                raise FullError("The server is full. This page connects as soon as there is room.")
            self._connections[sid] = connection

    def leave(self, sid: str) -> None:
        with self._lock:
            connection = self._connections.pop(sid, None)
            self._seats.pop(sid, None)
        if connection and connection.stream:
            connection.stream.trigger.stop()

    def note_message(self, sid: str) -> Connection:
        if not (connection := self._connections.get(sid)):
            raise InputError("you have been signed out")
        now = time.monotonic()
        if len(connection.messages) == MAX_MESSAGES and now - connection.messages[0] < IN_SECONDS:
            raise InputError(f"too many messages: the limit is {MAX_MESSAGES} in {IN_SECONDS} seconds")
        connection.messages.append(now)
        return connection

    def note_frame(self, sid: str, dropped: int) -> None:
        """Refuses a new camera if it would slow the others, unless someone has more than their share."""
        with self._lock:
            if sid not in self._cameras() and len(self._seats) >= self._room and not self._unseat_for(sid):
                self._counts.update(cameras_turned_away=1)
                raise FullError("The server is full. Your camera joins as soon as there is room.")
            self._seats[sid] = time.monotonic()
            self._counts.update(frames=1, frames_dropped=dropped)

    def make_room(self, connection: Connection, load: float) -> None:
        with self._lock:
            others = [c for c in self._connections.values() if c.user_id == connection.user_id and c is not connection]
            if load + sum(other.load for other in others) > MAX_LOAD:
                raise InputError("your open pages hold too many large vocabularies; close one")
            connection.load = load

    def free_seat(self, sid: str) -> None:
        with self._lock:
            self._unseat(sid)

    def figures(self) -> dict[str, int]:
        with self._lock:
            now = {"sockets": len(self._connections), "cameras": len(self._cameras()), "camera_limit": self._room}
            return {"workers": 1, **now, **self._counts}

    def _cameras(self) -> dict[str, float]:
        for sid in [sid for sid, t in self._seats.items() if time.monotonic() - t > SEAT_KEPT_S]:
            self._unseat(sid)
        return self._seats

    def _unseat_for(self, newcomer: str) -> bool:
        """The latest camera of whoever has most gives way, if they would still have as many as the newcomer."""
        owners = {sid: connection.user_id for sid, connection in self._connections.items()}
        counts = Counter(map(owners.get, self._seats))
        [(greediest, most)] = counts.most_common(1)
        if most < counts[owners.get(newcomer)] + 2:
            return False
        self._unseat(next(sid for sid in reversed(self._seats) if owners.get(sid) == greediest))
        return True

    def _unseat(self, sid: str) -> None:
        connection = self._connections.get(sid)
        if self._seats.pop(sid, None) and connection and connection.stream:
            connection.stream.drop_tracker()
