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

    @property
    def matrix(self) -> Floats:
        return _rotation(0, 1, self.roll) @ _rotation(1, 2, self.pitch) @ _rotation(0, 2, self.yaw)


class Posture(NamedTuple):
    thumb: Finger = Finger()
    first: Finger = Finger()
    middle: Finger = Finger()
    ring: Finger = Finger()
    little: Finger = Finger()
    turn: Turn = Turn()

    def landmarks(self) -> Floats:
        """(21, 3), in MediaPipe's order."""
        points = [np.zeros(3)]
        for finger, base, bones, base_turn in zip(self[:5], BASES, BONES, BASE_TURNS, strict=True):
            points.append(np.array(base))
            heading = Turn(*base_turn).matrix @ Turn(roll=finger.splay).matrix
            for length, angle in zip(bones, [finger.bend, finger.curl, LAST_JOINT * finger.curl], strict=True):
                heading = heading @ Turn(pitch=angle).matrix
                points.append(points[-1] + heading @ [0, -length, 0])
        return np.asarray(points @ self.turn.matrix.T)


def _rotation(a: int, b: int, degrees: float) -> Floats:
    """From axis a towards axis b."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.eye(3)
    matrix[[a, a, b, b], [a, b, a, b]] = cos, -sin, sin, cos
    return matrix


FOLDED = Finger(75, 105)
THUMB_OUT, THUMB_IN = Finger(-8, -8), Finger(35, 45, -35)

OPEN = Posture(THUMB_OUT, Finger(5, 5, -7), Finger(5, 5), Finger(5, 5, 7), Finger(5, 5, 14))
FIST = Posture(THUMB_IN, FOLDED, FOLDED, FOLDED, FOLDED)
POINTING = FIST._replace(first=Finger(8, 5))
