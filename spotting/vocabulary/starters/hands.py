"""The starters' poses and motions, as the model hand makes them."""

from spotting.synthetic.acting import Cue, acted
from spotting.synthetic.hand import FIST, OPEN, POINTING, THUMB_OUT, Finger, Posture, Turn
from spotting.track import Track

Flick = tuple[Posture, Posture, float]  # from, to, and the palm lengths that the arm adds

THUMB_ACROSS = Finger(21, 50, 33)
THUMB_BESIDE = Finger(12, 25, 20)
THUMB_UP = Finger(-4, -6, 12)
THUMB_ALONG = Finger(25, 10, -10)


def _all_four(finger: Finger, thumb: Finger = THUMB_ALONG) -> Posture:
    return Posture(thumb, finger, finger, finger, finger)


FLAT, LOOSE, CUPPED, BENT = map(_all_four, [Finger(5, 5), Finger(50, 70), Finger(25, 25), Finger(60, 30)])
BUNCHED = _all_four(Finger(50, 55), Finger(12, 32, -15))
THUMB = _all_four(Finger(58, 88), THUMB_UP)
CURLED = _all_four(Finger(45, 112), THUMB_BESIDE)  # as the tracker sees most fists
PEACE = FIST._replace(thumb=THUMB_ACROSS, first=Finger(5, 5, -12), middle=Finger(5, 5, 8))
ROCK = FIST._replace(thumb=THUMB_ACROSS, first=Finger(5, 5, -3), little=Finger(5, 5, 6))
CALL = THUMB._replace(little=Finger(10, 5, 6))
OK = Posture(Finger(12, 32, -22), Finger(45, 58, -8), Finger(15, 12, -3), Finger(10, 8, 8), Finger(5, 5, 18))


def _turned(posture: Posture, *turns: tuple[float, float, float]) -> list[Posture]:
    return [posture._replace(turn=Turn(*turn)) for turn in turns]


# Each in the ways that people hold it.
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
    return acted([Cue(0, posture), Cue(1, posture)])


def flicks(across: int, down: int) -> list[Track]:
    """Of the wrist and the fingers, with little help from the arm. The way is −1, 0 or 1 on each axis."""
    takes = []
    for left in (False, True):
        for start, end, arm in _upright_flicks(down) if down else _level_flicks(-across if left else across):
            takes.append(acted([Cue(0, start), Cue(0.33, end, arm * across, arm * down)], left=left))
    return takes


def _level_flicks(way: int) -> list[Flick]:
    """Of the right hand: like a wiper, thrown open, and edge-on from pointing at the camera."""
    thrown = Turn(60, 25, 0) if way > 0 else Turn(-75, -10, -150)  # across the body, its back turns to the camera
    return [
        (OPEN._replace(turn=Turn(-25 * way, 10)), OPEN._replace(turn=Turn(45 * way, 10)), 0.8),
        (LOOSE._replace(turn=Turn(0, 25, -40)), FLAT._replace(turn=thrown), 0.6),
        (LOOSE._replace(turn=Turn(0, 25, -20)), CUPPED._replace(turn=thrown), 1.4),
        (BUNCHED._replace(turn=Turn(-15 * way, 25, -20)), OPEN._replace(turn=thrown), 0.7),
        (FLAT._replace(turn=Turn(90, 90)), FLAT._replace(turn=Turn(90, 90 - 70 * way)), 0.3),
    ]


def _upright_flicks(down: int) -> list[Flick]:
    """From pointing at the camera, and between upright and bent."""
    upright = FLAT._replace(turn=Turn(pitch=15))
    bent = BENT._replace(turn=Turn(pitch=60))
    return [
        (CUPPED._replace(turn=Turn(pitch=65)), FLAT._replace(turn=Turn(pitch=80 + 65 * down)), 0.3),
        (upright, bent, 0.7) if down > 0 else (bent, upright, 0.7),
    ]


def waves() -> list[Track]:
    def wave(degrees: float, arm: float, seconds: float) -> Track:
        sides = [Cue(seconds, OPEN._replace(turn=Turn(side * degrees, 8)), side * arm) for side in (-1, 1)]
        return acted([sides[1]._replace(seconds=0), *sides, *sides])

    return [wave(25, 0.1, 0.22), wave(20, 0.6, 0.3), wave(10, 0.9, 0.3)]
