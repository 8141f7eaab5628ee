"""Cuts the hand's path into steps of equal length, which makes it independent of speed and frame rate."""

import math

import numpy as np

from spotting.arrays import Floats
from spotting.kernels import kernel
from spotting.track import Sample, Track

MAX_GAP_S = 0.45  # a hand lost for longer has left; a shorter loss is bridged with a straight line
LEAP = 0.3  # frame heights between two samples, plus FASTEST for the time between, that no hand travels
FASTEST = 6.0  # frame heights a second

USUAL_PALM = 0.15  # frame heights, at a desk; motion is scaled as if every hand were this far away
GAINS = (0.6, 5.0)
PALM_AVERAGE_S = 1.0  # turning the hand changes its measured size for a moment


def breaks(before: Sample, sample: Sample) -> bool:
    """Whether the path whose last sample with a hand was `before` has ended by `sample`."""
    dt = sample.t - before.t
    if not sample.seen:
        return dt > MAX_GAP_S
    travel = math.hypot(sample.x - before.x, sample.y - before.y)
    return not 0 <= dt <= MAX_GAP_S or sample.hand != before.hand or travel > LEAP + FASTEST * dt


# The columns of an array of steps: where each ends, in frame heights at the usual distance from the camera,
# and how far apart the two samples are that it lies between.
T, X, Y, STRIDE = range(4)


class Stepper:
    """Follows one unbroken path. Jitter smaller than a step makes none."""

    def __init__(self, length: float, first: Sample) -> None:
        self.sample = first
        self._length = length
        self._state = np.array([first.x, first.y, first.x, first.y, first.size])

    def advance(self, sample: Sample) -> Floats:
        """The steps that end between the last sample and this one."""
        before, self.sample = self.sample, sample
        return _walk(np.array([before, sample], float), self._length, self._state)


def steps_of(take: Track, length: float) -> Floats:
    """A whole take's first point and its steps, of which there is at least one. All gaps are bridged."""
    rows = take.seen().rows
    t, x, y, size, _ = rows[0]
    state = np.array([x, y, x, y, size])
    steps = _walk(rows, length, state)
    return np.vstack([[t, x, y, 0], steps if len(steps) else [rows[-1, 0], *state[:2], 0]])


@kernel
def _walk(samples: Floats, length: float, state: Floats) -> Floats:
    """`state` carries over: the hand's scaled position, the last step's, and the palm's average size."""
    x, y, step_x, step_y, palm = state
    steps = []
    for n in range(1, len(samples)):
        dt, size = samples[n, 0] - samples[n - 1, 0], samples[n, 3]
        if not math.isnan(size):
            palm = size if math.isnan(palm) else palm - (size - palm) * math.expm1(-dt / PALM_AVERAGE_S)
        gain = 1.0 if math.isnan(palm) else min(max(USUAL_PALM / palm, GAINS[0]), GAINS[1])
        dx, dy = (samples[n, 1] - samples[n - 1, 1]) * gain, (samples[n, 2] - samples[n - 1, 2]) * gain
        stride = math.hypot(dx, dy)
        while stride > 0 and math.hypot(x + dx - step_x, y + dy - step_y) >= length:
            # Where the line between the samples leaves the circle round the last step.
            ox, oy = x - step_x, y - step_y
            along = (ox * dx + oy * dy) / stride
            share = min((math.sqrt(max(along**2 - ox**2 - oy**2 + length**2, 0.0)) - along) / stride, 1.0)
            step_x, step_y = x + share * dx, y + share * dy
            steps.append((samples[n, 0] - (1 - share) * dt, step_x, step_y, stride))
        x, y = x + dx, y + dy
    state[0], state[1], state[2], state[3], state[4] = x, y, step_x, step_y, palm
    result = np.empty((len(steps), 4))
    for n, step in enumerate(steps):
        result[n, T], result[n, X], result[n, Y], result[n, STRIDE] = step
    return result
