"""Where the hand is: at one moment (`Sample`) and over time (`Track`)."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from spotting.arrays import Bools, Floats, Ints
from spotting.errors import InputError

MAX_INTERVAL_S = 1.0  # between two samples, as a rule; with more, time must be in another unit


class Sample(NamedTuple):
    """Seconds, then frame heights as the person sees them in a mirror, with y downwards.

    x and y are NaN while no hand is seen. `size` is the length of the palm, NaN if unknown.
    `hand` changes when another hand is followed.
    """

    t: float
    x: float = math.nan
    y: float = math.nan
    size: float = math.nan
    hand: float = 0

    @property
    def seen(self) -> bool:
        return not math.isnan(self.x)


@dataclass(frozen=True, eq=False)
class Track:
    """Samples in order of time."""

    t: Floats
    xy: Floats  # (n, 2)
    size: Floats
    hand: Floats

    @classmethod
    def of(cls, samples: Iterable[Sample]) -> Self:
        return cls.from_rows(np.fromiter(samples, np.dtype((float, len(Sample._fields)))))

    @classmethod
    def from_rows(cls, rows: Floats) -> Self:
        t, x, y, size, hand = rows.reshape(-1, len(Sample._fields)).T
        return cls(t, np.column_stack([x, y]), size, hand)

    @classmethod
    def through(cls, t: Floats, xy: Floats) -> Self:
        """A track of one hand, of unknown size."""
        return cls(t, xy, np.full(len(t), np.nan), np.zeros(len(t)))

    def __len__(self) -> int:
        return len(self.t)

    def __iter__(self) -> Iterator[Sample]:
        return (Sample._make(row.tolist()) for row in self.rows)

    def __getitem__(self, which: slice | Bools | Ints) -> Self:
        return type(self)(self.t[which], self.xy[which], self.size[which], self.hand[which])

    @property
    def rows(self) -> Floats:
        """A copy, with a column for each field of `Sample`."""
        return np.column_stack([self.t, self.xy, self.size, self.hand])

    @property
    def duration(self) -> float:
        return float(self.t[-1] - self.t[0]) if len(self) else 0.0

    @property
    def span(self) -> float:
        """The longer side of the box round the path."""
        seen = self.seen()
        return float(np.ptp(seen.xy, axis=0).max()) if len(seen) else 0.0

    def seen(self) -> Self:
        """Only the samples that have a hand."""
        return self[~np.isnan(self.xy[:, 0])]

    def between(self, start: float, end: float) -> Self:
        return self[(start <= self.t) & (self.t <= end)]


def in_seconds(track: Track) -> Track:
    if len(track) > 2 and (interval := np.median(np.diff(track.t))) >= MAX_INTERVAL_S:
        raise InputError(f"t rises by {interval:g} a row, like milliseconds or frames; it must be in seconds")
    return track


def rounded(sample: Sample) -> Sample:
    """To a tenth of a millisecond and well under a pixel, which keeps files and messages short."""
    return Sample._make(round(float(value), 4) for value in sample)
