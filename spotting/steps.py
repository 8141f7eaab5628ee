"""Cuts the hand's path into steps of equal length, which makes it independent of speed and frame rate."""

import math
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats
from spotting.track import Sample, Track

MAX_GAP_S = 0.45  # a hand lost for longer has left; a shorter loss is bridged with a straight line
LEAP = 0.3  # frame heights between two samples, plus FASTEST for the time between, that no hand travels
FASTEST = 6.0  # frame heights a second

USUAL_PALM = 0.15  # frame heights, at a desk; motion is scaled as if every hand were this far away
GAINS = (0.6, 5.0)
PALM_AVERAGE_S = 1.0  # turning the hand changes its measured size for a moment


def breaks(before: Sample, sample: Sample) -> bool:
    """Whether two samples with a hand belong to separate paths."""
    dt = sample.t - before.t
    travel = math.hypot(sample.x - before.x, sample.y - before.y)
    return not 0 <= dt <= MAX_GAP_S or sample.hand != before.hand or travel > LEAP + FASTEST * dt


class Step(NamedTuple):
    """The end of a step. Lengths are frame heights at the usual distance from the camera."""

    t: float
    x: float
    y: float
    stride: float  # the distance between the two samples that it lies between


class Stepper:
    """Follows one unbroken path. Jitter smaller than a step makes none."""

    def __init__(self, length: float, first: Sample) -> None:
        self._length = length
        self._palm = first.size
        self.sample = first
        self.x, self.y = first.x, first.y  # the hand, after scaling
        self.last = Step(first.t, first.x, first.y, 0.0)

    def advance(self, sample: Sample) -> list[Step]:
        before, self.sample = self.sample, sample
        gain = self._gain(sample.size, sample.t - before.t)
        dx, dy = (sample.x - before.x) * gain, (sample.y - before.y) * gain
        x, y = self.x, self.y
        self.x, self.y = x + dx, y + dy
        stride = math.hypot(dx, dy)
        steps = []
        while stride and math.hypot(self.x - self.last.x, self.y - self.last.y) >= self._length:
            # Where the line between the samples leaves the circle round the last step.
            ox, oy = x - self.last.x, y - self.last.y
            along = (ox * dx + oy * dy) / stride
            reach = math.sqrt(max(along**2 - ox**2 - oy**2 + self._length**2, 0)) - along
            share = min(reach / stride, 1)
            self.last = Step(before.t + share * (sample.t - before.t), x + share * dx, y + share * dy, stride)
            steps.append(self.last)
        return steps

    def _gain(self, palm: float, dt: float) -> float:
        if math.isnan(self._palm):
            self._palm = palm
        elif not math.isnan(palm):
            self._palm += (palm - self._palm) * -math.expm1(-dt / PALM_AVERAGE_S)
        return 1.0 if math.isnan(self._palm) else min(max(USUAL_PALM / self._palm, GAINS[0]), GAINS[1])


def steps_of(take: Track, length: float) -> Floats:
    """A whole take's steps, from its first point, as (n, 4) rows. All gaps are bridged; n is at least 2."""
    first, *rest = take.seen()
    stepper = Stepper(length, first)
    steps = [stepper.last, *(step for sample in rest for step in stepper.advance(sample))]
    if len(steps) == 1:
        steps.append(Step(stepper.sample.t, stepper.x, stepper.y, 0.0))
    return np.array(steps)
