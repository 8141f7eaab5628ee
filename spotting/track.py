"""Where the hand is: at one moment (`Sample`) and over time (`Track`)."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from spotting.arrays import Floats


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
    """Samples in order of time, as the rows of an (n, 5) array."""

    rows: Floats

    @classmethod
    def of(cls, samples: Iterable[Sample]) -> Self:
        return cls(np.fromiter(samples, np.dtype((float, len(Sample._fields)))))

    @classmethod
    def through(cls, t: Floats, xy: Floats) -> Self:
        """A track of one hand, of unknown size."""
        return cls(np.column_stack([t, xy, np.full(len(t), np.nan), np.zeros(len(t))]))

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Sample]:
        return (Sample._make(row.tolist()) for row in self.rows)

    @property
    def t(self) -> Floats:
        return self.rows[:, 0]

    @property
    def xy(self) -> Floats:
        return self.rows[:, 1:3]

    @property
    def duration(self) -> float:
        return float(self.t[-1] - self.t[0]) if len(self) else 0.0

    def seen(self) -> Self:
        """Only the samples that have a hand."""
        return type(self)(self.rows[~np.isnan(self.rows[:, 1])])

    def between(self, start: float, end: float) -> Self:
        return type(self)(self.rows[(start <= self.t) & (self.t <= end)])
