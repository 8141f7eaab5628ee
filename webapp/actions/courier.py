"""Runs errands away from the thread that spots, so that a slow destination delays only itself."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Hashable

MOST_WAITING = 100  # for one destination; beyond this the oldest are dropped

Errand = Callable[[], object]


class Courier:
    """A destination has a thread for as long as it has errands, which run in order."""

    def __init__(self) -> None:
        self._lines: dict[Hashable, deque[Errand]] = {}
        self._lock = threading.Lock()

    def post(self, destination: Hashable, errand: Errand) -> None:
        with self._lock:
            if destination not in self._lines:
                self._lines[destination] = deque(maxlen=MOST_WAITING)
                threading.Thread(target=self._work, args=[destination], daemon=True).start()
            self._lines[destination].append(errand)

    def _work(self, destination: Hashable) -> None:
        while errand := self._next(destination):
            try:
                errand()
            except Exception:
                logging.getLogger(__name__).exception("An action failed")

    def _next(self, destination: Hashable) -> Errand | None:
        with self._lock:
            if self._lines[destination]:
                return self._lines[destination].popleft()
            del self._lines[destination]
            return None
