"""Gets each method ready when it is first wanted.

Other processes compile it, since that takes Python's lock for many seconds, and 300 MB that are never given back.
This one then loads it from numba's cache.
"""

import atexit
import contextlib
import os
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from subprocess import DEVNULL

from spotting.kernels import NotCompiledError, without_compiling
from spotting.spotters.registry import find_method, make_spotter
from spotting.vocabulary.kinds import read_gestures
from spotting.vocabulary.starters import starter

DEFAULT_METHOD = "shape"
# Starters, which need different kernels.
STROKES = "slides"
POSES = "poses"
EVERY_KIND = "basics"


@dataclass
class Job:
    """How far one method is from being ready."""

    cache_checked: threading.Event = field(default_factory=threading.Event)  # it has been loaded, or must be compiled
    done: threading.Event = field(default_factory=threading.Event)  # it is ready, or preparing it has failed


class Compiler:
    """Loads or compiles each method's numba kernels, once, in the background."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._one_at_a_time = threading.Lock()

    def start(self, method: str = DEFAULT_METHOD) -> Job:
        """Begin to prepare a method, unless that has begun already, and return its job."""
        find_method(method)  # raises InputError if there is no such method
        with self._lock:
            if method not in self._jobs:
                self._jobs[method] = Job()
                threading.Thread(target=self._prepare, args=[method, self._jobs[method]], daemon=True).start()
            return self._jobs[method]

    def is_ready(self, method: str = DEFAULT_METHOD) -> bool:
        """Start preparing a method, and return whether it is ready. This waits for loading, but not for compiling."""
        job = self.start(method)
        job.cache_checked.wait()
        return job.done.is_set()

    def wait(self, method: str = DEFAULT_METHOD) -> None:
        self.start(method).done.wait()

    def wait_for_all(self) -> None:
        """Wait until the default method is ready, and every other that has been asked for."""
        for method in [DEFAULT_METHOD, *self._jobs]:
            self.wait(method)

    def _prepare(self, method: str, job: Job) -> None:
        """Load a method from numba's cache. If it isn't there, have it compiled first."""
        try:
            with contextlib.suppress(NotCompiledError), without_compiling():
                exercise(method)
                return
            job.cache_checked.set()
            with self._one_at_a_time:
                _compile(method)
                exercise(method)
        finally:
            job.done.set()
            job.cache_checked.set()


def _compile(method: str) -> None:
    """Fill numba's cache, on two cores. It can't take two writers of one kernel, so no two jobs here share any."""
    children = [_exercise_in_subprocess(method, STROKES)]
    read_gestures(starter(POSES))  # compiles the few kernels for landmarks here, as pages need them at once
    if method == DEFAULT_METHOD:
        children.append(_exercise_in_subprocess(method, POSES))
    for child in children:
        child.wait()


def _exercise_in_subprocess(method: str, vocabulary: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", __name__, method, vocabulary]
    environment = {"PYTHONPATH": os.pathsep.join(sys.path)}
    child = subprocess.Popen(command, env=os.environ | environment, stdout=DEVNULL, stderr=DEVNULL)
    atexit.register(child.kill)
    return child


def exercise(method: str, vocabulary: str = EVERY_KIND) -> None:
    """Spot a starter's gestures with a method, so that each kernel that they need is loaded or compiled."""
    spotter = make_spotter(starter(vocabulary), method)
    for takes in starter(vocabulary).gestures.values():
        for sample in takes["1"]:
            spotter.update(sample)
            spotter.snapshot()
        spotter.flush()


if __name__ == "__main__":
    exercise(*sys.argv[1:])
