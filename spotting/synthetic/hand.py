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
LAST_JOINT = 0.6  # follows the middle joint, by this share of its angle


class Finger(NamedTuple):
    """Degrees: towards the palm at its first joint and at its second, and sideways towards the little finger."""

    bend: float = 0
    curl: float = 0
    splay: float = 0


class Turn(NamedTuple):
    """Degrees: clockwise in the picture, tipped towards the camera, and with the palm turned to the right."""

    roll: float = 0
    pitch: float = 0
    yaw: float = 0


class Posture(NamedTuple):
    thumb: Finger = Finger()
    first: Finger = Finger()
    middle: Finger = Finger()
    ring: Finger = Finger()
    little: Finger = Finger()
    turn: Turn = Turn()

    def landmarks(self) -> Floats:
        """(21, 3), in MediaPipe's order."""
        return np.asarray(landmarks_of(np.array([self], float))[0])


def landmarks_of(angles: Floats) -> Floats:
    """(n, 21, 3), for the (n, 6, 3) angles of so many postures."""
    points = [np.zeros((len(angles), 3))]
    for finger, (base, bones, base_turn) in enumerate(zip(BASES, BONES, BASE_TURNS, strict=True)):
        bend, curl, splay = angles[:, finger].T
        points.append(points[0] + base)
        heading = _turning(np.array([base_turn])) @ _rotation(0, 1, splay)
        for length, angle in zip(bones, [bend, curl, LAST_JOINT * curl], strict=True):
            heading = heading @ _rotation(1, 2, angle)
            points.append(points[-1] + heading @ [0, -length, 0])
    return np.asarray(np.stack(points, axis=1) @ _turning(angles[:, -1]).transpose(0, 2, 1))


def _turning(turns: Floats) -> Floats:
    roll, pitch, yaw = turns.T
    return _rotation(0, 1, roll) @ _rotation(1, 2, pitch) @ _rotation(0, 2, yaw)


def _rotation(a: int, b: int, degrees: Floats) -> Floats:
    """(n, 3, 3), from axis a towards axis b."""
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
