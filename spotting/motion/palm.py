"""Measures of one hand's landmarks in one frame. Places are complex numbers, x + iy."""

import numpy as np

from spotting.arrays import Floats, Singles
from spotting.motion.hands import DISTANCES
from spotting.track import KNUCKLES, PALM, Sample


def palm_points(landmarks: Singles) -> np.typing.NDArray[np.complex128]:
    return np.asarray(landmarks[PALM, 0] + 1j * landmarks[PALM, 1], complex)


def palm_length(landmarks: Singles) -> float:
    return max(float(np.linalg.norm(landmarks[KNUCKLES] - landmarks[0], axis=1).mean()), 1e-6)


def place_of(hand: Sample) -> complex:
    """The centre of the palm, which stays put while the fingers move. Without landmarks, the point that is followed."""
    return complex(hand.x, hand.y) if hand.landmarks is None else complex(palm_points(hand.landmarks).mean())


def finger_distances(landmarks: Singles) -> Floats:
    """They are in palm lengths, so they describe the hand's shape however it is turned and wherever it is."""
    apart = landmarks[DISTANCES[:, 0]] - landmarks[DISTANCES[:, 1]]
    return np.asarray(np.linalg.norm(apart, axis=1) / palm_length(landmarks))
