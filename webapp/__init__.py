"""The web app and the command line."""

import atexit
import gc
import os

ORIGINAL_ENVIRONMENT = dict(os.environ)  # users' programs get this, without what handspot and its libraries add

# The matrices are small. NumPy's further threads would only spin while a command starts, and take memory.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Importing makes a million objects and no garbage. Collecting meanwhile would take a fifth of a command's start.
_USUAL_THRESHOLD = gc.get_threshold()
gc.set_threshold(100_000)
atexit.register(gc.freeze)  # skips the collection at exit, which would take a quarter of a short command


def collect_garbage_as_usual() -> None:
    """Restore Python's usual garbage collection. A process that goes on running calls this after its imports."""
    gc.freeze()
    gc.set_threshold(*_USUAL_THRESHOLD)
