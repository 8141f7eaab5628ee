"""Measures of one hand's landmarks in one frame. Places are complex numbers, x + iy."""

import numpy as np

from spotting.arrays import Floats, Singles
from spotting.landmarks import PALM
from spotting.motion.hands import DISTANCES
from spotting.track import Sample, palm_lengths


def palm_points(landmarks: Singles) -> np.typing.NDArray[np.complex128]:
    """Return the places of the wrist and the four knuckles."""
    return np.asarray(landmarks[PALM, 0] + 1j * landmarks[PALM, 1], complex)


def palm_length(landmarks: Singles) -> float:
    """Return the mean distance from the wrist to the knuckles, in frame heights. It is never 0."""
    return max(float(palm_lengths(landmarks)), 1e-6)


def place_of(hand: Sample) -> complex:
    """Return the palm's centre, which stays put while the fingers move; or without landmarks, the followed point."""
    if hand.landmarks is None:
        return complex(hand.x, hand.y)
    return complex(palm_points(hand.landmarks).mean())


def finger_distances(landmarks: Singles) -> Floats:
    """Return the distance between each pair of landmarks in DISTANCES.

    They are in palm lengths, so they describe the hand's shape however it is turned and wherever it is.
    """
    offsets = landmarks[DISTANCES[:, 0]] - landmarks[DISTANCES[:, 1]]
    return np.asarray(np.linalg.norm(offsets, axis=1) / palm_length(landmarks))
