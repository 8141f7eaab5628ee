"""Tracks: CSV with the columns t,x,y, and perhaps size, hand, landmarks and side; or a video, which a tracker reads."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from spotting.arrays import Singles
from spotting.errors import InputError, blaming
from spotting.formats.csv import BLANKS, number, numbers, read_table, read_table_bytes
from spotting.track import (
    COLUMNS,
    LANDMARKS,
    MAX_COORDINATE,
    Sample,
    Side,
    Track,
    are_pixels,
    decimals,
    in_seconds,
    rounded,
)
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting, Rotation

TRACK_SUFFIXES = {".csv", ".tsv", ".txt"}
MAX_SAMPLES = 2_000_000  # over 18 hours from a camera
SIDE_SPELLINGS: dict[str, Side] = {"left": "left", "l": "left", "right": "right", "r": "right"}
LANDMARK_COLUMNS = [f"{axis}{point}" for point in range(21) for axis in "xyz"]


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
    with blaming(file):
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


def parse_track(data: bytes, most_samples: int = MAX_SAMPLES, is_ours: bool = False) -> Track:
    """Return the track in a CSV file, or raise InputError.

    `is_ours` says that handspot wrote the file, which is then in seconds however far apart its samples are.
    """
    track = Track.of(islice(_parse_samples(data), most_samples + 1))
    if len(track) > most_samples:
        raise InputError(f"it has more than the limit of {most_samples} samples")
    if not len(track):
        raise InputError("there are no samples below the header")
    return track if is_ours else in_seconds(track)


def _parse_samples(data: bytes) -> Iterator[Sample]:
    """Yield a sample for each row of a CSV file.

    An outlier, which lies far outside any picture, is read as a lost hand. If there are so many that the unit must be
    wrong, InputError is raised after the last row.
    """
    previous = Sample(-math.inf)
    seen_count = 0
    outlier_count = 0
    first_outlier = ""
    for line, row in read_table(data, required=["t", "x", "y"]):
        sample = _parse_sample(row, line, previous)
        if sample.seen:
            seen_count += 1
        if outlying_cell := _outlying_cell(sample):
            if sample.seen:
                outlier_count += 1
            if not first_outlier:
                first_outlier = f"line {line}: {outlying_cell}"
            sample = Sample(sample.t, hand=sample.hand)
        yield sample
        previous = sample
    if are_pixels(outlier_count, seen_count):
        raise InputError(f"{first_outlier}, like pixels; divide it by the frame's height")


def _parse_sample(row: dict[str, str], line: int, previous: Sample) -> Sample:
    """Return one row's sample. A row that gives no hand's number is of the same hand as the `previous` sample."""
    t, x, y, size, hand = (number(row, column, line) for column in COLUMNS)
    if math.isnan(t):
        raise InputError(f"line {line}: t is blank")
    if t < previous.t:
        raise InputError(f"line {line}: t goes back from {previous.t:g} to {t:g}")
    if math.isnan(x) != math.isnan(y):
        raise InputError(f"line {line}: only one of x and y is blank")
    if size <= 0:
        size = math.nan
    if math.isnan(hand):
        hand = previous.hand
    if math.isnan(x):
        return Sample(t, x, y, size, hand)
    return Sample(t, x, y, size, hand, _parse_landmarks(row, line), _parse_side(row, line))


def _parse_side(row: dict[str, str], line: int) -> Side | None:
    cell = row.get("side", "").lower()
    if cell not in SIDE_SPELLINGS and cell not in BLANKS:
        raise InputError(f"line {line}: side is {cell[:30]!r}; give left or right, or leave it blank")
    return SIDE_SPELLINGS.get(cell)


def _outlying_cell(sample: Sample) -> str | None:
    """Describe the sample's first value beyond MAX_COORDINATE, such as "x is 320", or return None if it has none."""
    for column, value in [("x", sample.x), ("y", sample.y), ("size", sample.size)]:
        if abs(value) > MAX_COORDINATE:
            return f"{column} is {value:g}"
    if sample.landmarks is not None:
        is_beyond = np.abs(sample.landmarks) > MAX_COORDINATE
        if is_beyond.any():
            first = is_beyond.argmax()
            return f"{LANDMARK_COLUMNS[first]} is {sample.landmarks.flat[first]:g}"
    return None


def _parse_landmarks(row: dict[str, str], line: int) -> Singles | None:
    """Return a row's landmarks, or None if it has none. Raise InputError if it has only some."""
    x_columns = LANDMARK_COLUMNS[::3]
    if row.keys().isdisjoint(x_columns):
        return None
    values = numbers(row, LANDMARK_COLUMNS, line)
    missing = np.isnan(values)
    if missing.all():
        return None
    if missing.any():
        column = LANDMARK_COLUMNS[missing.argmax()]
        raise InputError(f"line {line}: {column} is missing; give all 63 landmark columns, x0 to z20, or none")
    values = values.clip(-1e30, 1e30)  # so that a float32 can hold them
    return values.round(4).astype(np.float32).reshape(LANDMARKS)


def format_track(samples: Iterable[Sample]) -> str:
    """Return the samples as the text of a CSV file.

    Landmarks survive the round trip to four decimals, and every other number exactly.
    """
    track = samples if isinstance(samples, Track) else Track.of(samples)
    number_columns = list(COLUMNS)
    if track.has_landmarks.any():
        number_columns += LANDMARK_COLUMNS
    has_sides = track.sides is not None
    header = [*number_columns, "side"] if has_sides else number_columns
    lines = [",".join(header)]
    for sample in track:
        cells = _number_cells(sample)
        cells += [""] * (len(number_columns) - len(cells))
        if has_sides:
            cells.append(sample.side or "")
        lines.append(",".join(cells))
    return "\n".join(lines) + "\n"


def _number_cells(sample: Sample) -> list[str]:
    """Return the cells for a sample's COLUMNS and any landmarks. NaN is blank, and so is an unseen hand's number."""
    if not sample.seen:
        sample = sample._replace(hand=math.nan)
    values = list(sample.row)
    if sample.landmarks is not None:
        values += decimals(sample.landmarks).ravel().tolist()
    return ["" if math.isnan(value) else repr(value).removesuffix(".0") for value in values]
