"""What the stroke finder and the learned finder share: their input, their output and their base class."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from spotting.arrays import Floats, Singles
from spotting.motion.forms import STRAIGHT
from spotting.spotters.snapshot import Column, Match, Model, Span
from spotting.track import USUAL_PALM, Track
from spotting.vocabulary import Kind
from spotting.vocabulary.kinds import GestureReading

OVERLAP = 0.25  # two spans compete if they have more than this share of the shorter one in common
NEAR_MISS_RANGE = 4.0  # log odds; a match that is further below its threshold isn't even a near miss


@dataclass(frozen=True)
class PreparedVocabulary:
    """What the finders are built from: each gesture's kind, takes and threshold, and the negative examples."""

    readings: Mapping[str, GestureReading]
    negatives: Sequence[Track]
    thresholds: Mapping[str, float]  # log odds


@dataclass(frozen=True, eq=False)
class ScoredMatch(Span):
    """A match that a finder offers to the decider. It passes its gesture's threshold, or is a near miss."""

    model: int  # the number, in the legend, of the model that matched
    kind: Kind
    odds: float  # log odds
    margin: float  # log odds above the threshold; a near miss has none, or less
    why_not: Callable[[], str]  # says in words why a near miss fell short
    refused: bool = False  # whether it is too like a negative example
    length: float = USUAL_PALM  # frame heights, at the usual distance
    chord: tuple[float, float] = (0, 0)  # across and down from start to end, as shares of its length
    change: Floats | None = None  # how the hand's features changed from start to end; only a motion has this
    speed: float = 0  # frame heights a second, over the middle half of its length
    is_paired: bool = False  # whether it is a gesture of two hands

    @property
    def is_straight(self) -> bool:
        return math.hypot(*self.chord) > STRAIGHT

    def overlaps(self, other: Span) -> bool:
        """Return whether the two spans have enough time in common to compete."""
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared > OVERLAP * min(self.end - self.start, other.end - other.start)


@dataclass
class Prefix:
    """A match of a gesture's beginning, which shows that the gesture may be under way."""

    gesture: str
    model: int  # the number, in the legend, of the model that matched
    start: float
    fraction: float  # how much of the gesture has been made, from 0 to 1
    odds: float  # log odds
    end: float
    patience: float  # seconds for which a hand that has stopped may still be drawing it

    @property
    def duration(self) -> float:
        """Return the seconds that the whole gesture would take at this pace."""
        return (self.end - self.start + 1e-3) / self.fraction


class Finder:
    """The base class of the two finders. It holds their models, and what they have found since the last `clear`.

    Both finders' models are numbered through in one legend, and their rows in one column. `first_model` and
    `first_row` say where this finder's begin.
    """

    def __init__(
        self, names: Sequence[str], labels: Sequence[str], points: Floats, first_model: int, first_row: int
    ) -> None:
        self.names = names  # the gesture of each model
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
        """Forget what the previous update found."""
        self.steps: list[tuple[float, Any]] = []  # for each new column of the table, its time and what `_cosines` takes
        self.best_matches: dict[int, Match] = {}  # for the snapshot, by the model's number in the legend
        self.scored_matches: list[ScoredMatch] = []  # for the decider

    def columns(self, x: float, y: float) -> list[Column]:
        """Return the table's new columns. A cell has the local cost of Alon's DP, so a match shows as a ridge."""
        columns = []
        for t, step in self.steps:
            cost = (1 - self._cosines(step)).ravel().astype(np.float32)
            columns.append(Column(t, x, y, cost, None, self.first_row))
        return columns

    def _cosines(self, step: Any) -> Floats | Singles:
        """Return the cosine between one step of the input and each row of each model."""
        raise NotImplementedError

    def _note_match(self, take: int, times: Floats, odds: float) -> None:
        """Keep a match for the snapshot, if it is its model's best. `times` says when it was in each row."""
        model = self.first_model + take
        best = self.best_matches.get(model)
        if not best or odds > best.odds:
            self.best_matches[model] = Match(times.round(3).tolist(), round(float(odds), 2))
