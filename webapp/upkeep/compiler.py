"""Gets each method ready when it is first wanted.

Another process compiles it, since that takes Python's lock for most of a minute, and 300 MB that are never given back.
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


@dataclass
class Job:
    looked_up: threading.Event = field(default_factory=threading.Event)  # in the cache
    done: threading.Event = field(default_factory=threading.Event)


class Compiler:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._one_at_a_time = threading.Lock()

    def start(self, method: str = DEFAULT_METHOD) -> Job:
        find_method(method)
        with self._lock:
            if method not in self._jobs:
                self._jobs[method] = Job()
                threading.Thread(target=self._prepare, args=[method, self._jobs[method]], daemon=True).start()
            return self._jobs[method]

    def is_ready(self, method: str = DEFAULT_METHOD) -> bool:
        """It waits for a method that has been compiled before, and for no other."""
        job = self.start(method)
        job.looked_up.wait()
        return job.done.is_set()

    def wait(self, method: str = DEFAULT_METHOD) -> None:
        self.start(method).done.wait()

    def wait_for_all(self) -> None:
        """For the default method, and any other that has been wanted."""
        for method in [DEFAULT_METHOD, *self._jobs]:
            self.wait(method)

    def _prepare(self, method: str, job: Job) -> None:
        try:
            with contextlib.suppress(NotCompiledError), without_compiling():
                return exercise(method)
            job.looked_up.set()
            with self._one_at_a_time:  # numba's cache can't take two writers
                read_gestures(starter("basics"))  # here, since the pages need these few kernels at once
                _compile_elsewhere(method)
                return exercise(method)
        finally:
            job.done.set()
            job.looked_up.set()


def _compile_elsewhere(method: str) -> None:
    command = [sys.executable, "-P", "-m", __name__, method]
    environment = {"PYTHONPATH": os.pathsep.join(sys.path)}
    child = subprocess.Popen(command, env=os.environ | environment, stdout=DEVNULL, stderr=DEVNULL)
    atexit.register(child.kill)
    child.wait()


def exercise(method: str) -> None:
    """Runs each of its kernels."""
    spotter = make_spotter(starter("basics"), method)
    for takes in starter("basics").gestures.values():
        for sample in takes["1"]:
            spotter.update(sample)
            spotter.snapshot()
        spotter.flush()


if __name__ == "__main__":
    exercise(sys.argv[1])
