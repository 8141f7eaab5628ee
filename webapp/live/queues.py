"""Runs jobs away from the thread that spots, so that a slow destination delays only itself."""

import logging
import threading
from collections.abc import Callable, Hashable

from spotting.errors import InputError

MAX_WAITING = 100  # for one destination; beyond this the oldest are dropped

Job = Callable[[], object]


class Queues:
    """One queue of jobs for each destination. They run in order, on a thread that lasts as long as there are any."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, dict[Hashable, Job]] = {}  # by destination; its jobs are oldest first
        self._lock = threading.Lock()
        self._last_error = ""  # so that the same one is not logged again and again

    def post(self, destination: Hashable, job: Job, replaces: Hashable = None) -> None:
        """Queue a job. If one with the same `replaces` key is still waiting, the new job takes its place."""
        with self._lock:
            if destination not in self._queues:
                self._queues[destination] = {}
                threading.Thread(target=self._work, args=[destination], daemon=True).start()
            jobs = self._queues[destination]
            key = replaces or object()  # a new object equals no other key, so it replaces nothing
            jobs[key] = job
            if len(jobs) > MAX_WAITING:
                _pop_oldest(jobs)

    def _work(self, destination: Hashable) -> None:
        while job := self._next(destination):
            try:
                job()
            except InputError as error:  # such as a database that is away
                if str(error) != self._last_error:
                    logging.getLogger(__name__).warning("An action failed: %s", error)
                self._last_error = str(error)
            except Exception:
                logging.getLogger(__name__).exception("An action failed")

    def _next(self, destination: Hashable) -> Job | None:
        """Take a destination's next job. If there is none, remove its queue and return None, which ends its thread."""
        with self._lock:
            if jobs := self._queues[destination]:
                return _pop_oldest(jobs)
            del self._queues[destination]
            return None


def _pop_oldest(jobs: dict[Hashable, Job]) -> Job:
    return jobs.pop(next(iter(jobs)))
