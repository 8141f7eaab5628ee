"""Cuts the hand's path into steps of equal length, which makes it independent of speed and frame rate."""

import math

import numpy as np

from spotting.arrays import Floats, Records
from spotting.kernels import kernel
from spotting.track import USUAL_PALM, Sample, Track

# Motion is scaled as if the hand were at the usual distance from the camera, by a gain within these limits.
MIN_GAIN = 0.6
MAX_GAIN = 5.0
PALM_AVERAGE_S = 1.0  # the palm's size is averaged over this long, since turning the hand changes it for a moment

# `t`, `x` and `y` are when and where a step ends, in frame heights at the usual distance from the camera.
# `stride` is the distance between the two samples that its end lies between.
STEP_FIELDS = np.dtype([("t", float), ("x", float), ("y", float), ("stride", float)])


def places(rows: Records) -> Floats:
    """Return the x and y of steps or frames, as (n, 2)."""
    return np.column_stack([rows["x"], rows["y"]])


class Stepper:
    """Turns the samples of one unbroken path into steps, as they arrive. Jitter smaller than a step makes none."""

    def __init__(self, length: float, first: Sample) -> None:
        self._sample = first
        self._length = length
        self._state = np.array([first.x, first.y, first.x, first.y, first.size])

    def advance(self, sample: Sample) -> Records:
        """Return the steps that end between the last sample and this one."""
        before = self._sample
        self._sample = sample
        return _walk(np.array([before.row, sample.row], float), self._length, self._state)


def steps_of(take: Track, length: float, at_least_one: bool = True) -> Records:
    """Return a whole take's first point, followed by its steps. All gaps are bridged.

    With `at_least_one`, a take that is too small for any step gets one, to where it ends.
    """
    rows = take.seen().rows
    t, x, y, size, _ = rows[0]
    state = np.array([x, y, x, y, size])
    steps = _walk(rows, length, state).tolist()
    if not steps and at_least_one:
        end_x, end_y = state[:2]
        steps = [(take.seen().t[-1], end_x, end_y, 0)]
    return np.array([(t, x, y, 0), *steps], STEP_FIELDS)


@kernel
def _walk(samples: Floats, length: float, state: Floats) -> Records:
    """Return the steps of the given length along the samples, which are rows of t, x, y, size and hand.

    `state` is updated in place, to carry over to the next call. It holds the hand's scaled x and y, the x and y of the
    last step's end, and the palm's average size.
    """
    x, y, step_x, step_y, palm = state
    steps = []
    for n in range(1, len(samples)):
        (t_before, x_before, y_before, _, _) = samples[n - 1]
        (t, x_now, y_now, size, _) = samples[n]
        dt = t - t_before
        if not math.isnan(size):
            palm = size if math.isnan(palm) else palm - (size - palm) * math.expm1(-dt / PALM_AVERAGE_S)
        gain = 1.0 if math.isnan(palm) else min(max(USUAL_PALM / palm, MIN_GAIN), MAX_GAIN)
        dx = (x_now - x_before) * gain
        dy = (y_now - y_before) * gain
        stride = math.hypot(dx, dy)
        while stride > 0 and math.hypot(x + dx - step_x, y + dy - step_y) >= length:
            # The step ends where the line between the samples leaves the circle of radius `length` round the last one.
            offset_x = x - step_x
            offset_y = y - step_y
            along = (offset_x * dx + offset_y * dy) / stride
            discriminant = max(along**2 - offset_x**2 - offset_y**2 + length**2, 0.0)
            share = min((math.sqrt(discriminant) - along) / stride, 1.0)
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
