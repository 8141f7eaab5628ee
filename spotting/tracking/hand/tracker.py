"""The default tracker: follows up to four hands, each under a number of its own."""

import itertools
import math
from dataclasses import replace

import cv2
import numpy as np

from spotting.arrays import Image, Singles
from spotting.motion.paths import STALL_S
from spotting.track import RAW_DEPTH, Sample
from spotting.tracking.base import Point, Sight, Tracker, mirrored
from spotting.tracking.hand.finder import Finder, brightness, same_hand
from spotting.tracking.hand.flow import Flow
from spotting.tracking.hand.hand import PROOF_WITHIN_S, Hand
from spotting.tracking.hand.lookout import Lookout
from spotting.tracking.hand.skeleton import WRIST, Region, Skeleton
from spotting.tracking.mounting import Mounting

MOST_HANDS = 4
LEAST_PRESENCE = 0.5  # to keep a hand
RETRY_S = 0.2  # how long a lost hand's last place is read again
MEMORY_S = 0.6  # how long a lost hand can turn up again as the same hand
LOST_S = 2.0  # and how long it is searched for harder

SMALL_PALM_PX = 16
FAR = 0.06, 0.075  # the size of a palm below which more detail is asked for, and that above which it no longer is
DETAIL_FOR_S = 2.0  # after a change, while there is no hand
DARK_GREY = 35
ADVICE_S = 0.5  # between looks at the hand's size and light


class HandTracker(Tracker):
    """Reports the index fingertip or the palm, and only in frames where the landmark model or optical flow finds it."""

    def __init__(self, mounting: Mounting, point: Point = "tip", first_number: int = 1) -> None:
        super().__init__(mounting)
        self._point = point
        self._finder = Finder(mounting.zone)
        self._lookout = Lookout(self._finder)
        self._hands: list[Hand] = []  # the oldest first
        self._numbers = itertools.count(first_number)
        self._seen_at = self._frame_at = -math.inf
        self._watched_s = 0.0  # which stands still while the camera stalls, so that a hand is the same one afterwards

    def _find(self, frame: Image, t: float) -> list[Sample]:
        step = t - self._frame_at
        self._frame_at = t
        self._watched_s += min(step, STALL_S) if step >= 0 else LOST_S  # a time that goes back begins another stream
        now = self._watched_s
        self._lookout.changes.update(frame, now)
        self._hands = [hand for hand in self._hands if self._is_kept(hand, frame, now)]
        for hand in self._hands:
            if now - hand.t < RETRY_S:
                self._follow(hand, frame, now)
        self._search(frame, now)
        shown = self._shown(now)
        self._sight = self._sight_of(shown, frame, now)
        return [self._sample_of(hand, frame, t) for hand in shown]

    def _is_kept(self, hand: Hand, frame: Image, t: float) -> bool:
        is_doubtful = not hand.is_proven and t - hand.found_at >= PROOF_WITHIN_S
        return t - hand.t < MEMORY_S and not is_doubtful and self._finder.is_near_zone(hand.skeleton.region, frame, 1)

    def _shown(self, t: float) -> list[Hand]:
        return [hand for hand in self._hands if hand.t == t and (hand.is_proven or hand.has_just_come)]

    def _follow(self, hand: Hand, frame: Image, t: float) -> None:
        """By optical flow while that will do, and also for a moment where the model fails."""
        expected = hand.expected(t)
        carried = hand.flow and hand.flow.carry(frame, t, expected.centre)
        if carried and carried.is_enough:
            return hand.move(carried.skeleton, t)
        skeleton = self._read(hand, frame, t, carried.skeleton.region if carried else expected)
        if (
            skeleton.presence >= LEAST_PRESENCE
            and hand.could_be(skeleton, t)
            and not self._is_anothers(skeleton, hand, t)
        ):
            hand.move(skeleton, t)
            hand.flow = None if hand.has_leapt else Flow(frame, t, skeleton)  # or a misreading would be seen twice
        elif carried:
            hand.move(carried.skeleton, t)
        return None

    def _read(self, hand: Hand, frame: Image, t: float, region: Region) -> Skeleton:
        skeleton = self._finder.read(frame, region)
        if skeleton.presence < LEAST_PRESENCE and t - hand.t < RETRY_S / 2:
            last = hand.skeleton.region  # perhaps it stopped or turned
            return self._finder.read(frame, replace(last, side=1.25 * last.side), level=False)
        return skeleton

    def _is_anothers(self, skeleton: Skeleton, hand: Hand, t: float) -> bool:
        """Where two hands cross, the model reads the nearer for both. It goes to the one that it is most like."""
        rivals = [other for other in self._hands if other is not hand and t - other.t < RETRY_S]
        return any(
            other.t == t or other.unlikeness(skeleton, t) < hand.unlikeness(skeleton, t)
            for other in rivals
            if same_hand(skeleton, other.skeleton)
        )

    def _search(self, frame: Image, t: float) -> None:
        known = [hand.skeleton for hand in self._hands if hand.t == t]
        lost = [Region(hand.expected(t).centre, 2 * hand.skeleton.region.side) for hand in self._hands if hand.t != t]
        if not self._shown(t):
            found = self._lookout.search_for_first(frame, t, t - self._seen_at < LOST_S, known, lost)
        else:
            self._seen_at = t
            found = self._lookout.search_for_more(frame, t, known, lost) if len(known) < MOST_HANDS else []
        for skeleton in found:
            self._admit(skeleton, t)

    def _admit(self, skeleton: Skeleton, t: float) -> None:
        lost = [hand for hand in self._hands if hand.t != t]
        if likely := [hand for hand in lost if hand.could_be(skeleton, t)]:
            return min(likely, key=lambda hand: hand.unlikeness(skeleton, t)).move(skeleton, t)
        if len(self._hands) == MOST_HANDS and lost:
            self._hands.remove(min(lost, key=lambda hand: hand.t))
        if len(self._hands) < MOST_HANDS:
            self._hands.append(Hand(skeleton, t, next(self._numbers), self._lookout.has_just_come(skeleton)))
        return None

    def _sight_of(self, shown: list[Hand], frame: Image, t: float) -> Sight:
        """The advice is for the nearest hand."""
        changes = self._lookout.changes
        if not shown:
            words = "The picture is dark. Turn on a light." if cv2.mean(changes.grey)[0] < DARK_GREY else ""
            return Sight(advice=words, wants_detail=bool(t - changes.changed_at < DETAIL_FOR_S))
        nearest = max(shown, key=lambda hand: hand.size)
        if t - nearest.advised_at >= ADVICE_S:
            nearest.advice = advice(nearest, frame)
            nearest.advised_at = t
        is_far = bool(min(hand.size for hand in shown) < FAR[self._sight.wants_detail])
        return Sight(advice=nearest.advice, wants_detail=is_far, is_frozen=changes.is_frozen)

    def _sample_of(self, hand: Hand, frame: Image, t: float) -> Sample:
        x, y = mirrored(len(frame) * hand.point(self._point), frame).tolist()
        return Sample(t, x, y, hand.size, hand.number, landmarks(hand.skeleton, frame), hand.side)


def landmarks(skeleton: Skeleton, frame: Image) -> Singles:
    """In the units of a sample."""
    depths = skeleton.landmarks[:, 2] - skeleton.landmarks[WRIST, 2]
    return np.column_stack([mirrored(len(frame) * skeleton.points, frame), depths / RAW_DEPTH]).astype(np.float32)


def advice(hand: Hand, frame: Image) -> str:
    if hand.size * len(frame) < SMALL_PALM_PX:
        return "Your hand is small in the picture. Come closer if it gets lost."
    if brightness(hand.skeleton.region.crop(frame, 40, cv2.BORDER_REPLICATE)) < DARK_GREY:
        return "Your hand is dark in the picture. Light it from the front."
    return ""
