"""Finds and measures the stretches of the hand's latest frames that resemble a template."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spotting.arrays import Floats, Ints, Records
from spotting.motion.hands import Frames, frames_along
from spotting.motion.paths import paths
from spotting.spotters.shape.bustle import Bustle
from spotting.spotters.shape.finder import last_reported
from spotting.spotters.shape.motions.course import POINTS
from spotting.spotters.shape.motions.measure import LOOK_AHEAD, measure
from spotting.spotters.shape.motions.search import search
from spotting.spotters.shape.motions.templates import Templates
from spotting.spotters.shape.propose import advance
from spotting.track import Track

PRUNING = 1.5, 0.55  # of the table; directions among so many features agree less than a stroke's
PROPOSED_FOR = LOOK_AHEAD + 4  # frames for which a template is searched for after a path has reached its last row


@dataclass(frozen=True)
class Matches:
    """The arrays have a row for each."""

    takes: Ints
    spans: Floats  # (matches, 2), seconds
    courses: Floats  # (matches, POINTS, FEATURES)
    measures: Records


class Matcher:
    """Follows one unbroken path."""

    def __init__(self, templates: Templates, bustle: Bustle) -> None:
        self._templates, self._bustle = templates, bustle
        self.cost = self.before = np.full((len(templates.gesture), POINTS), np.inf)
        self._length = np.zeros_like(self.cost)
        self._proposed = np.zeros(len(templates.gesture), int)
        self.explained = -math.inf  # when the last reported gesture ended

    def extend(self, frames: Frames) -> bool:
        """Add the newest frame to the table, if the hand has moved."""
        self._proposed -= 1
        self._bustle.add(frames.t[-1], frames.stride)
        if not frames.stride:
            return False
        step = frames.values[-1] - frames.values[max(len(frames.t) - 3, 0)]
        self.before, self.cost = self.cost, self.cost.copy()
        advance(self._templates.directions, step / (math.sqrt(step @ step) + 1e-9), self.cost, self._length, PRUNING)
        self._proposed[self.cost[:, -1] < np.inf] = PROPOSED_FOR
        return True

    def matches(self, frames: Frames, look_ahead: int = LOOK_AHEAD) -> Matches | None:
        """Those that end so many frames before the newest."""
        end, proposed = len(frames.t) - 1 - look_ahead, self._proposed > 0
        if end < 2 or frames.travel[end] == frames.travel[end - 2] or not proposed.any():
            return None
        found = search(frames, end, self._templates, proposed)
        if not len(found):
            return None
        return Matches(
            found["take"], *measure(frames, end, self._templates, found, self._bustle.speeds, self.explained)
        )


def matches_in(track: Track, templates: Templates, ends: Sequence[float] = ()) -> Iterator[Matches]:
    """As if gestures with these `ends` had been reported."""
    bustle = Bustle()
    for path in paths(track):
        matcher = Matcher(templates, bustle)
        for frames in frames_along(path):
            matcher.explained = last_reported(ends, frames.t[-1])
            matcher.extend(frames)
            yield from filter(None, [matcher.matches(frames)])
        for look_ahead in range(LOOK_AHEAD) if path.has_landmarks.any() else []:
            yield from filter(None, [matcher.matches(frames, look_ahead)])
