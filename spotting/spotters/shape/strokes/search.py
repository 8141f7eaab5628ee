"""Finds where each proposed template would have started.

The DP's own start is unreliable, because the hand's approach leaks into it. So the path is outlined at
many lengths back from its end, and each template is laid over the outlines of plausible length.
"""

import math

import numpy as np

from spotting.arrays import Floats, Ints, Records, Singles
from spotting.kernels import kernel
from spotting.motion.outline import POINTS, outline
from spotting.spotters.shape.strokes.templates import WHOLE, Templates

LENGTHS = np.unique(np.round(4 * 1.06 ** np.arange(97)).astype(np.int64))  # in steps, up to 16 frame heights
SCALES = (0.25, 5.0)  # how much shorter or longer than its template a match may be
SIZE_WEIGHT = 0.1  # of the log ratio of sizes, against the RMS distance
REST_WEIGHT = 0.06  # of the log slowness at the start: a straight stroke has no other sign of where it began
# RMS distances, in radii
WORST_WHOLE = 0.8
WORST_PREFIX = 0.5
# The slots, from first to last, for which the matches of each fraction of a gesture compete. Short prefixes
# have their own, or they would crowd out the long ones: the last side of a Z is a perfect start of another.
SLOTS = np.array([(0, 1), (0, 1), (1, 2), (1, 2), (2, 3), (2, 3), (2, 3), (3, 6)])
SKIM = 2  # every second point is enough to rank by

FOUND_FIELDS = np.dtype([("take", int), ("part", int), ("length", int)])


@kernel
def search(steps: Records, templates: Templates, takes: Ints, parts: Ints) -> tuple[Records, Floats]:
    """Of these proposals, the best few (take, part, length in steps) of each gesture; and their ranks, lower first."""
    count = int(np.searchsorted(LENGTHS, len(steps) - 1, side="right"))
    lengths = _lengths(steps, count)
    outlines, log_radii, bonus = _outlines(steps, lengths)
    gestures = templates.gesture.max() + 1 if len(templates.gesture) else 0
    ranks = np.full((gestures, SLOTS[-1, 1]), np.inf)
    found = np.zeros((gestures, SLOTS[-1, 1]), FOUND_FIELDS)
    products = np.empty(count, np.float32)
    for take, part in zip(takes, parts):  # noqa: B905, since numba's zip has no `strict`
        low = int(np.searchsorted(LENGTHS, templates.steps[take, part] * SCALES[0]))
        high = min(int(np.searchsorted(LENGTHS, templates.steps[take, part] * SCALES[1])), count)
        _squared_distances(templates.points[take, part], outlines, low, high, products)
        gesture = templates.gesture[take]
        (first, last) = SLOTS[part]
        worst = WORST_WHOLE if part == WHOLE else WORST_PREFIX
        log_radius = math.log(templates.radius[take, part])
        for k in range(low, high):
            if products[k] < worst**2:
                rank = math.sqrt(products[k]) + SIZE_WEIGHT * abs(log_radii[k] - log_radius) - bonus[k]
                slot = first + ranks[gesture, first:last].argmax()
                if rank < ranks[gesture, slot]:
                    ranks[gesture, slot] = rank
                    match = found[gesture, slot]
                    match["take"] = take
                    match["part"] = part
                    match["length"] = lengths[k]
    is_found = ranks.ravel() < np.inf
    return found.ravel()[is_found], ranks.ravel()[is_found]


@kernel
def best_of(found: Records, ranks: Floats, most: Ints) -> Records:
    """`most` says how many are kept of those that compete for each first slot, among all gestures."""
    room = most.copy()
    is_kept = np.zeros(len(found), np.bool_)
    for row in np.argsort(ranks):
        slot = SLOTS[found[row]["part"], 0]
        is_kept[row] = room[slot] > 0
        room[slot] -= 1
    return found[is_kept]


@kernel
def _lengths(steps: Records, count: int) -> Ints:
    """Of the lengths between each of LENGTHS and the one before, the one that starts where the hand was slowest."""
    lengths = LENGTHS[:count].copy()
    for k in range(1, count):
        slowest = 0.0
        for length in range(LENGTHS[k - 1] + 1, LENGTHS[k] + 1):
            dwell = steps[-length].t - steps[-length - 1].t
            if dwell >= slowest:
                slowest = dwell
                lengths[k] = length
    return lengths


@kernel
def _outlines(steps: Records, lengths: Ints) -> tuple[Singles, Floats, Floats]:
    """Lengths come last in the outlines, so that the comparison's inner loop is vectorised."""
    count = len(lengths)
    outlines = np.empty((POINTS // SKIM, 2, count), np.float32)
    log_radii = np.empty(count)
    bonus = np.empty(count)
    points = np.empty((POINTS, 2))
    for k in range(count):
        start = len(steps) - 1 - lengths[k]
        log_radii[k] = math.log(outline(steps[start:], points))
        for i in range(POINTS // SKIM):
            outlines[i, 0, k] = points[SKIM * i, 0]
            outlines[i, 1, k] = points[SKIM * i, 1]
        pace = (steps[-1].t - steps[start + 1].t) / lengths[k]
        around = (steps[start + 1].t - steps[start - 1].t) / 2 if start else np.inf
        bonus[k] = REST_WEIGHT * min(math.log((around + 1e-3) / (pace + 1e-3)), 1.5)
    return outlines, log_radii, bonus


@kernel
def _squared_distances(points: Floats, outlines: Singles, low: int, high: int, result: Singles) -> None:
    total = result[low:high]
    total[:] = 0
    for i in range(POINTS // SKIM):
        x = np.float32(points[SKIM * i, 0])
        y = np.float32(points[SKIM * i, 1])
        xs = outlines[i, 0, low:high]
        ys = outlines[i, 1, low:high]
        for k in range(len(total)):
            total[k] += ((xs[k] - x) ** 2 + (ys[k] - y) ** 2) * np.float32(SKIM / POINTS)
