"""What the encoder is told of each frame. Lengths are in palm lengths, and nothing depends on a later frame."""

import itertools
import math

import numpy as np

from spotting.arrays import Record, Records, Singles
from spotting.kernels import kernel, norm, subkernel
from spotting.landmarks import PALM
from spotting.spotters.shape.learned.frames import TIPS

# The landmarks whose distances are features: every two fingertips, and the wrist with each fingertip.
PAIRS = np.array([*itertools.combinations(TIPS, 2), *((0, tip) for tip in TIPS)])
# The landmarks whose bends are features: the two joints nearest to each fingertip.
JOINTS = np.array([tip - back for tip in TIPS for back in (1, 2)])

# Where each group of features starts. All are scaled to be near 1, and are 0 while the hand isn't seen.
SHAPE = 0  # the landmarks, from the palm's centre
DISTANCES = 63  # the distances between the PAIRS
BENDS = 78  # the cosines at the JOINTS
NORMAL = 88  # the palm's normal
STEP = 91  # the palm's move since the frame before: across, down and nearer
TIP_STEPS = 94  # the changes of the fingertips in SHAPE
DISTANCE_STEPS = 109  # the changes of the DISTANCES
SEEN = 124  # 1 while the hand is seen
FEATURES = 125  # how many there are

SIZE_SHARE = 0.2  # a frame's weight in the palm's average length, which turning the hand changes for a moment
SMOOTHING = 0.5  # a frame's weight in the smoothed path, along which travel is measured

# Where the hand has gone, up to one frame.
TRAIL = np.dtype(
    [
        ("path", float, 4),  # x and y of the palm, then of the index fingertip; they stay put while the hand is lost
        ("smooth", float, 4),  # `path`, smoothed
        ("picture", float, 2),  # the palm's place in the picture, in frame heights
        ("size", float),  # the palm's average length, in frame heights
        ("travel", float),  # how far `smooth` has moved in all
        ("blanks", float),  # how many frames have had no hand in all
    ]
)
FINGERTIP_XY = slice(2, 4)  # within `path`


@kernel
def describe(frames: Singles, first: int, features: Singles, trail: Records) -> None:
    """Fill in the features and the trail of some frames, of which the first has the number `first`.

    `features` and `trail` are ring buffers, with a row for each frame and hand.
    """
    for n in range(len(frames)):
        now = (first + n) % len(features)
        before = (first + n - 1) % len(features)
        for hand in range(frames.shape[1]):
            trail[now, hand] = trail[before, hand]
            features[now, hand] = 0
            if np.isnan(frames[n, hand, 0, 0]):
                trail[now, hand].blanks += 1
            else:
                _describe_hand(frames[n, hand], features[before, hand], features[now, hand], trail[now, hand])


@subkernel
def _describe_hand(points: Singles, before: Singles, features: Singles, trail: Record) -> None:
    """Fill in one hand's features from its landmarks and its features in the frame `before`, and move its trail on."""
    size = 0.001
    for knuckle in PALM[1:]:
        size += _distance(points, knuckle, 0) / 4
    step = np.zeros(3)
    for axis in range(3):
        centre = 0.0
        for landmark in PALM:
            centre += points[landmark, axis] / len(PALM)
        for landmark in range(len(points)):
            features[SHAPE + 3 * landmark + axis] = 2 * (points[landmark, axis] - centre) / size
        if axis < 2:
            step[axis] = centre - trail.picture[axis]
            trail.picture[axis] = centre
    _describe_shape(features)
    features[SEEN] = 1
    if before[SEEN]:
        step[2] = SIZE_SHARE * (size - trail.size)
        trail.size += step[2]
        _describe_change(step / trail.size, before, features, trail)
    else:
        trail.size = size
    for axis in range(2):
        trail.path[2 + axis] = trail.path[axis] + features[SHAPE + 3 * TIPS[1] + axis] / 2
    for n in range(4):  # when the hand is found again, the smoothed path starts afresh
        trail.smooth[n] = trail.smooth[n] if before[SEEN] else trail.path[n]
    _add_travel(trail)


@subkernel
def _describe_shape(features: Singles) -> None:
    """Fill in DISTANCES, BENDS and NORMAL from SHAPE."""
    shape = features[SHAPE:DISTANCES].reshape(-1, 3)
    for n in range(len(PAIRS)):
        features[DISTANCES + n] = _distance(shape, PAIRS[n, 0], PAIRS[n, 1]) - 2
    for n, joint in enumerate(JOINTS):
        inner = _distance(shape, joint - 1, joint)
        outer = _distance(shape, joint, joint + 1)
        chord = _distance(shape, joint - 1, joint + 1)
        # By the law of cosines, this is twice the cosine of the bend, less 1.5.
        features[BENDS + n] = (chord**2 - inner**2 - outer**2) / (inner * outer + 1e-6) - 1.5
    # The cross product of the ways from the wrist to the index finger's knuckle and to the little finger's.
    for axis in range(3):
        a = (axis + 1) % 3
        b = (axis + 2) % 3
        features[NORMAL + axis] = (shape[5, a] - shape[0, a]) * (shape[17, b] - shape[0, b]) / 2
        features[NORMAL + axis] -= (shape[5, b] - shape[0, b]) * (shape[17, a] - shape[0, a]) / 2


@subkernel
def _describe_change(step: Singles, before: Singles, features: Singles, trail: Record) -> None:
    """Fill in the features that compare this frame with the one before, and move the palm's path on by `step`."""
    for axis in range(3):
        features[STEP + axis] = 2 * _squashed(15 * step[axis])
        for n, tip in enumerate(TIPS):
            place = SHAPE + 3 * tip + axis
            features[TIP_STEPS + 3 * n + axis] = _squashed(5 * (features[place] - before[place]))
    for n in range(len(PAIRS)):
        features[DISTANCE_STEPS + n] = _squashed(5 * (features[DISTANCES + n] - before[DISTANCES + n]))
    trail.path[0] += step[0]
    trail.path[1] += step[1]


@subkernel
def _add_travel(trail: Record) -> None:
    """Move the smoothed paths on, and add the mean of the palm's move and the fingertip's to the travel."""
    for x in (0, 2):  # where the palm's x is in a path, and the fingertip's
        across = SMOOTHING * (trail.path[x] - trail.smooth[x])
        down = SMOOTHING * (trail.path[x + 1] - trail.smooth[x + 1])
        trail.smooth[x] += across
        trail.smooth[x + 1] += down
        trail.travel += min(norm(across, down), 1.0) / 2


@subkernel
def _distance(points: Singles, a: int, b: int) -> float:
    return math.sqrt(
        (points[a, 0] - points[b, 0]) ** 2 + (points[a, 1] - points[b, 1]) ** 2 + (points[a, 2] - points[b, 2]) ** 2
    )


@subkernel
def _squashed(value: float) -> float:
    """Return the value compressed: near zero it is unchanged, and further out it grows as a square root."""
    return float(value / (1 + abs(value)) ** 0.5)
