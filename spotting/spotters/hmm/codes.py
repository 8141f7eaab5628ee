"""The vector quantiser: the hand's direction of travel, as one of sixteen codes."""

import math

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.motion.resample import Framer, directions, frames_of
from spotting.motion.steps import Stepper, places, steps_of
from spotting.track import Sample, Track
from spotting.vocabulary import Vocabulary

CODES = 16
SHORTEST_STEP = 0.005  # frame heights


def quantise(dx: Floats, dy: Floats) -> Ints:
    """Code 0 is rightwards, and they go round clockwise."""
    return np.asarray(np.rint(np.arctan2(dy, dx) * (CODES / math.tau)) % CODES, np.int64)


def step_length(vocabulary: Vocabulary, share: float) -> float:
    """A share of the takes' median diagonal. 0 stands for the paper's one code a frame."""
    diagonals = [math.hypot(*np.ptp(places(steps_of(take, 0.01)), axis=0)) for *_, take in vocabulary.takes()]
    return max(share * float(np.median(diagonals)), SHORTEST_STEP) if share and diagonals else 0


def codes_of(take: Track, step: float) -> Ints:
    """A whole take's codes, of which there is at least one."""
    if step:
        return quantise(*np.diff(places(steps_of(take, step)), axis=0).T)
    ways = directions(frames_of(take))
    moving = ways.any(axis=1)
    return quantise(*(ways[moving] if moving.any() else ways).T)


class Quantiser:
    """Follows one unbroken path."""

    def __init__(self, step: float, first: Sample) -> None:
        self._cutter = Stepper(step, first) if step else Framer(first)
        self._x = first.x
        self._y = first.y

    def advance(self, sample: Sample) -> list[tuple[float, int]]:
        """The time and code of each move up to this sample."""
        if isinstance(self._cutter, Framer):
            moves = [(f.t, f.dx, f.dy) for f in self._cutter.advance(sample) if f.dx or f.dy]
        else:
            moves = []
            for t, x, y, _ in self._cutter.advance(sample).tolist():
                moves.append((t, x - self._x, y - self._y))
                self._x = x
                self._y = y
        if not moves:
            return []
        t, dx, dy = np.array(moves).T
        return list(zip(t.tolist(), quantise(dx, dy).tolist(), strict=True))
