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
"""Like tqdm: it is given items, and a `desc`, `total` and `unit`, and hands the items on."""


def silently(items: Iterable[Any], **_: object) -> Iterable[Any]:
    return items


def is_track(file: PurePath) -> bool:
    return file.suffix.lower() in TRACK_SUFFIXES


def read_samples(
    file: Path | str,
    tracking: Tracking | None = None,
    progress: Progress = silently,
    mirrored: bool = False,
    rotate: Rotation = 0,
) -> Iterator[Sample]:
    """The samples of a track, or of a video as the tracker gets through it; of every hand in either.

    A phone may have `mirrored` the video, and a camera that is turned needs it to `rotate` clockwise.
    """
    file = path_of(file)
    with blaming(file):
        if is_track(file):
            yield from progress(parse_track(read_table_bytes(file)), desc=file.name, unit=" samples")
        else:
            yield from track_video(file, tracking, Mounting(mirrored, rotate), progress)


def path_of(file: Path | str) -> Path:
    if not isinstance(file, str | os.PathLike) or "\0" in str(file):
        raise InputError(f"{file!r} is not the name of a file")
    return Path(file)


def track_video(
    file: Path | bytes, tracking: Tracking | None, mounting: Mounting, progress: Progress = silently
) -> Iterator[Sample]:
    from spotting.tracking.sources import Video  # only videos need FFmpeg

    if not isinstance(tracking, Tracking | None):
        raise InputError(f"the tracking must be a Tracking, such as Tracking('hand'), and not {tracking!r}")
    video = Video(file)
    tracker = (tracking or Tracking()).make(mounting)
    for frame, t in progress(
        video, desc=file.name if isinstance(file, Path) else "", total=video.frames, unit=" frames"
    ):
        yield from map(rounded, tracker.hands(frame, t))


def parse_track(data: bytes, most_samples: int = MAX_SAMPLES, is_ours: bool = False) -> Track:
    """A file that handspot has written is in seconds, however far apart its samples are."""
    track = Track.of(islice(_samples(data), most_samples + 1))
    if len(track) > most_samples:
        raise InputError(f"it has more than the limit of {most_samples} samples")
    if not len(track):
        raise InputError("there are no samples below the header")
    return track if is_ours else in_seconds(track)


def _samples(data: bytes) -> Iterator[Sample]:
    """A row that lies far outside any picture is a lost hand, unless so many do that the unit must be wrong."""
    last = Sample(-math.inf)
    seen = 0
    wild = 0
    first_wild = ""
    for line, row in read_table(data, required=["t", "x", "y"]):
        t, x, y, size, hand = (number(row, column, line) for column in COLUMNS)
        if math.isnan(t):
            raise InputError(f"line {line}: t is blank")
        if t < last.t:
            raise InputError(f"line {line}: t goes back from {last.t:g} to {t:g}")
        if math.isnan(x) != math.isnan(y):
            raise InputError(f"line {line}: only one of x and y is blank")
        landmarks = None if math.isnan(x) else _landmarks(row, line)
        side = None if math.isnan(x) else _side(row, line)
        last = Sample(t, x, y, size if size > 0 else math.nan, last.hand if math.isnan(hand) else hand, landmarks, side)
        seen += last.seen
        if cell := _wild_cell(last):
            wild += last.seen
            first_wild = first_wild or f"line {line}: {cell}"
            last = Sample(t, hand=last.hand)
        yield last
    if are_pixels(wild, seen):
        raise InputError(f"{first_wild}, like pixels; divide it by the frame's height")


def _side(row: dict[str, str], line: int) -> Side | None:
    cell = row.get("side", "").lower()
    if cell not in SIDE_SPELLINGS and cell not in BLANKS:
        raise InputError(f"line {line}: side is {cell[:30]!r}; give left or right, or leave it blank")
    return SIDE_SPELLINGS.get(cell)


def _wild_cell(sample: Sample) -> str | None:
    for column, value in [("x", sample.x), ("y", sample.y), ("size", sample.size)]:
        if abs(value) > MAX_COORDINATE:
            return f"{column} is {value:g}"
    if sample.landmarks is not None and (beyond := np.abs(sample.landmarks) > MAX_COORDINATE).any():
        return f"{LANDMARK_COLUMNS[beyond.argmax()]} is {sample.landmarks.flat[beyond.argmax()]:g}"
    return None


def _landmarks(row: dict[str, str], line: int) -> Singles | None:
    if row.keys().isdisjoint(LANDMARK_COLUMNS[::3]):
        return None
    values = numbers(row, LANDMARK_COLUMNS, line)
    missing = np.isnan(values)
    if missing.all():
        return None
    if missing.any():
        column = LANDMARK_COLUMNS[missing.argmax()]
        raise InputError(f"line {line}: {column} is missing; give all 63 landmark columns, x0 to z20, or none")
    return values.clip(-1e30, 1e30).round(4).astype(np.float32).reshape(LANDMARKS)  # which a single can hold


def format_track(samples: Iterable[Sample]) -> str:
    """Every number survives the round trip exactly, and landmarks to four decimals."""
    track = samples if isinstance(samples, Track) else Track.of(samples)
    header = COLUMNS + LANDMARK_COLUMNS * bool(track.has_landmarks.any())
    has_sides = track.sides is not None
    lines = [",".join(header + ["side"] * has_sides)]
    for sample in track:
        values = list(sample.row if sample.seen else sample._replace(hand=math.nan).row)
        if sample.landmarks is not None:
            values += decimals(sample.landmarks).ravel().tolist()
        cells = ["" if math.isnan(value) else repr(value).removesuffix(".0") for value in values]
        lines.append(",".join(cells + [""] * (len(header) - len(cells)) + [sample.side or ""] * has_sides))
    return "\n".join(lines) + "\n"
