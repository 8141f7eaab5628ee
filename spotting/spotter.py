"""The interface of every spotter, and the values that pass through it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from spotting.arrays import Floats
from spotting.track import Sample


@dataclass(frozen=True)
class Detection:
    """A gesture from `start` to `end`, reported at `at`, in stream seconds. `score` is from 0 to 1."""

    gesture: str
    start: float
    end: float
    at: float
    score: float


class Settings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """What every method can be told. Each extends this with its own parameters."""

    sensitivity: float = Field(
        default=0, ge=-1, le=1, description="Higher misses fewer gestures, lower fires less by chance."
    )


@dataclass(frozen=True)
class Model:
    """What one table matches the input against: a take, or a form of a gesture."""

    gesture: str
    label: str
    points: Floats  # (rows, 2): where on the stroke each row lies
    rows: slice  # its cells within a column


@dataclass(frozen=True)
class Legend:
    """How to read a spotter's snapshots."""

    models: Sequence[Model]
    shades: tuple[float, float]  # the costs of a very good cell and of a hopeless one
    trace: str  # what the traces measure
    trace_range: tuple[float, float]  # how far below and above the threshold they are of interest
    fires_above: bool  # whether a gesture fires above the threshold, or below
    anchored: bool = False  # whether gestures must be drawn where they were taught
    supergestures: Mapping[str, Sequence[str]] | None = None  # the lists that it has learned, if it keeps any


SAME_COLUMN = -1


@dataclass(frozen=True)
class Column:
    """One step of every model's table, at the time and place of the input that it consumed."""

    t: float
    x: float
    y: float
    cost: NDArray[np.float32]  # cumulative; infinite where pruned
    # Where each cell's best path comes from: so many rows down in the column before, or the row below
    # in the SAME_COLUMN. A path starts where this leads out of the model.
    back: NDArray[np.int8]


@dataclass(frozen=True)
class Candidate:
    gesture: str
    start: float
    end: float
    reason: str  # why it hasn't been reported, or what became of it


@dataclass(frozen=True)
class Snapshot:
    """A spotter's state after its latest update."""

    columns: Sequence[Column]  # those that the update added
    progress: Mapping[str, float]  # how much of each gesture under way has been drawn, from 0 to 1
    leader: int | None  # the model that best explains the motion under way
    traces: Mapping[str, float]  # for each gesture that has a complete path
    threshold: float
    waiting: Sequence[Candidate]
    dropped: Sequence[Candidate]  # by the latest update
    pruned: float = 0  # the share of all cells so far
    near_miss: str = ""  # why the motion that has just ended wasn't reported


class Spotter(Protocol):
    @property
    def legend(self) -> Legend: ...

    def update(self, sample: Sample) -> list[Detection]:
        """Take the next sample, and return what has just been decided."""

    def flush(self) -> list[Detection]:
        """End the stream and return what was still undecided. A new stream may follow."""

    def snapshot(self) -> Snapshot:
        """What there is to draw. Looking changes nothing."""


def spot(spotter: Spotter, samples: Iterable[Sample]) -> Iterator[Detection]:
    """The gestures in a whole stream."""
    for sample in samples:
        yield from spotter.update(sample)
    yield from spotter.flush()
