"""What the two finders share: what they are given, and what they hand on."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from spotting.arrays import Floats, Singles
from spotting.spotters.snapshot import Column, Match, Model, Span
from spotting.track import USUAL_PALM, Track
from spotting.vocabulary import Kind
from spotting.vocabulary.kinds import Reading

OVERLAP = 0.25  # of the shorter of two spans, from which they compete
STRAIGHT = 0.75  # the share of its length that a simple stroke's chord has
NEAR = 4.0  # how far below its threshold a near miss may be


@dataclass(frozen=True)
class Lesson:
    """A vocabulary, as it has been read."""

    readings: Mapping[str, Reading]
    negatives: Sequence[Track]
    thresholds: Mapping[str, float]  # log odds


@dataclass(frozen=True, eq=False)
class Contender(Span):
    """A match whose odds exceed its gesture's threshold by `margin`, or fall a little short of it."""

    model: int  # its number in the legend
    kind: Kind
    odds: float
    margin: float
    why_not: Callable[[], str]  # in words, if it falls short
    refused: bool = False  # for being like a negative example
    length: float = USUAL_PALM  # frame heights, at the usual distance
    chord: tuple[float, float] = (0, 0)  # from start to end, as a share of its length
    change: Floats | None = None  # of the hand's features, from start to end
    speed: float = 0  # frame heights a second, in its middle
    is_paired: bool = False  # whether it is of two hands

    @property
    def simple(self) -> bool:
        return math.hypot(*self.chord) > STRAIGHT

    def overlaps(self, other: Span) -> bool:
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared > OVERLAP * min(self.end - self.start, other.end - other.start)


@dataclass
class Prefix:
    """A gesture that may be under way."""

    gesture: str
    model: int
    start: float
    fraction: float
    odds: float
    end: float
    patience: float  # seconds for which a hand that has stopped may still be drawing it

    @property
    def duration(self) -> float:
        """Of the whole gesture, at this pace."""
        return (self.end - self.start + 1e-3) / self.fraction


class Finder:
    """Finds strokes, or poses and motions. Its steps, matches and contenders are those since `clear`."""

    def __init__(
        self, names: Sequence[str], labels: Sequence[str], points: Floats, first_model: int, first_row: int
    ) -> None:
        self.names = names  # of each model's gesture
        rows = points.shape[1]
        self.first_model = first_model
        self.first_row = first_row
        self.end_row = first_row + rows * len(names)
        self.models = [
            Model(names[n], labels[n], points[n], slice(start, start + rows))
            for n, start in enumerate(range(first_row, self.end_row, rows))
        ]
        self.clear()

    def clear(self) -> None:
        self.steps: list[tuple[float, Any]] = []  # of the table: the time, and what `_cosines` takes
        self.matches: dict[int, Match] = {}  # the best of each model, by its number in the legend
        self.contenders: list[Contender] = []

    def columns(self, x: float, y: float) -> list[Column]:
        """A cell has the local cost of Alon's DP, in which a match is a ridge."""
        costs = [(t, (1 - self._cosines(step)).ravel().astype(np.float32)) for t, step in self.steps]
        return [Column(t, x, y, cost, None, self.first_row) for t, cost in costs]

    def _cosines(self, step: Any) -> Floats | Singles:
        """Between the input and each row of each model."""
        raise NotImplementedError

    def _note_match(self, take: int, times: Floats, odds: float) -> None:
        known = self.matches.get(self.first_model + take)
        if not known or odds > known.odds:
            self.matches[self.first_model + take] = Match(times.round(3).tolist(), round(float(odds), 2))
