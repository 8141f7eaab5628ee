"""Resamples the hand's path at a fixed rate, because the papers count frames and cameras differ."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Records
from spotting.track import Sample, Track

FRAME_S = 1 / 30  # the rate of Alon et al.
EARLY_S = FRAME_S / 4  # so that a camera at the same rate gives one frame for each sample
DIRECTION_FRAMES = 3  # between two frames, a slow hand's direction is mostly jitter
LEAST_SPEED = 0.1  # frame heights a second, below which there is no direction


class Frame(NamedTuple):
    """A position, and a unit direction that is (0, 0) where the hand is too slow to have one."""

    t: float
    x: float
    y: float
    dx: float = 0.0
    dy: float = 0.0


FRAME_FIELDS = np.dtype([(name, float) for name in Frame._fields])


class Framer:
    """Follows one unbroken path."""

    def __init__(self, first: Sample, direction_frames: int = DIRECTION_FRAMES) -> None:
        self._sample = first
        self._start = first.t
        self._count = 0
        self._recent: deque[Frame] = deque(maxlen=direction_frames)

    def advance(self, sample: Sample) -> list[Frame]:
        """The frames up to this sample. Give it the first sample too."""
        before = self._sample
        self._sample = sample
        frames = []
        while (t := self._start + self._count * FRAME_S) <= sample.t + EARLY_S:
            share = (t - before.t) / (sample.t - before.t) if t < sample.t else 1
            x = before.x + share * (sample.x - before.x)
            y = before.y + share * (sample.y - before.y)
            dx, dy = (x - self._recent[0].x, y - self._recent[0].y) if self._recent else (0, 0)
            travel = math.hypot(dx, dy)
            moving = travel > LEAST_SPEED * FRAME_S * len(self._recent)
            frames.append(Frame(min(t, sample.t), x, y, *((dx / travel, dy / travel) if moving else ())))
            self._recent.append(frames[-1])
            self._count += 1
        return frames


def frames_of(take: Track, direction_frames: int = DIRECTION_FRAMES) -> Records:
    """What a Framer makes of a whole take, all at once. All gaps are bridged."""
    seen = take.seen()
    numbers = np.arange(int((seen.duration + EARLY_S) / FRAME_S) + 1)
    frames = np.zeros(len(numbers), FRAME_FIELDS)
    ticks = seen.t[0] + numbers * FRAME_S
    frames["t"] = t = np.minimum(ticks, seen.t[np.searchsorted(seen.t[:-1] + EARLY_S, ticks)])
    frames["x"], frames["y"] = x, y = [np.interp(t, seen.t, axis) for axis in seen.xy.T]
    back = np.minimum(numbers, direction_frames)
    dx = x - x[numbers - back]
    dy = y - y[numbers - back]
    travel = np.sqrt(dx * dx + dy * dy)
    travel[travel <= LEAST_SPEED * FRAME_S * back] = np.inf
    frames["dx"] = dx / travel
    frames["dy"] = dy / travel
    return frames


def directions(frames: Records) -> Floats:
    return np.column_stack([frames["dx"], frames["dy"]])
