"""What some tests need from the machine. They skip without it, unless HANDSPOT_TEST_ALL is set."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def need(found, what):
    if not found:
        (pytest.fail if os.environ.get("HANDSPOT_TEST_ALL") else pytest.skip)(f"needs {what}")
    return found


def recordings(part):
    """Other people's video and tracks, which can't be part of the project. See docs/development.md."""
    if not (folder := os.environ.get("HANDSPOT_RECORDINGS")):
        pytest.skip("needs real recordings in HANDSPOT_RECORDINGS")
    need((path := Path(folder, part)).exists(), f"{part} in HANDSPOT_RECORDINGS")
    return path


def program(*names):
    debian = ["/usr/sbin", "/usr/libexec", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    path = os.pathsep.join([*os.get_exec_path(), *debian])
    return need(next(filter(None, (shutil.which(name, path=path) for name in names)), None), f"{names[0]} on the PATH")
