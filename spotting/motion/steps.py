"""Cuts the hand's path into steps of equal length, which makes it independent of speed and frame rate."""

import math

import numpy as np

from spotting.arrays import Floats, Records
from spotting.kernels import kernel
from spotting.track import USUAL_PALM, Sample, Track

GAINS = (0.6, 5.0)
PALM_AVERAGE_S = 1.0  # turning the hand changes its measured size for a moment


# When and where each step ends, in frame heights at the usual distance from the camera,
# and how far apart the two samples are that it lies between.
STEP_FIELDS = np.dtype([("t", float), ("x", float), ("y", float), ("stride", float)])


def places(rows: Records) -> Floats:
    """Of steps or frames, as (n, 2)."""
    return np.column_stack([rows["x"], rows["y"]])


class Stepper:
    """Follows one unbroken path. Jitter smaller than a step makes none."""

    def __init__(self, length: float, first: Sample) -> None:
        self._sample = first
        self._length = length
        self._state = np.array([first.x, first.y, first.x, first.y, first.size])

    def advance(self, sample: Sample) -> Records:
        """The steps that end between the last sample and this one."""
        before = self._sample
        self._sample = sample
        return _walk(np.array([before.row, sample.row], float), self._length, self._state)


def steps_of(take: Track, length: float, at_least_one: bool = True) -> Records:
    """A whole take's first point and its steps. All gaps are bridged."""
    rows = take.seen().rows
    t, x, y, size, _ = rows[0]
    state = np.array([x, y, x, y, size])
    steps = _walk(rows, length, state).tolist() or ([(take.seen().t[-1], *state[:2], 0)] if at_least_one else [])
    return np.array([(t, x, y, 0), *steps], STEP_FIELDS)


@kernel
def _walk(samples: Floats, length: float, state: Floats) -> Records:
    """`state` carries over: the hand's scaled position, the last step's, and the palm's average size."""
    x, y, step_x, step_y, palm = state
    steps = []
    for n in range(1, len(samples)):
        (t_before, x_before, y_before, _, _) = samples[n - 1]
        (t, x_now, y_now, size, _) = samples[n]
        dt = t - t_before
        if not math.isnan(size):
            palm = size if math.isnan(palm) else palm - (size - palm) * math.expm1(-dt / PALM_AVERAGE_S)
        gain = 1.0 if math.isnan(palm) else min(max(USUAL_PALM / palm, GAINS[0]), GAINS[1])
        dx = (x_now - x_before) * gain
        dy = (y_now - y_before) * gain
        stride = math.hypot(dx, dy)
        while stride > 0 and math.hypot(x + dx - step_x, y + dy - step_y) >= length:
            # Where the line between the samples leaves the circle round the last step.
            ox = x - step_x
            oy = y - step_y
            along = (ox * dx + oy * dy) / stride
            share = min((math.sqrt(max(along**2 - ox**2 - oy**2 + length**2, 0.0)) - along) / stride, 1.0)
            step_x = x + share * dx
            step_y = y + share * dy
            steps.append((t - (1 - share) * dt, step_x, step_y, stride))
        x = x + dx
        y = y + dy
    state[0] = x
    state[1] = y
    state[2] = step_x
    state[3] = step_y
    state[4] = palm
    result = np.empty(len(steps), STEP_FIELDS)
    for n, step in enumerate(steps):
        result[n].t, result[n].x, result[n].y, result[n].stride = step
    return result
