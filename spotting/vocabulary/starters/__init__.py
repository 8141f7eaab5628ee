"""The starter vocabularies. Their takes are synthetic."""

import functools
import itertools

from spotting.synthetic.acting import drawing
from spotting.synthetic.hand import OPEN, POINTING
from spotting.track import Track, rounded
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.starters import fingers, hands, two_hands
from spotting.vocabulary.starters.strokes import DIGITS, SLIDES, SWIPES, takes_of

Takes = dict[str, list[Track]]  # by the gesture's name

SWIPE_CENTRE = (2 / 3, 0.28)  # of the fingertip, in frame heights; high, so that the whole hand stays in the picture
# The direction of each straight swipe, as (rightwards, downwards).
WAYS = {"swipe_left": (-1, 0), "swipe_right": (1, 0), "swipe_up": (0, -1), "swipe_down": (0, 1)}


def _digits() -> Takes:
    return {digit: takes_of(strokes, height=0.32, speed=0.42) for digit, strokes in DIGITS.items()}


def _slides() -> Takes:
    return {name: takes_of(strokes, height=0.32, speed=0.65) for name, strokes in SLIDES.items()}


def _poses() -> Takes:
    return {name: list(map(hands.held, postures)) for name, postures in hands.POSES.items()}


def _swipes() -> Takes:
    """Return sweeps of the arm, with an open and a pointing hand by turns, and flicks for the straight swipes."""
    gestures = {}
    for name, strokes in SWIPES.items():
        if len(strokes) == 1:
            strokes = strokes * 2  # one for each of the two postures
        sweeps = takes_of(strokes, height=0.45, speed=0.9, centre=SWIPE_CENTRE)
        gestures[name] = list(map(drawing, sweeps, itertools.cycle([OPEN, POINTING])))
        if name in WAYS:
            gestures[name] += hands.flicks(*WAYS[name])
    return gestures


def _basics() -> Takes:
    poses = _poses()
    swipes = _swipes()
    return {
        **{name: poses[name] for name in ["thumbs_up", "peace"]},
        "wave": hands.waves(),
        **{name: swipes[name] for name in ["swipe_left", "swipe_right"]},
        "circle": [*swipes["circle_cw"][:2], *swipes["circle_ccw"][:2]],
    }


def _fingers() -> Takes:
    return {
        "click": fingers.clicks(1),
        "double_click": fingers.clicks(2),
        "zoom_in": fingers.zooms(opening=True),
        "zoom_out": fingers.zooms(opening=False),
    }


def _two_hands() -> Takes:
    return {
        "clap": two_hands.claps(),
        "heart": two_hands.hearts(),
        "time_out": two_hands.time_outs(),
        "spread": two_hands.spreads(parting=True),
        "squeeze": two_hands.spreads(parting=False),
    }


STARTERS = {
    "basics": _basics,
    "digits": _digits,
    "fingers": _fingers,
    "poses": _poses,
    "slides": _slides,
    "swipes": _swipes,
    "two_hands": _two_hands,
}


@functools.cache
def starter(name: str) -> Vocabulary:
    """Return the starter vocabulary of this name. Each gesture's takes are named by number, from 1."""
    gestures = {}
    for gesture, takes in STARTERS[name]().items():
        gestures[gesture] = {str(number): Track.of(map(rounded, take)) for number, take in enumerate(takes, 1)}
    return Vocabulary(gestures)
