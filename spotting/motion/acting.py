"""Finds the hand that does something, among several."""

import math
from collections.abc import Sequence

import numpy as np

from spotting.motion.hands import hand_frames
from spotting.motion.people import LIKE_SIZED
from spotting.motion.seats import each_hand
from spotting.track import USUAL_PALM, Sample, Track

AVERAGE_S = 1.0  # over which a hand's activity is taken
TRAILING_S = 0.2  # by which a point trails the hand, so that jitter hardly moves it
TAKES_OVER = 1.5, 0.3  # a hand is picked in place of another once it is so many times as active, and more by so much
LOST_S = 0.25  # after which a hand that isn't seen is no longer picked
TIPS = [0, 4, 8, 12, 20]  # the wrist, and the fingertips that tell most
GLIMPSE_S = 0.3
HANGING = 0.5  # the downward share of the way from wrist to knuckles, from which a hand hangs


class Activity:
    """How much one hand has been doing lately, in palm lengths a second. Jitter is nothing."""

    def __init__(self) -> None:
        self.level = 0.0
        self._trailing: np.ndarray | None = None
        self._t = -math.inf

    def update(self, sample: Sample) -> None:
        seconds = min(sample.t - self._t, AVERAGE_S)
        self._t = sample.t
        self.level *= math.exp(-seconds / AVERAGE_S)
        if not sample.seen:
            self._trailing = None
            return
        points = np.array([[sample.x, sample.y]]) if sample.landmarks is None else sample.landmarks[TIPS, :2]
        if self._trailing is None or self._trailing.shape != points.shape:
            self._trailing = points
        pull = (points - self._trailing) * -math.expm1(-seconds / TRAILING_S)
        self._trailing = self._trailing + pull
        self.level += float(np.abs(pull).max()) / (sample.size if sample.size > 0 else USUAL_PALM) / AVERAGE_S


class Busiest:
    """Picks the hand that is doing most, and stays with it until another plainly does more."""

    def __init__(self) -> None:
        self._activities: dict[float, Activity] = {}  # by the hand's number
        self._last: dict[float, Sample] = {}
        self._chosen: float | None = None

    def of(self, frame: Sequence[Sample]) -> Sample:
        """Its sample, which has no hand if that has been lost for a moment."""
        t = frame[0].t
        hands = {sample.hand: sample for sample in frame if sample.seen}
        self._last = {hand: last for hand, last in self._last.items() if 0 <= t - last.t < LOST_S} | hands
        self._activities = {hand: self._activities.get(hand) or Activity() for hand in self._last}
        if len(self._last) > 1:
            for hand, activity in self._activities.items():
                activity.update(hands.get(hand) or Sample(t))
        nearest = max((last.size for last in self._last.values() if last.size > 0), default=0)
        levels = {
            hand: self._activities[hand].level
            for hand, last in self._last.items()
            if not LIKE_SIZED * last.size < nearest  # as a passer-by's is
        }
        busiest = max(levels, key=levels.__getitem__, default=None)
        if self._chosen not in levels or (
            busiest is not None and levels[busiest] > TAKES_OVER[0] * levels[self._chosen] + TAKES_OVER[1]
        ):
            self._chosen = busiest
        return hands.get(self._chosen, Sample(t)) if self._chosen is not None else Sample(t)

    @property
    def number(self) -> float | None:
        return self._chosen


def acting_hand(take: Track) -> Track:
    """The take without any idle second hand, or a bystander's."""
    hands = each_hand(take)
    if len(hands) == 1:
        return take
    return max(in_front(hands), key=doing)


def in_front(hands: list[Track]) -> list[Track]:
    """Those that are not far behind the nearest, nor only glimpsed."""
    longest = max(hand.seen().duration for hand in hands)
    hands = [hand for hand in hands if hand.seen().duration >= min(GLIMPSE_S, longest)]
    sizes = [np.nan_to_num(np.median(hand.seen().size)) for hand in hands]
    return [hand for hand, size in zip(hands, sizes, strict=True) if LIKE_SIZED * size >= max(sizes)]


def hangs(hand: Track) -> bool:
    """As a hand does that is at someone's side."""
    known = hand[hand.has_landmarks]
    if known.landmarks is None or not len(known):
        return False
    upwards = known.landmarks[:, 9, :2] - known.landmarks[:, 0, :2]
    return bool(np.median(upwards[:, 1] / (np.linalg.norm(upwards, axis=1) + 1e-9)) > HANGING)


def doing(hand: Track) -> float:
    """Its travel, in palm lengths; and for hands that are both still, a little for being raised."""
    seen = hand.seen()
    frames = hand_frames(seen)
    travel = frames.travel[-1] if frames else seen.span / USUAL_PALM
    return float(travel - 0.5 * hangs(hand) - 0.5 * np.median(seen.xy[:, 1]))
