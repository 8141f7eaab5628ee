"""How like each other a vocabulary's takes are."""

from collections.abc import Iterator

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel
from spotting.motion.align import unlikeness

NEIGHBOURS = 12  # of other gestures, and of its own, with which each take is compared elastically
FAR = 2.0  # stands for the unlikeness of takes that weren't compared

# Unlikeness between takes. Two takes of one gesture are usually about 0.35 apart.
MISPLACED = 0.55, 0.7  # from its own gesture at least this far, and from another at most this share of that
LIKE = 0.45  # within this of another gesture, an odd take is said to look like it
STRAY = 1.0, 2.2  # from its own gesture at least this far, and this many times as far as those are from each other
CONFUSABLE = 0.42, 1.35  # two gestures within this, or within this many times their own takes' distance
CONFUSABLE_AT_MOST = 0.75


class Likeness:
    """Takes and gestures are numbered in the vocabulary's order."""

    def __init__(self, outlines: Floats, gesture: Ints) -> None:
        self._gesture = gesture
        self._neighbours = _neighbours(outlines, gesture)
        self._same = gesture[self._neighbours] == gesture[:, None]
        self._distances = _distances(outlines, self._neighbours)
        self.own = np.where(self._same, self._distances, FAR).min(axis=1)  # each take's distance to its gesture
        self.other = np.where(self._same, FAR, self._distances).min(axis=1)  # and to any other

    def is_odd(self, take: int) -> bool:
        siblings = np.setdiff1d(np.flatnonzero(self._gesture == self._gesture[take]), take)
        own = self.own[take]
        other = self.other[take]
        misplaced = len(siblings) > 0 and own > MISPLACED[0] and other < MISPLACED[1] * own
        return bool(misplaced or (len(siblings) > 1 and own > max(STRAY[0], STRAY[1] * self.own[siblings].max())))

    def resembles(self, take: int) -> int | None:
        """The gesture that an odd take looks like."""
        if self.other[take] >= min(self.own[take] * MISPLACED[1], LIKE):
            return None
        nearest = np.where(self._same[take], FAR, self._distances[take]).argmin()
        return int(self._gesture[self._neighbours[take, nearest]])

    def confusable(self, odd: list[int]) -> Iterator[tuple[int, int]]:
        """Pairs of gestures whose takes, but for the odd ones, are about as near to each other as to their own."""
        sound = ~np.isin(np.arange(len(self._gesture)), odd)
        theirs = self._gesture[self._neighbours]
        distances = np.where(sound[:, None] & sound[self._neighbours], self._distances, FAR)
        own = np.where(self._same, distances, FAR).min(axis=1)
        near = np.argwhere((distances < CONFUSABLE_AT_MOST) & ~self._same)
        for a, b in sorted({tuple(sorted([self._gesture[take], theirs[take, column]])) for take, column in near}):
            members = np.isin(self._gesture, [a, b]) & sound
            across = np.isin(theirs[members], [a, b]) & ~self._same[members]
            apart = np.median(np.where(across, distances[members], FAR).min(axis=1))
            within = np.median([distance for distance in own[members] if distance < FAR] or [0])
            if apart < min(max(CONFUSABLE[0], CONFUSABLE[1] * within), CONFUSABLE_AT_MOST):
                yield a, b


def _neighbours(points: Floats, gesture: Ints) -> Ints:
    """Each take's nearest few by rigid distance, which keeps the elastic comparisons linear in the takes."""
    flat = points.reshape(len(points), -1)
    rows = []
    for n, take in enumerate(flat):
        order = np.argsort(flat @ -take)  # all outlines have one norm
        same = gesture[order] == gesture[n]
        near = [*order[same & (order != n)][:NEIGHBOURS], *order[~same][:NEIGHBOURS]]
        rows.append(near + [n] * (2 * NEIGHBOURS - len(near)))
    return np.array(rows)


@kernel
def _distances(points: Floats, neighbours: Ints) -> Floats:
    distances = np.full(neighbours.shape, FAR)
    for n, column in np.ndindex(neighbours.shape):
        if neighbours[n, column] != n:
            distances[n, column] = min(unlikeness(points[n], points[neighbours[n, column]]), FAR)
    return distances
