"""Hands heavy requests to helper processes. These give way to the cameras, and can be measured and stopped.

A request and its answer travel as files, so the worker never holds either. `serving/helper.py` is the other end.
"""

import contextlib
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import psutil

from spotting.errors import InputError
from webapp.config import Config

MAX_MEMORY_BYTES, MAX_CPU_S = 600_000_000, 600
KEPT_BYTES = 400_000_000  # a helper that stays larger than this isn't used again
IDLE_S = 600  # after which a helper leaves
GRACE_S = 1.0  # for which a request goes on after its page has gone, since another helper takes longer to start
WATCH_S = 0.01
REQUEST, BODY, ANSWER, HEAD = "request", "body", "answer", "head"  # the files in a request's folder; HEAD comes last

View = TypeVar("View", bound=Callable[..., Any])


def heavy(view: View) -> View:
    """Marks a view whose cost grows with what it is given."""
    view.heavy = True  # type: ignore[attr-defined]
    return view


class GoneError(InputError):
    pass


class Helper:
    def __init__(self, config: Config) -> None:
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-P", "-m", "webapp.serving.helper"]
        self._process = psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=environment)
        self._send(replace(config, redis_url=None, proxy=False, helpers=0, clock=time.time))
        self.used_at = time.monotonic()

    def answer(self, folder: Path, is_gone: Callable[[], bool]) -> None:
        began, gone_at = self._usage()[1], math.inf
        self._send(folder)
        while not (folder / HEAD).exists():
            memory, seconds = self._usage()
            if memory > MAX_MEMORY_BYTES or seconds - began > MAX_CPU_S:
                limit = f"{MAX_MEMORY_BYTES // 10**6} MB of memory or {MAX_CPU_S} s"
                raise InputError(f"this needs more than the limit of {limit}; ask for less, or use the command line")
            if not self.is_alive():
                raise RuntimeError(f"A helper ended with the status {self._process.poll()}")
            gone_at = min(gone_at, time.monotonic()) if is_gone() else gone_at
            if time.monotonic() - gone_at > GRACE_S:
                raise GoneError("nobody is waiting for it")
            time.sleep(WATCH_S)
        self.used_at = time.monotonic()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def is_fit(self) -> bool:
        return self.is_alive() and self._usage()[0] < KEPT_BYTES and time.monotonic() - self.used_at < IDLE_S

    def stop(self) -> None:
        for process in self._family():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.communicate()

    def _usage(self) -> tuple[int, float]:
        """Its memory, and its CPU time so far."""
        with contextlib.suppress(psutil.NoSuchProcess):
            process = self._family()[-1]
            return process.memory_info().rss, sum(process.cpu_times()[:2])
        return 0, 0

    def _family(self) -> list[psutil.Process]:
        """On Windows, a virtual environment's python.exe only starts the real one."""
        return [self._process, *(self._process.children() if psutil.WINDOWS and self.is_alive() else [])]

    def _send(self, message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(pickle.dumps(message))
        self._process.stdin.flush()


class Helpers:
    """They are started when they are needed."""

    def __init__(self, config: Config) -> None:
        self._config, self._room = config, threading.Semaphore(config.helpers)
        self._idle: list[Helper] = []
        self._lock = threading.Lock()

    def answer(self, folder: Path, is_gone: Callable[[], bool]) -> None:
        with self._room:
            if is_gone():
                raise GoneError("nobody is waiting for it")
            self.retire()
            with self._lock:
                helper = self._idle.pop() if self._idle else Helper(self._config)
            try:
                helper.answer(folder, is_gone)
            except BaseException:
                helper.stop()
                raise
            with self._lock:
                self._idle.append(helper)

    def retire(self) -> None:
        with self._lock:
            for helper in [helper for helper in self._idle if not helper.is_fit()]:
                self._idle.remove(helper)
                helper.stop()
