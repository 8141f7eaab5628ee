"""The starter `two_hands`, as a pair of model hands makes it.

Each cue is written as for the right hand, with its x measured from the middle of the body.
"""

from spotting.synthetic.acting import Cue, acted_by_both
from spotting.synthetic.hand import OPEN, Finger, Posture, Turn
from spotting.track import Track
from spotting.vocabulary.starters.hands import FLAT, OK

INWARDS = -80  # the yaw of a palm that faces the other hand


def claps() -> list[Track]:
    takes = []
    for pitch, apart, seconds in [(10, 1.3, 0.22), (40, 0.9, 0.18), (20, 1.8, 0.3)]:
        wide = FLAT._replace(turn=Turn(12, pitch, INWARDS))
        shut = FLAT._replace(turn=Turn(-5, pitch, INWARDS))
        cues = [Cue(0, wide, apart), Cue(seconds, shut, 0.22), Cue(0.08, shut, 0.22), Cue(seconds, wide, 0.7 * apart)]
        takes.append(acted_by_both(cues, cues))
    return takes


def hearts() -> list[Track]:
    """Return takes of a heart, in which the fingers arch and meet above, and the thumbs meet below."""
    takes = []
    for bend, curl, roll, apart in [(35, 45, -5, 0.95), (50, 45, 5, 0.85), (25, 55, -18, 1.1)]:
        arch = Finger(bend, curl)
        half = Posture(Finger(-5, 5, -32), arch, arch, arch, arch, Turn(roll, 5, -72))
        takes.append(acted_by_both(_held(half, apart, 0), _held(half, apart, 0)))
    return takes


def time_outs() -> list[Track]:
    """Return takes of a T, in which one hand lies on the other's fingertips, with either hand on top."""
    takes = []
    for yaw, roll in [(INWARDS, -90), (-55, -80)]:
        post = _held(FLAT._replace(turn=Turn(0, 5, yaw)), 0, 0.6)
        bar = _held(FLAT._replace(turn=Turn(roll, 5, INWARDS)), 0.9, -1.5)
        takes += [acted_by_both(bar, post), acted_by_both(post, bar)]
    return takes


def spreads(parting: bool) -> list[Track]:
    """Return takes in which hands that face the camera move apart, or together without touching."""
    takes = []
    for posture, near, far, seconds in [(OPEN, 0.9, 2.6, 0.6), (FLAT, 0.7, 2, 0.45), (OK, 0.9, 2.4, 0.6)]:
        hand = posture._replace(turn=Turn(0, 10, -20))
        start, end = (near, far) if parting else (far, near)
        cues = [Cue(0, hand, start), Cue(0.1, hand, start), Cue(seconds, hand, end), Cue(0.08, hand, end)]
        takes.append(acted_by_both(cues, cues))
    return takes


def _held(posture: Posture, x: float, y: float) -> list[Cue]:
    """Return the cues that hold the posture in one place for a second."""
    return [Cue(0, posture, x, y), Cue(1, posture, x, y)]
