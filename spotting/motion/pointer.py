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

# The 1€ filter's settings. With more of either, the pointer lags less and trembles more.
STILL_HZ = 0.4  # its cutoff for a hand at rest
BETA = 1.5  # hertz added to the cutoff for each palm length a second of the hand's speed

DEAD_ZONE = 0.006  # palm lengths that the hand moves before it pulls the pointer along
PINCH_DEAD_ZONE = 0.2  # the same at the start of a pinch, which jolts the palm
SETTLING_S = 0.25  # the pointer stays put for this long after a pinch, so that a second one makes a double click
MAX_POSE_CHANGE = 0.9  # palm lengths by which the finger distances may stray together while the hand still steers

# Closing the fingers moves the pointer, which is then put back to where it was before.
CLOSING_S = 0.8  # the longest that fingers take to close
STILL_OPEN_SHARE = 0.88  # fingers count as open while they have at least this share of their way yet to go
LEAD_S = 0.06  # they have begun to close this long before that shows
HISTORY_S = 5.0  # how far back the pointer's places are kept


class Moment(NamedTuple):
    """Where the pointer was at one time, and the hand's finger distances then."""

    t: float
    place: complex
    shape: Floats


class Pointer:
    """Follows the palm. Like a mouse that is lifted, it stays where it is while the hand is out of its first pose."""

    def __init__(self, t: float, landmarks: Singles, pinches: bool) -> None:
        self.place = 0j
        self.steered_at = t  # when the hand was last in the pose, or pinching
        self._pinch = Pinch() if pinches else None
        self._pose = finger_distances(landmarks)
        self._palm_length = palm_length(landmarks)
        self._history = deque([Moment(t, self.place, self._pose)])
        self._pinch_ended_at = -math.inf
        self._anchor_to_hand(t, landmarks, DEAD_ZONE)

    @property
    def is_pinched(self) -> bool:
        return bool(self._pinch and self._pinch.is_closed)

    def follow(self, t: float, landmarks: Singles) -> None:
        """Update the pointer's place and its pinch from the hand's next landmarks."""
        was_pinched = self.is_pinched
        if self._pinch:
            self._pinch.follow(t, landmarks)
        if was_pinched and not self.is_pinched:
            self._pinch_ended_at = t
        shape = finger_distances(landmarks)
        steers = self.is_pinched or np.linalg.norm(shape - self._pose) < MAX_POSE_CHANGE
        is_settling = not self.is_pinched and t - self._pinch_ended_at < SETTLING_S
        is_unbroken = t - self._history[-1].t <= MAX_GAP_S
        if steers and not is_settling and is_unbroken:
            self._pull(self._filter.update(t, self._palm_of(landmarks)))
        else:
            self._anchor_to_hand(t, landmarks, DEAD_ZONE)
        if steers:
            self.steered_at = t
        self._remember(Moment(t, self.place, shape))
        if self.is_pinched and not was_pinched:
            self.go_back(t)
            self._anchor_to_hand(t, landmarks, PINCH_DEAD_ZONE)

    def go_back(self, start: float) -> None:
        """Put the pointer back to where it was before the fingers began to close for a gesture made since `start`."""
        history = list(self._history)
        began = self._closing_began_at(history, start)
        earlier = [moment for moment in history if moment.t <= began]
        self.place = earlier[-1].place if earlier else history[0].place
        # The history is corrected too, so that going back again can't return to a place that has been undone.
        self._history = deque(moment._replace(place=self.place) if moment.t > began else moment for moment in history)

    def _closing_began_at(self, history: list[Moment], start: float) -> float:
        """Return the time at which the fingers began to close, for a gesture made since `start`."""
        gesture_shapes = [moment.shape for moment in history if moment.t >= start]
        if not gesture_shapes:
            gesture_shapes = [history[-1].shape]
        closed_shape = max(gesture_shapes, key=lambda shape: np.linalg.norm(shape - self._pose))

        lead_up = [moment for moment in history if start - CLOSING_S <= moment.t <= start]
        if not lead_up:
            lead_up = history[:1]
        way_to_go = np.linalg.norm([moment.shape - closed_shape for moment in lead_up], axis=1)
        still_open = np.flatnonzero(way_to_go >= STILL_OPEN_SHARE * way_to_go.max())
        last_open = lead_up[int(still_open[-1])]
        return last_open.t - LEAD_S

    def _anchor_to_hand(self, t: float, landmarks: Singles, dead_zone: float) -> None:
        """Let the hand's present place stand for the pointer's from now on, without moving the pointer."""
        self._anchor = self._palm_of(landmarks)
        self._filter = OneEuroFilter(t, self._anchor, STILL_HZ, BETA)
        self._dead_zone = dead_zone

    def _pull(self, palm: complex) -> None:
        """Move the pointer by as much as the palm has gone beyond the dead zone round its anchor."""
        offset = palm - self._anchor
        distance = abs(offset)
        if distance > self._dead_zone:
            self.place += offset * (1 - self._dead_zone / distance)
            self._anchor = palm - DEAD_ZONE * offset / distance
            self._dead_zone = DEAD_ZONE

    def _palm_of(self, landmarks: Singles) -> complex:
        return complex(palm_points(landmarks).mean()) / self._palm_length

    def _remember(self, moment: Moment) -> None:
        self._history.append(moment)
        while self._history[0].t < moment.t - HISTORY_S:
            self._history.popleft()
