"""What the terminal shows while the library works."""

import contextlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

# What a terminal would obey: control characters, and those that turn the direction of writing.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Escape what a terminal would obey. Use this on any line that holds a file's name, or text from within a file."""
    return UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def progress(
    items: Iterable[Any], desc: str = "", total: int | None = None, unit: str = "", disable: bool | None = None
) -> Iterable[Any]:
    """Wrap the items in a progress bar, which appears after a second, and by default only on a terminal."""
    return tqdm(items, printable(desc), total, leave=False, disable=disable, unit=unit, delay=1)


@contextmanager
def native_messages_hidden() -> Iterator[None]:
    """Discard what native code writes to file descriptor 2, such as LiteRT's greeting and FFmpeg's complaints.

    What Python writes to `sys.stderr` still gets through.
    """
    with (
        os.fdopen(os.dup(2), "w", 1, sys.stderr.encoding, "backslashreplace") as real_stderr,
        Path(os.devnull).open("wb") as null_device,
    ):
        os.dup2(null_device.fileno(), 2)
        try:
            with contextlib.redirect_stderr(real_stderr):
                yield
        finally:
            os.dup2(real_stderr.fileno(), 2)
