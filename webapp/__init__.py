"""The web app and the command line."""

import atexit
import gc
import os

ORIGINAL_ENVIRONMENT = dict(os.environ)  # for users' programs, since handspot and its libraries add to their own

# Importing makes a million objects and no garbage, and looking for some takes a fifth of a command's start.
_USUAL_THRESHOLD = gc.get_threshold()
gc.set_threshold(100_000)
atexit.register(gc.freeze)  # or Python looks once more as it ends, which takes a quarter of a short command


def collect_garbage_as_usual() -> None:
    """For a process that goes on running, once it has imported what it needs."""
    gc.freeze()
    gc.set_threshold(*_USUAL_THRESHOLD)
