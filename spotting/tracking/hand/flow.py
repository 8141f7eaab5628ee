"""Carries a skeleton to the next frames by optical flow, at a twentieth of the landmark model's cost."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from spotting.arrays import Floats, Image
from spotting.tracking.hand.skeleton import Region, Skeleton

CROP_PIXELS = 96  # the side of the picture of a hand in which the flow is computed
CROP_PALMS = 4.0  # the same side, in palm lengths
WINDOW = (11, 11)  # the pixels round each landmark that Lucas-Kanade matches
MAX_ERROR = 10.0  # grey levels by which those pixels may differ on average, once they are matched
MAX_STRAYING = 0.08  # palm lengths by which a landmark may stray from the rest; beyond it, the model reads the fingers
# Pairs of palm lengths and seconds: a hand that has moved less than the first needs no new reading for the second.
# The last pair gives a moving hand three frames.
CARRY_LIMITS = [(0.06, 0.4), (0.15, 0.2), (math.inf, 0.11)]
LONGEST_S = 0.45  # the longest that a skeleton is carried, which happens only while the landmark model fails


class Carried(NamedTuple):
    """A skeleton that optical flow has moved to a later frame."""

    skeleton: Skeleton
    is_enough: bool  # if not, the landmark model should read the hand again


class Flow:
    """Follows a skeleton by optical flow, always starting from the frame in which the landmark model read it."""

    def __init__(self, frame: Image, t: float, skeleton: Skeleton) -> None:
        self.t = t
        self._skeleton = skeleton
        self._region = Region(skeleton.points.mean(axis=0), CROP_PALMS * skeleton.size)
        self._grey = _grey_crop(frame, self._region)
        shares = (skeleton.points - self._region.centre) / self._region.side + 0.5  # from 0 to 1 across the crop
        self._points = (shares * CROP_PIXELS).astype(np.float32)

    def carry(self, frame: Image, t: float, predicted_centre: Floats) -> Carried | None:
        """Return the skeleton moved to this frame, or None if it is too old, is lost or has changed its shape.

        `predicted_centre` is where the centre of the skeleton's region should be by now.
        """
        age_s = t - self.t
        if age_s > LONGEST_S:
            return None
        predicted_shift = predicted_centre - self._skeleton.region.centre
        palm_length = self._skeleton.size
        grey = _grey_crop(frame, self._region.shifted(predicted_shift))
        points, found, errors = cv2.calcOpticalFlowPyrLK(
            self._grey, grey, self._points, self._points.copy(), winSize=WINDOW, maxLevel=1
        )
        if not found.all() or errors.max() > MAX_ERROR:
            return None
        shifts = predicted_shift + (points - self._points) / CROP_PIXELS * self._region.side
        common_shift = np.median(shifts, axis=0)
        straying = np.linalg.norm(shifts - common_shift, axis=1)
        second_worst = np.sort(straying)[-2]  # one stray landmark is put up with
        if second_worst > MAX_STRAYING * palm_length:
            return None
        skeleton = Skeleton(self._skeleton.landmarks + np.append(common_shift, 0), self._skeleton.presence)
        moved = math.hypot(*common_shift) / palm_length
        is_enough = any(moved < max_moved and age_s < max_age_s for max_moved, max_age_s in CARRY_LIMITS)
        return Carried(skeleton, is_enough)


def _grey_crop(frame: Image, region: Region) -> Image:
    return cv2.cvtColor(region.crop(frame, CROP_PIXELS, cv2.BORDER_REPLICATE), cv2.COLOR_BGR2GRAY)
