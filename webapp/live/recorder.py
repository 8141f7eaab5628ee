"""Looks for a take in a stream, while a gesture is being taught."""

import math
from collections.abc import Iterable

from spotting.motion.teaching import Expected, FoundTake, find_take
from spotting.track import Sample, Track
from spotting.vocabulary import MAX_TAKE_S

LOOK_EVERY_S = 0.15
LEAD_IN_S = 2.0  # how much motion from before the end of the countdown is included, in which the hand gets ready


class Recorder:
    def __init__(self, go: float, expected: Expected, hand: float | None) -> None:
        """The countdown ended at `go`. If the user has pinned a `hand`, no other is looked at while that is there."""
        self._go = go
        self._looked_at = go
        self._expected = expected
        self._hand = hand

    def look(self, recent: Iterable[list[Sample]], now: float) -> FoundTake | None:
        """Return the take if the recent frames hold a finished one. It searches only every LOOK_EVERY_S."""
        if self._go == -math.inf:  # it was asked for before any frame had come, as after a restart of the server
            self._go = now
        if now - self._looked_at < LOOK_EVERY_S:
            return None
        self._looked_at = now
        self._go = max(self._go, now - MAX_TAKE_S)
        since = self._go - LEAD_IN_S
        track = Track.of(sample for frame in recent if frame[0].t > since for sample in frame)
        return find_take(track, self._go, self._expected, self._hand)
