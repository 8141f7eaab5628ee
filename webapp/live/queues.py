"""Runs jobs away from the thread that spots, so that a slow destination delays only itself."""

import logging
import threading
from collections.abc import Callable, Hashable

from spotting.errors import InputError

MOST_WAITING = 100  # for one destination; beyond this the oldest are dropped

Job = Callable[[], object]


class Queues:
    """A destination has a thread for as long as it has jobs, which run in order."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, dict[Hashable, Job]] = {}
        self._lock = threading.Lock()
        self._trouble = ""  # the last that was logged

    def post(self, destination: Hashable, job: Job, replaces: Hashable = None) -> None:
        """Of the jobs that replace the same thing, only the newest waits."""
        with self._lock:
            if destination not in self._queues:
                self._queues[destination] = {}
                threading.Thread(target=self._work, args=[destination], daemon=True).start()
            jobs = self._queues[destination]
            jobs[replaces or object()] = job
            if len(jobs) > MOST_WAITING:
                del jobs[next(iter(jobs))]

    def _work(self, destination: Hashable) -> None:
        while job := self._next(destination):
            try:
                job()
            except InputError as error:  # such as a database that is away
                if str(error) != self._trouble:
                    logging.getLogger(__name__).warning("An action failed: %s", error)
                self._trouble = str(error)
            except Exception:
                logging.getLogger(__name__).exception("An action failed")

    def _next(self, destination: Hashable) -> Job | None:
        with self._lock:
            if jobs := self._queues[destination]:
                return jobs.pop(next(iter(jobs)))
            del self._queues[destination]
            return None
