"""Finds where each proposed motion would have started, by laying it over courses of many lengths."""

import math

import numpy as np

from spotting.arrays import Bools, Floats, Ints, Records, Singles
from spotting.kernels import kernel
from spotting.motion.hands import FACING, FEATURES, SHAPE, Frames, apart, turned
from spotting.spotters.shape.motions.course import POINTS, centre, course
from spotting.spotters.shape.motions.templates import Templates

LENGTHS = np.unique(np.round(3 * 1.14 ** np.arange(28)).astype(np.int64))  # in frames, up to 4 s
LEAST_TRAVEL = 0.15
TRAVELS = 0.25, 4.0  # how much shorter or longer than its template a match may be
LEAST_COSINE = 0.45
SIZE_WEIGHT, LOOK_WEIGHT = 0.15, 0.25  # of the log ratio of amplitudes, and the hand's look, against 1 − cosine
KEPT = 2  # for each gesture

FOUND_FIELDS = np.dtype([("take", int), ("start", int)])


@kernel
def search(frames: Frames, end: int, taught: Templates, proposed: Bools) -> Records:
    """Each gesture's best few takes and first frames, for a motion that ends at frame `end`."""
    starts = _starts(frames, end)
    count = len(starts)
    # Starts come last, so that the comparison's inner loop is vectorised.
    units, means = np.empty((POINTS, FEATURES, count), np.float32), np.empty((count, FEATURES))
    travels, amplitudes = np.empty(count), np.empty(count)
    points, moves, times = np.empty((POINTS, FEATURES)), np.empty((POINTS, FEATURES)), np.empty(POINTS)
    for k in range(count):
        travels[k] = course(frames, starts[k], end, points, times)
        amplitudes[k] = centre(points, means[k], moves)
        for i, f in np.ndindex(moves.shape):
            units[i, f, k] = moves[i, f] / amplitudes[k] / POINTS

    ranks = np.full((taught.gesture[-1] + 1, KEPT), np.inf)
    found, products = np.zeros(ranks.shape, FOUND_FIELDS), np.empty(count, np.float32)
    for take in np.flatnonzero(proposed):
        _products(taught.moves[take], units, products)
        gesture = taught.gesture[take]
        for k in range(count):
            cosine = products[k] / taught.amplitude[take]
            if cosine > LEAST_COSINE and TRAVELS[0] < travels[k] / taught.travel[take] < TRAVELS[1]:
                look = apart(means[k], taught.mean[take], SHAPE, FACING) + turned(means[k], taught.mean[take])
                size = abs(math.log(amplitudes[k] / taught.amplitude[take]))
                rank, slot = 1 - cosine + SIZE_WEIGHT * size + LOOK_WEIGHT * look, ranks[gesture].argmax()
                if rank < ranks[gesture, slot]:
                    ranks[gesture, slot], match = rank, found[gesture, slot]
                    match["take"], match["start"] = take, starts[k]
    return found.ravel()[ranks.ravel() < np.inf]


@kernel
def _starts(frames: Frames, end: int) -> Ints:
    """Of those between each of LENGTHS and the one before, where the hand was slowest. A rest gives only one."""
    starts, travel, shorter = [], LEAST_TRAVEL, LENGTHS[0] - 1
    for length in LENGTHS:
        best, slowest = -1, np.inf
        for start in range(end - shorter - 1, max(end - length, 0) - 1, -1):
            speed = frames.travel[start + 1] - frames.travel[max(start - 1, 0)]
            if speed < slowest:
                best, slowest = start, speed
        if best >= 0 and frames.travel[end] - frames.travel[best] > travel:
            starts.append(best)
            travel = 1.03 * (frames.travel[end] - frames.travel[best])
        shorter = length
    return np.array(starts, np.int64)


@kernel
def _products(moves: Floats, units: Singles, products: Singles) -> None:
    products[:] = 0
    for i in range(POINTS):
        for f in range(FEATURES):
            weight, row = np.float32(moves[i, f]), units[i, f]
            for k in range(len(products)):
                products[k] += weight * row[k]
