"""Runs jobs away from the thread that spots, so that a slow destination delays only itself."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Hashable

MOST_WAITING = 100  # for one destination; beyond this the oldest are dropped

Job = Callable[[], object]


class Queues:
    """A destination has a thread for as long as it has jobs, which run in order."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, deque[Job]] = {}
        self._lock = threading.Lock()

    def post(self, destination: Hashable, job: Job) -> None:
        with self._lock:
            if destination not in self._queues:
                self._queues[destination] = deque(maxlen=MOST_WAITING)
                threading.Thread(target=self._work, args=[destination], daemon=True).start()
            self._queues[destination].append(job)

    def _work(self, destination: Hashable) -> None:
        while job := self._next(destination):
            try:
                job()
            except Exception:
                logging.getLogger(__name__).exception("An action failed")

    def _next(self, destination: Hashable) -> Job | None:
        with self._lock:
            if self._queues[destination]:
                return self._queues[destination].popleft()
            del self._queues[destination]
            return None
