"""Finds where each proposed template would have started.

The DP's own start is unreliable, because the hand's approach leaks into it. So the path is outlined at
many lengths back from its end, and each template is laid over the outlines of plausible length.
"""

import math

import numpy as np

from spotting.arrays import Bools, Floats, Ints, Records, Singles
from spotting.kernels import argmax, bisect_left, bisect_right, kernel, subkernel
from spotting.motion.outline import POINTS, outline
from spotting.spotters.shape.strokes.templates import WHOLE, StrokeTemplates

LENGTHS = np.unique(np.round(4 * 1.06 ** np.arange(97)).astype(np.int64))  # in steps, up to 16 frame heights
SHORTEST_SCALE = 0.25  # a match is at least so many times as long as its template
LONGEST_SCALE = 5.0  # and at most so many times
SIZE_WEIGHT = 0.1  # the weight of the log ratio of sizes, against the RMS distance
REST_WEIGHT = 0.06  # the weight of the log slowness at the start: a straight stroke has no other sign of where it began
WORST_WHOLE = 0.8  # the RMS distance, in radii, from which a whole template doesn't match
WORST_PREFIX = 0.5  # the same for a prefix
# Each gesture has six slots for its best matches. For each fraction, this has the range of slots that its matches
# compete for. Short prefixes have their own, or they would crowd out the long ones: the last side of a Z is a
# perfect start of another.
SLOTS = np.array([(0, 1), (0, 1), (1, 2), (1, 2), (2, 3), (2, 3), (2, 3), (3, 6)])
POINT_STRIDE = 2  # every second point is enough to rank by

# A match: its template's take and part, and its own length in steps.
FOUND_FIELDS = np.dtype([("take", int), ("part", int), ("length", int)])


@kernel
def search(steps: Records, templates: StrokeTemplates, takes: Ints, parts: Ints) -> tuple[Records, Floats]:
    """Return each gesture's best few matches among the proposed takes and parts, and their ranks.

    Both have a row of slots for each gesture. A lower rank is better, and an empty slot's is infinite.
    """
    count = bisect_right(LENGTHS, len(steps) - 1.0)
    lengths = _lengths_to_try(steps, count)
    outlines, log_radii, rest_bonus = _outlines(steps, lengths)
    gesture_count = 0
    for gesture in templates.gesture:
        gesture_count = max(gesture_count, gesture + 1)
    ranks = np.full((gesture_count, SLOTS[-1, 1]), np.inf)
    found = np.zeros((gesture_count, SLOTS[-1, 1]), FOUND_FIELDS)
    squared_distances = np.empty(count, np.float32)
    for take, part in zip(takes, parts):  # noqa: B905, since numba's zip has no `strict`
        low = bisect_left(LENGTHS, templates.steps[take, part] * SHORTEST_SCALE)
        high = min(bisect_left(LENGTHS, templates.steps[take, part] * LONGEST_SCALE), count)
        _squared_distances(templates.points[take, part], outlines, low, high, squared_distances)
        gesture = templates.gesture[take]
        first_slot, end_slot = SLOTS[part]
        worst = WORST_WHOLE if part == WHOLE else WORST_PREFIX
        log_radius = math.log(templates.radius[take, part])
        for k in range(low, high):
            if squared_distances[k] < worst**2:
                size_penalty = SIZE_WEIGHT * abs(log_radii[k] - log_radius)
                rank = math.sqrt(squared_distances[k]) + size_penalty - rest_bonus[k]
                slot = first_slot + argmax(ranks[gesture, first_slot:end_slot])  # that of the worst match so far
                if rank < ranks[gesture, slot]:
                    ranks[gesture, slot] = rank
                    match = found[gesture, slot]
                    match["take"] = take
                    match["part"] = part
                    match["length"] = lengths[k]
    return found, ranks


def best_of(found: Records, ranks: Floats, most: Ints) -> Records:
    """Return the best of the matches from `search`. `most` says how many are kept for each range in SLOTS."""
    is_filled = ranks < np.inf
    found = found[is_filled]
    is_kept = np.zeros(len(found), bool)
    _keep_first(found, ranks[is_filled].argsort(), most.copy(), is_kept)
    return found[is_kept]


@kernel
def _keep_first(found: Records, order: Ints, room: Ints, is_kept: Bools) -> None:
    """Mark the matches as kept, in this order, for as long as there is `room` in their range of SLOTS."""
    for row in order:
        slot = SLOTS[found[row]["part"], 0]
        is_kept[row] = room[slot] > 0
        room[slot] -= 1


@subkernel
def _lengths_to_try(steps: Records, count: int) -> Ints:
    """Return a length for each of the first `count` of LENGTHS.

    Of the lengths between that one and the one before, it is the one that starts where the hand was slowest.
    """
    lengths = LENGTHS[:count].copy()
    for k in range(1, count):
        slowest = 0.0
        for length in range(LENGTHS[k - 1] + 1, LENGTHS[k] + 1):
            dwell = steps[-length].t - steps[-length - 1].t
            if dwell >= slowest:
                slowest = dwell
                lengths[k] = length
    return lengths


@subkernel
def _outlines(steps: Records, lengths: Ints) -> tuple[Singles, Floats, Floats]:
    """Return the outline of the path's end at each length, its log radius, and its bonus for starting from a rest.

    Lengths come last in the outlines, so that the comparison's inner loop is vectorised.
    """
    count = len(lengths)
    outlines = np.empty((POINTS // POINT_STRIDE, 2, count), np.float32)
    log_radii = np.empty(count)
    rest_bonus = np.empty(count)
    points = np.empty((POINTS, 2))
    for k in range(count):
        start = len(steps) - 1 - lengths[k]
        log_radii[k] = math.log(outline(steps[start:], points))
        for i in range(POINTS // POINT_STRIDE):
            outlines[i, 0, k] = points[POINT_STRIDE * i, 0]
            outlines[i, 1, k] = points[POINT_STRIDE * i, 1]
        pace = (steps[-1].t - steps[start + 1].t) / lengths[k]
        start_pace = (steps[start + 1].t - steps[start - 1].t) / 2 if start else np.inf
        slowness = math.log((start_pace + 1e-3) / (pace + 1e-3))
        rest_bonus[k] = REST_WEIGHT * min(slowness, 1.5)
    return outlines, log_radii, rest_bonus


@subkernel
def _squared_distances(points: Floats, outlines: Singles, low: int, high: int, result: Singles) -> None:
    """Fill `result[low:high]` with the mean squared distance between a template's points and each of those outlines."""
    total = result[low:high]
    total[:] = 0
    for i in range(POINTS // POINT_STRIDE):
        x = np.float32(points[POINT_STRIDE * i, 0])
        y = np.float32(points[POINT_STRIDE * i, 1])
        xs = outlines[i, 0, low:high]
        ys = outlines[i, 1, low:high]
        for k in range(len(total)):
            total[k] += ((xs[k] - x) ** 2 + (ys[k] - y) ** 2) * np.float32(POINT_STRIDE / POINTS)
