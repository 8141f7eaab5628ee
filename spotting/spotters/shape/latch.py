"""Keeps a pose from firing again, or from firing after a motion that left the hand in it, until it is let go.

A hand's look is its shape and the way that it faces.
"""

import math
from dataclasses import dataclass

import numpy as np

from spotting.arrays import Floats
from spotting.motion.hands import Frames
from spotting.motion.holds import pose_distance
from spotting.motion.paths import MAX_GAP_S
from spotting.spotters.shape.finder import ScoredMatch
from spotting.track import USUAL_PALM, Sample

RELEASE_DISTANCE = 0.35  # how far the hand's look must differ from a latched one, to let that go
POSE_RELEASE_S = 0.2  # for how long it must differ after a pose
MOTION_RELEASE_S = 0.8  # longer after a motion or stroke, from which the hand may be on its way back
SAME_PLACE = 1.0  # palm lengths; a hand that is found again this near hasn't moved
MOST_LATCHED = 12  # looks; the oldest are forgotten


@dataclass
class LatchedLook:
    """How the hand looked in a reported gesture. No pose fires while the hand keeps this look."""

    gesture: str
    look: Floats
    release_s: float  # for how long the hand must look different, to let it go
    seen_at: float  # when the hand last looked like this


class Latch:
    """Remembers the looks that the hand hasn't let go since a gesture was reported.

    It lasts for a stream, since a camera that stalls breaks the path of a hand that has let nothing go.
    """

    def __init__(self) -> None:
        self._latched: list[LatchedLook] = []
        self._last_seen: Sample | None = None
        self._missing_since = math.inf

    def watch(self, sample: Sample) -> None:
        """Note where the hand is, or that it is missing. Call this after each sample, with a hand or without."""
        if sample.seen:
            self._last_seen = sample
            self._missing_since = math.inf
        else:
            self._missing_since = min(self._missing_since, sample.t)

    def begin_path(self, first: Sample) -> None:
        """Let everything go, unless the hand is where it was and wasn't seen to be away."""
        last = self._last_seen
        palm = first.size if first.size > 0 else USUAL_PALM
        is_in_place = last and math.hypot(first.x - last.x, first.y - last.y) < SAME_PLACE * palm
        was_away = first.t - self._missing_since > MAX_GAP_S
        if not last or not is_in_place or was_away:
            self._latched = []
            return
        for latched in self._latched:  # the gap doesn't count towards letting go
            latched.seen_at += first.t - last.t

    def latch(self, reported: ScoredMatch, frames: Frames) -> None:
        """Latch the look of a pose's hold; or the looks at both ends of a motion or stroke, and the present one."""
        now = frames.t[-1]
        if reported.kind == "pose":
            times = [reported.end]
            release_s = POSE_RELEASE_S
        else:
            times = [reported.start, reported.end, now]
            release_s = MOTION_RELEASE_S
        rows = np.searchsorted(frames.t, times).clip(max=len(frames.t) - 1)
        self._latched += [LatchedLook(reported.gesture, look.copy(), release_s, now) for look in frames.values[rows]]
        self.follow(frames)

    def follow(self, frames: Frames) -> None:
        """Compare the newest frame with each latched look, and let go of those that the hand has left."""
        now = frames.t[-1]
        for latched in self._latched:
            if pose_distance(frames.values[-1], latched.look) < RELEASE_DISTANCE:
                latched.seen_at = now
        still_held = [latched for latched in self._latched if now - latched.seen_at < latched.release_s]
        self._latched = still_held[-MOST_LATCHED:]

    def blocking_gesture(self, pose: ScoredMatch) -> str | None:
        """Return the reported gesture whose look the hand still had during this pose, if there is one."""
        for latched in self._latched:
            if latched.seen_at > pose.start:
                return latched.gesture
        return None
