"""Opens a vocabulary by what the user calls it."""

from pathlib import Path

from spotting.design import Design
from spotting.errors import error_context
from spotting.formats.archive import read_archive
from spotting.formats.folders import holds_takes, read_folder
from spotting.formats.tracks import Progress, path_of, silently
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting, Rotation
from spotting.vocabulary.starters import STARTERS, starter


def load(
    source: str | Path,
    tracking: Tracking | None = None,
    progress: Progress = silently,
    mirrored: bool = False,
    rotate: Rotation = 0,
) -> Design:
    """Return the design in a folder of GESTURE/TAKE.csv or videos, in an export, or of a starter with that name.

    A folder of the user's own takes wins over a starter of the same name.
    """
    path = path_of(source)
    if source in STARTERS and not holds_takes(path):
        return Design.of(starter(source))
    if path.is_dir():
        return read_folder(path, tracking, progress, Mounting(mirrored, rotate))
    with error_context(source):
        return read_archive(path, tracking or Tracking(), progress, Mounting(mirrored, rotate))
