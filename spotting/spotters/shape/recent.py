"""Keeps the hand's last few seconds, and tells which matches in them are only everyday motion."""

import math
from collections import deque
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats
from spotting.spotters.shape.finder import ScoredMatch
from spotting.spotters.snapshot import Fate
from spotting.track import USUAL_PALM, Sample, Track
from spotting.vocabulary import Vocabulary

KEPT_S = 5.0  # how far back the hand's positions are kept
KEPT_SPEEDS = 100
JITTER = 0.025  # frame heights at the usual distance; a smaller move doesn't count
ENTERING_S = 1.0  # a stroke that starts so soon after the hand appeared at the bottom is how it came in
RISING_S = 0.15  # a hand that is being raised goes up within this time, and never rests for longer
BOTTOM = 0.9  # the height of the hand's lowest part at which it is all but out of the picture
LEAVING_S = 0.3  # for how long a hand that has gone down to the bottom is watched, to see whether it leaves
PASSING_SPEED_SPREAD = 0.35  # a passer-by's hand keeps within this share of its mean speed
PASSING_S = 0.9  # the least time for which a passer-by's hand does so
PASSING_DISTANCE = 0.75  # frame heights that it crosses, which a line that is drawn with the mouse hardly does
WAVE_LEG_S = 0.38  # the longest leg of a wave


class Position(NamedTuple):
    """Where the hand was at one time."""

    t: float
    x: float  # frame heights at the usual distance
    y: float
    bottom: float  # the height in the picture of the hand's lowest part


def taught_at_bottom(vocabulary: Vocabulary) -> set[str]:
    """Return the gestures whose takes mostly reach the bottom of the picture, which then says nothing against them."""
    gestures = set()
    for gesture, takes in vocabulary.gestures.items():
        reaches_bottom = [_bottom_of_take(take) > BOTTOM for take in takes.values()]
        if np.mean(reaches_bottom) > 0.5:
            gestures.add(gesture)
    return gestures


def _bottom_of_take(take: Track) -> float:
    """Return the y of the take's lowest point or landmark."""
    lowest = np.fmax.reduce(take.xy[:, 1])  # which passes over NaN
    if take.landmarks is not None:
        lowest = np.fmax.reduce(take.landmarks[..., 1], axis=None, initial=lowest)
    return float(lowest)


def _bottom(sample: Sample) -> float:
    """Return the y of the hand's lowest landmark, or of its one point if it has no landmarks."""
    return sample.y if sample.landmarks is None else float(sample.landmarks[:, 1].max())


class RecentMotion:
    """The hand's latest positions and speeds on one unbroken path."""

    def __init__(self, first: Sample, bottom_gestures: Collection[str]) -> None:
        self._bottom_gestures = bottom_gestures
        self._began = first.t
        self._positions: deque[Position] = deque()
        self._scale = USUAL_PALM / first.size if first.size > 0 else 1.0  # brings the hand to the usual distance
        self._last_move = first  # the sample at which the hand last moved by more than jitter
        self._speeds: deque[tuple[float, float]] = deque(maxlen=KEPT_SPEEDS)  # times, and frame heights a second

    @property
    def last_seen_at(self) -> float:
        return self._positions[-1].t

    def add(self, sample: Sample) -> None:
        """Take the next sample that has a hand."""
        self._positions.append(Position(sample.t, self._scale * sample.x, self._scale * sample.y, _bottom(sample)))
        while self._positions[0].t < sample.t - KEPT_S:
            self._positions.popleft()
        moved = self._scale * math.hypot(sample.x - self._last_move.x, sample.y - self._last_move.y)
        if moved > JITTER:
            self._speeds.append((sample.t, moved / max(sample.t - self._last_move.t, 1e-3)))
            self._last_move = sample

    def last_moved_at(self, least_speed: float) -> float:
        """Return the time at which the hand was last faster than `least_speed`, or else the path's start."""
        return max((t for t, speed in self._speeds if speed > least_speed), default=self._began)

    def is_raised_into(self, stroke: ScoredMatch) -> bool:
        """Return whether the first leg of a bent stroke is only the hand coming up into the picture."""
        if stroke.is_straight or stroke.gesture in self._bottom_gestures or stroke.start > self._began + ENTERING_S:
            return False
        t, _, y, bottom = np.array(self._positions).T
        appeared_at_bottom = t[0] == self._began and bottom[0] > BOTTOM
        rises = np.interp(stroke.start, t, y) - np.interp(stroke.start + RISING_S, t, y) > JITTER
        earlier_moves = [moved_at for moved_at, _ in self._speeds if moved_at < stroke.start]
        has_rested = np.diff([self._began, *earlier_moves, stroke.start]).max() > RISING_S
        return bool(appeared_at_bottom and rises and not has_rested)

    def everyday_fate(self, match: ScoredMatch, now: float) -> Fate | None:
        """Return which everyday motion a straight match really is, or None if it is none.

        While that can't be told yet, return `Fate.EVERYDAY`. `now` is infinite at the end of the path.
        """
        if not match.is_straight:
            return None
        t, x, y, bottom = np.array(self._positions).T
        across, down = match.chord
        along = (x * across + y * down) / math.hypot(across, down)  # the hand's positions, projected on the chord
        return (
            self._raised_or_lowered(match, now, t, bottom)
            or self._passing(now, t, along)
            or _waving(match, now, t, along)
        )

    def _raised_or_lowered(self, match: ScoredMatch, now: float, t: Floats, bottom: Floats) -> Fate | None:
        """Tell whether the match is the hand coming up from the bottom of the picture, or leaving by it."""
        if match.gesture in self._bottom_gestures:
            return None
        across, down = match.chord
        before_start = t <= max(match.start, t[0])
        came_in = match.start < self._began + ENTERING_S and np.median(bottom[before_start]) > BOTTOM
        if -down > abs(across) and came_in:
            return Fate.RAISED
        went_to_bottom = down > abs(across) and bottom[-1] > BOTTOM
        if went_to_bottom and t[-1] < match.end + LEAVING_S:
            has_left = now - t[-1] > LEAVING_S
            return Fate.LOWERED if has_left else Fate.EVERYDAY
        return None

    def _passing(self, now: float, t: Floats, along: Floats) -> Fate | None:
        """Tell whether the hand is a passer-by's, which has moved steadily ever since it appeared."""
        seconds = t[-1] - t[0]
        if t[0] > self._began or seconds < 0.3:
            return None
        even_times = np.linspace(t[0], t[-1], 2 + int(seconds / 0.2))
        speeds = np.diff(np.interp(even_times, t, along))
        if np.abs(speeds - speeds.mean()).max() > PASSING_SPEED_SPREAD * speeds.mean():
            return None
        if seconds > PASSING_S and along[-1] - along[0] > PASSING_DISTANCE:
            return Fate.PASSING
        return Fate.EVERYDAY if now < math.inf else None


def _waving(match: ScoredMatch, now: float, t: Floats, along: Floats) -> Fate | None:
    """Tell whether the match is one of three quick legs, each of which takes back most of the one before."""
    start, end = np.interp([match.start, match.end], t, along)
    if end <= start:
        return None
    progress = (along - start) / (end - start)  # 0 at the match's start, and 1 at its end
    crossings = _crossing_times(t, progress)
    if not len(crossings):
        return None
    # Each leg is one crossing. Find the run of quick ones that the match's own belongs to.
    own = int(np.abs(crossings - (match.start + match.end) / 2).argmin())
    first = last = own
    while first > 0 and crossings[first] - crossings[first - 1] < WAVE_LEG_S:
        first -= 1
    while last + 1 < len(crossings) and crossings[last + 1] - crossings[last] < WAVE_LEG_S:
        last += 1
    if last - first >= 2:
        return Fate.WAVING
    going_back = last > own or progress[-1] < 0.9 * progress[t > crossings[own]].max(initial=0)
    may_cross_again = now - crossings[last] < WAVE_LEG_S + 0.07
    return Fate.EVERYDAY if going_back and may_cross_again else None


def _crossing_times(t: Floats, progress: Floats) -> Floats:
    """Return the times at which the hand goes from near one end of a match to near the other, in either direction."""
    near_an_end = np.flatnonzero((progress < 0.3) | (progress > 0.7))
    changes_end = np.flatnonzero(np.diff(progress[near_an_end] > 0.5))
    left_at = t[near_an_end[changes_end]]
    arrived_at = t[near_an_end[changes_end + 1]]
    return (left_at + arrived_at) / 2
