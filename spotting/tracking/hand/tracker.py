"""The default tracker: watches up to two hands and follows the one that moves."""

import itertools
import math
from dataclasses import replace

import cv2
import numpy as np

from spotting.arrays import Floats, Image, Singles
from spotting.motion.paths import STALL_S
from spotting.track import RAW_DEPTH, Sample
from spotting.tracking.base import Point, Sight, check_frame, mirrored
from spotting.tracking.hand.finder import Finder, brightness, same_hand
from spotting.tracking.hand.flow import Flow
from spotting.tracking.hand.lookout import Lookout
from spotting.tracking.hand.skeleton import INDEX_TIP, WRIST, Region, Skeleton

LEAST_PRESENCE = 0.5  # to keep a hand
RETRY_S = 0.2  # how long a lost hand's last place is read again
MEMORY_S = 0.6  # how long a lost hand can turn up again as the same hand
LOST_S = 2.0  # and how long it is searched for harder
FASTEST = 25.0  # palm lengths a second; a find further away than this allows is another hand
ACTIVITY_S = 0.4  # the time over which movement is averaged
MOVING = 0.8  # palm lengths a second
LIKE_SIZED = 1.6  # the ratio within which two hands can be one person's
REACH = 12.0  # palm lengths between one person's hands

# At a few pixels across, ornaments look like hands too. So a tiny hand counts only once it has moved, or
# for a moment if it has just come.
TINY, PROOF, PROOF_WITHIN_S = 0.06, 0.3, 1.0  # frame heights of palm; palm lengths; seconds
RESTING_READ_S = 0.15  # between looks at a second hand that is resting

SMALL_PALM_PX = 16
FAR = 0.06, 0.075  # the size of a palm below which more detail is asked for, and that above which it no longer is
DETAIL_FOR_S = 2.0  # after a change, while there is no hand
DARK_GREY = 35
ADVICE_S = 0.5  # between looks at the hand's size and light


class Hand:
    """One hand through time. Lengths are in frame heights."""

    def __init__(self, skeleton: Skeleton, t: float, number: int, has_just_come: bool = False) -> None:
        self.skeleton, self.t, self.number = skeleton, t, number
        self.size = skeleton.size
        self.velocity: Floats = np.zeros(2)
        self._finger: Floats = skeleton.points[INDEX_TIP] - skeleton.palm
        self._finger_seen = self._finger
        self.found_at, self._found, self.has_moved = t, skeleton.palm, False
        self.has_just_come, self.has_leapt = has_just_come, False
        self.flow: Flow | None = None
        self.advice, self.advised_at = "", -math.inf
        self._wake = skeleton.palm  # trails behind the palm, so jitter doesn't count as movement

    @property
    def activity(self) -> float:
        """Recent speed, in palm lengths a second."""
        return math.dist(self.skeleton.palm, self._wake) / self.size / ACTIVITY_S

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

    def move(self, skeleton: Skeleton, t: float) -> None:
        dt = max(t - self.t, 1e-3)
        self.has_moved |= math.dist(skeleton.palm, self._found) > PROOF * self.size
        self.velocity = (skeleton.palm - self.skeleton.palm) / dt
        self.size += (skeleton.size - self.size) * -math.expm1(-dt / 0.3)
        self._wake = self._wake + (skeleton.palm - self._wake) * -math.expm1(-dt / ACTIVITY_S)
        # The model sometimes takes another finger for the index: a leap counts once it is seen twice.
        finger = skeleton.points[INDEX_TIP] - skeleton.palm
        limit = self.size * (0.2 + 4 * dt)
        self.has_leapt = math.dist(finger, self._finger) >= limit
        if not self.has_leapt or math.dist(finger, self._finger_seen) < limit:
            self._finger = finger
        self.skeleton, self.t, self._finger_seen = skeleton, t, finger


class HandTracker:
    """Reports the index fingertip or the palm, and only in frames where the landmark model or optical flow finds it."""

    def __init__(self, point: Point = "tip") -> None:
        self._point = point
        self._finder = Finder()
        self._lookout = Lookout(self._finder)
        self._hands: list[Hand] = []  # the followed one first
        self._numbers = itertools.count(1)
        self._sight, self._seen_at = Sight(), -math.inf
        self._frame_at = -math.inf
        self._watched_s = 0.0

    def update(self, frame: Image, t: float) -> Sample:
        check_frame(frame, t)
        step = t - self._frame_at
        self._watched_s += min(step, STALL_S) if step >= 0 else LOST_S  # a time that goes back begins another stream
        self._frame_at = t
        return self._track(frame, self._watched_s)._replace(t=t)

    def _track(self, frame: Image, t: float) -> Sample:
        """Here time stands still while the camera stalls, so that a hand is still the same one afterwards."""
        self._lookout.changes.update(frame, t)
        self._hands = [hand for hand in self._hands if t - hand.t < MEMORY_S]
        self._hands = [hand for hand in self._hands if hand.is_proven or t - hand.found_at < PROOF_WITHIN_S]
        for hand in self._hands:
            resting_aside = hand is not self._hands[0] and self._hands[0].t == t and hand.activity < MOVING / 2
            if t - hand.t < RETRY_S and not (resting_aside and t - hand.t < RESTING_READ_S):
                self._follow(hand, frame, t)
        if len(self._hands) == 2 and same_hand(*(hand.skeleton for hand in self._hands)):
            self._hands.pop()
        self._search(frame, t)
        proven = [hand.is_proven for hand in self._hands]
        if proven == [False, True] or (proven == [True, True] and takes_over(self._hands[1], self._hands[0], t)):
            self._hands.reverse()

        if not (followed := self._followed(t)):
            changes = self._lookout.changes
            words = "The picture is dark. Turn on a light." if cv2.mean(changes.grey)[0] < DARK_GREY else ""
            self._sight = Sight(advice=words, wants_detail=bool(t - changes.changed_at < DETAIL_FOR_S))
            return Sample(t)
        is_far = bool(followed.size < FAR[self._sight.wants_detail])
        if t - followed.advised_at >= ADVICE_S:
            followed.advice, followed.advised_at = advice(followed, frame), t
        self._sight = Sight(advice=followed.advice, wants_detail=is_far, is_frozen=self._lookout.changes.is_frozen)
        x, y = mirrored(len(frame) * followed.point(self._point), frame).tolist()
        return Sample(t, x, y, followed.size, followed.number, landmarks(followed.skeleton, frame))

    def sight(self) -> Sight:
        return self._sight

    def _followed(self, t: float) -> Hand | None:
        return next((hand for hand in self._hands[:1] if hand.t == t and (hand.is_proven or hand.has_just_come)), None)

    def _follow(self, hand: Hand, frame: Image, t: float) -> None:
        """By optical flow while that will do, and also for a moment where the model fails."""
        expected = hand.expected(t)
        carried = hand.flow and hand.flow.carry(frame, t, expected.centre)
        if carried and carried.is_enough:
            return hand.move(carried.skeleton, t)
        skeleton = self._finder.read(frame, carried.skeleton.region if carried else expected)
        if skeleton.presence < LEAST_PRESENCE and t - hand.t < RETRY_S / 2:
            last = hand.skeleton.region  # perhaps it stopped or turned
            skeleton = self._finder.read(frame, replace(last, side=1.25 * last.side), level=False)
        if skeleton.presence >= LEAST_PRESENCE and hand.could_be(skeleton, t):
            hand.move(skeleton, t)
            hand.flow = None if hand.has_leapt else Flow(frame, t, skeleton)  # or a misreading would be seen twice
        elif carried:
            hand.move(carried.skeleton, t)
        return None

    def _search(self, frame: Image, t: float) -> None:
        followed = self._followed(t)
        known = [hand for hand in self._hands if hand.t == t or (followed and t - hand.t < RETRY_S)]
        lost = [Region(hand.expected(t).centre, 2 * hand.skeleton.region.side) for hand in self._hands if hand.t != t]
        if followed:
            state, self._seen_at = "moving" if followed.activity > MOVING else "resting", t
        else:
            state = "lost" if t - self._seen_at < LOST_S else "nobody"
        if skeleton := self._lookout.search(frame, t, state, [hand.skeleton for hand in known], lost):
            self._admit(skeleton, t)

    def _admit(self, skeleton: Skeleton, t: float) -> None:
        for hand in self._hands:
            if hand.t != t and hand.could_be(skeleton, t):
                return hand.move(skeleton, t)
        self._hands[1:] = []
        return self._hands.append(Hand(skeleton, t, next(self._numbers), self._lookout.has_just_come(skeleton)))


def landmarks(skeleton: Skeleton, frame: Image) -> Singles:
    """In the units of a sample."""
    depths = skeleton.landmarks[:, 2] - skeleton.landmarks[WRIST, 2]
    return np.column_stack([mirrored(len(frame) * skeleton.points, frame), depths / RAW_DEPTH]).astype(np.float32)


def takes_over(rival: Hand, followed: Hand, t: float) -> bool:
    """Whether to follow the second hand from now on."""
    if rival.t != t:
        return False
    if t - followed.t > RETRY_S:
        return True
    if rival.activity < MOVING:
        return False
    if rival.size > LIKE_SIZED * followed.size:
        return True  # it is much nearer the camera, so the followed hand was a passer-by's
    own = rival.size > followed.size / LIKE_SIZED
    own &= math.dist(rival.skeleton.palm, followed.skeleton.palm) < REACH * followed.size
    hanging = rival.skeleton.up[1] > abs(rival.skeleton.up[0])  # as a walker's does
    return own and not hanging and followed.activity < min(MOVING, rival.activity / 3)


def advice(hand: Hand, frame: Image) -> str:
    if hand.size * len(frame) < SMALL_PALM_PX:
        return "Your hand is small in the picture. Come closer if it gets lost."
    if brightness(hand.skeleton.region.crop(frame, 40, cv2.BORDER_REPLICATE)) < DARK_GREY:
        return "Your hand is dark in the picture. Light it from the front."
    return ""
