"""Opens a vocabulary by what the user calls it."""

from pathlib import Path

from spotting.design import Design
from spotting.errors import blaming
from spotting.formats.archive import read_archive
from spotting.formats.folders import read_folder
from spotting.formats.tracks import Progress, silently
from spotting.tracking import Tracking
from spotting.vocabulary.starters import STARTERS, starter


def load(source: str | Path, tracking: Tracking | None = None, progress: Progress = silently) -> Design:
    """A starter's name, a folder of GESTURE/TAKE.csv or videos, or an export."""
    if source in STARTERS:
        return Design.of(starter(source))
    if Path(source).is_dir():
        return read_folder(Path(source), tracking, progress)
    with blaming(source):
        return read_archive(Path(source), tracking or Tracking(), progress)
