"""One hand through time."""

import math

import numpy as np

from spotting.arrays import Floats
from spotting.track import Side
from spotting.tracking.base import Point
from spotting.tracking.hand.flow import Flow
from spotting.tracking.hand.skeleton import INDEX_TIP, Region, Skeleton

FASTEST = 25.0  # palm lengths a second; a find further away than this allows is another hand
OTHER_SIDE = 0.5  # palm lengths that it counts for, if a skeleton isn't of a hand's side
SURE_OF_SIDE = 10.0  # readings; so many to the contrary change it, as when one hand has been taken for another
# At a few pixels across, ornaments look like hands too. So a tiny hand counts only once it has moved, or
# for a moment if it has just come.
# frame heights of palm; palm lengths; seconds
TINY = 0.06
PROOF = 0.3
PROOF_WITHIN_S = 1.0


class Hand:
    """Lengths are in frame heights."""

    def __init__(self, skeleton: Skeleton, t: float, number: int, has_just_come: bool = False) -> None:
        self.skeleton = skeleton
        self.t = t
        self.number = number
        self.size = skeleton.size
        self.velocity: Floats = np.zeros(2)
        self._finger: Floats = skeleton.points[INDEX_TIP] - skeleton.palm
        self._finger_seen = self._finger
        self.found_at = t
        self._found = skeleton.palm
        self.has_moved = False
        self.has_just_come = has_just_come
        self.has_leapt = False
        self.flow: Flow | None = None
        self.advice = ""
        self.advised_at = -math.inf
        self._rightness = skeleton.rightness  # summed over its readings, since single ones err

    @property
    def side(self) -> Side:
        return "right" if self._rightness > 0 else "left"

    @property
    def is_proven(self) -> bool:
        return self.has_moved or self.size > TINY

    def point(self, which: Point) -> Floats:
        return self.skeleton.palm + self._finger if which == "tip" else self.skeleton.palm

    def expected(self, t: float) -> Region:
        return self.skeleton.region.shifted(self.velocity * min(t - self.t, 0.1))

    def could_be(self, skeleton: Skeleton, t: float) -> bool:
        near = math.dist(skeleton.palm, self.skeleton.palm) < self.size * (1 + FASTEST * min(t - self.t, 0.2))
        return near and 1 / 2 < skeleton.size / self.size < 2

    def unlikeness(self, skeleton: Skeleton, t: float) -> float:
        """In palm lengths: how far the landmarks are from where they should be, and more for the other side."""
        shift = self.expected(t).centre - self.skeleton.region.centre
        away = np.linalg.norm(skeleton.points - self.skeleton.points - shift, axis=1).mean() / self.size
        return float(away + OTHER_SIDE * (skeleton.rightness * self._rightness < 0))

    def move(self, skeleton: Skeleton, t: float) -> None:
        dt = max(t - self.t, 1e-3)
        self.has_moved |= math.dist(skeleton.palm, self._found) > PROOF * self.size
        self.velocity = (skeleton.palm - self.skeleton.palm) / dt
        self.size += (skeleton.size - self.size) * -math.expm1(-dt / 0.3)
        self._rightness = min(max(self._rightness + skeleton.rightness, -SURE_OF_SIDE), SURE_OF_SIDE)
        # The model sometimes takes another finger for the index: a leap counts once it is seen twice.
        finger = skeleton.points[INDEX_TIP] - skeleton.palm
        limit = self.size * (0.2 + 4 * dt)
        self.has_leapt = math.dist(finger, self._finger) >= limit
        if not self.has_leapt or math.dist(finger, self._finger_seen) < limit:
            self._finger = finger
        self.skeleton = skeleton
        self.t = t
        self._finger_seen = finger
