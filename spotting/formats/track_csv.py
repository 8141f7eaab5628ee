"""Tracks as CSV, with the columns t,x,y, and perhaps size, hand, landmarks and side. docs/files.md has the format."""

from collections.abc import Iterable, Sequence

import numpy as np
from pydantic_core import to_json

from spotting.arrays import Bools, Codes, Floats, Ints, Singles
from spotting.errors import InputError
from spotting.formats.csv import BATCH_ROWS, BLANKS, Rows, read_table
from spotting.track import (
    COLUMNS,
    LANDMARKS,
    MAX_COORDINATE,
    SIDE_CODES,
    SIDES,
    Sample,
    Track,
    are_pixels,
    in_seconds,
    rounded_landmarks,
)

MAX_SAMPLES = 2_000_000  # over 18 hours from a camera
SIDE_SPELLINGS = {"left": "left", "l": "left", "right": "right", "r": "right"} | dict.fromkeys(BLANKS)
LANDMARK_COLUMNS = [f"{axis}{point}" for point in range(21) for axis in "xyz"]
LARGEST_SINGLE = 1e30  # roughly, that a float32 can hold


def parse_track(data: bytes, most_samples: int = MAX_SAMPLES, is_ours: bool = False) -> Track:
    """Return the track in a CSV file, or raise InputError.

    `is_ours` says that handspot wrote the file, which is then in seconds however far apart its samples are.
    """
    lines: list[int] = []
    parts = []
    for rows in read_table(data, required=["t", "x", "y"]):
        lines += rows.lines
        if len(lines) > most_samples:
            raise InputError(f"it has more than the limit of {most_samples} samples")
        parts.append(_parse_rows(rows))
    if not parts:
        raise InputError("there are no samples below the header")
    track = Track.concatenate(parts)
    _check_time_order(track.t, lines)
    _fill_hand_numbers(track.hand)
    _blank_outliers(track, lines)
    track = track.without_empty_columns()
    return track if is_ours else in_seconds(track)


def _parse_rows(rows: Rows) -> Track:
    t, x, y, size, hand = map(rows.numbers, COLUMNS)
    is_seen = ~np.isnan(x)
    _refuse_any(np.isnan(t), rows.lines, "t is blank")
    _refuse_any(np.isnan(x) != np.isnan(y), rows.lines, "only one of x and y is blank")
    size[size <= 0] = np.nan
    return Track(t, np.column_stack([x, y]), size, hand, _parse_landmarks(rows, is_seen), _parse_sides(rows, is_seen))


def _refuse_any(is_wrong: Bools, lines: Sequence[int], cause: str) -> None:
    if is_wrong.any():
        raise InputError(f"line {lines[int(is_wrong.argmax())]}: {cause}")


def _parse_landmarks(rows: Rows, is_seen: Bools) -> Singles | None:
    """Return the rows' landmarks, with NaN for a row that has none. Raise InputError for one that has only some."""
    x_columns = LANDMARK_COLUMNS[::3]
    if rows.columns.keys().isdisjoint(x_columns):
        return None
    values = np.column_stack([rows.numbers(column) for column in LANDMARK_COLUMNS])
    values[~is_seen] = np.nan
    is_blank = np.isnan(values)
    is_missing = is_blank & ~is_blank.all(axis=1, keepdims=True)
    if is_missing.any():
        row, column = np.argwhere(is_missing)[0]
        advice = "give all 63 landmark columns, x0 to z20, or none"
        raise InputError(f"line {rows.lines[row]}: {LANDMARK_COLUMNS[column]} is missing; {advice}")
    return values.clip(-LARGEST_SINGLE, LARGEST_SINGLE).round(4).astype(np.float32).reshape(-1, *LANDMARKS)


def _parse_sides(rows: Rows, is_seen: Bools) -> Codes | None:
    if "side" not in rows.columns:
        return None
    codes = np.zeros(len(rows.lines), np.int8)
    cells = rows.texts("side")
    for row in np.flatnonzero(is_seen).tolist():
        cell = cells[row].lower()
        if cell not in SIDE_SPELLINGS:
            raise InputError(f"line {rows.lines[row]}: side is {cell[:30]!r}; give left or right, or leave it blank")
        codes[row] = SIDE_CODES[SIDE_SPELLINGS[cell]]
    return codes


def _check_time_order(t: Floats, lines: Sequence[int]) -> None:
    goes_back = t[1:] < t[:-1]
    if goes_back.any():
        row = int(goes_back.argmax()) + 1
        raise InputError(f"line {lines[row]}: t goes back from {t[row - 1]:g} to {t[row]:g}")


def _fill_hand_numbers(hand: Floats) -> None:
    """Give each row that names no hand the number of the row before it, or 0 at the start."""
    hand[0] = np.nan_to_num(hand[0])
    last_given: Ints = np.maximum.accumulate(np.where(np.isnan(hand), 0, np.arange(len(hand))))
    hand[:] = hand[last_given]


def _blank_outliers(track: Track, lines: Sequence[int]) -> None:
    """Make a lost hand of each sample that lies far outside any picture. If many do, the unit must be wrong."""
    is_outlier = (abs(track.xy) > MAX_COORDINATE).any(axis=1) | (track.size > MAX_COORDINATE)
    if track.landmarks is not None:
        is_outlier |= (abs(track.landmarks) > MAX_COORDINATE).any(axis=(1, 2))
    if not is_outlier.any():
        return
    is_seen = ~np.isnan(track.xy[:, 0])
    if are_pixels(np.count_nonzero(is_outlier & is_seen), np.count_nonzero(is_seen)):
        [first] = track[np.flatnonzero(is_outlier)[:1]]
        line = lines[int(is_outlier.argmax())]
        raise InputError(f"line {line}: {_outlying_cell(first)}, like pixels; divide it by the frame's height")
    track.xy[is_outlier] = np.nan
    track.size[is_outlier] = np.nan
    if track.landmarks is not None:
        track.landmarks[is_outlier] = np.nan
    if track.sides is not None:
        track.sides[is_outlier] = SIDE_CODES[None]


def _outlying_cell(sample: Sample) -> str:
    """Describe the sample's first value beyond MAX_COORDINATE, as in "x is 320"."""
    cells = {"x": sample.x, "y": sample.y, "size": sample.size}
    if sample.landmarks is not None:
        cells |= zip(LANDMARK_COLUMNS, sample.landmarks.ravel().tolist(), strict=True)
    return next(f"{column} is {value:g}" for column, value in cells.items() if abs(value) > MAX_COORDINATE)


def format_track(samples: Iterable[Sample]) -> str:
    """Return the samples as the text of a CSV file.

    Landmarks survive the round trip to four decimals, and every other number exactly.
    """
    track = samples if isinstance(samples, Track) else Track.of(samples)
    track = track.without_empty_columns()
    header = list(COLUMNS)
    if track.landmarks is not None:
        header += LANDMARK_COLUMNS
    if track.sides is not None:
        header.append("side")
    lines = [",".join(header)]
    for first in range(0, len(track), BATCH_ROWS):
        lines += _format_rows(track[first : first + BATCH_ROWS])
    return "\n".join(lines) + "\n"


def _format_rows(track: Track) -> list[str]:
    """Return a line for each sample. NaN is blank, and so is an unseen hand's number."""
    numbers = track.rows
    numbers[np.isnan(track.xy[:, 0]), COLUMNS.index("hand")] = np.nan
    if track.landmarks is not None:
        numbers = np.hstack([numbers, rounded_landmarks(track.landmarks).reshape(len(track), -1)])
    # A JSON encoder writes the shortest digits of each number, as `repr` does, but ten times as fast.
    text = to_json(numbers.tolist(), inf_nan_mode="null").decode()
    text = text.replace("null", "").replace(".0,", ",").replace(".0]", "]")
    lines = text.removeprefix("[[").removesuffix("]]").split("],[")
    if track.sides is None:
        return lines
    return [f"{line},{SIDES[code] or ''}" for line, code in zip(lines, track.sides.tolist(), strict=True)]
