"""The default tracker: watches up to two hands and follows the one that moves."""

import itertools
import math
from dataclasses import replace

import cv2
import numpy as np

from spotting.arrays import Floats, Image
from spotting.track import Sample
from spotting.tracking.finder import Finder, brightness, same_hand
from spotting.tracking.motion import Motion
from spotting.tracking.networks import INDEX_TIP, Pose, Region
from spotting.tracking.tracker import Point, Sight, mirrored

LEAST_PRESENCE = 0.5  # to keep a hand
RETRY_S = 0.2  # how long a lost hand's last place is read again
MEMORY_S = 0.6  # how long a lost hand can turn up again as the same hand
FASTEST = 25.0  # palm lengths a second; a find further away than this allows is another hand
ACTIVITY_S = 0.4  # the time over which movement is averaged
MOVING = 0.8  # palm lengths a second
LIKE_SIZED = 1.6  # the ratio within which two hands can be one person's
REACH = 12.0  # palm lengths between one person's hands

# Searching costs network runs, which are saved up: a lost hand is looked for at once and hard,
# while a busy scene without a hand can't keep the processor busy.
RUNS_A_FRAME = {"nobody": 0.55, "resting": 0.25, "moving": 0.05}
MOST_RUNS_SAVED = 40.0
STILL_SEARCH_S = 0.5  # between searches while nothing moves
WIDE = 1.5  # frames; the palm detector misses some hands near the camera unless it is shown them smaller
# At a few pixels across, ornaments look like hands too. So a tiny hand counts only once it has moved.
TINY, PROOF, PROOF_WITHIN_S = 0.06, 0.3, 1.0  # frame heights of palm; palm lengths; seconds
WAYS_TO_LOOK = 4  # at a whole frame: near or wide, lifted or not. A still scene gets them all before it is left alone.
RESTING_READ_S = 0.15  # between looks at a second hand that is resting

SMALL_PALM_PX = 16
DARK_GREY = 35


class Hand:
    """One hand through time. Lengths are in pixels."""

    def __init__(self, pose: Pose, t: float, number: int) -> None:
        self.pose, self.t, self.number = pose, t, number
        self.size = pose.size
        self.velocity: Floats = np.zeros(2)
        self._finger: Floats = pose.points[INDEX_TIP] - pose.palm
        self._finger_seen = self._finger
        self.found_at, self._found, self.has_moved = t, pose.palm, False
        self._wake = pose.palm  # trails behind the palm, so jitter doesn't count as movement

    @property
    def activity(self) -> float:
        """Recent speed, in palm lengths a second."""
        return math.dist(self.pose.palm, self._wake) / self.size / ACTIVITY_S

    def is_proven(self, frame: Image) -> bool:
        return self.has_moved or self.size > TINY * len(frame)

    def point(self, which: Point) -> Floats:
        return self.pose.palm + self._finger if which == "tip" else self.pose.palm

    def expected(self, t: float) -> Region:
        return self.pose.region().shifted(self.velocity * min(t - self.t, 0.1))

    def could_be(self, pose: Pose, t: float) -> bool:
        near = math.dist(pose.palm, self.pose.palm) < self.size * (1 + FASTEST * min(t - self.t, 0.2))
        return near and 1 / 2 < pose.size / self.size < 2

    def move(self, pose: Pose, t: float) -> None:
        dt = max(t - self.t, 1e-3)
        self.has_moved |= math.dist(pose.palm, self._found) > PROOF * self.size
        self.velocity = (pose.palm - self.pose.palm) / dt
        self.size += (pose.size - self.size) * -math.expm1(-dt / 0.3)
        self._wake = self._wake + (pose.palm - self._wake) * -math.expm1(-dt / ACTIVITY_S)
        # The model sometimes takes another finger for the index: a leap counts once it is seen twice.
        finger = pose.points[INDEX_TIP] - pose.palm
        limit = self.size * (0.2 + 4 * dt)
        if min(math.dist(finger, self._finger), math.dist(finger, self._finger_seen)) < limit:
            self._finger = finger
        self.pose, self.t, self._finger_seen = pose, t, finger


class HandTracker:
    """Reports the index fingertip or the palm, and only in frames where the landmark model sees it."""

    def __init__(self, point: Point = "tip") -> None:
        self._point = point
        self._finder = Finder()
        self._motion = Motion()
        self._hands: list[Hand] = []  # the followed one first
        self._numbers = itertools.count(1)
        self._saved_runs = MOST_RUNS_SAVED
        self._searches = self._still_searches = 0
        self._searched_at = -math.inf
        self._sight = Sight()

    def update(self, frame: Image, t: float) -> Sample:
        self._motion.update(frame)
        self._hands = [hand for hand in self._hands if 0 <= t - hand.t < MEMORY_S]
        self._hands = [hand for hand in self._hands if hand.is_proven(frame) or t - hand.found_at < PROOF_WITHIN_S]
        for hand in self._hands:
            resting_aside = hand is not self._hands[0] and self._hands[0].t == t and hand.activity < MOVING / 2
            if t - hand.t < RETRY_S and not (resting_aside and t - hand.t < RESTING_READ_S):
                self._follow(hand, frame, t)
        if len(self._hands) == 2 and same_hand(*(hand.pose for hand in self._hands)):
            self._hands.pop()
        self._search(frame, t)
        proven = [hand.is_proven(frame) for hand in self._hands]
        if proven == [False, True] or (proven == [True, True] and takes_over(self._hands[1], self._hands[0], t)):
            self._hands.reverse()

        if not (followed := self._followed(frame, t)):
            dark = frame[::16, ::16].mean() < DARK_GREY
            self._sight = Sight(advice="The picture is dark. Turn on a light." if dark else "")
            return Sample(t)
        self._sight = Sight(mirrored(followed.pose.points, frame), advice=advice(followed, frame))
        x, y = mirrored(followed.point(self._point), frame).tolist()
        return Sample(t, x, y, followed.size / len(frame), followed.number)

    def sight(self) -> Sight:
        return self._sight

    def _followed(self, frame: Image, t: float) -> Hand | None:
        return next((hand for hand in self._hands[:1] if hand.t == t and hand.is_proven(frame)), None)

    def _follow(self, hand: Hand, frame: Image, t: float) -> None:
        pose = self._finder.read(frame, hand.expected(t))
        if pose.presence < LEAST_PRESENCE and t - hand.t < RETRY_S / 2:
            last = hand.pose.region()  # perhaps it stopped or turned
            pose = self._finder.read(frame, replace(last, side=1.25 * last.side), level=False)
        if pose.presence >= LEAST_PRESENCE and hand.could_be(pose, t):
            hand.move(pose, t)

    def _search(self, frame: Image, t: float) -> None:
        followed = self._followed(frame, t)
        known = [hand for hand in self._hands if hand.t == t or (followed and t - hand.t < RETRY_S)]
        state = "nobody" if not followed else "moving" if followed.activity > MOVING else "resting"
        self._saved_runs = min(self._saved_runs + RUNS_A_FRAME[state], MOST_RUNS_SAVED)
        # Half of the savings are kept for finding the followed hand again.
        if self._saved_runs < (MOST_RUNS_SAVED / 2 if followed else 0) or len(known) == 2:
            return
        if state == "moving" and t - self._searched_at < STILL_SEARCH_S:
            return
        windows = self._motion.windows(besides=[hand.pose.region() for hand in known])[:2]
        if not followed:
            windows += [
                Region(hand.expected(t).centre, 2 * hand.pose.region().side) for hand in self._hands if hand.t != t
            ]
        self._still_searches = 0 if windows or followed else self._still_searches + 1
        tried_all = self._still_searches > WAYS_TO_LOOK
        if not windows and (followed or (tried_all and t - self._searched_at < STILL_SEARCH_S)):
            return
        height, width = frame.shape[:2]
        whole = Region(np.array([width, height]) / 2, max(width, height))
        windows = [whole, *windows] if followed else [whole, replace(whole, side=WIDE * whole.side), *windows]
        lap, turn = divmod(self._searches, len(windows))
        runs = self._finder.runs
        pose = self._finder.search(frame, windows[turn], [hand.pose for hand in known], lift=lap % 2 == 1)
        self._saved_runs -= self._finder.runs - runs
        self._searches, self._searched_at = self._searches + 1, t
        if pose:
            self._admit(pose, t)

    def _admit(self, pose: Pose, t: float) -> None:
        for hand in self._hands:
            if hand.t != t and hand.could_be(pose, t):
                return hand.move(pose, t)
        self._hands[1:] = []
        return self._hands.append(Hand(pose, t, next(self._numbers)))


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
    own &= math.dist(rival.pose.palm, followed.pose.palm) < REACH * followed.size
    hanging = rival.pose.up[1] > abs(rival.pose.up[0])  # as a walker's does
    return own and not hanging and followed.activity < min(MOVING, rival.activity / 3)


def advice(hand: Hand, frame: Image) -> str:
    if hand.size < SMALL_PALM_PX:
        return "Your hand is small in the picture. Come closer if it gets lost."
    if brightness(hand.pose.region().crop(frame, 40, cv2.BORDER_REPLICATE)) < DARK_GREY:
        return "Your hand is dark in the picture. Light it from the front."
    return ""
