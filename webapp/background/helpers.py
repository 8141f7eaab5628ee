"""The worker's pool of helpers: child processes that do the work of heavy requests. `helper.py` runs inside them.

Unlike a thread, a process can have a lower priority than the cameras, and can be ended when it grows too large or
its client has disconnected.
"""

import functools
import gc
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
from webapp.background import helper
from webapp.config import Config
from webapp.storage.download import Runner, direct_runner
from webapp.storage.user_data import Store

MAX_RESTING_BYTES = 400_000_000  # a helper that is still larger than this after a call is replaced
KILLED_EXIT_CODE = -15 if sys.platform == "win32" else -9  # what multiprocessing reports of a killed process
IDLE_S = 600  # a helper that has had no work for this long is ended
GRACE_S = 1.0  # how long work goes on after its client has gone, since starting another helper takes longer
POLL_EVERY_S = 0.1  # how often the client and the helpers' sizes are checked during a call
# A helper takes one core, and imports nothing from the folder in which handspot was started.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"}


class ClientGoneError(InputError):
    """The work was abandoned, because the client that asked for it has disconnected."""

    def __str__(self) -> str:
        return "nobody is waiting for it"


class Helpers:
    """Lends each helper to one request at a time. If the config allows none, work is done in the caller's thread."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._all = [HelperProcess(config) for _ in range(config.helpers)]
        # The one that was used last is lent first, so a second process is started only while the first is busy.
        self._free = queue.LifoQueue[HelperProcess]()
        for process in self._all:
            self._free.put(process)

    @contextmanager
    def reserved(self, store: Store, is_client_gone: Callable[[], bool]) -> Iterator[Runner]:
        """Wait until a helper is free, and yield a function that runs work in it for the store's user.

        Reserving is a step of its own so that a request need not hold large arguments in memory while it waits.
        """
        if not self._config.helpers:
            yield direct_runner(store)
            return
        process = self._free.get()
        try:
            yield functools.partial(process.run, store.user_id, is_client_gone)
        finally:
            self._free.put(process)

    def close_if_idle(self) -> None:
        """End each helper that has had no work for IDLE_S."""
        for process in self._all:
            process.close_if_idle()

    def close(self) -> None:
        for process in self._all:
            process.close()


class HelperProcess:
    """The worker's handle on one helper, which is started by the first call, and again after it has been ended.

    It has a Pebble pool of one process to itself, since a larger pool would start all of its processes at once.
    """

    def __init__(self, config: Config) -> None:
        self._config = config
        self._pool: ProcessPool | None = None
        self._used_at = 0.0
        self._lock = threading.Lock()  # held while the pool is started, given a call, or ended

    def run(
        self, user_id: int, is_client_gone: Callable[[], bool], function: Callable[..., Any], *arguments: Any
    ) -> Any:
        """Return `function(store, *arguments)` from the helper. The function and its arguments must be picklable.

        Raise InputError if the function does, if it passes a limit, or if the client disconnects.
        """
        if is_client_gone():
            raise ClientGoneError
        os.environ.update(ENVIRONMENT)  # a process inherits this when it is started
        argument_list = list(arguments)
        job = self._config.data, self._config.database_url, user_id, function, argument_list
        with self._lock, _terminal_signals_blocked():
            pool = self._running_pool()
            future = pool.schedule(helper.call, job)
        try:
            outcome = self._wait_for(future, is_client_gone)
        except BrokenProcessPool:
            raise InputError("the server's helpers have stopped; try again") from None
        except ProcessExpired as error:
            if error.exitcode not in (helper.OVER_LIMIT_EXIT_CODE, KILLED_EXIT_CODE):
                raise
            limit = f"{helper.MAX_MEMORY_BYTES // 10**6} MB of memory or {helper.MAX_CPU_S} s"
            raise InputError(
                f"this needs more than the limit of {limit}; ask for less, or use the command line"
            ) from None
        finally:
            argument_list.clear()  # Pebble keeps the job until the next call, and the arguments may be large
        if outcome.memory_bytes > MAX_RESTING_BYTES:
            self._retire(pool)
        if outcome.input_error:
            raise outcome.input_error
        return outcome.result

    def close_if_idle(self) -> None:
        if time.monotonic() - self._used_at > IDLE_S:
            self._retire(self._pool)

    def close(self) -> None:
        """End the process at once, whatever it is doing."""
        with self._lock:  # without the lock, a process that is just being started would be missed
            if self._pool:
                self._pool.stop()
                self._pool.join()
                self._pool = None
                gc.collect()  # frees the pool's semaphores now, since the worker may exit without clearing up

    def _running_pool(self) -> ProcessPool:
        """Return the pool, which is started if there is none that works. The caller holds the lock."""
        self._used_at = time.monotonic()
        if not self._pool or not self._pool.active:
            spawn = multiprocessing.get_context("spawn")
            self._pool = ProcessPool(1, initializer=helper.start, context=spawn)
        return self._pool

    def _wait_for(self, future: Future[helper.CallOutcome], is_client_gone: Callable[[], bool]) -> helper.CallOutcome:
        """Return a call's outcome once it is there, or cancel the call if its client has been gone for GRACE_S."""
        client_gone_at: float | None = None
        while not wait([future], POLL_EVERY_S).done:
            now = time.monotonic()
            self._used_at = now
            _kill_oversized_helpers()
            if client_gone_at is None and is_client_gone():
                client_gone_at = now
            if client_gone_at is not None and now - client_gone_at > GRACE_S:
                future.cancel()  # Pebble ends the process, and starts another
                raise ClientGoneError
        return future.result()

    def _retire(self, pool: ProcessPool | None) -> None:
        """Let a pool's process end once it has finished its work, unless that pool has been replaced already.

        The next call starts another.
        """
        with self._lock:
            if pool and pool is self._pool:
                self._pool = None
                pool.close()
                threading.Thread(target=pool.join, daemon=True).start()


@contextmanager
def _terminal_signals_blocked() -> Iterator[None]:
    """Block SIGINT and SIGHUP in this thread, and so for good in the threads and processes that it starts meanwhile.

    Ctrl+C and a hang-up reach every process of a terminal, but only the server is to act on them.
    """
    if sys.platform == "win32":
        yield
        return
    signals = {signal.SIGINT, signal.SIGHUP}
    mask_before = signal.pthread_sigmask(signal.SIG_BLOCK, signals)
    try:
        # Starting multiprocessing's resource tracker may unblock them. So it is started now, and they are blocked anew.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, signals)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask_before)


def _kill_oversized_helpers() -> None:
    """Kill each helper that holds too much memory.

    A helper checks that itself, but can't while one long call, such as parsing, holds its interpreter's lock.
    """
    for child in multiprocessing.active_children():
        with suppress(psutil.Error):
            if psutil.Process(child.pid).memory_info().rss > helper.MAX_MEMORY_BYTES:
                child.kill()
