"""A pointer that a hand steers while it holds a pose. Places are complex numbers, in palm lengths from its start."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Singles
from spotting.motion.one_euro import OneEuroFilter
from spotting.motion.palm import finger_distances, palm_length, palm_points
from spotting.motion.paths import MAX_GAP_S
from spotting.motion.pinch import Pinch

# of the filter; more of either lags less, and trembles more
STILL_HZ = 0.4
BETA = 1.5
SLACK = 0.006  # by which the hand moves before it pulls the pointer along
DRAG_SLACK = 0.2  # likewise at the start of a pinch, which jolts the palm
SETTLING_S = 0.25  # for which the pointer stays after a pinch, so that a second makes a double click
OUT_OF_POSE = 0.9  # by which the fingers' distances stray together, in a hand that is lifted off the pointer
CLOSING_S = 0.8  # within which fingers close
STILL_OPEN = 0.88  # the share of their way that fingers have yet to go, when they begin to close
LEAD_S = 0.06  # by which that is seen too late
REMEMBERED_S = 5.0


class Visit(NamedTuple):
    t: float
    place: complex
    shape: Floats


class Pointer:
    """Like a mouse that is lifted, it stays where it is while the hand is out of the pose."""

    def __init__(self, t: float, landmarks: Singles, pinches: bool) -> None:
        self.place = 0j
        self.steered_at = t  # when the hand was last in the pose, or pinching
        self._pinch = Pinch() if pinches else None
        self._pose = finger_distances(landmarks)
        self._palm_length = palm_length(landmarks)
        self._visits = deque([Visit(t, self.place, self._pose)])
        self._pinch_ended_at = -math.inf
        self._take_hold(t, landmarks, SLACK)

    @property
    def is_pinched(self) -> bool:
        return bool(self._pinch and self._pinch.is_closed)

    def follow(self, t: float, landmarks: Singles) -> None:
        was_pinched = self.is_pinched
        if self._pinch:
            self._pinch.follow(t, landmarks)
        if was_pinched and not self.is_pinched:
            self._pinch_ended_at = t
        shape = finger_distances(landmarks)
        steers = self.is_pinched or np.linalg.norm(shape - self._pose) < OUT_OF_POSE
        is_settling = not self.is_pinched and t - self._pinch_ended_at < SETTLING_S
        if steers and not is_settling and t - self._visits[-1].t <= MAX_GAP_S:
            self._pull(self._filter.update(t, self._palm_of(landmarks)))
        else:
            self._take_hold(t, landmarks, SLACK)
        if steers:
            self.steered_at = t
        self._remember(Visit(t, self.place, shape))
        if self.is_pinched and not was_pinched:
            self.go_back(t)
            self._take_hold(t, landmarks, DRAG_SLACK)

    def go_back(self, start: float) -> None:
        """To where it was before the fingers began to close, for a gesture that they have made since `start`."""
        visits = list(self._visits)
        since = [visit.shape for visit in visits if visit.t >= start] or [visits[-1].shape]
        closed = max(since, key=lambda shape: np.linalg.norm(shape - self._pose))
        before = [visit for visit in visits if start - CLOSING_S <= visit.t <= start] or visits[:1]
        to_go = np.linalg.norm([visit.shape - closed for visit in before], axis=1)
        began = before[np.flatnonzero(to_go >= STILL_OPEN * to_go.max())[-1]].t - LEAD_S
        self.place = next((visit.place for visit in reversed(visits) if visit.t <= began), visits[0].place)
        self._visits = deque(visit._replace(place=self.place) if visit.t > began else visit for visit in visits)

    def _take_hold(self, t: float, landmarks: Singles, slack: float) -> None:
        """From now on, the hand's present place stands for the pointer's."""
        self._pulled_to = self._palm_of(landmarks)
        self._filter = OneEuroFilter(t, self._pulled_to, STILL_HZ, BETA)
        self._slack = slack

    def _pull(self, palm: complex) -> None:
        way = palm - self._pulled_to
        if abs(way) > self._slack:
            step = way * (1 - self._slack / abs(way))
            self.place += step
            self._pulled_to = palm - SLACK * way / abs(way)
            self._slack = SLACK

    def _palm_of(self, landmarks: Singles) -> complex:
        return complex(palm_points(landmarks).mean()) / self._palm_length

    def _remember(self, visit: Visit) -> None:
        self._visits.append(visit)
        while self._visits[0].t < visit.t - REMEMBERED_S:
            self._visits.popleft()
