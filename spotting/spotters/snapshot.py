"""What a spotter shows of its state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from spotting.arrays import Floats, Ints
from spotting.vocabulary import Pair
from spotting.vocabulary.supergestures import Part


class Shared:
    """A base for objects that never change. `deepcopy` leaves them, so the spotters of several hands share them."""

    def __deepcopy__(self, _memo: object) -> Self:
        return self


@dataclass(frozen=True)
class Model(Shared):
    """What one table matches the input against: a take, or a form of a gesture."""

    gesture: str
    label: str
    points: Floats  # (rows, 2): where on the stroke each row lies
    rows: slice  # its cells within a column


@dataclass(frozen=True)
class Legend(Shared):
    """How to read a spotter's snapshots."""

    models: Sequence[Model]
    shades: tuple[float, float]  # the costs of a very good cell and of a hopeless one
    trace: str  # what the traces measure
    trace_range: tuple[float, float]  # how far below and above the threshold they are of interest
    fires_above: bool  # whether a gesture fires above the threshold, or below
    rows: str = "frames"  # the word for a model's rows
    cost: str = "cost so far"  # the words for what a cell holds
    blank: str = "pruned"  # the words for a blank cell
    anchored: bool = False  # whether gestures must be drawn where they were taught
    supergestures: Mapping[str, Sequence[str]] | None = None  # the spotter's supergesture lists, if it keeps any
    parts: Mapping[Pair, Part] = field(default_factory=dict)  # where an inner gesture lies in its outer one, if known
    unused: Sequence[str] = ()  # the gestures that the spotter can't use
    poses: Sequence[str] = ()  # the gestures that can be held
    paired: Sequence[str] = ()  # the gestures that need two hands


SAME_COLUMN = -1  # in `Column.back`, a step from the row below in the same column


@dataclass(frozen=True)
class Column:
    """One step of some models' tables, at the time and place of the input that it consumed."""

    t: float
    x: float
    y: float
    cost: NDArray[np.float32]  # as the legend says; infinite where pruned
    # Where each cell's best path comes from: so many rows down in the column before, or the row below
    # in the SAME_COLUMN. A path starts where this leads out of the model. A method that gives matches has none.
    back: NDArray[np.int8] | None
    first: int = 0  # the index, among all models' rows, of the column's first cell

    def cells(self, model: Model) -> slice | None:
        """Return the slice of this column that holds a model's cells, or None if the column lacks them."""
        start = model.rows.start - self.first
        stop = model.rows.stop - self.first
        return slice(start, stop) if start >= 0 and stop <= len(self.cost) else None


@dataclass(frozen=True)
class Match:
    """A path through one model's table."""

    times: list[float]  # the time at which the path is in each row
    odds: float


class Fate(Enum):
    """Why a candidate hasn't been reported, or what became of it. The braces stand for another gesture."""

    QUEUED = "is waiting: {} comes first"
    SUPERGESTURE = "is waiting: {} is still possible"
    ACTIVE_PATH = "is waiting: a path of {} is still active"
    BETTER_END = "is waiting: a better end may come"
    UNFINISHED = "is waiting: it may not be finished"
    MAY_GO_ON = "is waiting: what follows may be part of it"
    REPLACED = "replaced by {}"
    WAY_BACK = "is only the way back from {}"
    SAME_WAVE = "is part of the wave {}"
    NOT_LET_GO = "is how the hand stayed after {}"
    RAISED = "is only the hand being raised"
    LOWERED = "is only the hand being lowered"
    PASSING = "is only a hand passing by"
    WAVING = "is only part of a wave"
    EVERYDAY = "is waiting: it may be everyday motion"
    NEGATIVE = "is too like a negative example"
    LOSES = "loses to {}"
    TOO_QUICK = "is too quick, beside its takes"
    TOO_SLOW = "is too slow, beside its takes"
    NOT_SLOWING = "doesn't count: the hand didn't slow down at its end"


@dataclass(frozen=True)
class Span:
    """A gesture between two times of the stream, in seconds."""

    gesture: str
    start: float
    end: float

    def because(self, fate: Fate, other: str = "", rule: str = "") -> "Candidate":
        """Return this span as a candidate whose reason is `fate`.

        `other` is the gesture that the fate names, and `rule` is the paper's name for the rule that applies.
        """
        reason = fate.value.format(other)
        if rule:
            reason += f" ({rule})"
        return Candidate(self.gesture, self.start, self.end, reason)


@dataclass(frozen=True)
class Candidate(Span):
    reason: str  # why the gesture is waiting or was dropped, in words for the user


@dataclass(frozen=True)
class Snapshot:
    """A spotter's state after its latest update."""

    columns: Sequence[Column]  # the columns that the update added
    progress: Mapping[str, float]  # how much of each gesture under way has been drawn, from 0 to 1
    leader: int | None  # the model that best explains the motion under way
    traces: Mapping[str, float]  # what `Legend.trace` names, for each gesture that has a complete path
    threshold: float
    waiting: Sequence[Candidate]  # the candidates that are still undecided
    dropped: Sequence[Candidate]  # the candidates that the update dropped
    pruned: float = 0  # the share of all cells so far that were pruned
    near_miss: str = ""  # why the motion that has just ended wasn't reported
    hand: int | None = None  # the number of the hand that the snapshot shows
    matches: Mapping[int, Match] = field(default_factory=dict)  # by model, the matches that the update found
    fired: Mapping[str, int] = field(default_factory=dict)  # for each gesture just reported, the model that fired


BLANK = Snapshot(columns=[], progress={}, leader=None, traces={}, threshold=0, waiting=[], dropped=[])


def predecessors(
    before: Floats, cost: Floats, first_rows: Ints, stay: Floats | float = 0, climb: Floats | float = 0
) -> NDArray[np.int8]:
    """Return `Column.back` for Eq. 1 of Alon et al., worked out afterwards so that the kernels needn't store it.

    `before` is the previous column and `cost` the new one. `stay` and `climb` are infinite where the transitions
    from the same row and from the same column are pruned.
    """
    diagonal = np.roll(before, 1)
    diagonal[first_rows] = -np.inf  # a path in a model's first row always starts there
    left = before + stay
    below = np.roll(cost, 1) + climb
    cheapest = np.stack([diagonal, left, below]).argmin(axis=0)
    return np.asarray(np.array([1, 0, SAME_COLUMN], np.int8)[cheapest])
