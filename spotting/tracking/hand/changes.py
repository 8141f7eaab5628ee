"""Finds where the picture changes, which is where a hand is worth looking for."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from spotting.arrays import Image
from spotting.tracking.hand.skeleton import Region

LINES = 120  # the height at which frames are compared; averaging down to it removes sensor noise
MIN_CHANGE = 10  # a pixel has changed if it differs by more than this many grey levels
MIN_PIXELS = 4  # the changed pixels that a patch needs; a slow hand 45 px high in 480 lines changes this many
MIN_WINDOW_SIDE = 0.24  # frame heights; the palm detector needs the hand to fill a fifth of its window
MAX_WINDOW_SIDE = 0.9  # frame heights
LINGER_S = 0.7  # the last change counts for this long, since a hand may come and then rest
FROZEN_LEVELS = 5  # grey levels by which a frozen picture may still vary, since encoding it anew adds noise
FROZEN_S = 1.0  # a picture is frozen once it has kept within those levels for this long


class ChangeDetector:
    """Compares each frame with the one before, in a small grey copy. It also notices when the picture freezes."""

    def __init__(self) -> None:
        self.changed_at = -math.inf
        self.grey: Image = np.zeros((1, 1), np.uint8)  # the small copy of the latest frame
        self.is_frozen = False
        self.identical_since = -math.inf  # every frame since this time has been the very same, as a photograph's are
        self.is_resized = False  # whether the latest frame's size is new, so that it couldn't be compared
        self._changed = self.grey  # the mask of the last change
        self._frame_shape: tuple[int, ...] = (0,)
        self._has_recent_change = False
        self._reference = self.grey  # the last picture that was plainly a new one
        self._reference_at = -math.inf

    def update(self, frame: Image, t: float) -> None:
        grey = _small_grey(frame)
        self.is_resized = frame.shape != self._frame_shape
        if not self.is_resized:
            changed = _changed_pixels(grey, self.grey)
            if cv2.countNonZero(changed) >= MIN_PIXELS:
                self._changed = changed
                self.changed_at = t
        if not np.array_equal(grey, self.grey):
            self.identical_since = t
        self.grey = grey
        self._frame_shape = frame.shape
        self._has_recent_change = 0 <= t - self.changed_at < LINGER_S
        if grey.shape != self._reference.shape or cv2.norm(grey, self._reference, cv2.NORM_INF) > FROZEN_LEVELS:
            self._reference = grey
            self._reference_at = t
        self.is_frozen = t - self._reference_at > FROZEN_S

    def windows(self, ignored: Iterable[Region] = (), min_side: float = 0) -> list[Region]:
        """Return a square round each patch that has lately changed outside the `ignored` regions, the busiest first.

        A patch must have enough changed pixels to fill a square of `min_side` frame heights.
        """
        if not self._has_recent_change:
            return []
        changed = self._changed.copy()
        for region in ignored:
            x, y = (region.centre * LINES).astype(int).tolist()
            cv2.circle(changed, (x, y), int(0.7 * region.side * LINES), 0, cv2.FILLED)
        joined = cv2.dilate(changed, np.ones((7, 7), np.uint8))  # so that nearby changes make one patch
        count, labels, statistics, centres = cv2.connectedComponentsWithStats(joined)
        pixel_counts = np.bincount(labels[changed > 0].astype(np.int64), minlength=count)
        extents = np.maximum(statistics[:, cv2.CC_STAT_WIDTH], statistics[:, cv2.CC_STAT_HEIGHT])
        sides = np.clip(1.3 * extents / LINES, MIN_WINDOW_SIDE, MAX_WINDOW_SIDE)
        min_count = max(MIN_PIXELS, (min_side * LINES) ** 2)
        busiest_first = np.argsort(-pixel_counts)
        return [Region(centres[n] / LINES, sides[n]) for n in busiest_first if pixel_counts[n] >= min_count]


def _small_grey(frame: Image) -> Image:
    """Return a grey copy of the frame that is LINES high. Averaging is slow, so only the last halving does it."""
    width = max(round(frame.shape[1] * LINES / len(frame)), 1)
    double_size = cv2.resize(frame, (2 * width, 2 * LINES), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(cv2.cvtColor(double_size, cv2.COLOR_BGR2GRAY), (width, LINES), interpolation=cv2.INTER_AREA)


def _changed_pixels(one: Image, other: Image) -> Image:
    """Return a mask that is 1 where two grey pictures differ by more than MIN_CHANGE, and 0 elsewhere."""
    _, mask = cv2.threshold(cv2.absdiff(one, other), MIN_CHANGE, 1, cv2.THRESH_BINARY)
    return mask
