"""Follows a hand for as long as its fingers keep a pose, however it turns and moves."""

import cmath
import math

import numpy as np

from spotting.arrays import Floats, Singles
from spotting.motion.hands import DISTANCES, KNUCKLES
from spotting.motion.paths import STALL_S

PALM = [0, *KNUCKLES]
LET_GO = 0.7  # palm lengths by which the fingers' distances must stray together
LET_GO_S = 0.3  # and for how long, or for how long the hand must be lost
SMOOTH_S = 0.08


class Grip:
    def __init__(self, t: float, landmarks: Singles) -> None:
        self.seen_at = t  # in the pose
        self._watched_at = t
        self._away_s = 0.0  # since then, without the time in which the camera stalled
        self.turned = 0.0  # radians, clockwise
        self.moved = 0j  # palm lengths: to the right, and downwards
        self._shape, self._palm, self._length = _shape(landmarks), _palm(landmarks), _palm_length(landmarks)

    def follow(self, t: float, landmarks: Singles | None) -> bool:
        """Whether it is still held."""
        self._away_s += min(t - self._watched_at, STALL_S)
        self._watched_at = t
        if self._away_s > LET_GO_S:
            return False
        if landmarks is not None and np.linalg.norm(_shape(landmarks) - self._shape) < LET_GO:
            before, now, share = self._palm, _palm(landmarks), -math.expm1((self.seen_at - t) / SMOOTH_S)
            angle = cmath.phase(np.vdot(before - before.mean(), now - now.mean()))
            self.turned += share * math.remainder(angle - self.turned, math.tau)
            self.moved += share * ((now.mean() - before.mean()) / self._length - self.moved)
            self.seen_at = t
            self._away_s = 0
        return True


def _palm_length(landmarks: Singles) -> float:
    return max(float(np.linalg.norm(landmarks[KNUCKLES] - landmarks[0], axis=1).mean()), 1e-6)


def _shape(landmarks: Singles) -> Floats:
    apart = landmarks[DISTANCES[:, 0]] - landmarks[DISTANCES[:, 1]]
    return np.asarray(np.linalg.norm(apart, axis=1) / _palm_length(landmarks))


def _palm(landmarks: Singles) -> np.typing.NDArray[np.complex128]:
    return np.asarray(landmarks[PALM, 0] + 1j * landmarks[PALM, 1], complex)
