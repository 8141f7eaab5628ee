"""Opens a vocabulary by what the user calls it."""

from pathlib import Path

from spotting.archive import read_archive
from spotting.design import Design
from spotting.errors import blaming
from spotting.folders import read_folder
from spotting.starters import STARTERS, starter
from spotting.tracking import Tracking


def load(source: str | Path, tracking: Tracking | None = None) -> Design:
    """A starter's name, a folder of GESTURE/TAKE.csv or videos, or an export."""
    if source in STARTERS:
        return Design.of(starter(source))
    if Path(source).is_dir():
        return read_folder(Path(source), tracking)
    with blaming(source):
        return read_archive(Path(source), tracking or Tracking())
