"""Runs jobs away from the thread that spots, so that a slow destination delays only itself."""

import logging
import threading
from collections.abc import Callable, Hashable

from spotting.errors import InputError

MAX_WAITING = 100  # in one queue; beyond this the oldest are dropped

Job = Callable[[], object]


class Queues:
    """One queue of jobs for each key, such as a user or an action's destination.

    A queue's jobs run in order, on a thread that lasts as long as there are any.
    """

    def __init__(self) -> None:
        self._queues: dict[Hashable, dict[Hashable, Job]] = {}  # by key; its jobs are oldest first
        self._lock = threading.Lock()
        self._last_error = ""  # so that the same one is not logged again and again

    def post(self, key: Hashable, job: Job, replaces: Hashable = None) -> None:
        """Queue a job. If one with the same `replaces` key is still waiting, the new job takes its place."""
        with self._lock:
            if key not in self._queues:
                self._queues[key] = {}
                threading.Thread(target=self._work, args=[key], daemon=True).start()
            jobs = self._queues[key]
            job_key = replaces or object()  # a new object equals no other key, so it replaces nothing
            jobs[job_key] = job
            if len(jobs) > MAX_WAITING:
                _pop_oldest(jobs)

    def _work(self, key: Hashable) -> None:
        while job := self._next(key):
            try:
                job()
            except InputError as error:  # such as a database that is away
                if str(error) != self._last_error:
                    logging.getLogger(__name__).warning("An action failed: %s", error)
                self._last_error = str(error)
            except Exception:
                logging.getLogger(__name__).exception("An action failed")

    def _next(self, key: Hashable) -> Job | None:
        """Take a key's next job. If there is none, remove its queue and return None, which ends its thread."""
        with self._lock:
            if jobs := self._queues[key]:
                return _pop_oldest(jobs)
            del self._queues[key]
            return None


def _pop_oldest(jobs: dict[Hashable, Job]) -> Job:
    return jobs.pop(next(iter(jobs)))
