"""Remembers what has been derived from takes, so that changing one gesture costs only that gesture's work."""

import functools
import hashlib
import pickle
import threading
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from cachetools import LRUCache

MAX_BYTES = 48_000_000  # for all functions together; it holds what is derived from about 2,500 strokes
PROTOCOL = 4  # the next one would give back read-only arrays, for which numba compiles each kernel anew

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_results: LRUCache[bytes, bytes] = LRUCache(MAX_BYTES, getsizeof=len)
_lock = threading.Lock()


def memoized(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Remember a pure function's results by the contents of its arguments. Each caller gets a copy of its own."""

    @functools.wraps(function)
    def recall(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        call = function.__module__, function.__qualname__, args, kwargs
        key = hashlib.sha256(pickle.dumps(call, PROTOCOL)).digest()
        with _lock:
            stored = _results.get(key)
        if stored is None:
            stored = pickle.dumps(function(*args, **kwargs), PROTOCOL)
            if len(stored) <= MAX_BYTES:
                with _lock:
                    _results[key] = stored
        result: Result = pickle.loads(stored)
        return result

    return recall


def forget_all() -> None:
    with _lock:
        _results.clear()
