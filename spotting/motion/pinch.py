"""Tells when the thumb and the index finger touch. Lengths are in palm lengths."""

import math

import numpy as np

from spotting.arrays import Singles
from spotting.motion.palm import palm_length
from spotting.track import INDEX_TIP

THUMB_TIP = 4
OTHER_TIPS = [12, 16, 20]
# between the two tips, as trackers usually see a pinch and an open hand
TOUCHING_GAP = 0.25
OPEN_GAP = 1.0
# at which a pinch begins and ends; between them jitter changes nothing
CLOSING_GAP = 0.4
OPENING_GAP = 0.55
# The thumb also meets the index finger in a fist, and on the way to one. So a pinch counts at once only if the other
# fingers reach this far from the wrist, and later if only the index finger does.
OTHERS_REACH = 1.35
INDEX_REACH = 1.15
FIST_REACH = 1.0  # of the other fingers, below which a pinch has become a fist
SURE_AFTER_S = 0.03
DOUBTED_FOR_S = 0.3


def pinch_of(landmarks: Singles) -> float:
    """From 0 for an open hand to 1 for tips that touch."""
    return float(np.clip((OPEN_GAP - _gap(landmarks)) / (OPEN_GAP - TOUCHING_GAP), 0, 1))


class Pinch:
    """Follows one hand. A pinch counts only if the hand was open before it, and has made no fist since."""

    def __init__(self) -> None:
        self.is_closed = False
        self._has_been_open = False
        self._closing_since = math.inf

    def follow(self, t: float, landmarks: Singles) -> None:
        gap = _gap(landmarks)
        reaches = np.linalg.norm(landmarks - landmarks[0], axis=1) / palm_length(landmarks)
        others_reach = reaches[OTHER_TIPS].mean()
        others_are_up = others_reach > OTHERS_REACH
        if gap > OPENING_GAP:
            self.is_closed = False
            self._has_been_open = True
        elif not others_are_up and reaches[INDEX_TIP] < INDEX_REACH:
            self._has_been_open = False
            self.is_closed &= bool(others_reach > FIST_REACH)
        if gap < CLOSING_GAP and self._has_been_open:
            self._closing_since = min(self._closing_since, t)
            self.is_closed |= t - self._closing_since >= (SURE_AFTER_S if others_are_up else DOUBTED_FOR_S)
        else:
            self._closing_since = math.inf


def _gap(landmarks: Singles) -> float:
    return float(np.linalg.norm(landmarks[THUMB_TIP] - landmarks[INDEX_TIP])) / palm_length(landmarks)
