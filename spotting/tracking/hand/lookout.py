"""Decides when and where to search for another hand."""

import math
from dataclasses import replace

import numpy as np

from spotting.arrays import Image
from spotting.tracking.hand.changes import Changes
from spotting.tracking.hand.finder import Finder
from spotting.tracking.hand.skeleton import Region, Skeleton

# Searching costs network runs, which are saved up: a lost hand is looked for at once and hard,
# while a busy scene without a hand can't keep the processor busy.
RUNS_A_FRAME = {"nobody": 0.55, "lost": 1.5, "resting": 0.1, "moving": 0.03}
MOST_RUNS_SAVED = 40.0
RESERVE = 12.0  # for finding the followed hand again
BUSY_SEARCH_S = 0.5  # between searches while the followed hand moves
STILL_SEARCH_S = 5.0  # and while nothing does
WIDE = 1.5  # frames; the palm detector misses some hands near the camera unless it is shown them smaller
WAYS_TO_LOOK = 4  # at a whole frame: near or wide, lifted or not. A still scene gets them all before it is left alone.
RIVALS_PATCH = 0.3  # palm lengths; a second hand that moves changes as many pixels as a square of this side has
OWN_PATCH = 0.4  # the largest window round a change that is a distant hand's own, and not a passing body's


class Lookout:
    def __init__(self, finder: Finder) -> None:
        self.changes = Changes()
        self._finder = finder
        self._saved_runs = MOST_RUNS_SAVED
        self._searches = self._still_searches = 0
        self._searched_at = -math.inf

    def search(self, frame: Image, t: float, state: str, known: list[Skeleton], lost: list[Region]) -> Skeleton | None:
        """`state` is that of the followed hand, and `lost` is where hands have just gone missing."""
        self._saved_runs = min(self._saved_runs + RUNS_A_FRAME[state], MOST_RUNS_SAVED)
        if self.changes.is_resized:
            self._still_searches = 0
        is_followed = state in ("resting", "moving")
        if self._saved_runs < (RESERVE if is_followed else 0) or len(known) == 2:
            return None
        if state == "moving" and t - self._searched_at < BUSY_SEARCH_S:
            return None
        width = frame.shape[1] / len(frame)
        whole, regions = Region(np.array([width, 1]) / 2, max(width, 1)), [skeleton.region for skeleton in known]
        if is_followed:
            moving = self.changes.windows(regions, RIVALS_PATCH * known[0].size)[:2]
            return self._take_turn(frame, t, [whole, *moving], known) if moving else None
        moving, wholes = self.changes.windows(regions)[:2], [whole, replace(whole, side=WIDE * whole.side)]
        if moving and self._still_searches:
            self._searches = 0  # something has just stirred, so that is looked at first
        self._still_searches = 0 if moving + lost else self._still_searches + 1
        if self._still_searches > WAYS_TO_LOOK and t - self._searched_at < STILL_SEARCH_S:
            return None
        return self._take_turn(frame, t, [*moving[:1], *wholes, *moving[1:], *lost], known)

    def has_just_come(self, skeleton: Skeleton) -> bool:
        """Whether the picture has lately changed where this hand is, and not much round it."""
        near = [w for w in self.changes.windows() if math.dist(w.centre, skeleton.palm) < 1.5 * skeleton.size]
        return any(window.side < OWN_PATCH for window in near)

    def _take_turn(self, frame: Image, t: float, windows: list[Region], known: list[Skeleton]) -> Skeleton | None:
        """One window a frame, and every second time round in a brighter picture."""
        lap, turn = divmod(self._searches, len(windows))
        runs = self._finder.runs
        skeleton = self._finder.search(frame, windows[turn], known, lift=lap % 2 == 1)
        self._saved_runs -= self._finder.runs - runs
        self._searches, self._searched_at = self._searches + 1, t
        return skeleton
