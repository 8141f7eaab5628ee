"""A pool of helper processes for heavy work. They give way to the cameras, and can be stopped."""

import functools
import gc
import math
import multiprocessing
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import psutil
from pebble import ProcessExpired, ProcessPool

from spotting.errors import InputError
from webapp.config import Config
from webapp.storage.download import Run
from webapp.storage.user_data import Store
from webapp.upkeep import helper

KEPT_BYTES = 400_000_000  # once a helper stays larger than this, it is replaced
KILLED = -15 if sys.platform == "win32" else -9  # a process's exit code
IDLE_S = 600  # after which the helpers leave
GRACE_S = 1.0  # for which work goes on after its page has gone, since another helper takes longer to start
LOOK_UP_S = 0.1  # between looks at whether it has
# A helper takes one core, and imports nothing from the folder in which handspot was started.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"}


class GoneError(InputError):
    def __str__(self) -> str:
        return "nobody is waiting for it"


@contextmanager
def _terminal_unheard() -> Iterator[None]:
    """Ctrl+C reaches every process of a terminal. What this thread starts meanwhile leaves it to the server."""
    if sys.platform == "win32":
        yield
        return
    signals = {signal.SIGINT, signal.SIGHUP}
    before = signal.pthread_sigmask(signal.SIG_BLOCK, signals)
    try:
        resource_tracker.ensure_running()  # now, since it may unblock them
        signal.pthread_sigmask(signal.SIG_BLOCK, signals)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _end_swollen_helpers() -> None:
    """A helper watches itself, but can't while one long call, such as parsing, holds its interpreter."""
    for child in multiprocessing.active_children():
        with suppress(psutil.Error):
            if psutil.Process(child.pid).memory_info().rss > helper.MAX_MEMORY_BYTES:
                child.kill()


class Helpers:
    """They are started when they are needed. If the config has none, the work is done in the caller's thread."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._all = [Helper(config) for _ in range(config.helpers)]
        self._free = queue.LifoQueue[Helper]()  # so that a second is started only while the first is busy
        for one in self._all:
            self._free.put(one)

    @contextmanager
    def reserved(self, store: Store, is_gone: Callable[[], bool]) -> Iterator[Run]:
        """Waits until a helper is free, so that no large argument need be in memory before."""
        if not self._config.helpers:
            yield lambda function, *arguments: function(store, *arguments)
            return
        free = self._free.get()
        try:
            yield functools.partial(free.run, store.user_id, is_gone)
        finally:
            self._free.put(free)

    def close_if_idle(self) -> None:
        for one in self._all:
            one.close_if_idle()

    def close(self) -> None:
        for one in self._all:
            one.close()


class Helper:
    """One process. It has a pool to itself, since a pool starts all of its processes at once."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._pool: ProcessPool | None = None
        self._used_at = 0.0
        self._lock = threading.Lock()

    def close_if_idle(self) -> None:
        if time.monotonic() - self._used_at > IDLE_S:
            self._replace(self._pool)

    def close(self) -> None:
        """At once, whatever it is doing."""
        with self._lock:  # or a helper that is being started would be missed
            if self._pool:
                self._pool.stop()
                self._pool.join()
                self._pool = None
                gc.collect()  # which gives its semaphores back, even if the process then ends without clearing up

    def run(self, user_id: int, is_gone: Callable[[], bool], function: Callable[..., Any], *arguments: Any) -> Any:
        if is_gone():
            raise GoneError
        os.environ.update(ENVIRONMENT)
        given = list(arguments)
        job = self._config.data, self._config.database_url, user_id, function, given
        with self._lock, _terminal_unheard():
            pool = self._running_pool()
            future = pool.schedule(helper.call, job)
        try:
            outcome = self._outcome(future, is_gone)
        except BrokenProcessPool:
            raise InputError("the server's helpers have stopped; try again") from None
        except ProcessExpired as error:
            if error.exitcode not in (helper.OVER_THE_LIMIT, KILLED):
                raise
            limit = f"{helper.MAX_MEMORY_BYTES // 10**6} MB of memory or {helper.MAX_CPU_S} s"
            raise InputError(
                f"this needs more than the limit of {limit}; ask for less, or use the command line"
            ) from None
        finally:
            given.clear()  # which Pebble would keep until the next call
        if outcome.memory > KEPT_BYTES:
            self._replace(pool)
        if outcome.refusal:
            raise outcome.refusal
        return outcome.result

    def _running_pool(self) -> ProcessPool:
        self._used_at = time.monotonic()
        if not self._pool or not self._pool.active:
            spawn = multiprocessing.get_context("spawn")
            self._pool = ProcessPool(1, initializer=helper.start, context=spawn)
        return self._pool

    def _outcome(self, future: Future[helper.Outcome], is_gone: Callable[[], bool]) -> helper.Outcome:
        gone_at = math.inf
        while not wait([future], LOOK_UP_S).done:
            self._used_at = now = time.monotonic()
            _end_swollen_helpers()
            if is_gone():
                gone_at = min(gone_at, now)
            if now - gone_at > GRACE_S:
                future.cancel()  # Pebble ends its helper, and starts another
                raise GoneError
        return future.result()

    def _replace(self, pool: ProcessPool | None) -> None:
        """It leaves once it has finished. The next call starts another."""
        with self._lock:
            if pool and pool is self._pool:
                self._pool = None
                pool.close()
                threading.Thread(target=pool.join, daemon=True).start()
