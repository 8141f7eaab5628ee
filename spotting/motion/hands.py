"""The whole hand as a row of features, 25 times a second. Lengths are in palm lengths, so distance doesn't matter."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Singles
from spotting.kernels import kernel
from spotting.track import Sample, Track

FRAME_S = 0.04
KEPT = 200  # frames of a stream
SIZE_AVERAGE_S = 0.5  # turning the hand changes its measured size for a moment
SLACK = 0.12  # jitter within this makes no travel

# Where each group of features starts.
PLACE = 0  # the palm's x and y, and how near it is
TIPS = 3  # x and y, from the palm, of the thumb's tip, the index tip, and the other three together
SHAPE = 9  # the distances of DISTANCES, which turning or mirroring the hand doesn't change
FACING = 21  # unit vectors from the wrist to the middle knuckle, and across the knuckles
FEATURES = 27
INDEX_XY = TIPS + 2

DISTANCES = np.array(
    [
        *[(4, 0), (4, 17), (4, 5), (4, 8), (4, 12)],  # of the thumb's tip
        *[(8, 0), (12, 0), (16, 0), (20, 0)],  # how far each finger reaches
        *[(8, 12), (12, 16), (16, 20)],  # the gaps between them
    ]
)
KNUCKLES = np.array([5, 9, 13, 17])
# Features are stored times these, so that plain distances weigh them. Depth is noisy, and counts for less.
NEARNESS_WEIGHT = 0.7
TIPS_WEIGHT = 0.6
SHAPE_WEIGHT = 0.5
FACING_WEIGHT = 0.5
DEPTH_WEIGHT = 0.7
MIRROR = np.ones(FEATURES)
MIRROR[[PLACE, TIPS, TIPS + 2, TIPS + 4, FACING, FACING + 3]] = -1


class Frames(NamedTuple):
    t: Floats
    values: Floats  # (frames, FEATURES)
    travel: Floats  # how far the features have moved so far

    def part(self, start: int, end: int) -> "Frames":
        return Frames(self.t[start:end], self.values[start:end], self.travel[start:end])


class HandFramer:
    """Follows one unbroken path. `frames` has its latest stretch."""

    def __init__(self, first: Sample, kept: int = KEPT) -> None:
        self._kept = kept
        self._start = first.t
        self._count = 0
        self._t = first.t
        self._size = 0.0
        self._now = np.zeros(FEATURES)
        self._palm = np.zeros(2)
        self._recent = np.zeros((3, FEATURES))
        self._anchor = np.zeros(FEATURES)
        self._all = Frames(np.empty(2 * kept), np.empty((2 * kept, FEATURES)), np.empty(2 * kept))
        self._filled = 0

    @property
    def frames(self) -> Frames:
        return self._all.part(max(self._filled - self._kept, 0), self._filled)

    def advance(self, t: float, landmarks: Singles) -> Iterator[Frames]:
        """`frames` after each one that is added."""
        before = self._now.copy()
        since = t - self._t
        self._size = _describe(landmarks, since, self._size, self._palm, self._now)
        if not self._count:
            self._recent[:] = self._anchor[:] = before = self._now
        while (due := self._start + self._count * FRAME_S) <= t + FRAME_S / 4:
            share = 1 - (t - due) / since if due < t else 1.0
            if self._filled == len(self._all.t):
                self._all = Frames(*(np.roll(a, self._kept, axis=0) for a in self._all))
                self._filled = self._kept
            _smooth(before + share * (self._now - before), self._recent, self._anchor, self._all, self._filled)
            self._all.t[self._filled] = max(due - FRAME_S, self._start)  # smoothing delays it by a frame
            self._filled = self._filled + 1
            self._count = self._count + 1
            yield self.frames
        self._t = t


def fingertip(values: Floats) -> Floats:
    """Its x and y in each frame, in palm lengths."""
    return values[..., PLACE : PLACE + 2] + values[..., INDEX_XY : INDEX_XY + 2] / TIPS_WEIGHT


def hand_frames(take: Track) -> Frames | None:
    """A whole take's, with all gaps bridged. None if most of it has no landmarks."""
    known = take[take.has_landmarks]
    if known.landmarks is None or 2 * len(known) <= len(take.seen()):
        return None
    framer = HandFramer(next(iter(known)), kept=int(known.duration / FRAME_S) + 4)
    # The last is given again, so that the smoothing reaches it.
    for t, landmarks in [
        *zip(known.t.tolist(), known.landmarks, strict=True),
        (known.t[-1] + FRAME_S, known.landmarks[-1]),
    ]:
        list(framer.advance(t, landmarks))
    return framer.frames


@kernel
def _describe(points: Singles, since: float, size: float, palm: Floats, features: Floats) -> float:
    """Bring `features` and `palm` up to date, and return the palm's average size, which is 0 at first."""
    now = 1e-6
    x = points[0, 0] / 5.0
    y = points[0, 1] / 5.0
    for knuckle in KNUCKLES:
        now += _distance(points, knuckle, 0) / 4
        x = x + points[knuckle, 0] / 5
        y = y + points[knuckle, 1] / 5
    if size:
        size -= (now - size) * math.expm1(-since / SIZE_AVERAGE_S)
        features[PLACE] += (x - palm[0]) / size
        features[PLACE + 1] += (y - palm[1]) / size
    palm[0] = x
    palm[1] = y
    features[PLACE + 2] = NEARNESS_WEIGHT * math.log(now)
    for axis in range(2):
        others = (points[12, axis] + points[16, axis] + points[20, axis]) / 3.0
        for n, tip in enumerate((np.float64(points[4, axis]), np.float64(points[8, axis]), others)):
            features[TIPS + 2 * n + axis] = TIPS_WEIGHT * (tip - palm[axis]) / now
    for n, (a, b) in enumerate(DISTANCES):
        features[SHAPE + n] = SHAPE_WEIGHT * _distance(points, a, b) / now
    for n, (a, b) in enumerate(((0, 9), (5, 17))):
        for axis, weight in enumerate((1.0, 1.0, DEPTH_WEIGHT)):
            way = (points[b, axis] - points[a, axis]) / (_distance(points, a, b) + 1e-6)
            features[FACING + 3 * n + axis] = FACING_WEIGHT * weight * way
    return size or now


@kernel
def _distance(points: Singles, a: int, b: int) -> float:
    dx = points[a, 0] - points[b, 0]
    dy = points[a, 1] - points[b, 1]
    dz = points[a, 2] - points[b, 2]
    return math.sqrt(dx * dx + dy * dy + dz * dz)


@kernel
def _smooth(values: Floats, recent: Floats, anchor: Floats, frames: Frames, n: int) -> None:
    """Make frame n from the last three values. Travel is that of an anchor, which they drag along on a slack line."""
    for f in range(FEATURES):
        recent[0, f], recent[1, f], recent[2, f] = recent[1, f], recent[2, f], values[f]
        frames.values[n, f] = (recent[0, f] + 2 * recent[1, f] + recent[2, f]) / 4
    distance = apart(frames.values[n], anchor, 0, FEATURES)
    dragged = max(distance - SLACK, 0.0)
    for f in range(FEATURES):
        anchor[f] += (frames.values[n, f] - anchor[f]) * dragged / max(distance, SLACK)
    frames.travel[n] = (frames.travel[n - 1] if n else 0.0) + dragged


@kernel
def apart(a: Floats, b: Floats, first: int, end: int) -> float:
    """The distance between two frames, in the features from `first` up to `end`."""
    total = 0.0
    for f in range(first, end):
        total += (a[f] - b[f]) ** 2
    return math.sqrt(total)


@kernel
def turned(a: Floats, b: Floats) -> float:
    """How differently two frames' hands face, if one of them may be the other hand."""
    same = other = 0.0
    for f in range(FACING, FEATURES):
        same = same + (a[f] - b[f]) ** 2
        other = other + (a[f] - MIRROR[f] * b[f]) ** 2
    return math.sqrt(min(same, other))
