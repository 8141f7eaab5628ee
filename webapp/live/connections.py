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
MAX_MESSAGES = 1500  # from one socket, within MESSAGE_WINDOW_S
MESSAGE_WINDOW_S = 5
MAX_LOAD = 2  # the most that `Lane.load` may add up to over all of a user's connections
SLOT_KEPT_S = 5.0  # how long a camera keeps its slot after its last frame


class FullError(InputError):
    """There is no room now, but there may be later, or on another worker."""


@dataclass
class Connection:
    """One connected page, or one program that listens to the event stream."""

    user_id: int
    credential: str  # the session key or token digest that admitted it
    revision: int = 0  # of the user's data, as last announced
    switchings: int = 0  # how often the user's arming switch had been turned, as last announced
    messages: deque[float] = field(default_factory=lambda: deque(maxlen=MAX_MESSAGES))  # their arrival times
    stream: Stream | None = None  # if it is a page
    listener: Listener | None = None  # if it is a program that listens to the event stream
    load: float = 0  # the sum of its lanes' `Lane.load`


class Connections:
    """This worker's connections by their session id (sid), and the limited slots that their cameras take."""

    def __init__(self, cameras: int) -> None:
        self._camera_limit = cameras
        self._connections: dict[str, Connection] = {}
        self._slots: dict[str, float] = {}  # the time of each camera's last frame, by sid, in order of joining
        self._counts = Counter(frames=0, frames_dropped=0, cameras_turned_away=0)
        self._lock = threading.Lock()

    def by_sid(self) -> dict[str, Connection]:
        with self._lock:
            return dict(self._connections)

    def join(self, sid: str, connection: Connection) -> None:
        """Add a connection, or raise FullError if its user or the worker has too many."""
        with self._lock:
            same_user = [other for other in self._connections.values() if other.user_id == connection.user_id]
            if len(same_user) >= MAX_SOCKETS_A_USER:
                raise FullError(f"You have {MAX_SOCKETS_A_USER} pages and programs connected. Close one.")
            if len(self._connections) >= MAX_SOCKETS:
                raise FullError("The server is full. This page connects as soon as there is room.")
            self._connections[sid] = connection

    def leave(self, sid: str) -> None:
        with self._lock:
            connection = self._connections.pop(sid, None)
            self._slots.pop(sid, None)
        if connection and connection.stream:
            connection.stream.trigger.stop()

    def note_message(self, sid: str) -> Connection:
        """Count a message towards the rate limit, and return the connection that has sent it."""
        if not (connection := self._connections.get(sid)):
            raise InputError("you have been signed out")
        now = time.monotonic()
        if len(connection.messages) == MAX_MESSAGES and now - connection.messages[0] < MESSAGE_WINDOW_S:
            raise InputError(f"too many messages: the limit is {MAX_MESSAGES} in {MESSAGE_WINDOW_S} seconds")
        connection.messages.append(now)
        return connection

    def note_frame(self, sid: str, dropped: int) -> None:
        """Count a frame, and give its camera a slot or renew the one that it has.

        Raise FullError for a new camera that would slow the others, unless someone has more than their share.
        """
        with self._lock:
            is_new = sid not in self._active_slots()
            if is_new and len(self._slots) >= self._camera_limit and not self._evict_for(sid):
                self._counts.update(cameras_turned_away=1)
                raise FullError("The server is full. Your camera joins as soon as there is room.")
            self._slots[sid] = time.monotonic()
            self._counts.update(frames=1, frames_dropped=dropped)

    def make_room(self, connection: Connection, load: float) -> None:
        """Set a connection's load, or raise InputError if its user's total would exceed MAX_LOAD."""
        with self._lock:
            same_user = [other for other in self._connections.values() if other.user_id == connection.user_id]
            other_load = sum(other.load for other in same_user if other is not connection)
            if load + other_load > MAX_LOAD:
                raise InputError("your open pages hold too many large vocabularies; close one")
            connection.load = load

    def free_camera_slot(self, sid: str) -> None:
        with self._lock:
            self._free_slot(sid)

    def figures(self) -> dict[str, int]:
        """Return this worker's counts for the health check."""
        with self._lock:
            return {
                "workers": 1,
                "sockets": len(self._connections),
                "cameras": len(self._active_slots()),
                "camera_limit": self._camera_limit,
                **self._counts,
            }

    def _active_slots(self) -> dict[str, float]:
        """Free the slots of the cameras that have fallen silent, and return the rest."""
        silent = [sid for sid, last_frame_at in self._slots.items() if time.monotonic() - last_frame_at > SLOT_KEPT_S]
        for sid in silent:
            self._free_slot(sid)
        return self._slots

    def _evict_for(self, newcomer: str) -> bool:
        """Try to free a slot for a new camera, and return whether that has worked.

        The user with most cameras loses their latest, if they would then still have as many as the newcomer's user.
        """
        owners = {sid: connection.user_id for sid, connection in self._connections.items()}
        cameras_by_user = Counter(owners.get(sid) for sid in self._slots)
        [(greediest, most_cameras)] = cameras_by_user.most_common(1)
        if most_cameras - 1 < cameras_by_user[owners.get(newcomer)] + 1:
            return False
        latest = next(sid for sid in reversed(self._slots) if owners.get(sid) == greediest)
        self._free_slot(latest)
        return True

    def _free_slot(self, sid: str) -> None:
        connection = self._connections.get(sid)
        had_slot = bool(self._slots.pop(sid, None))
        if had_slot and connection and connection.stream:
            connection.stream.drop_tracker()
