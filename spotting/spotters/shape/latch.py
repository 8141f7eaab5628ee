"""Keeps a pose from firing again, or from firing after a motion that left the hand in it, until it is let go."""

import math
from dataclasses import dataclass

import numpy as np

from spotting.arrays import Floats
from spotting.motion.hands import Frames
from spotting.motion.holds import differ
from spotting.motion.paths import MAX_GAP_S
from spotting.spotters.shape.finder import Contender
from spotting.track import USUAL_PALM, Sample

LET_GO = 0.35  # how far the hand's look must stray
LET_GO_S = 0.2, 0.8  # and for how long: after a pose, and after a motion, from which the hand may be on its way back
SAME_PLACE = 1.0  # palm lengths


@dataclass
class Kept:
    gesture: str
    look: Floats
    needs: float  # seconds away
    seen_at: float


class Latch:
    """It lasts for a stream, since a camera that stalls breaks the path of a hand that has let nothing go."""

    def __init__(self) -> None:
        self._kept: list[Kept] = []
        self._last_seen: Sample | None = None
        self._missing_since = math.inf

    def watch(self, sample: Sample) -> None:
        """Call it after each sample, with a hand or without."""
        if sample.seen:
            self._last_seen = sample
            self._missing_since = math.inf
        else:
            self._missing_since = min(self._missing_since, sample.t)

    def begin_path(self, first: Sample) -> None:
        """What was held stays so if the hand is where it was, and wasn't seen to be away."""
        last = self._last_seen
        palm = first.size if first.size > 0 else USUAL_PALM
        is_in_place = last and math.hypot(first.x - last.x, first.y - last.y) < SAME_PLACE * palm
        if not last or not is_in_place or first.t - self._missing_since > MAX_GAP_S:
            self._kept = []
            return
        for kept in self._kept:
            kept.seen_at += first.t - last.t

    def keep(self, reported: Contender, frames: Frames) -> None:
        """The looks of a pose's hold, or those at either end of a motion or stroke."""
        times = [reported.end] if reported.kind == "pose" else [reported.start, reported.end, frames.t[-1]]
        rows = np.searchsorted(frames.t, times).clip(max=len(frames.t) - 1)
        needs = LET_GO_S[reported.kind != "pose"]
        self._kept += [Kept(reported.gesture, look.copy(), needs, frames.t[-1]) for look in frames.values[rows]]
        self.follow(frames)

    def follow(self, frames: Frames) -> None:
        now = frames.t[-1]
        for kept in self._kept:
            if differ(frames.values[-1], kept.look) < LET_GO:
                kept.seen_at = now
        self._kept = [kept for kept in self._kept if now - kept.seen_at < kept.needs][-12:]

    def holding(self, pose: Contender) -> str | None:
        """The gesture since which the hand has stayed as it is."""
        return next((kept.gesture for kept in self._kept if kept.seen_at > pose.start), None)
