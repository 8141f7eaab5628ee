"""The default tracker: follows up to four hands, each under a number of its own."""

import itertools
import math
from dataclasses import replace

import cv2
import numpy as np

from spotting.arrays import Image, Singles
from spotting.landmarks import WRIST
from spotting.motion.paths import STALL_S
from spotting.track import RAW_DEPTH, Sample
from spotting.tracking.base import Point, Tracker, TrackerStatus, mirrored
from spotting.tracking.hand.detector import HandDetector, palm_brightness, same_hand
from spotting.tracking.hand.flow import Flow
from spotting.tracking.hand.hand import PROOF_WITHIN_S, Hand
from spotting.tracking.hand.search_scheduler import SearchScheduler
from spotting.tracking.hand.skeleton import Region, Skeleton
from spotting.tracking.mounting import Mounting

MAX_FOLLOWED_HANDS = 4
MIN_PRESENCE = 0.5  # the landmark model's belief in a hand that is needed to go on following it
RETRY_S = 0.2  # how long a lost hand's last place is read again
MEMORY_S = 0.6  # how long a lost hand can turn up again as the same hand
LOST_S = 2.0  # how long the search is harder after the last hand has been lost

FAR_PALM = 0.06  # frame heights; a smaller palm makes the tracker ask for more detail
NEAR_AGAIN_PALM = 0.075  # it stops asking only at this size, so that the request doesn't flicker
DETAIL_FOR_S = 2.0  # while there is no hand, detail is asked for during this long after each change in the picture
SMALL_PALM_PX = 16  # the user is advised to come closer if their palm is smaller
DARK_GREY = 35  # the user is advised to add light if the picture or their palm is below this grey level
ADVICE_S = 0.5  # the time between checks of the hand's size and light


class HandTracker(Tracker):
    """Reports the index fingertip or the palm, and only in frames where the landmark model or optical flow finds it.

    Samples carry the camera's times. All other times here are on a clock of its own, which stands still while the
    camera stalls, so that a hand is the same one afterwards.
    """

    def __init__(self, mounting: Mounting, point: Point = "tip", first_number: int = 1) -> None:
        super().__init__(mounting)
        self._point = point
        self._finder = HandDetector(mounting.zone)
        self._scheduler = SearchScheduler(self._finder)
        self._hands: list[Hand] = []  # the oldest first
        self._numbers = itertools.count(first_number)
        self._hand_reported_at = -math.inf
        self._last_camera_t = -math.inf
        self._clock_s = 0.0

    def _find(self, frame: Image, t: float) -> list[Sample]:
        now = self._advance_clock(t)
        self._scheduler.changes.update(frame, now)
        self._hands = [hand for hand in self._hands if self._is_worth_keeping(hand, frame, now)]
        for hand in self._hands:
            if now - hand.t < RETRY_S:
                self._follow(hand, frame, now)
        self._search(frame, now)
        reported = self._hands_to_report(now)
        self._status = self._status_of(reported, frame, now)
        return [self._sample_of(hand, frame, t) for hand in reported]

    def _advance_clock(self, camera_t: float) -> float:
        """Move the tracker's own clock on to a new frame, and return its time."""
        elapsed_s = camera_t - self._last_camera_t
        self._last_camera_t = camera_t
        if elapsed_s >= 0:
            self._clock_s += min(elapsed_s, STALL_S)
        else:  # a time that goes back begins another stream, so all hands are forgotten
            self._clock_s += LOST_S
        return self._clock_s

    def _is_worth_keeping(self, hand: Hand, frame: Image, t: float) -> bool:
        """Return whether a hand has been seen lately, hasn't turned out to be an ornament, and is near the zone."""
        is_recent = t - hand.t < MEMORY_S
        is_ornament = not hand.is_proven and t - hand.found_at >= PROOF_WITHIN_S
        if not is_recent or is_ornament:
            return False
        return self._finder.is_near_zone(hand.skeleton.region, frame, margin_in_sides=1)

    def _hands_to_report(self, t: float) -> list[Hand]:
        """Return the hands that have been seen in this frame, without any that may be ornaments."""
        return [hand for hand in self._hands if hand.t == t and (hand.is_proven or hand.has_just_come)]

    def _follow(self, hand: Hand, frame: Image, t: float) -> None:
        """Move a hand to this frame: by optical flow while that is enough, and otherwise by the landmark model.

        Where the model fails, optical flow stands in for a moment. Where both fail, the hand isn't updated.
        """
        if hand.flow and hand.read_at >= self._scheduler.changes.identical_since:
            hand.move(hand.skeleton, t)  # each further reading of the same picture would only differ by chance
            return
        region = hand.predicted_region(t)
        carried = hand.flow.carry(frame, t, region.centre) if hand.flow else None
        if carried:
            if carried.is_enough:
                hand.move(carried.skeleton, t)
                return
            region = carried.skeleton.region
        skeleton = self._read(hand, frame, t, region)
        is_plausible = skeleton.presence >= MIN_PRESENCE and hand.could_be(skeleton, t)
        if is_plausible and not self._belongs_to_another(skeleton, hand, t):
            hand.move(skeleton, t)
            hand.read_at = t
            # Flow would repeat a misread fingertip, and a jump that is seen twice is believed.
            hand.flow = None if hand.tip_has_jumped else Flow(frame, t, skeleton)
        elif carried:
            hand.move(carried.skeleton, t)

    def _read(self, hand: Hand, frame: Image, t: float, region: Region) -> Skeleton:
        """Read a hand's skeleton in a region. If it has only just gone from there, try round its last place too."""
        skeleton = self._finder.read(frame, region)
        if skeleton.presence < MIN_PRESENCE and t - hand.t < RETRY_S / 2:
            last = hand.skeleton.region  # perhaps the hand has stopped or turned
            return self._finder.read(frame, replace(last, side=1.25 * last.side), expose=False)
        return skeleton

    def _belongs_to_another(self, skeleton: Skeleton, hand: Hand, t: float) -> bool:
        """Return whether a skeleton that was read for `hand` is really another hand's.

        Where two hands cross, the model reads the nearer for both. The skeleton goes to the one that it is most like,
        unless the other hand has already been found there in this frame.
        """
        for other in self._hands:
            is_rival = other is not hand and t - other.t < RETRY_S and same_hand(skeleton, other.skeleton)
            if is_rival and (other.t == t or other.mismatch(skeleton, t) < hand.mismatch(skeleton, t)):
                return True
        return False

    def _search(self, frame: Image, t: float) -> None:
        """Look for hands that are new or lost, and take up those that are found."""
        known = [hand.skeleton for hand in self._hands if hand.t == t]
        lost = [_window_round_lost(hand, t) for hand in self._hands if hand.t != t]
        if self._hands_to_report(t):
            self._hand_reported_at = t
            if len(known) >= MAX_FOLLOWED_HANDS:
                return
            found = self._scheduler.search_for_more(frame, t, known, lost)
        else:
            has_lost_one = t - self._hand_reported_at < LOST_S
            found = self._scheduler.search_for_first(frame, t, has_lost_one, known, lost)
        for skeleton in found:
            self._take_up(skeleton, t)

    def _take_up(self, skeleton: Skeleton, t: float) -> None:
        """Give a skeleton from a search to the lost hand that it fits best, or else follow it as a new hand."""
        lost = [hand for hand in self._hands if hand.t != t]
        candidates = [hand for hand in lost if hand.could_be(skeleton, t)]
        if candidates:
            best = min(candidates, key=lambda hand: hand.mismatch(skeleton, t))
            best.move(skeleton, t)
            return
        if len(self._hands) == MAX_FOLLOWED_HANDS and lost:
            longest_lost = min(lost, key=lambda hand: hand.t)
            self._hands.remove(longest_lost)
        if len(self._hands) < MAX_FOLLOWED_HANDS:
            self._hands.append(Hand(skeleton, t, next(self._numbers), self._scheduler.has_just_come(skeleton)))

    def _status_of(self, reported: list[Hand], frame: Image, t: float) -> TrackerStatus:
        """Return what there is to tell about this frame besides its hands. The advice is for the nearest hand."""
        changes = self._scheduler.changes
        if not reported:
            mean_grey, *_ = cv2.mean(changes.grey)
            advice = "The picture is dark. Turn on a light." if mean_grey < DARK_GREY else ""
            return TrackerStatus(advice=advice, wants_detail=bool(t - changes.changed_at < DETAIL_FOR_S))
        nearest = max(reported, key=lambda hand: hand.size)
        if t - nearest.advised_at >= ADVICE_S:
            nearest.advice = _advice_for(nearest, frame)
            nearest.advised_at = t
        far_below = NEAR_AGAIN_PALM if self._status.wants_detail else FAR_PALM
        is_far = bool(min(hand.size for hand in reported) < far_below)
        return TrackerStatus(advice=nearest.advice, wants_detail=is_far, is_frozen=changes.is_frozen)

    def _sample_of(self, hand: Hand, frame: Image, t: float) -> Sample:
        x, y = mirrored(len(frame) * hand.point(self._point), frame).tolist()
        return Sample(t, x, y, hand.size, hand.number, _sample_landmarks(hand.skeleton, frame), hand.side)


def _window_round_lost(hand: Hand, t: float) -> Region:
    """Return the window in which to search for a hand that wasn't seen in this frame."""
    return Region(hand.predicted_region(t).centre, 2 * hand.skeleton.region.side)


def _sample_landmarks(skeleton: Skeleton, frame: Image) -> Singles:
    """Return a skeleton's landmarks as a Sample has them: mirrored, and with depths measured from the wrist."""
    points = mirrored(len(frame) * skeleton.points, frame)
    depths = skeleton.landmarks[:, 2] - skeleton.landmarks[WRIST, 2]
    return np.column_stack([points, depths / RAW_DEPTH]).astype(np.float32)


def _advice_for(hand: Hand, frame: Image) -> str:
    """Return what the user could do for this hand to be tracked better, or an empty string."""
    if hand.size * len(frame) < SMALL_PALM_PX:
        return "Your hand is small in the picture. Come closer if it gets lost."
    if palm_brightness(hand.skeleton.region.crop(frame, 40, cv2.BORDER_REPLICATE)) < DARK_GREY:
        return "Your hand is dark in the picture. Light it from the front."
    return ""
