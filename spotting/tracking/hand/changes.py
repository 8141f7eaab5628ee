"""Finds where the picture changes, which is where a hand is worth looking for."""

from collections.abc import Iterable

import cv2
import numpy as np

from spotting.arrays import Image
from spotting.tracking.hand.skeleton import Region

LINES = 120  # the height at which frames are compared; averaging down to it removes sensor noise
LEAST_CHANGE = 10  # grey levels
LEAST_PIXELS = 4  # changed ones in a patch: a hand 45 px high in 480 lines, moving slowly
WINDOW_SIDES = (0.28, 0.9)  # frame heights; the palm detector needs the hand to fill a fifth of its window


class Changes:
    def __init__(self) -> None:
        self._grey: Image | None = None
        self._changed: Image = np.zeros((1, 1), np.uint8)
        self._scale = 1.0

    def update(self, frame: Image) -> None:
        height, width = frame.shape[:2]
        self._scale = height / LINES
        size = (max(round(width / self._scale), 1), LINES)
        half = cv2.resize(frame, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
        grey = cv2.resize(cv2.cvtColor(half, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA)
        before = grey if self._grey is None or self._grey.shape != grey.shape else self._grey
        self._changed = (cv2.absdiff(grey, before) > LEAST_CHANGE).astype(np.uint8)
        self._grey = grey

    def windows(self, besides: Iterable[Region]) -> list[Region]:
        """A square round each moving patch outside the given regions, the busiest first."""
        changed = self._changed.copy()
        for region in besides:
            x, y = (region.centre / self._scale).astype(int).tolist()
            cv2.circle(changed, (x, y), int(0.7 * region.side / self._scale), 0, cv2.FILLED)
        joined = cv2.dilate(changed, np.ones((7, 7), np.uint8))
        count, patches, boxes, centres = cv2.connectedComponentsWithStats(joined)
        pixels = np.bincount(patches[changed > 0], minlength=count)
        sides = np.clip(1.3 * boxes[:, 2:4].max(axis=1) / LINES, *WINDOW_SIDES) * LINES
        return [
            Region(centres[patch] * self._scale, sides[patch] * self._scale)
            for patch in np.argsort(-pixels)
            if pixels[patch] >= LEAST_PIXELS
        ]
