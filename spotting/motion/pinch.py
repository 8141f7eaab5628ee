"""Tells when the thumb and the index finger touch. Lengths are in palm lengths."""

import math

import numpy as np

from spotting.arrays import Singles
from spotting.landmarks import INDEX_TIP, LITTLE_TIP, MIDDLE_TIP, RING_TIP, THUMB_TIP, WRIST
from spotting.motion.palm import palm_length

OTHER_TIPS = [MIDDLE_TIP, RING_TIP, LITTLE_TIP]

# Gaps between the tips of the thumb and the index finger.
TOUCHING_GAP = 0.25  # as trackers usually see a pinch
OPEN_GAP = 1.0  # as they usually see an open hand
CLOSING_GAP = 0.4  # a pinch begins below this
OPENING_GAP = 0.55  # a pinch ends above this, which is wider so that jitter changes nothing

# The thumb also meets the index finger in a fist, and on the way to one. So a pinch counts at once only if the other
# fingers are stretched out, and later if only the index finger is. A reach is a fingertip's distance from the wrist.
OTHERS_REACH = 1.35  # the other fingers are stretched out if their mean reach is above this
INDEX_REACH = 1.15  # the index finger is curled if its reach is below this
FIST_REACH = 1.0  # a pinch has become a fist once the other fingers' mean reach is down to this
CLEAR_PINCH_S = 0.03  # how long the tips must touch while the other fingers are stretched out
DOUBTFUL_PINCH_S = 0.3  # how long they must touch otherwise


def pinch_of(landmarks: Singles) -> float:
    """Return how far the hand is pinched, from 0 for an open hand to 1 for tips that touch."""
    return float(np.clip((OPEN_GAP - _gap(landmarks)) / (OPEN_GAP - TOUCHING_GAP), 0, 1))


class Pinch:
    """Follows whether one hand is pinching. A pinch counts only if the hand was open before, with no fist since."""

    def __init__(self) -> None:
        self.is_closed = False
        self._has_been_open = False
        self._closing_since = math.inf

    def follow(self, t: float, landmarks: Singles) -> None:
        """Update `is_closed` from the hand's next landmarks."""
        gap = _gap(landmarks)
        reaches = np.linalg.norm(landmarks - landmarks[WRIST], axis=1) / palm_length(landmarks)
        others_reach = reaches[OTHER_TIPS].mean()
        others_are_stretched = others_reach > OTHERS_REACH
        if gap > OPENING_GAP:
            self.is_closed = False
            self._has_been_open = True
        elif not others_are_stretched and reaches[INDEX_TIP] < INDEX_REACH:
            self._has_been_open = False
            if others_reach <= FIST_REACH:
                self.is_closed = False
        if gap < CLOSING_GAP and self._has_been_open:
            self._closing_since = min(self._closing_since, t)
            needed_s = CLEAR_PINCH_S if others_are_stretched else DOUBTFUL_PINCH_S
            if t - self._closing_since >= needed_s:
                self.is_closed = True
        else:
            self._closing_since = math.inf


def _gap(landmarks: Singles) -> float:
    """Return the distance between the tips of the thumb and the index finger."""
    return float(np.linalg.norm(landmarks[THUMB_TIP] - landmarks[INDEX_TIP])) / palm_length(landmarks)
