"""Decides when and where to search for hands that aren't followed yet."""

import math
from dataclasses import replace

import numpy as np

from spotting.arrays import Image
from spotting.tracking.hand.changes import Changes
from spotting.tracking.hand.finder import Finder
from spotting.tracking.hand.skeleton import Region, Skeleton

# Searching costs network runs, which are saved up: a lost hand is looked for at once and hard,
# while a busy scene without a hand can't keep the processor busy.
RUNS_A_FRAME = {"nobody": 0.55, "lost": 1.5, "following": 0.1}
MOST_RUNS_SAVED = 40.0
RESERVE = 12.0  # for finding a followed hand again
STILL_SEARCH_S = 5.0  # between searches of a picture in which nothing changes
PAUSES_S = 0.1, 0.7  # between searches for another hand; the pause doubles while something stirs that is none
QUIET_S = 0.3  # without a change, after which the next is news again
WIDE = 1.5  # frames; the palm detector misses some hands near the camera unless it is shown them smaller
WIDEST_TILE = 1.8  # frame heights; in a wider window it misses all but those
RIVALS_PATCH = 0.3  # palm lengths; a second hand that moves changes as many pixels as a square of this side has
OWN_PATCH = 0.4  # the largest window round a change that is a distant hand's own, and not a passing body's


class Lookout:
    def __init__(self, finder: Finder) -> None:
        self.changes = Changes()
        self._finder = finder
        self._saved_runs = MOST_RUNS_SAVED
        self._searches = self._still_searches = 0
        self._searched_at = self._swept_at = self._stirred_at = -math.inf
        self._pause_s = PAUSES_S[0]
        self._sweep: list[Region] = []  # what is left of a look at the whole picture, for a hand that is still

    def search_for_first(
        self, frame: Image, t: float, has_lost_one: bool, known: list[Skeleton], lost: list[Region]
    ) -> list[Skeleton]:
        """While no hand is shown, though a doubtful one may be `known`. `lost` is where hands went missing."""
        self._save_up("lost" if has_lost_one else "nobody")
        if self._saved_runs < 0:
            return []
        moving = self.changes.windows([skeleton.region for skeleton in known])[:2]
        wholes = _wholes(frame)
        if moving and self._still_searches:
            self._searches = 0  # something has just stirred, so that is looked at first
        self._still_searches = 0 if moving or lost or self.changes.is_resized else self._still_searches + 1
        has_looked_every_way = self._still_searches > 2 * len(wholes)  # lifted and not
        if has_looked_every_way and t - self._searched_at < STILL_SEARCH_S:
            return []
        self._swept_at = -math.inf
        return self._take_turn(frame, t, [*moving[:1], *wholes, *moving[1:], *lost], known)

    def search_for_more(self, frame: Image, t: float, known: list[Skeleton], lost: list[Region]) -> list[Skeleton]:
        """Beside the known hands: where one went missing, where something stirs, and now and then everywhere."""
        self._save_up("following")
        if self._saved_runs < RESERVE:
            return []
        if t - self._swept_at > STILL_SEARCH_S:
            self._swept_at = t
            self._sweep = _wholes(frame)[::-1]
        if self._sweep:
            return self._search(frame, t, self._sweep.pop(), known, lift=False)
        if lost and t - self._searched_at >= PAUSES_S[0] / 2:
            return self._take_turn(frame, t, lost, known)
        if t - self._searched_at < self._pause_s and t - self._stirred_at < QUIET_S / 2:
            return []
        least_side = RIVALS_PATCH * min(skeleton.size for skeleton in known)
        if not (moving := self.changes.windows([skeleton.region for skeleton in known], least_side)[:2]):
            return []
        if t - self._stirred_at > QUIET_S:
            self._pause_s = PAUSES_S[0] / 2
        self._stirred_at = t
        if t - self._searched_at < self._pause_s:
            return []
        self._pause_s = min(2 * self._pause_s, PAUSES_S[1])
        tile = min(_tiles(frame), key=lambda tile: abs(tile.centre[0] - moving[0].centre[0]))
        return self._take_turn(frame, t, [tile, *moving], known)

    def has_just_come(self, skeleton: Skeleton) -> bool:
        """Whether the picture has lately changed where this hand is, and not much round it."""
        near = [w for w in self.changes.windows() if math.dist(w.centre, skeleton.palm) < 1.5 * skeleton.size]
        return any(window.side < OWN_PATCH for window in near)

    def _save_up(self, state: str) -> None:
        self._saved_runs = min(self._saved_runs + RUNS_A_FRAME[state], MOST_RUNS_SAVED)

    def _take_turn(self, frame: Image, t: float, windows: list[Region], known: list[Skeleton]) -> list[Skeleton]:
        """One window a frame, and every second time round in a brighter picture."""
        lap, turn = divmod(self._searches, len(windows))
        self._searches += 1
        return self._search(frame, t, windows[turn], known, lift=lap % 2 == 1)

    def _search(self, frame: Image, t: float, window: Region, known: list[Skeleton], lift: bool) -> list[Skeleton]:
        runs = self._finder.runs
        found = self._finder.search(frame, window, known, lift)
        self._saved_runs -= self._finder.runs - runs
        self._searched_at = t
        return found


def _wholes(frame: Image) -> list[Region]:
    tiles = _tiles(frame)
    return [*tiles, *(replace(tile, side=WIDE * tile.side) for tile in tiles)]


def _tiles(frame: Image) -> list[Region]:
    """Squares that cover the picture: one, unless it is very wide."""
    width = frame.shape[1] / len(frame)
    count = math.ceil(width / WIDEST_TILE)
    side = max(width if count == 1 else 1.1 * width / count, 1)
    return [Region(np.array([(n + 0.5) * width / count, 0.5]), side) for n in range(count)]
