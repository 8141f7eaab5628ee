"""Picks out the acting hand, which is the one that does something, from among several."""

import math
from collections.abc import Sequence

import numpy as np

from spotting.landmarks import INDEX_TIP, LITTLE_TIP, MIDDLE_KNUCKLE, MIDDLE_TIP, THUMB_TIP, WRIST
from spotting.motion.hands import hand_frames
from spotting.motion.people import SIMILAR_SIZE_RATIO
from spotting.motion.seats import split_by_hand
from spotting.track import USUAL_PALM, Sample, Track

ACTIVITY_AVERAGE_S = 1.0  # a hand's activity is averaged over about this long
SMOOTHING_S = 0.2  # activity is measured on points that trail the hand by this long, so that jitter hardly moves them
WATCHED_LANDMARKS = [WRIST, THUMB_TIP, INDEX_TIP, MIDDLE_TIP, LITTLE_TIP]  # those that tell most about activity
TAKEOVER_RATIO = 1.5  # a hand replaces the chosen one once it is this many times as active, plus the margin
TAKEOVER_MARGIN = 0.3  # palm lengths a second
LOST_S = 0.25  # a hand that hasn't been seen for this long can no longer be the chosen one
GLIMPSE_S = 0.3  # a hand that is seen for less than this in a take is ignored
HANGING_COSINE = 0.5  # a hand hangs if the downward share of the line from its wrist to its knuckles is above this


class Activity:
    """Measures how much one hand has been moving lately. `level` is in palm lengths a second, and ignores jitter."""

    def __init__(self) -> None:
        self.level = 0.0
        self._smoothed: np.ndarray | None = None
        self._t = -math.inf

    def update(self, sample: Sample) -> None:
        seconds = min(sample.t - self._t, ACTIVITY_AVERAGE_S)
        self._t = sample.t
        self.level *= math.exp(-seconds / ACTIVITY_AVERAGE_S)
        if not sample.seen:
            self._smoothed = None
            return
        if sample.landmarks is None:
            points = np.array([[sample.x, sample.y]])
        else:
            points = sample.landmarks[WATCHED_LANDMARKS, :2]
        if self._smoothed is None or self._smoothed.shape != points.shape:
            self._smoothed = points
        weight = -math.expm1(-seconds / SMOOTHING_S)
        shifts = (points - self._smoothed) * weight
        self._smoothed = self._smoothed + shifts
        palm_length = sample.size if sample.size > 0 else USUAL_PALM
        self.level += float(np.abs(shifts).max()) / palm_length / ACTIVITY_AVERAGE_S


class BusiestHand:
    """Picks the hand in a stream that is doing most, and stays with it until another plainly does more."""

    def __init__(self) -> None:
        # Both are keyed by the hand's number.
        self._activities: dict[float, Activity] = {}
        self._last_seen: dict[float, Sample] = {}
        self._chosen: float | None = None

    def of(self, frame: Sequence[Sample]) -> Sample:
        """Take in the next frame and return the chosen hand's sample, or a blank one while that hand isn't seen."""
        t = frame[0].t
        blank = Sample(t)
        hands = {sample.hand: sample for sample in frame if sample.seen}
        recent = {number: last for number, last in self._last_seen.items() if 0 <= t - last.t < LOST_S}
        self._last_seen = recent | hands
        self._activities = {number: self._activities.get(number) or Activity() for number in self._last_seen}
        if len(self._last_seen) > 1:  # a lone hand is chosen whatever it does
            for number, activity in self._activities.items():
                activity.update(hands.get(number, blank))
        self._chosen = self._choose()
        if self._chosen is None:
            return blank
        return hands.get(self._chosen, blank)

    @property
    def number(self) -> float | None:
        """The chosen hand's number, or None if there is no hand."""
        return self._chosen

    def _choose(self) -> float | None:
        """Return the number of the hand to follow from now on."""
        largest_size = max((last.size for last in self._last_seen.values() if last.size > 0), default=0)
        levels = {}
        for number, last in self._last_seen.items():
            is_far_behind = SIMILAR_SIZE_RATIO * last.size < largest_size  # as a passer-by's hand is
            if not is_far_behind:
                levels[number] = self._activities[number].level
        if not levels:
            return None
        busiest = max(levels, key=levels.__getitem__)
        if self._chosen not in levels:
            return busiest
        takes_over = levels[busiest] > TAKEOVER_RATIO * levels[self._chosen] + TAKEOVER_MARGIN
        return busiest if takes_over else self._chosen


def acting_hand(take: Track) -> Track:
    """Return the take with only its acting hand, and so without an idle second hand or a bystander's."""
    hands = split_by_hand(take)
    if len(hands) == 1:
        return take
    return max(foreground_hands(hands), key=activity_score)


def foreground_hands(hands: list[Track]) -> list[Track]:
    """Return the hands that are more than glimpsed, and aren't far behind the one that is nearest to the camera."""
    longest_s = max(hand.seen().duration for hand in hands)
    hands = [hand for hand in hands if hand.seen().duration >= min(GLIMPSE_S, longest_s)]
    sizes = [np.nan_to_num(np.median(hand.seen().size)) for hand in hands]
    return [hand for hand, size in zip(hands, sizes, strict=True) if SIMILAR_SIZE_RATIO * size >= max(sizes)]


def hangs_down(hand: Track) -> bool:
    """Return whether the hand mostly points downwards, as it does at someone's side."""
    known = hand[hand.has_landmarks]
    if known.landmarks is None or not len(known):
        return False
    wrist_to_knuckle = known.landmarks[:, MIDDLE_KNUCKLE, :2] - known.landmarks[:, WRIST, :2]
    downward_shares = wrist_to_knuckle[:, 1] / (np.linalg.norm(wrist_to_knuckle, axis=1) + 1e-9)
    return bool(np.median(downward_shares) > HANGING_COSINE)


def activity_score(hand: Track) -> float:
    """Return how much a hand does in a take, which is mainly its travel in palm lengths.

    Hanging down and being low in the picture each cost a little, so that of two still hands the raised one wins.
    """
    seen = hand.seen()
    frames = hand_frames(seen)
    travel = frames.travel[-1] if frames else seen.span / USUAL_PALM
    hanging_cost = 0.5 if hangs_down(hand) else 0.0
    lowness_cost = 0.5 * np.median(seen.xy[:, 1])
    return float(travel - hanging_cost - lowness_cost)
