"""Reads the samples in a file, which is a track or a video."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath
from typing import Any

from spotting.errors import InputError, error_context
from spotting.formats.csv import read_table_bytes
from spotting.formats.track_csv import parse_track
from spotting.track import (
    Sample,
    rounded,
)
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting, Rotation

TRACK_SUFFIXES = {".csv", ".tsv", ".txt"}


Progress = Callable[..., Iterable[Any]]
"""A function like tqdm, which is given items and perhaps a `desc`, `total` and `unit`, and hands the items on."""


def silently(items: Iterable[Any], **_: object) -> Iterable[Any]:
    """Hand the items on, as a `Progress` that shows nothing."""
    return items


def is_track(file: PurePath) -> bool:
    """Return whether the file's suffix is a track's."""
    return file.suffix.lower() in TRACK_SUFFIXES


def read_samples(
    file: Path | str,
    tracking: Tracking | None = None,
    progress: Progress = silently,
    mirrored: bool = False,
    rotate: Rotation = 0,
) -> Iterator[Sample]:
    """Yield the samples of every hand in a track's file, or in a video as the tracker gets through it.

    A phone may have `mirrored` the video, and a camera that is turned needs it to `rotate` clockwise.
    """
    file = path_of(file)
    with error_context(file):
        if is_track(file):
            yield from progress(parse_track(read_table_bytes(file)), desc=file.name, unit=" samples")
        else:
            yield from track_video(file, tracking, Mounting(mirrored, rotate), progress)


def path_of(file: Path | str) -> Path:
    """Return a file's name from a program as a Path, or raise InputError if it can't be one."""
    if not isinstance(file, str | os.PathLike) or "\0" in str(file):
        raise InputError(f"{file!r} is not the name of a file")
    return Path(file)


def track_video(
    file: Path | bytes, tracking: Tracking | None, mounting: Mounting, progress: Progress = silently
) -> Iterator[Sample]:
    """Track the hands in a video or photograph, given as a file or as its bytes, and yield their rounded samples."""
    from spotting.tracking.sources import Video  # only videos need FFmpeg

    if not isinstance(tracking, Tracking | None):
        raise InputError(f"the tracking must be a Tracking, such as Tracking('hand'), and not {tracking!r}")
    video = Video(file)
    tracker = (tracking or Tracking()).make(mounting)
    title = file.name if isinstance(file, Path) else ""
    for frame, t in progress(video, desc=title, total=video.frames, unit=" frames"):
        yield from map(rounded, tracker.hands(frame, t))
