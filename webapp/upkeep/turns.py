"""A user's work takes turns, so that however much they ask for, they get only one share of the server."""

import threading
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from spotting.errors import InputError

MOST_WAITING = 24  # in one line; each holds a thread


class BusyError(InputError):
    pass


class Turns:
    def __init__(self) -> None:
        self._waiting = Counter[Hashable]()
        self._locks = dict[Hashable, threading.Lock]()
        self._guard = threading.Lock()

    @contextmanager
    def turn(self, *line: Hashable) -> Iterator[None]:
        with self._guard:
            if self._waiting[line] > MOST_WAITING:
                raise BusyError(f"{MOST_WAITING} of your requests are waiting already; try again in a moment")
            self._waiting[line] += 1
            lock = self._locks.setdefault(line, threading.Lock())
        try:
            with lock:
                yield
        finally:
            with self._guard:
                self._waiting[line] -= 1
                if not self._waiting[line]:
                    del self._waiting[line], self._locks[line]
