"""Resamples the hand's path at a fixed rate, because the papers count frames and cameras differ."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Records
from spotting.track import Sample, Track

FRAME_S = 1 / 30  # the rate of Alon et al.
EARLY_S = FRAME_S / 4  # a frame may be made this early, so that a camera at the same rate gives one for each sample
DIRECTION_FRAMES = 3  # direction is taken over this many frames, since from one to the next it is mostly jitter
MIN_SPEED = 0.1  # frame heights a second, below which there is no direction


class Frame(NamedTuple):
    """A position, and a unit direction that is (0, 0) where the hand is too slow to have one."""

    t: float
    x: float
    y: float
    dx: float = 0.0
    dy: float = 0.0


FRAME_FIELDS = np.dtype([(name, float) for name in Frame._fields])


class Framer:
    """Turns the samples of one unbroken path into frames, as they arrive."""

    def __init__(self, first: Sample, direction_frames: int = DIRECTION_FRAMES) -> None:
        self._sample = first
        self._start = first.t
        self._frames_made = 0
        self._recent: deque[Frame] = deque(maxlen=direction_frames)

    @property
    def _next_frame_at(self) -> float:
        return self._start + self._frames_made * FRAME_S

    def advance(self, sample: Sample) -> list[Frame]:
        """Return the frames that are due by this sample. The path's first sample must be passed in too."""
        before = self._sample
        self._sample = sample
        frames = []
        while self._next_frame_at <= sample.t + EARLY_S:
            t = self._next_frame_at
            share = (t - before.t) / (sample.t - before.t) if t < sample.t else 1
            x = before.x + share * (sample.x - before.x)
            y = before.y + share * (sample.y - before.y)
            dx, dy = self._direction_to(x, y)
            frame = Frame(min(t, sample.t), x, y, dx, dy)
            frames.append(frame)
            self._recent.append(frame)
            self._frames_made += 1
        return frames

    def _direction_to(self, x: float, y: float) -> tuple[float, float]:
        """Return the unit direction from the oldest recent frame to a point, or (0, 0) if the hand is too slow."""
        if self._recent:
            dx = x - self._recent[0].x
            dy = y - self._recent[0].y
            travel = math.hypot(dx, dy)
            if travel > MIN_SPEED * FRAME_S * len(self._recent):
                return dx / travel, dy / travel
        return 0.0, 0.0


def frames_of(take: Track, direction_frames: int = DIRECTION_FRAMES) -> Records:
    """Return the frames that a Framer would make of a whole take, all at once. All gaps are bridged."""
    seen = take.seen()
    indices = np.arange(int((seen.duration + EARLY_S) / FRAME_S) + 1)
    due_times = seen.t[0] + indices * FRAME_S
    # As in a Framer, a frame that a sample makes early has that sample's time.
    making_samples = np.searchsorted(seen.t[:-1] + EARLY_S, due_times)
    t = np.minimum(due_times, seen.t[making_samples])
    x = np.interp(t, seen.t, seen.xy[:, 0])
    y = np.interp(t, seen.t, seen.xy[:, 1])

    frames_back = np.minimum(indices, direction_frames)
    dx = x - x[indices - frames_back]
    dy = y - y[indices - frames_back]
    travel = np.sqrt(dx * dx + dy * dy)
    travel[travel <= MIN_SPEED * FRAME_S * frames_back] = np.inf  # which makes the direction (0, 0)

    frames = np.zeros(len(indices), FRAME_FIELDS)
    frames["t"] = t
    frames["x"] = x
    frames["y"] = y
    frames["dx"] = dx / travel
    frames["dy"] = dy / travel
    return frames


def directions(frames: Records) -> Floats:
    """Return the frames' unit directions, as (n, 2)."""
    return np.column_stack([frames["dx"], frames["dy"]])
