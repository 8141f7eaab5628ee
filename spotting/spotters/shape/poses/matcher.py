"""Follows how long the hand has been held, and measures it against the poses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spotting.arrays import Floats, Ints, Records
from spotting.motion.hands import FEATURES, Frames, apart, frames_along
from spotting.motion.holds import differ
from spotting.motion.paths import paths
from spotting.spotters.shape.bustle import Bustle
from spotting.spotters.shape.finder import last_reported
from spotting.spotters.shape.poses.measure import WINDOW, measure
from spotting.spotters.shape.poses.templates import Templates
from spotting.track import Track

MOVING = 0.5  # what the features may move over the window, in a hand that is held
CHANGED = 0.3  # how far its look may stray from the one that began a hold
LONGEST = 100  # frames; a hold that has gone on for longer is a hand at rest


@dataclass(frozen=True)
class Matches:
    start: float  # of the hold
    end: float
    look: Floats
    takes: Ints
    measures: Records  # for each of those


class Matcher:
    """Follows one unbroken path."""

    def __init__(self, templates: Templates, bustle: Bustle) -> None:
        self._templates, self._bustle = templates, bustle
        self._held = 0  # frames
        self._look = np.zeros(FEATURES)

    def matches(self, frames: Frames, explained: float) -> Matches | None:
        """The last reported gesture ended at the time `explained`."""
        self._bustle.add(frames.t[-1], frames.stride)
        if len(frames.t) < WINDOW or apart(frames.values[-WINDOW], frames.values[-1], 0, FEATURES) > MOVING:
            self._held = 0
            return None
        if not self._held or differ(frames.values[-1], self._look) > CHANGED:
            self._held, self._look = WINDOW - 1, frames.values[-1].copy()
        self._held += 1
        if self._held > LONGEST:
            return None
        began = len(frames.t) - self._held
        measured = measure(frames, began, self._templates, self._bustle.speeds, explained)
        return Matches(frames.t[began], frames.t[-1], *measured)


def matches_in(track: Track, templates: Templates, ends: Sequence[float] = ()) -> Iterator[Matches]:
    """As if gestures with these `ends` had been reported."""
    bustle = Bustle()
    for path in paths(track):
        matcher = Matcher(templates, bustle)
        for frames in frames_along(path):
            if matches := matcher.matches(frames, last_reported(ends, frames.t[-1])):
                yield matches
