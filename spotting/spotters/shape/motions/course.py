"""A course is a stretch of the hand's frames in a form that can be compared: a few points, evenly along its travel."""

import math

from spotting.arrays import Floats
from spotting.kernels import kernel
from spotting.motion.hands import FEATURES, FRAME_S, Frames

POINTS = 10
ENDS = 0.04  # the share of its travel at each end that doesn't count towards a motion's time
CREEP = 0.002  # added to each frame's travel, so that it always rises


@kernel
def course(frames: Frames, start: int, end: int, points: Floats, times: Floats) -> float:
    """Fill in `points`, (POINTS, FEATURES), and their `times`, from frame `start` to `end`. Returns the travel."""
    travel = frames.travel[end] - frames.travel[start]
    total, below = travel + CREEP * (end - start), start
    for i in range(POINTS):
        wanted = total * (ENDS + (1 - 2 * ENDS) * i / (POINTS - 1))
        while below < end - 1 and _so_far(frames, start, below + 1) < wanted:
            below += 1
        low = _so_far(frames, start, below)
        share = (wanted - low) / (_so_far(frames, start, below + 1) - low)
        times[i] = frames.t[below] + share * (frames.t[below + 1] - frames.t[below])
        for f in range(FEATURES):
            points[i, f] = frames.values[below, f] + share * (frames.values[below + 1, f] - frames.values[below, f])
    return float(travel)


@kernel
def _so_far(frames: Frames, start: int, n: int) -> float:
    return float(frames.travel[n] - frames.travel[start] + CREEP * (n - start))


@kernel
def centre(points: Floats, mean: Floats, moves: Floats) -> float:
    """Part the points into their `mean` and their `moves` about it. Returns the RMS size of those."""
    square = 0.0
    for f in range(FEATURES):
        mean[f] = 0
        for i in range(POINTS):
            mean[f] += points[i, f] / POINTS
        for i in range(POINTS):
            moves[i, f] = points[i, f] - mean[f]
            square += moves[i, f] ** 2 / POINTS
    return math.sqrt(square) + 1e-6


@kernel
def peak_speed(frames: Frames, start: int, end: int) -> float:
    """Travel a second, over three frames."""
    peak = 0.0
    for n in range(max(start, 1), end):
        peak = max(peak, frames.travel[n + 1] - frames.travel[max(n - 2, 0)])
    return peak / (3 * FRAME_S)
