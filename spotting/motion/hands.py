"""Describes the whole hand as a row of features, 25 times a second.

Lengths are in palm lengths, so the hand's distance from the camera doesn't matter.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Singles
from spotting.kernels import kernel, subkernel
from spotting.landmarks import INDEX_TIP, LITTLE_TIP, MIDDLE_TIP, PALM, RING_TIP, THUMB_TIP, WRIST
from spotting.track import Sample, Track

FRAME_S = 0.04
KEPT = 200  # how many of a stream's latest frames are kept
SIZE_AVERAGE_S = 0.5  # the palm's size is averaged over this long, since turning the hand changes it for a moment
JITTER = 0.12  # the features may wander within this distance without adding to the travel

# Where each group of features starts.
PLACE = 0  # the palm's x and y, and how near it is to the camera
TIPS = 3  # x and y, from the palm, of the thumb's tip, the index tip, and the other three together
SHAPE = 9  # the distances of DISTANCES, which turning or mirroring the hand doesn't change
FACING = 21  # unit vectors from the wrist to the middle knuckle, and across the knuckles
FEATURES = 27  # how many there are in all

PALM_XY = slice(PLACE, PLACE + 2)
INDEX_TIP_XY = slice(TIPS + 2, TIPS + 4)

# The pairs of landmarks whose distances describe the hand's shape.
DISTANCES = np.array(
    [
        *[(4, 0), (4, 17), (4, 5), (4, 8), (4, 12)],  # from the thumb's tip to the palm and two fingertips
        *[(8, 0), (12, 0), (16, 0), (20, 0)],  # how far each finger reaches
        *[(8, 12), (12, 16), (16, 20)],  # the gaps between the fingertips
    ]
)

# Features are stored multiplied by these weights, so that a plain Euclidean distance weighs them.
NEARNESS_WEIGHT = 0.7
TIPS_WEIGHT = 0.6
SHAPE_WEIGHT = 0.5
FACING_WEIGHT = 0.5
DEPTH_WEIGHT = 0.7  # depth is noisy, so it counts for less

# Multiplying a row of features by this negates every x, which gives the hand's mirror image.
MIRROR = np.ones(FEATURES)
MIRROR[[PLACE, TIPS, TIPS + 2, TIPS + 4, FACING, FACING + 3]] = -1


class Frames(NamedTuple):
    """The features of one hand over time, FRAME_S apart."""

    t: Floats
    values: Floats  # (frames, FEATURES)
    travel: Floats  # for each frame, how far the features have moved up to it

    def part(self, start: int, end: int) -> "Frames":
        return Frames(self.t[start:end], self.values[start:end], self.travel[start:end])


class HandFramer:
    """Turns the landmarks of one unbroken path into smoothed frames at a fixed rate, as they arrive."""

    def __init__(self, first: Sample, kept: int = KEPT) -> None:
        self._kept = kept
        self._start = first.t
        self._frames_made = 0
        # These four describe the latest sample.
        self._t = first.t
        self._average_size = 0.0
        self._features = np.zeros(FEATURES)
        self._palm = np.zeros(2)
        # These two are the state of `_smooth`.
        self._recent = np.zeros((3, FEATURES))
        self._anchor = np.zeros(FEATURES)
        # The buffer has room for twice the kept frames, so that they seldom need to be moved.
        self._buffer = Frames(np.empty(2 * kept), np.empty((2 * kept, FEATURES)), np.empty(2 * kept))
        self._filled = 0

    @property
    def frames(self) -> Frames:
        """The latest frames, up to `kept` of them."""
        return self._buffer.part(max(self._filled - self._kept, 0), self._filled)

    @property
    def _next_frame_at(self) -> float:
        return self._start + self._frames_made * FRAME_S

    def advance(self, t: float, landmarks: Singles) -> Iterator[Frames]:
        """Add the frames that are due by the time `t`, and yield `frames` after each. The caller must exhaust it."""
        previous = self._features.copy()
        elapsed_s = t - self._t
        self._average_size = _update_features(landmarks, elapsed_s, self._average_size, self._palm, self._features)
        if self._frames_made == 0:
            previous = self._features
            self._recent[:] = self._features
            self._anchor[:] = self._features
        while self._next_frame_at <= t + FRAME_S / 4:
            due = self._next_frame_at
            share = 1 - (t - due) / elapsed_s if due < t else 1.0
            interpolated = previous + share * (self._features - previous)
            if self._filled == len(self._buffer.t):  # move the newer half to the front
                self._buffer = Frames(*(np.roll(column, self._kept, axis=0) for column in self._buffer))
                self._filled = self._kept
            _smooth(interpolated, self._recent, self._anchor, self._buffer, self._filled)
            self._buffer.t[self._filled] = max(due - FRAME_S, self._start)  # smoothing delays it by a frame
            self._filled += 1
            self._frames_made += 1
            yield self.frames
        self._t = t


def fingertip(values: Floats) -> Floats:
    """Return the x and y of the index fingertip for each row of features, in palm lengths."""
    return values[..., PALM_XY] + values[..., INDEX_TIP_XY] / TIPS_WEIGHT


def hand_frames(take: Track) -> Frames | None:
    """Return the frames of a whole take, with all gaps bridged, or None unless most of it has landmarks."""
    known = take[take.has_landmarks]
    if known.landmarks is None or 2 * len(known) <= len(take.seen()):
        return None
    framer = HandFramer(next(iter(known)), kept=int(known.duration / FRAME_S) + 4)
    readings = list(zip(known.t.tolist(), known.landmarks, strict=True))
    readings.append((known.t[-1] + FRAME_S, known.landmarks[-1]))  # the last again, so that the smoothing reaches it
    for t, landmarks in readings:
        list(framer.advance(t, landmarks))
    return framer.frames


@kernel
def _update_features(points: Singles, elapsed_s: float, average_size: float, palm: Floats, features: Floats) -> float:
    """Bring `features` and the `palm`'s centre up to date from new landmarks, and return the palm's new average size.

    `average_size` is 0 for a path's first landmarks.
    """
    size = 1e-6
    x = points[WRIST, 0] / 5.0
    y = points[WRIST, 1] / 5.0
    for knuckle in PALM[1:]:
        size += _distance(points, knuckle, WRIST) / 4
        x = x + points[knuckle, 0] / 5
        y = y + points[knuckle, 1] / 5
    if average_size:
        average_size -= (size - average_size) * math.expm1(-elapsed_s / SIZE_AVERAGE_S)
        features[PLACE] += (x - palm[0]) / average_size
        features[PLACE + 1] += (y - palm[1]) / average_size
    palm[0] = x
    palm[1] = y
    features[PLACE + 2] = NEARNESS_WEIGHT * math.log(size)
    for axis in range(2):
        thumb = np.float64(points[THUMB_TIP, axis])
        index = np.float64(points[INDEX_TIP, axis])
        others = (points[MIDDLE_TIP, axis] + points[RING_TIP, axis] + points[LITTLE_TIP, axis]) / 3.0
        for n, tip in enumerate((thumb, index, others)):
            features[TIPS + 2 * n + axis] = TIPS_WEIGHT * (tip - palm[axis]) / size
    for n, (a, b) in enumerate(DISTANCES):
        features[SHAPE + n] = SHAPE_WEIGHT * _distance(points, a, b) / size
    # From the wrist to the middle knuckle, and from the index finger's knuckle to the little finger's.
    for n, (a, b) in enumerate(((0, 9), (5, 17))):
        for axis, weight in enumerate((1.0, 1.0, DEPTH_WEIGHT)):
            direction = (points[b, axis] - points[a, axis]) / (_distance(points, a, b) + 1e-6)
            features[FACING + 3 * n + axis] = FACING_WEIGHT * weight * direction
    return average_size or size  # the first size starts the average


@subkernel
def _distance(points: Singles, a: int, b: int) -> float:
    dx = points[a, 0] - points[b, 0]
    dy = points[a, 1] - points[b, 1]
    dz = points[a, 2] - points[b, 2]
    return math.sqrt(dx * dx + dy * dy + dz * dz)


@kernel
def _smooth(values: Floats, recent: Floats, anchor: Floats, frames: Frames, n: int) -> None:
    """Write frame n's values and travel. Its values are a weighted mean of `values` and the two rows before.

    Travel is that of `anchor`, which the values drag along only once they are more than JITTER away from it.
    """
    for f in range(FEATURES):
        recent[0, f], recent[1, f], recent[2, f] = recent[1, f], recent[2, f], values[f]
        frames.values[n, f] = (recent[0, f] + 2 * recent[1, f] + recent[2, f]) / 4
    distance = feature_distance(frames.values[n], anchor, 0, FEATURES)
    dragged = max(distance - JITTER, 0.0)
    for f in range(FEATURES):
        anchor[f] += (frames.values[n, f] - anchor[f]) * dragged / max(distance, JITTER)
    frames.travel[n] = (frames.travel[n - 1] if n else 0.0) + dragged


@kernel
def feature_distance(a: Floats, b: Floats, first: int, end: int) -> float:
    """Return the distance between two frames, in the features from `first` up to `end`."""
    total = 0.0
    for f in range(first, end):
        total += (a[f] - b[f]) ** 2
    return math.sqrt(total)


@kernel
def facing_distance(a: Floats, b: Floats) -> float:
    """Return how differently two frames' hands face. One may be the other hand, so its mirror image is tried too."""
    direct = 0.0
    mirrored = 0.0
    for f in range(FACING, FEATURES):
        direct += (a[f] - b[f]) ** 2
        mirrored += (a[f] - MIRROR[f] * b[f]) ** 2
    return math.sqrt(min(direct, mirrored))
