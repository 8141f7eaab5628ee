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

# for one call
MAX_MEMORY_BYTES = 600_000_000
MAX_CPU_S = 600
OVER_THE_LIMIT = 99  # the exit status of a helper that has passed either
NICENESS = 10
WATCH_S = 0.01


def start() -> None:
    """A helper gives way to the cameras, and ends with its worker, even in the middle of a call."""
    collect_garbage_as_usual()
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)
    threading.Thread(target=_end_with_parent, daemon=True).start()


class Outcome(NamedTuple):
    result: Any
    refusal: InputError | None
    memory: int  # the helper's, afterwards


def call(data: Path, url: str | None, user_id: int, function: Callable[..., Any], arguments: list[Any]) -> Outcome:
    """Give the function the user's store and the arguments.

    Pebble keeps a call and its error until the next, so neither is left holding the arguments.
    """
    finished = threading.Event()
    watchdog = threading.Thread(target=_keep_to_limits, args=[finished], daemon=True)
    watchdog.start()
    result = refusal = None
    try:
        result = function(Store(_database(data, url), user_id), *arguments)
    except InputError as error:
        refusal = type(error)(*error.args)
    finally:
        arguments.clear()
        finished.set()
        watchdog.join()
    return Outcome(result, refusal, _memory())


_database = functools.cache(Database)


def _memory() -> int:
    return psutil.Process().memory_info().rss


def _keep_to_limits(finished: threading.Event) -> None:
    began = time.process_time()
    while not finished.wait(WATCH_S):
        if _memory() > MAX_MEMORY_BYTES or time.process_time() - began > MAX_CPU_S:
            os._exit(OVER_THE_LIMIT)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
