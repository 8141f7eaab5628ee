"""What the terminal shows while the library works."""

import contextlib
import functools
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

progress = functools.partial(tqdm, delay=1, leave=False, disable=None)


@contextmanager
def native_messages_hidden() -> Iterator[None]:
    """LiteRT's greeting and FFmpeg's complaints go straight to file descriptor 2. Python's words still get through."""
    with (
        os.fdopen(os.dup(2), "w", 1, sys.stderr.encoding, "backslashreplace") as real,
        Path(os.devnull).open("wb") as void,
    ):
        os.dup2(void.fileno(), 2)
        try:
            with contextlib.redirect_stderr(real):
                yield
        finally:
            os.dup2(real.fileno(), 2)
