"""Decides when and where to search for hands that aren't followed yet."""

import math
from dataclasses import replace

import numpy as np

from spotting.arrays import Image
from spotting.tracking.hand.changes import ChangeDetector
from spotting.tracking.hand.detector import HandDetector
from spotting.tracking.hand.skeleton import Region, Skeleton

# Searching costs network runs, which come out of a budget that grows with each frame. So a lost hand is looked for at
# once and hard, while a busy scene without a hand can't keep the processor busy.
RUNS_PER_FRAME_IDLE = 0.55  # while there is no hand
RUNS_PER_FRAME_LOST = 1.5  # just after the last hand has been lost
RUNS_PER_FRAME_FOLLOWING = 0.1  # while a hand is followed
MAX_BUDGET = 40.0
RESERVED_BUDGET = 12.0  # not spent on further hands, but kept for finding a followed hand again

STILL_SEARCH_S = 5.0  # the time between searches of a picture in which nothing changes
# The pause between searches for a further hand doubles for as long as something moves that turns out to be no hand.
MIN_PAUSE_S = 0.1
MAX_PAUSE_S = 0.7
QUIET_S = 0.3  # after this long without a change, the next one starts from the shortest pause again

ZOOM_OUT = 1.5  # the palm detector misses some hands near the camera unless its window is this many times larger
MAX_TILE_WIDTH = 1.8  # frame heights; in a wider window the palm detector finds only hands near the camera
FURTHER_HAND_PATCH = 0.3  # palm lengths; a further hand that moves changes as many pixels as a square of this side has
MAX_HAND_WINDOW = 0.4  # frame heights; a change that needs a larger window is a passing body, and not a distant hand


class SearchScheduler:
    """Searches at most one window of each frame for hands, within a budget of network runs."""

    def __init__(self, finder: HandDetector) -> None:
        self.changes = ChangeDetector()
        self._finder = finder
        self._budget = MAX_BUDGET
        self._rotation = 0  # counts the searches that take windows in turn
        self._still_frames = 0  # successive frames in which nothing moved and no hand was lost
        self._searched_at = -math.inf
        self._swept_at = -math.inf
        self._motion_at = -math.inf
        self._pause_s = MIN_PAUSE_S
        self._sweep: list[Region] = []  # the windows that are left of a search of the whole picture for still hands

    def search_for_first(
        self, frame: Image, t: float, has_lost_one: bool, known: list[Skeleton], lost: list[Region]
    ) -> list[Skeleton]:
        """Search while no hand is being reported, if a search is due, and return the hands that are found.

        `known` has any hands that are followed but still in doubt, and `lost` the regions where hands went missing.
        """
        self._add_to_budget(RUNS_PER_FRAME_LOST if has_lost_one else RUNS_PER_FRAME_IDLE)
        if self._budget < 0:
            return []
        moving = self.changes.windows([skeleton.region for skeleton in known])[:2]
        whole_picture = _whole_picture_windows(frame)
        if moving and self._still_frames:
            self._rotation = 0  # something has just begun to move, so that is searched first
        if moving or lost or self.changes.is_resized:
            self._still_frames = 0
        else:
            self._still_frames += 1
        has_tried_everything = self._still_frames > 2 * len(whole_picture)  # each window, brightened and not
        if has_tried_everything and t - self._searched_at < STILL_SEARCH_S:
            return []
        self._swept_at = -math.inf  # so that a sweep for further hands follows as soon as one is found
        return self._search_in_turn(frame, t, [*moving[:1], *whole_picture, *moving[1:], *lost], known)

    def search_for_more(self, frame: Image, t: float, known: list[Skeleton], lost: list[Region]) -> list[Skeleton]:
        """Search for hands besides the `known` ones, if a search is due, and return those that are found.

        It searches everywhere now and then, and otherwise where a hand was `lost` or where something moves.
        """
        self._add_to_budget(RUNS_PER_FRAME_FOLLOWING)
        if self._budget < RESERVED_BUDGET:
            return []
        if t - self._swept_at > STILL_SEARCH_S:
            self._swept_at = t
            self._sweep = _whole_picture_windows(frame)[::-1]
        if self._sweep:
            return self._search(frame, t, self._sweep.pop(), known, brighten=False)
        if lost and t - self._searched_at >= MIN_PAUSE_S / 2:
            return self._search_in_turn(frame, t, lost, known)
        return self._search_where_moving(frame, t, known)

    def has_just_come(self, skeleton: Skeleton) -> bool:
        """Return whether the picture has lately changed where this hand is, and not much round it."""
        return any(
            math.dist(window.centre, skeleton.palm) < 1.5 * skeleton.size and window.side < MAX_HAND_WINDOW
            for window in self.changes.windows()
        )

    def _search_where_moving(self, frame: Image, t: float, known: list[Skeleton]) -> list[Skeleton]:
        """Search where something other than the known hands moves, with pauses that grow while it goes on moving."""
        # During a pause, motion is looked for only often enough to tell whether it has stopped.
        if t - self._searched_at < self._pause_s and t - self._motion_at < QUIET_S / 2:
            return []
        min_side = FURTHER_HAND_PATCH * min(skeleton.size for skeleton in known)
        moving = self.changes.windows([skeleton.region for skeleton in known], min_side)[:2]
        if not moving:
            return []
        if t - self._motion_at > QUIET_S:
            self._pause_s = MIN_PAUSE_S / 2
        self._motion_at = t
        if t - self._searched_at < self._pause_s:
            return []
        self._pause_s = min(2 * self._pause_s, MAX_PAUSE_S)
        busiest = moving[0]
        nearest_tile = min(_tiles(frame), key=lambda tile: abs(tile.centre[0] - busiest.centre[0]))
        return self._search_in_turn(frame, t, [nearest_tile, *moving], known)

    def _add_to_budget(self, runs: float) -> None:
        self._budget = min(self._budget + runs, MAX_BUDGET)

    def _search_in_turn(self, frame: Image, t: float, windows: list[Region], known: list[Skeleton]) -> list[Skeleton]:
        """Search the window whose turn it is. On every second lap through the windows, the picture is brightened."""
        lap, index = divmod(self._rotation, len(windows))
        self._rotation += 1
        return self._search(frame, t, windows[index], known, brighten=lap % 2 == 1)

    def _search(self, frame: Image, t: float, window: Region, known: list[Skeleton], brighten: bool) -> list[Skeleton]:
        """Search one window, and pay for it from the budget."""
        runs_before = self._finder.runs
        found = self._finder.search(frame, window, known, brighten)
        self._budget -= self._finder.runs - runs_before
        self._searched_at = t
        return found


def _whole_picture_windows(frame: Image) -> list[Region]:
    """Return the tiles that cover the picture, followed by the same tiles zoomed out."""
    tiles = _tiles(frame)
    zoomed_out = [replace(tile, side=ZOOM_OUT * tile.side) for tile in tiles]
    return tiles + zoomed_out


def _tiles(frame: Image) -> list[Region]:
    """Return squares that cover the picture: one, or several that overlap a little if the picture is very wide."""
    width = frame.shape[1] / len(frame)
    count = math.ceil(width / MAX_TILE_WIDTH)
    tile_width = width if count == 1 else 1.1 * width / count
    side = max(tile_width, 1)
    return [Region(np.array([(n + 0.5) * width / count, 0.5]), side) for n in range(count)]
