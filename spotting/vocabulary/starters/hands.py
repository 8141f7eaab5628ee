"""The starters' poses and motions, as the model hand makes them."""

from typing import NamedTuple

from spotting.synthetic.acting import Cue, acted
from spotting.synthetic.hand import FIST, OPEN, POINTING, THUMB_OUT, Finger, Posture, Turn
from spotting.track import Track


class Flick(NamedTuple):
    """A quick change from one posture to another."""

    start: Posture
    end: Posture
    arm: float  # the palm lengths by which the arm moves the wrist meanwhile


THUMB_ACROSS = Finger(21, 50, 33)
THUMB_BESIDE = Finger(12, 25, 20)
THUMB_UP = Finger(-4, -6, 12)
THUMB_ALONG = Finger(25, 10, -10)


def _all_four(finger: Finger, thumb: Finger = THUMB_ALONG) -> Posture:
    """Return the posture in which all four fingers are bent alike."""
    return Posture(thumb, finger, finger, finger, finger)


FLAT = _all_four(Finger(5, 5))
LOOSE = _all_four(Finger(50, 70))
CUPPED = _all_four(Finger(25, 25))
BENT = _all_four(Finger(60, 30))
BUNCHED = _all_four(Finger(50, 55), Finger(12, 32, -15))
THUMB = _all_four(Finger(58, 88), THUMB_UP)
CURLED = _all_four(Finger(45, 112), THUMB_BESIDE)  # as the tracker sees most fists
PEACE = FIST._replace(thumb=THUMB_ACROSS, first=Finger(5, 5, -12), middle=Finger(5, 5, 8))
ROCK = FIST._replace(thumb=THUMB_ACROSS, first=Finger(5, 5, -3), little=Finger(5, 5, 6))
CALL = THUMB._replace(little=Finger(10, 5, 6))
OK = Posture(Finger(12, 32, -22), Finger(45, 58, -8), Finger(15, 12, -3), Finger(10, 8, 8), Finger(5, 5, 18))


def _turned(posture: Posture, *turns: tuple[float, float, float]) -> list[Posture]:
    """Return the posture once for each (roll, pitch, yaw), in degrees."""
    return [posture._replace(turn=Turn(*turn)) for turn in turns]


# Each pose, in the several ways that people hold it.
POSES = {
    "thumbs_up": _turned(THUMB, (80, 0, 0), (68, 12, 0), (70, 45, 0)),
    "thumbs_down": _turned(THUMB, (-95, 0, 0), (-110, 15, 0), (-100, 40, 0)),
    "fist": [
        *_turned(FIST, (0, 0, 0), (-20, 10, -15)),
        *_turned(FIST._replace(thumb=THUMB_BESIDE), (-15, 5, -10)),
        CURLED,
    ],
    "open_palm": [*_turned(OPEN, (0, 0, 0), (-10, 12, -15)), FLAT._replace(thumb=Finger(5, 0))],
    "point": _turned(POINTING, (0, 0, 0), (-5, 12, -15), (0, 10, -45)),
    "peace": _turned(PEACE, (0, 0, 0), (-10, 12, -15), (10, 10, 0)),
    "ok": _turned(OK, (0, 0, 0), (0, 10, -25), (-10, 10, -50)),
    "rock": [*_turned(ROCK, (0, 0, 0), (-10, 12, -15)), ROCK._replace(thumb=THUMB_OUT)],
    "call": _turned(CALL, (70, 5, 0), (52, 15, 0), (15, 10, 0)),
}


def held(posture: Posture) -> Track:
    """Return a take in which the posture is held for a second."""
    return acted([Cue(0, posture), Cue(1, posture)])


def flicks(across: int, down: int) -> list[Track]:
    """Return takes of each hand flicking its wrist and fingers, with little help from the arm.

    `across` and `down` give the direction, and each is −1, 0 or 1.
    """
    takes = []
    for left in (False, True):
        if down:
            variants = _vertical_flicks(down)
        elif left:
            variants = _horizontal_flicks(-across)  # the left hand's postures are mirrored as they are acted
        else:
            variants = _horizontal_flicks(across)
        for start, end, arm in variants:
            takes.append(acted([Cue(0, start), Cue(0.33, end, arm * across, arm * down)], left=left))
    return takes


def _horizontal_flicks(direction: int) -> list[Flick]:
    """Return the right hand's flicks to the left (−1) or to the right (1).

    The first is like a wiper, the next three throw the hand open, and the last is edge-on, from pointing at the camera.
    """
    # A hand that is thrown across the body turns its back to the camera.
    thrown = Turn(60, 25, 0) if direction > 0 else Turn(-75, -10, -150)
    return [
        Flick(OPEN._replace(turn=Turn(-25 * direction, 10)), OPEN._replace(turn=Turn(45 * direction, 10)), 0.8),
        Flick(LOOSE._replace(turn=Turn(0, 25, -40)), FLAT._replace(turn=thrown), 0.6),
        Flick(LOOSE._replace(turn=Turn(0, 25, -20)), CUPPED._replace(turn=thrown), 1.4),
        Flick(BUNCHED._replace(turn=Turn(-15 * direction, 25, -20)), OPEN._replace(turn=thrown), 0.7),
        Flick(FLAT._replace(turn=Turn(90, 90)), FLAT._replace(turn=Turn(90, 90 - 70 * direction)), 0.3),
    ]


def _vertical_flicks(down: int) -> list[Flick]:
    """Return flicks up (−1) or down (1): one from pointing at the camera, and one between upright and bent."""
    upright = FLAT._replace(turn=Turn(pitch=15))
    bent = BENT._replace(turn=Turn(pitch=60))
    return [
        Flick(CUPPED._replace(turn=Turn(pitch=65)), FLAT._replace(turn=Turn(pitch=80 + 65 * down)), 0.3),
        Flick(upright, bent, 0.7) if down > 0 else Flick(bent, upright, 0.7),
    ]


def waves() -> list[Track]:
    """Return three waves of four legs, from one that is mostly the wrist's to one that is mostly the arm's."""

    def wave(degrees: float, arm: float, seconds: float) -> Track:
        left = Cue(seconds, OPEN._replace(turn=Turn(-degrees, 8)), -arm)
        right = Cue(seconds, OPEN._replace(turn=Turn(degrees, 8)), arm)
        return acted([right._replace(seconds=0), left, right, left, right])

    return [wave(25, 0.1, 0.22), wave(20, 0.6, 0.3), wave(10, 0.9, 0.3)]
