"""A model of a hand, from the angles of its joints to its 21 landmarks.

Lengths are in palm lengths, with the wrist at the origin. The axes are a track's: it is a right hand as a mirror
shows it, with y downwards and z away from the camera. Unturned, its fingers point up and its palm faces the camera.
"""

from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats

# For the thumb and each finger: where it starts, the lengths of its bones, and how its base is turned.
BASES = [(-0.25, -0.16, -0.08), (-0.25, -1.01, 0), (0, -1.04, 0), (0.21, -0.97, 0), (0.4, -0.85, 0)]
BONES = [(0.39, 0.32, 0.26), (0.42, 0.25, 0.21), (0.47, 0.29, 0.23), (0.43, 0.27, 0.22), (0.33, 0.21, 0.19)]
BASE_TURNS = [(-40, 0, 60), (-4, 0, 0), (0, 0, 0), (4, 0, 0), (9, 0, 0)]
LAST_JOINT = 0.6  # a finger's last joint bends by this share of its middle joint's angle

# Indices of the axes.
X = 0
Y = 1
Z = 2


class Finger(NamedTuple):
    """The angles of one finger or the thumb, in degrees."""

    bend: float = 0  # towards the palm, at the first joint
    curl: float = 0  # towards the palm, at the second joint
    splay: float = 0  # sideways, towards the little finger


class Turn(NamedTuple):
    """How the whole hand is turned, in degrees."""

    roll: float = 0  # clockwise in the picture
    pitch: float = 0  # tipped towards the camera
    yaw: float = 0  # with the palm turned to the right


class Posture(NamedTuple):
    """All the angles of a hand. `first` is the index finger."""

    thumb: Finger = Finger()
    first: Finger = Finger()
    middle: Finger = Finger()
    ring: Finger = Finger()
    little: Finger = Finger()
    turn: Turn = Turn()

    def landmarks(self) -> Floats:
        """Return the posture's (21, 3) landmarks, in MediaPipe's order."""
        return np.asarray(landmarks_of(np.array([self], float))[0])


def landmarks_of(angles: Floats) -> Floats:
    """Return the (n, 21, 3) landmarks of n postures, given as an (n, 6, 3) array of their angles."""
    wrist = np.zeros((len(angles), 3))
    points = [wrist]
    for finger, (base, bones, base_turn) in enumerate(zip(BASES, BONES, BASE_TURNS, strict=True)):
        bend, curl, splay = angles[:, finger].T
        points.append(wrist + base)
        heading = _turn_matrices(np.array([base_turn])) @ _rotation(X, Y, splay)
        for length, angle in zip(bones, [bend, curl, LAST_JOINT * curl], strict=True):
            heading = heading @ _rotation(Y, Z, angle)
            points.append(points[-1] + heading @ [0, -length, 0])
    hand_turns = _turn_matrices(angles[:, -1])
    return np.asarray(np.stack(points, axis=1) @ hand_turns.transpose(0, 2, 1))


def _turn_matrices(turns: Floats) -> Floats:
    """Return the (n, 3, 3) rotation matrices for n rows of roll, pitch and yaw."""
    roll, pitch, yaw = turns.T
    return _rotation(X, Y, roll) @ _rotation(Y, Z, pitch) @ _rotation(X, Z, yaw)


def _rotation(a: int, b: int, degrees: Floats) -> Floats:
    """Return the (n, 3, 3) matrices that rotate by each of n angles, from axis `a` towards axis `b`."""
    cos = np.cos(np.radians(degrees))
    sin = np.sin(np.radians(degrees))
    matrices = np.tile(np.eye(3), (len(degrees), 1, 1))
    matrices[:, [a, a, b, b], [a, b, a, b]] = np.column_stack([cos, -sin, sin, cos])
    return matrices


FOLDED = Finger(75, 105)
THUMB_OUT = Finger(-8, -8)
THUMB_IN = Finger(18, 45, 17)

OPEN = Posture(THUMB_OUT, Finger(5, 5, -7), Finger(5, 5), Finger(5, 5, 7), Finger(5, 5, 14))
FIST = Posture(THUMB_IN, FOLDED, FOLDED, FOLDED, FOLDED)
POINTING = FIST._replace(first=Finger(8, 5))
