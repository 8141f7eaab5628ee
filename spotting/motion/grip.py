"""Follows a hand for as long as its fingers keep a pose, however it turns and moves."""

import cmath
import math

import numpy as np

from spotting.arrays import Singles
from spotting.motion.palm import finger_distances, palm_length, palm_points
from spotting.motion.paths import STALL_S

LET_GO = 0.7  # palm lengths by which the fingers' distances must stray together
LET_GO_S = 0.3  # and for how long, or for how long the hand must be lost
SMOOTH_S = 0.08


class Grip:
    def __init__(self, t: float, landmarks: Singles) -> None:
        self.seen_at = t  # in the pose
        self.turned = 0.0  # radians, clockwise
        self.moved = 0j  # palm lengths: to the right, and downwards
        self.palm_length = palm_length(landmarks)
        self._watched_at = t
        self._away_s = 0.0  # since it was seen in the pose, without the time in which the camera stalled
        self._shape = finger_distances(landmarks)
        self._palm = palm_points(landmarks)

    def follow(self, t: float, landmarks: Singles | None) -> bool:
        """Whether it is still held."""
        self._away_s += min(t - self._watched_at, STALL_S)
        self._watched_at = t
        if self._away_s > LET_GO_S:
            return False
        if landmarks is not None and np.linalg.norm(finger_distances(landmarks) - self._shape) < LET_GO:
            palm = palm_points(landmarks)
            angle = cmath.phase(np.vdot(self._palm - self._palm.mean(), palm - palm.mean()))
            share = -math.expm1((self.seen_at - t) / SMOOTH_S)
            self.turned += share * math.remainder(angle - self.turned, math.tau)
            self.moved += share * ((palm.mean() - self._palm.mean()) / self.palm_length - self.moved)
            self.seen_at = t
            self._away_s = 0
        return True
