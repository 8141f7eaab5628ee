"""What runs inside a helper process. `helpers.py` is the other end."""

import functools
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from spotting.errors import InputError
from webapp import collect_garbage_as_usual
from webapp.storage.database import Database
from webapp.storage.user_data import Store

MAX_MEMORY_BYTES = 600_000_000  # the most that a helper may hold during a call
MAX_CPU_S = 600  # the most processor time that one call may take
OVER_LIMIT_EXIT_CODE = 99  # a helper ends with this once it has passed either limit
NICENESS = 10  # how far its priority is lowered, so that the cameras go first
LIMIT_CHECK_EVERY_S = 0.01

_cached_database = functools.cache(Database)  # a helper opens its database once, for all its calls


def start() -> None:
    """Set a new helper process up: it gives way to the cameras, and ends with its worker, even during a call."""
    collect_garbage_as_usual()
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)
    threading.Thread(target=_end_with_parent, daemon=True).start()


class CallOutcome(NamedTuple):
    """What a helper sends back to its worker after a call."""

    result: Any
    input_error: InputError | None  # what the function has raised, for the worker to raise again
    memory_bytes: int  # the helper's size after the call


def call(
    data_folder: Path, database_url: str | None, user_id: int, function: Callable[..., Any], arguments: list[Any]
) -> CallOutcome:
    """Call `function(store, *arguments)` with the user's store, and end the process if that passes a limit.

    Pebble keeps a call and its error until the next one, and the arguments may be large. So their list is emptied,
    and an InputError is returned as a copy, without the traceback that would keep them alive.
    """
    finished = threading.Event()
    watchdog = threading.Thread(target=_enforce_limits, args=[finished], daemon=True)
    watchdog.start()
    result = None
    input_error = None
    try:
        store = Store(_cached_database(data_folder, database_url), user_id)
        result = function(store, *arguments)
    except InputError as error:
        input_error = type(error)(*error.args)
    finally:
        arguments.clear()
        finished.set()
        watchdog.join()
    return CallOutcome(result, input_error, _memory_bytes())


def _memory_bytes() -> int:
    return psutil.Process().memory_info().rss


def _enforce_limits(finished: threading.Event) -> None:
    """End the process if it takes too much memory or processor time before `finished` is set."""
    began = time.process_time()
    while not finished.wait(LIMIT_CHECK_EVERY_S):
        if _memory_bytes() > MAX_MEMORY_BYTES or time.process_time() - began > MAX_CPU_S:
            os._exit(OVER_LIMIT_EXIT_CODE)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
