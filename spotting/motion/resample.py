"""Resamples the hand's path at a fixed rate, because the papers count frames and cameras differ."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Records
from spotting.track import Sample, Track

FRAME_S = 1 / 30  # the rate of Alon et al.
DIRECTION_FRAMES = 3  # between two frames, a slow hand's direction is mostly jitter
LEAST_SPEED = 0.1  # frame heights a second, below which there is no direction


class Frame(NamedTuple):
    """A position, and a unit direction that is (0, 0) where the hand is too slow to have one."""

    t: float
    x: float
    y: float
    dx: float = 0.0
    dy: float = 0.0


class Framer:
    """Follows one unbroken path."""

    def __init__(self, first: Sample) -> None:
        self._sample = first
        self._start, self._count = first.t, 0
        self._recent: deque[Frame] = deque(maxlen=DIRECTION_FRAMES)

    def advance(self, sample: Sample) -> list[Frame]:
        """The frames up to this sample. Give it the first sample too."""
        before, self._sample = self._sample, sample
        frames = []
        # A little early, so that a camera at the same rate gives one frame for each sample.
        while (t := self._start + self._count * FRAME_S) <= sample.t + FRAME_S / 4:
            share = (t - before.t) / (sample.t - before.t) if t < sample.t else 1
            x, y = before.x + share * (sample.x - before.x), before.y + share * (sample.y - before.y)
            dx, dy = (x - self._recent[0].x, y - self._recent[0].y) if self._recent else (0, 0)
            travel = math.hypot(dx, dy)
            moving = travel > LEAST_SPEED * FRAME_S * len(self._recent)
            frames.append(Frame(min(t, sample.t), x, y, *((dx / travel, dy / travel) if moving else ())))
            self._recent.append(frames[-1])
            self._count += 1
        return frames


def frames_of(take: Track) -> Records:
    """A whole take's frames. All gaps are bridged."""
    samples = list(take.seen())
    framer = Framer(samples[0])
    return np.array(
        [frame for sample in samples for frame in framer.advance(sample)], [(name, float) for name in Frame._fields]
    )


def directions(frames: Records) -> Floats:
    return np.column_stack([frames["dx"], frames["dy"]])
