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
RUNS_A_FRAME = {"nobody": 0.55, "resting": 0.25, "moving": 0.05}
MOST_RUNS_SAVED = 40.0
STILL_SEARCH_S = 0.5  # between searches while nothing moves
WIDE = 1.5  # frames; the palm detector misses some hands near the camera unless it is shown them smaller
WAYS_TO_LOOK = 4  # at a whole frame: near or wide, lifted or not. A still scene gets them all before it is left alone.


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
        lately = t - self._searched_at < STILL_SEARCH_S
        reserve = 0 if state == "nobody" else MOST_RUNS_SAVED / 2  # for finding the followed hand again
        if self._saved_runs < reserve or len(known) == 2 or (state == "moving" and lately):
            return None
        height, width = frame.shape[:2]
        whole = Region(np.array([width, height]) / 2, max(width, height))
        moving = self.changes.windows(besides=[skeleton.region() for skeleton in known])[:2]
        self._still_searches = self._still_searches + 1 if state == "nobody" and not moving + lost else 0
        if state != "nobody":
            return self._take_turn(frame, t, [whole, *moving], known) if moving else None
        if self._still_searches > WAYS_TO_LOOK and lately:
            return None
        return self._take_turn(frame, t, [whole, replace(whole, side=WIDE * whole.side), *moving, *lost], known)

    def _take_turn(self, frame: Image, t: float, windows: list[Region], known: list[Skeleton]) -> Skeleton | None:
        """One window a frame, and every second time round in a brighter picture."""
        lap, turn = divmod(self._searches, len(windows))
        runs = self._finder.runs
        skeleton = self._finder.search(frame, windows[turn], known, lift=lap % 2 == 1)
        self._saved_runs -= self._finder.runs - runs
        self._searches, self._searched_at = self._searches + 1, t
        return skeleton
