"""The track format: CSV with the columns t,x,y and, optionally, size and hand."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from spotting.errors import InputError
from spotting.tables import number, read_table
from spotting.track import Sample, Track

MAX_SAMPLES = 2_000_000  # over 18 hours from a camera
MAX_COORDINATE = 10.0  # frame heights; anything further out must be in another unit
MAX_INTERVAL_S = 1.0  # likewise, for the usual time between two samples


def parse_track(data: bytes, most_samples: int = MAX_SAMPLES) -> Track:
    track = Track.of(islice(_samples(data), most_samples + 1))
    if len(track) > most_samples:
        raise InputError(f"it has more than the limit of {most_samples} samples")
    if not len(track):
        raise InputError("there are no samples below the header")
    return in_seconds(track)


def in_seconds(track: Track) -> Track:
    if len(track) > 2 and (interval := np.median(np.diff(track.t))) >= MAX_INTERVAL_S:
        raise InputError(f"t rises by {interval:g} a row, like milliseconds or frames; it must be in seconds")
    return track


def _samples(data: bytes) -> Iterator[Sample]:
    last = Sample(-math.inf)
    for line, row in read_table(data, required=["t", "x", "y"]):
        t, x, y, size, hand = (number(row, column, line) for column in Sample._fields)
        if math.isnan(t):
            raise InputError(f"line {line}: t is blank")
        if t < last.t:
            raise InputError(f"line {line}: t goes back from {last.t:g} to {t:g}")
        if math.isnan(x) != math.isnan(y):
            raise InputError(f"line {line}: only one of x and y is blank")
        for column, value in [("x", x), ("y", y), ("size", size)]:
            if abs(value) > MAX_COORDINATE:
                raise InputError(f"line {line}: {column} is {value:g}, like pixels; divide it by the frame's height")
        last = Sample(t, x, y, size if size > 0 else math.nan, last.hand if math.isnan(hand) else hand)
        yield last


def format_track(samples: Iterable[Sample]) -> str:
    """Every number survives the round trip exactly."""
    lines = [",".join(Sample._fields)]
    for sample in samples:
        values = sample if sample.seen else sample._replace(hand=math.nan)
        lines.append(",".join("" if math.isnan(value) else repr(float(value)).removesuffix(".0") for value in values))
    return "\n".join(lines) + "\n"


def rounded(sample: Sample) -> Sample:
    """To a tenth of a millisecond and well under a pixel, which keeps files and messages short."""
    return Sample._make(round(float(value), 4) for value in sample)
