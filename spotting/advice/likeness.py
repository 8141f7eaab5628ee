"""Compares the outlines of strokes, to find odd takes and gestures that are hard to tell apart."""

from collections.abc import Iterator

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel
from spotting.motion.align import outline_distance

NEIGHBOURS = 12  # a take is compared elastically with this many takes of its own gesture, and as many of others

# A distance here is the `outline_distance` of two outlines. Two takes of one gesture are usually about 0.35 apart.
FAR = 2.0  # stands for the distance between takes that weren't compared

# A take is misplaced if it is far from its own gesture, and much nearer to another.
MISPLACED_DISTANCE = 0.55  # the least distance from its own gesture
MISPLACED_SHARE = 0.7  # the distance from the other gesture is at most this share of that from its own

# A take is a stray if it is far from its own gesture, whatever the other gestures are like.
STRAY_DISTANCE = 1.0  # the least distance from its own gesture
STRAY_RATIO = 2.2  # that distance is also this many times as much as any of its siblings'

RESEMBLING_DISTANCE = 0.45  # within this of another gesture, an odd take is said to look like it

# Two gestures are confusable if their takes are about as near to each other as to their own.
CONFUSABLE_DISTANCE = 0.42  # within this they always are
CONFUSABLE_RATIO = 1.35  # they also are within this many times the distance among their own takes
CONFUSABLE_AT_MOST = 0.75  # beyond this they never are


class Likeness:
    """The distances from each take's outline to its nearest neighbours, and what follows from them.

    Takes and gestures are numbered in the vocabulary's order. A take's siblings are its gesture's other takes.
    """

    def __init__(self, outlines: Floats, gesture_of_take: Ints) -> None:
        self._gesture_of_take = gesture_of_take
        # These three have a row for each take, and a column for each of its neighbours.
        self._neighbours = _neighbours(outlines, gesture_of_take)
        self._is_same_gesture = gesture_of_take[self._neighbours] == gesture_of_take[:, None]
        self._distances = _distances(outlines, self._neighbours)
        # These are each take's distances to its nearest sibling, and to the nearest take of another gesture.
        self._to_own = np.where(self._is_same_gesture, self._distances, FAR).min(axis=1)
        self._to_other = np.where(self._is_same_gesture, FAR, self._distances).min(axis=1)

    def is_odd(self, take: int) -> bool:
        """Return whether the take is misplaced or a stray."""
        gesture = self._gesture_of_take[take]
        siblings = np.setdiff1d(np.flatnonzero(self._gesture_of_take == gesture), take)
        to_own = self._to_own[take]
        to_other = self._to_other[take]
        is_misplaced = len(siblings) > 0 and to_own > MISPLACED_DISTANCE and to_other < MISPLACED_SHARE * to_own
        is_stray = len(siblings) > 1 and to_own > max(STRAY_DISTANCE, STRAY_RATIO * self._to_own[siblings].max())
        return bool(is_misplaced or is_stray)

    def resembles(self, take: int) -> int | None:
        """Return the other gesture that an odd take looks like, or None if it is like none."""
        if self._to_other[take] >= min(self._to_own[take] * MISPLACED_SHARE, RESEMBLING_DISTANCE):
            return None
        nearest = np.where(self._is_same_gesture[take], FAR, self._distances[take]).argmin()
        return int(self._gesture_of_take[self._neighbours[take, nearest]])

    def confusable(self, odd_takes: list[int]) -> Iterator[tuple[int, int]]:
        """Yield the pairs of gestures whose takes are about as near to each other as to their own, odd takes aside."""
        is_ordinary = ~np.isin(np.arange(len(self._gesture_of_take)), odd_takes)
        gesture_of_neighbour = self._gesture_of_take[self._neighbours]
        distances = np.where(is_ordinary[:, None] & is_ordinary[self._neighbours], self._distances, FAR)
        to_own = np.where(self._is_same_gesture, distances, FAR).min(axis=1)

        candidates = set()
        for take, column in np.argwhere((distances < CONFUSABLE_AT_MOST) & ~self._is_same_gesture):
            first, second = sorted([self._gesture_of_take[take], gesture_of_neighbour[take, column]])
            candidates.add((first, second))

        for pair in sorted(candidates):
            in_pair = np.isin(self._gesture_of_take, pair) & is_ordinary
            is_across = np.isin(gesture_of_neighbour[in_pair], pair) & ~self._is_same_gesture[in_pair]
            across = np.median(np.where(is_across, distances[in_pair], FAR).min(axis=1))
            sibling_distances = [distance for distance in to_own[in_pair] if distance < FAR]
            within = np.median(sibling_distances) if sibling_distances else 0.0
            limit = min(max(CONFUSABLE_DISTANCE, CONFUSABLE_RATIO * float(within)), CONFUSABLE_AT_MOST)
            if across < limit:
                yield pair


def _neighbours(outlines: Floats, gesture_of_take: Ints) -> Ints:
    """Return each take's nearest siblings and its nearest takes of other gestures, in rows padded with its own number.

    They are picked by rigid distance, which keeps the number of elastic comparisons linear in the takes.
    """
    vectors = outlines.reshape(len(outlines), -1)
    rows = []
    for take, vector in enumerate(vectors):
        nearest_first = np.argsort(vectors @ -vector)  # all outlines have one norm, so the dot product orders them
        is_same_gesture = gesture_of_take[nearest_first] == gesture_of_take[take]
        siblings = nearest_first[is_same_gesture & (nearest_first != take)]
        others = nearest_first[~is_same_gesture]
        row = [*siblings[:NEIGHBOURS], *others[:NEIGHBOURS]]
        padding = [take] * (2 * NEIGHBOURS - len(row))
        rows.append(row + padding)
    return np.array(rows)


@kernel
def _distances(outlines: Floats, neighbours: Ints) -> Floats:
    """Return the elastic distance from each take to each of its neighbours, up to FAR, which the padding gets too."""
    distances = np.full(neighbours.shape, FAR)
    for take, column in np.ndindex(neighbours.shape):
        neighbour = neighbours[take, column]
        if neighbour != take:
            distances[take, column] = min(outline_distance(outlines[take], outlines[neighbour]), FAR)
    return distances
