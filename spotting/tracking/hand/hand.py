"""What the tracker remembers of one hand from frame to frame."""

import math

import numpy as np

from spotting.arrays import Floats
from spotting.landmarks import INDEX_TIP
from spotting.track import Side
from spotting.tracking.base import Point
from spotting.tracking.hand.flow import Flow
from spotting.tracking.hand.skeleton import Region, Skeleton

MAX_SPEED = 25.0  # palm lengths a second; a skeleton further away than this allows is another hand's
WRONG_SIDE_COST = 0.5  # palm lengths added to a skeleton's mismatch with a hand, if one is left and the other right
MAX_SIDE_VOTES = 10.0  # this many contrary readings change a hand's side, as when it has been taken for another hand
SIZE_AVERAGE_S = 0.3  # the time constant with which a hand's size follows its skeletons'

# At a few pixels across, ornaments look like hands too. So a tiny hand counts only once it has moved, or
# for a moment if it has just come.
TINY_PALM = 0.06  # frame heights
PROOF_DISTANCE = 0.3  # palm lengths that a tiny hand must move from where it was found
PROOF_WITHIN_S = 1.0  # a tiny hand that hasn't done so by then is dropped


class Hand:
    """One hand that the tracker follows. Lengths are in frame heights."""

    def __init__(self, skeleton: Skeleton, t: float, number: int, has_just_come: bool = False) -> None:
        self.skeleton = skeleton
        self.t = t  # when the hand was last seen
        self.read_at = -math.inf  # when the landmark model last confirmed it, which a search alone doesn't do
        self.number = number
        self.size = skeleton.size
        self.velocity: Floats = np.zeros(2)
        # The index fingertip's offset from the palm: the one that is believed, and the latest that was read.
        self._tip_offset: Floats = skeleton.points[INDEX_TIP] - skeleton.palm
        self._last_read_tip_offset = self._tip_offset
        self.found_at = t
        self._first_palm = skeleton.palm
        self.has_moved = False
        self.has_just_come = has_just_come
        self.tip_has_jumped = False  # in the latest skeleton
        self.flow: Flow | None = None
        self.advice = ""
        self.advised_at = -math.inf
        self._rightness = skeleton.rightness  # summed over the hand's readings, since single ones err

    @property
    def side(self) -> Side:
        return "right" if self._rightness > 0 else "left"

    @property
    def is_proven(self) -> bool:
        """Whether this is surely a hand and no ornament, because it has moved or isn't tiny."""
        return self.has_moved or self.size > TINY_PALM

    def point(self, which: Point) -> Floats:
        """Return the x and y of the index fingertip, or of the middle of the palm."""
        if which == "tip":
            return self.skeleton.palm + self._tip_offset
        return self.skeleton.palm

    def predicted_region(self, t: float) -> Region:
        """Return where to look for the hand at the time `t`, if it has kept its velocity for up to 0.1 s."""
        return self.skeleton.region.shifted(self.velocity * min(t - self.t, 0.1))

    def could_be(self, skeleton: Skeleton, t: float) -> bool:
        """Return whether a skeleton that is seen at the time `t` is near enough, and of a size, to be this hand's."""
        reach = self.size * (1 + MAX_SPEED * min(t - self.t, 0.2))
        is_near = math.dist(skeleton.palm, self.skeleton.palm) < reach
        return is_near and 1 / 2 < skeleton.size / self.size < 2

    def mismatch(self, skeleton: Skeleton, t: float) -> float:
        """Return how far a skeleton's landmarks are from where this hand's should be, in palm lengths.

        A skeleton of the other side counts as further away.
        """
        shift = self.predicted_region(t).centre - self.skeleton.region.centre
        distance = np.linalg.norm(skeleton.points - self.skeleton.points - shift, axis=1).mean() / self.size
        is_other_side = skeleton.rightness * self._rightness < 0
        if is_other_side:
            distance += WRONG_SIDE_COST
        return float(distance)

    def move(self, skeleton: Skeleton, t: float) -> None:
        """Update the hand from its skeleton at the time `t`."""
        dt = max(t - self.t, 1e-3)
        if math.dist(skeleton.palm, self._first_palm) > PROOF_DISTANCE * self.size:
            self.has_moved = True
        self.velocity = (skeleton.palm - self.skeleton.palm) / dt
        self.size += (skeleton.size - self.size) * -math.expm1(-dt / SIZE_AVERAGE_S)
        self._rightness = min(max(self._rightness + skeleton.rightness, -MAX_SIDE_VOTES), MAX_SIDE_VOTES)
        # The model sometimes takes another finger for the index, so a jump of the tip counts once it is seen twice.
        tip_offset = skeleton.points[INDEX_TIP] - skeleton.palm
        jump_distance = self.size * (0.2 + 4 * dt)
        self.tip_has_jumped = math.dist(tip_offset, self._tip_offset) >= jump_distance
        if not self.tip_has_jumped or math.dist(tip_offset, self._last_read_tip_offset) < jump_distance:
            self._tip_offset = tip_offset
        self.skeleton = skeleton
        self.t = t
        self._last_read_tip_offset = tip_offset
