"""What the finders of the three kinds share: what they are given, and what they hand on."""

import bisect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spotting.arrays import Floats, Ints
from spotting.spotters.shape.bustle import Bustle
from spotting.spotters.snapshot import Column, Model, Span, predecessors
from spotting.track import USUAL_PALM, Track
from spotting.vocabulary import Kind
from spotting.vocabulary.kinds import Reading

OVERLAP = 0.25  # of the shorter of two spans, from which they compete
STRAIGHT = 0.75  # the share of its length that a simple stroke's chord has
REPORTED_AFTER_S = 0.25  # as a rule
NEAR = 4.0  # how far below its threshold a near miss may be


def last_reported(ends: Sequence[float], now: float) -> float:
    """Of gestures' ends in order of time, the last that would have been reported by now."""
    count = bisect.bisect_left(ends, now - REPORTED_AFTER_S)
    return ends[count - 1] if count else -math.inf


@dataclass(frozen=True)
class Lesson:
    """A vocabulary, as it has been read."""

    readings: Mapping[str, Reading]
    negatives: Sequence[Track]
    thresholds: Mapping[str, float]  # log odds


@dataclass(frozen=True, eq=False)
class Contender(Span):
    """A match whose odds exceed its gesture's threshold by `margin`, or fall a little short of it."""

    kind: Kind
    odds: float
    margin: float
    why_not: Callable[[], str]  # in words, if it falls short
    refused: bool = False  # for being like a negative example
    length: float = USUAL_PALM  # frame heights, at the usual distance
    chord: tuple[float, float] = (0, 0)  # from start to end, as a share of its length
    change: Floats | None = None  # of the hand's features, from start to end
    speed: float = 0  # frame heights a second, in its middle

    @property
    def simple(self) -> bool:
        return math.hypot(*self.chord) > STRAIGHT

    def overlaps(self, other: Span) -> bool:
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared > OVERLAP * min(self.end - self.start, other.end - other.start)


class Finder:
    """Finds the gestures of one kind. Its columns, traces and contenders are those since `clear`."""

    def __init__(self, names: Sequence[str], labels: Sequence[str], points: Floats, first_row: int) -> None:
        self.names = names
        rows = points.shape[1]
        self.first_row, self.end_row = first_row, first_row + rows * len(names)
        self.models = [
            Model(names[n], labels[n], points[n], slice(start, start + rows))
            for n, start in enumerate(range(first_row, self.end_row, rows))
        ]
        self.cells = self.pruned = 0
        self.bustle = Bustle()
        self.clear()

    def clear(self) -> None:
        # Of the table: the time, the column before, and the new one.
        self.steps: list[tuple[float, Floats, Floats]] = []
        self.traces: dict[str, float] = {}
        self.contenders: list[Contender] = []

    def columns(self, x: float, y: float) -> list[Column]:
        rows = np.array([model.rows.start - self.first_row for model in self.models], np.int64)
        return [
            Column(
                t, x, y, cost.ravel().astype(np.float32), self._back(before.ravel(), cost.ravel(), rows), self.first_row
            )
            for t, before, cost in self.steps
        ]

    def _back(self, before: Floats, cost: Floats, first_rows: Ints) -> NDArray[np.int8]:
        return predecessors(before, cost, first_rows)

    def _add_column(self, t: float, before: Floats, cost: Floats) -> None:
        self.steps.append((t, before, cost))
        self.cells, self.pruned = self.cells + cost.size, self.pruned + int(np.count_nonzero(cost == np.inf))

    def _trace(self, takes: Ints, odds: Floats) -> None:
        self.traces |= {self.names[takes[row]]: float(odds[row]) for row in odds.argsort().tolist()}
