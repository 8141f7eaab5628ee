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
    """For a line that holds a file's name, or anything from within a file."""
    return UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def progress(
    items: Iterable[Any], desc: str = "", total: int | None = None, unit: str = "", disable: bool | None = None
) -> Iterable[Any]:
    return tqdm(items, printable(desc), total, leave=False, disable=disable, unit=unit, delay=1)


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
