"""Finds where the picture changes, which is where a hand is worth looking for."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from spotting.arrays import Image
from spotting.tracking.hand.skeleton import Region

LINES = 120  # the height at which frames are compared; averaging down to it removes sensor noise
LEAST_CHANGE = 10  # grey levels
LEAST_PIXELS = 4  # changed ones in a patch: a hand 45 px high in 480 lines, moving slowly
WINDOW_SIDES = (0.24, 0.9)  # the palm detector needs the hand to fill a fifth of its window
LINGER_S = 0.7  # for which the last change counts, since a hand may come and then rest
# A picture is frozen once it has kept within so many grey levels, which encoding it anew may add, for so long.
FROZEN_LEVELS = 5
FROZEN_S = 1.0


class Changes:
    def __init__(self) -> None:
        self.changed_at = -math.inf
        self.grey: Image = np.zeros((1, 1), np.uint8)
        self._changed = self.grey
        self._shape = (0,)
        self._is_recent = False
        self.is_frozen = self.is_resized = False
        # the last picture that was plainly a new one
        self._reference = self.grey
        self._reference_at = -math.inf

    def update(self, frame: Image, t: float) -> None:
        size = (max(round(frame.shape[1] * LINES / len(frame)), 1), LINES)
        half = cv2.resize(frame, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
        grey = cv2.resize(cv2.cvtColor(half, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA)
        if frame.shape == self._shape and cv2.countNonZero(changed := differing(grey, self.grey)) >= LEAST_PIXELS:
            self._changed = changed
            self.changed_at = t
        self.is_resized = frame.shape != self._shape  # so that nothing can be compared
        self.grey, self._shape, self._is_recent = grey, frame.shape, 0 <= t - self.changed_at < LINGER_S
        if grey.shape != self._reference.shape or cv2.norm(grey, self._reference, cv2.NORM_INF) > FROZEN_LEVELS:
            self._reference = grey
            self._reference_at = t
        self.is_frozen = t - self._reference_at > FROZEN_S

    def windows(self, besides: Iterable[Region] = (), least_side: float = 0) -> list[Region]:
        """A square round each patch that has changed outside the given regions, the busiest first.

        A patch's changed pixels must fill a square of `least_side`.
        """
        if not self._is_recent:
            return []
        changed = self._changed.copy()
        for region in besides:
            x, y = (region.centre * LINES).astype(int).tolist()
            cv2.circle(changed, (x, y), int(0.7 * region.side * LINES), 0, cv2.FILLED)
        joined = cv2.dilate(changed, np.ones((7, 7), np.uint8))
        count, patches, boxes, centres = cv2.connectedComponentsWithStats(joined)
        pixels = np.bincount(patches[changed > 0].astype(np.int64), minlength=count)
        sides = np.clip(1.3 * boxes[:, 2:4].max(axis=1) / LINES, *WINDOW_SIDES)
        least = max(LEAST_PIXELS, (least_side * LINES) ** 2)
        return [Region(centres[n] / LINES, sides[n]) for n in np.argsort(-pixels) if pixels[n] >= least]


def differing(one: Image, other: Image) -> Image:
    return cv2.threshold(cv2.absdiff(one, other), LEAST_CHANGE, 1, cv2.THRESH_BINARY)[1]
