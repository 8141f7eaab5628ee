"""The starter `fingers`, as the model hand makes it."""

from spotting.synthetic.acting import Cue, acted
from spotting.synthetic.hand import FIST, POINTING, THUMB_OUT, Finger, Posture, Turn
from spotting.track import Track

STRAIGHT = Finger(5, 5)
PINCHING = Finger(48, 52, -5)
PINCHING_THUMB = Finger(12, 32, -18)

# Three ways to click: the index finger dips at its knuckle, hooks, or nods with the wrist.
# Each is the posture with the finger up, the posture with it down, and the seconds from one to the other.
CLICKS = [
    (POINTING._replace(turn=Turn(0, 10)), POINTING._replace(first=Finger(65, 25), turn=Turn(0, 18)), 0.2),
    (POINTING._replace(turn=Turn(-5, 10, -35)), POINTING._replace(first=Finger(35, 75), turn=Turn(-5, 15, -35)), 0.16),
    (POINTING._replace(turn=Turn(0, 15, -15)), POINTING._replace(first=Finger(45, 20), turn=Turn(0, 45, -15)), 0.24),
]


def clicks(count: int) -> list[Track]:
    """Return a take of `count` clicks in a row for each way to click."""
    takes = []
    for up, down, seconds in CLICKS:
        click = [Cue(seconds, down), Cue(seconds, up)]
        takes.append(acted([Cue(0, up), Cue(0.12, up), *(click * count), Cue(0.08, up)]))
    return takes


def zooms(opening: bool) -> list[Track]:
    """Return takes in which the thumb parts from the index finger or meets it, with the middle finger or without."""
    takes = []
    for has_middle, turn in [(False, Turn(0, 10, -45)), (True, Turn(5, 15, -15)), (True, Turn(10, 10, -55))]:
        pinched = _pinch(PINCHING_THUMB, PINCHING, has_middle, turn)
        parted = _pinch(THUMB_OUT, STRAIGHT, has_middle, turn)
        start, end = (pinched, parted) if opening else (parted, pinched)
        takes.append(acted([Cue(0, start), Cue(0.2, start), Cue(0.35, end), Cue(0.12, end)]))
    return takes


def _pinch(thumb: Finger, finger: Finger, has_middle: bool, turn: Turn) -> Posture:
    """Return a fist with the given thumb and index finger. With `has_middle`, the middle finger does as the index."""
    return FIST._replace(thumb=thumb, first=finger, middle=finger if has_middle else FIST.middle, turn=turn)
