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
    """Return the code of each direction. Code 0 is rightwards, and the codes go round clockwise."""
    return np.asarray(np.rint(np.arctan2(dy, dx) * (CODES / math.tau)) % CODES, np.int64)


def step_length(vocabulary: Vocabulary, share: float) -> float:
    """Return the travel for each code, in frame heights: a share of the median diagonal of the takes' bounding boxes.

    A length of 0 stands for the paper's one code a frame.
    """
    diagonals = []
    for _gesture, _name, take in vocabulary.takes():
        width, height = np.ptp(places(steps_of(take, 0.01)), axis=0)
        diagonals.append(math.hypot(width, height))
    if not share or not diagonals:
        return 0
    return max(share * float(np.median(diagonals)), SHORTEST_STEP)


def codes_of(take: Track, step: float) -> Ints:
    """Return a whole take's codes, of which there is at least one. `step` is as `step_length` gives it."""
    if step:
        moves = np.diff(places(steps_of(take, step)), axis=0)
    else:
        moves = directions(frames_of(take))
        is_moving = moves.any(axis=1)
        if is_moving.any():
            moves = moves[is_moving]
    dx, dy = moves.T
    return quantise(dx, dy)


class Quantiser:
    """Turns one unbroken path into codes as its samples come, just as `codes_of` does for a whole take."""

    def __init__(self, step: float, first: Sample) -> None:
        self._resampler = Stepper(step, first) if step else Framer(first)
        # Where the latest step ended.
        self._x = first.x
        self._y = first.y

    def advance(self, sample: Sample) -> list[tuple[float, int]]:
        """Return the time and code of each move up to this sample."""
        if isinstance(self._resampler, Framer):
            frames = self._resampler.advance(sample)
            moves = [(frame.t, frame.dx, frame.dy) for frame in frames if frame.dx or frame.dy]
        else:
            moves = []
            for t, x, y, _ in self._resampler.advance(sample).tolist():
                moves.append((t, x - self._x, y - self._y))
                self._x = x
                self._y = y
        if not moves:
            return []
        times, dx, dy = np.array(moves).T
        return list(zip(times.tolist(), quantise(dx, dy).tolist(), strict=True))
