"""Carries a skeleton to the next frames by optical flow, at a twentieth of the landmark model's cost."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from spotting.arrays import Floats, Image
from spotting.tracking.hand.skeleton import Region, Skeleton

# across the picture of a hand
PIXELS = 96
PALMS = 4.0
WINDOW = (11, 11)
MOST_ERROR = 10.0  # grey levels round a landmark
RIGID = 0.08  # palm lengths by which a landmark may stray from the rest; beyond that, the model reads the fingers
# A hand that has kept within so many palm lengths is carried for so long; one that moves, for three frames.
CARRIED_FOR_S = [(0.06, 0.4), (0.15, 0.2), (math.inf, 0.11)]
LONGEST_S = 0.45  # while the model fails


class Carried(NamedTuple):
    skeleton: Skeleton
    is_enough: bool  # or else the model should look again


class Flow:
    """From a frame in which the model has read the skeleton."""

    def __init__(self, frame: Image, t: float, skeleton: Skeleton) -> None:
        self.t = t
        self._skeleton = skeleton
        self._region = Region(skeleton.points.mean(axis=0), PALMS * skeleton.size)
        self._grey = _grey(frame, self._region)
        self._points = (((skeleton.points - self._region.centre) / self._region.side + 0.5) * PIXELS).astype(np.float32)

    def carry(self, frame: Image, t: float, expected: Floats) -> Carried | None:
        """Where the landmarks are now, if the hand has kept its shape. Its region's centre should be at `expected`."""
        if t - self.t > LONGEST_S:
            return None
        shift = expected - self._skeleton.region.centre
        size = self._skeleton.size
        grey = _grey(frame, self._region.shifted(shift))
        points, found, errors = cv2.calcOpticalFlowPyrLK(
            self._grey, grey, self._points, self._points.copy(), winSize=WINDOW, maxLevel=1
        )
        if not found.all() or errors.max() > MOST_ERROR:
            return None
        moves = shift + (points - self._points) / PIXELS * self._region.side
        common = np.median(moves, axis=0)
        if np.sort(np.linalg.norm(moves - common, axis=1))[-2] > RIGID * size:
            return None
        skeleton = Skeleton(self._skeleton.landmarks + np.append(common, 0), self._skeleton.presence)
        moved = math.hypot(*common) / size
        return Carried(skeleton, any(moved < within and t - self.t < seconds for within, seconds in CARRIED_FOR_S))


def _grey(frame: Image, region: Region) -> Image:
    return cv2.cvtColor(region.crop(frame, PIXELS, cv2.BORDER_REPLICATE), cv2.COLOR_BGR2GRAY)
