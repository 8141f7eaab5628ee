"""Runs a user's requests one at a time, so that however many they send, they get only one share of the server."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from spotting.errors import InputError

MAX_WAITING = 24  # requests in one queue, beside the one that is running; each holds a thread while it waits


class BusyError(InputError):
    """A request is refused because its queue is full."""


@dataclass
class _Queue:
    lock: threading.Lock = field(default_factory=threading.Lock)  # held by the request that is running
    length: int = 0  # counts that request and those that wait


class RequestQueues:
    """Bounded queues of requests, each known by a key. A queue exists only while a request is in it."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, _Queue] = {}
        self._queues_lock = threading.Lock()  # guards the dict and the lengths; never held while a request waits

    @contextmanager
    def turn(self, *key: Hashable) -> Iterator[None]:
        """Run the block once no other with the same key is running. Raise BusyError if too many are waiting.

        The key is a user's id and the kind of work, as in `turn(user_id, "heavy")`.
        """
        queue = self._join(key)
        try:
            with queue.lock:
                yield
        finally:
            self._leave(key)

    def _join(self, key: Hashable) -> _Queue:
        with self._queues_lock:
            if key not in self._queues:
                self._queues[key] = _Queue()
            queue = self._queues[key]
            if queue.length > MAX_WAITING:
                raise BusyError(f"{MAX_WAITING} of your requests are waiting already; try again in a moment")
            queue.length += 1
            return queue

    def _leave(self, key: Hashable) -> None:
        with self._queues_lock:
            queue = self._queues[key]
            queue.length -= 1
            if queue.length == 0:
                del self._queues[key]
