"""Follows a hand for as long as its fingers keep a pose, however it turns and moves.

The spotter's `Latch` asks another question: whether a pose may fire again. For that a turn does count as letting go,
since a thumb that is turned down is a new gesture.
"""

import cmath
import math

import numpy as np

from spotting.arrays import Singles
from spotting.motion.palm import finger_distances, palm_length, palm_points
from spotting.motion.paths import STALL_S

MAX_POSE_CHANGE = 0.7  # palm lengths by which the finger distances may stray together while the pose is kept
LET_GO_S = 0.3  # a hand that is out of the pose, or lost, for longer than this has let go
SMOOTHING_S = 0.08  # the time constant with which `turned` and `moved` follow the hand


class Grip:
    """Measures how far a hand has turned and moved since it took up a pose, as if it held a knob or a slider."""

    def __init__(self, t: float, landmarks: Singles) -> None:
        self.seen_at = t  # when the hand was last seen in the pose
        self.turned = 0.0  # radians, clockwise
        self.moved = 0j  # palm lengths: the real part to the right, and the imaginary part downwards
        self.palm_length = palm_length(landmarks)
        self._updated_at = t
        self._away_s = 0.0  # the time since `seen_at`, without any in which the camera stalled
        self._first_shape = finger_distances(landmarks)
        self._first_palm = palm_points(landmarks)

    def follow(self, t: float, landmarks: Singles | None) -> bool:
        """Take in the hand's next landmarks, or None if it isn't seen, and return whether the pose is still held."""
        self._away_s += min(t - self._updated_at, STALL_S)
        self._updated_at = t
        if self._away_s > LET_GO_S:
            return False
        if landmarks is not None and np.linalg.norm(finger_distances(landmarks) - self._first_shape) < MAX_POSE_CHANGE:
            palm = palm_points(landmarks)
            centre = palm.mean()
            first_centre = self._first_palm.mean()
            # This is the rotation that best fits the first palm's points onto the present ones.
            angle = cmath.phase(np.vdot(self._first_palm - first_centre, palm - centre))
            shift = (centre - first_centre) / self.palm_length
            weight = -math.expm1((self.seen_at - t) / SMOOTHING_S)
            self.turned += weight * math.remainder(angle - self.turned, math.tau)
            self.moved += weight * (shift - self.moved)
            self.seen_at = t
            self._away_s = 0
        return True
