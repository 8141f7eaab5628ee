"""The hand's last few seconds, and what in them is only everyday motion."""

import math
from collections import deque
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats
from spotting.spotters.shape.finder import Contender
from spotting.spotters.snapshot import Fate
from spotting.track import USUAL_PALM, Sample
from spotting.vocabulary import Vocabulary

KEPT_S = 5.0
KEPT_SPEEDS = 100
MOVED = 0.025  # frame heights at the usual distance; less is jitter
ENTERING_S = 1.0  # a stroke that starts so soon after the hand appeared at the bottom is how it came in
RISING_S = 0.15
BOTTOM = 0.9  # the height of the hand's lowest part at which it is all but out of the picture
LEAVING_S = 0.3  # for which a hand that has gone down to the bottom is watched
# a passer-by's hand keeps within this share of its speed, for at least so long
STEADY = 0.35
STEADY_S = 0.9
ACROSS = 0.75  # and so many frame heights, which a line that is drawn with the mouse hardly has
WAVE_LEG_S = 0.38  # the longest leg of a wave


class Moment(NamedTuple):
    t: float
    x: float  # frame heights at the usual distance
    y: float
    bottom: float  # the height in the picture of the hand's lowest part


def taught_low(vocabulary: Vocabulary) -> set[str]:
    """The gestures whose takes mostly reach the bottom of the picture, which then says nothing against them."""
    return {
        gesture
        for gesture, takes in vocabulary.gestures.items()
        if np.mean([max(map(_bottom, take.seen())) > BOTTOM for take in takes.values()]) > 0.5
    }


def _bottom(sample: Sample) -> float:
    return sample.y if sample.landmarks is None else float(sample.landmarks[:, 1].max())


class Recent:
    """Follows one unbroken path."""

    def __init__(self, first: Sample, low: Collection[str]) -> None:
        self._low = low
        self._began = first.t
        self._moments: deque[Moment] = deque()
        self._gain = USUAL_PALM / first.size if first.size > 0 else 1.0
        self._anchor = first
        self._speeds: deque[tuple[float, float]] = deque(maxlen=KEPT_SPEEDS)  # times, and frame heights a second

    @property
    def seen_at(self) -> float:
        return self._moments[-1].t

    def add(self, sample: Sample) -> None:
        self._moments.append(Moment(sample.t, self._gain * sample.x, self._gain * sample.y, _bottom(sample)))
        while self._moments[0].t < sample.t - KEPT_S:
            self._moments.popleft()
        moved = self._gain * math.hypot(sample.x - self._anchor.x, sample.y - self._anchor.y)
        if moved > MOVED:
            self._speeds.append((sample.t, moved / max(sample.t - self._anchor.t, 1e-3)))
            self._anchor = sample

    def moved_at(self, least_speed: float = 0) -> float:
        """When it last did."""
        return max((t for t, speed in self._speeds if speed > least_speed), default=self._began)

    def is_raised_into(self, stroke: Contender) -> bool:
        """Whether the first leg of a bent stroke is only the hand coming up into the picture."""
        if stroke.simple or stroke.gesture in self._low or stroke.start > self._began + ENTERING_S:
            return False
        t, _, y, bottom = np.array(self._moments).T
        rises = np.interp(stroke.start, t, y) - np.interp(stroke.start + RISING_S, t, y) > MOVED
        has_rested = (
            np.diff([self._began, *(t for t, _ in self._speeds if t < stroke.start), stroke.start]).max() > RISING_S
        )
        return bool(t[0] == self._began and bottom[0] > BOTTOM and rises and not has_rested)

    def everyday(self, stroke: Contender, now: float) -> Fate | None:
        """What a straight stroke really is; or EVERYDAY, while that can't be told yet. `now` is infinite at the end."""
        if not stroke.simple:
            return None
        t, x, y, bottom = np.array(self._moments).T
        along = (x * stroke.chord[0] + y * stroke.chord[1]) / math.hypot(*stroke.chord)
        return (
            self._up_or_down(stroke, now, t, bottom)
            or self._passing(stroke, now, t, along)
            or _waving(stroke, now, t, along)
        )

    def _up_or_down(self, stroke: Contender, now: float, t: Floats, bottom: Floats) -> Fate | None:
        if stroke.gesture in self._low:
            return None
        across, down = stroke.chord
        came_in = stroke.start < self._began + ENTERING_S and np.median(bottom[t <= max(stroke.start, t[0])]) > BOTTOM
        if -down > abs(across) and came_in:
            return Fate.RAISED
        if down > abs(across) and bottom[-1] > BOTTOM:
            if now - t[-1] > LEAVING_S and t[-1] < stroke.end + LEAVING_S:
                return Fate.LOWERED
            return Fate.EVERYDAY if t[-1] < stroke.end + LEAVING_S else None
        return None

    def _passing(self, stroke: Contender, now: float, t: Floats, along: Floats) -> Fate | None:
        """The hand has moved steadily ever since it appeared."""
        if t[0] > self._began or t[-1] - t[0] < 0.3:
            return None
        speeds = np.diff(np.interp(np.linspace(t[0], t[-1], 2 + int((t[-1] - t[0]) / 0.2)), t, along))
        if np.abs(speeds - speeds.mean()).max() > STEADY * speeds.mean():
            return None
        if t[-1] - t[0] > STEADY_S and along[-1] - along[0] > ACROSS:
            return Fate.PASSING
        return Fate.EVERYDAY if now < math.inf else None


def _waving(stroke: Contender, now: float, t: Floats, along: Floats) -> Fate | None:
    """It is one of three quick legs, each of which takes back most of the one before."""
    start, end = np.interp([stroke.start, stroke.end], t, along)
    if end <= start:
        return None
    # How far the hand is along the stroke, and the times at which it crosses from one end's side to the other's.
    shares = (along - start) / (end - start)
    sides = np.flatnonzero((shares < 0.3) | (shares > 0.7))
    crossed = np.flatnonzero(np.diff(shares[sides] > 0.5))
    crossings = (t[sides[crossed]] + t[sides[crossed + 1]]) / 2
    if not len(crossings):
        return None
    own = int(np.abs(crossings - (stroke.start + stroke.end) / 2).argmin())
    first = last = own
    while first > 0 and crossings[first] - crossings[first - 1] < WAVE_LEG_S:
        first -= 1
    while last + 1 < len(crossings) and crossings[last + 1] - crossings[last] < WAVE_LEG_S:
        last += 1
    if last - first >= 2:
        return Fate.WAVING
    going_back = last > own or shares[-1] < 0.9 * shares[t > crossings[own]].max(initial=0)
    return Fate.EVERYDAY if going_back and now - crossings[last] < WAVE_LEG_S + 0.07 else None
