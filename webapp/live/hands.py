"""Describes a hand for other programs, which know the picture's edges but not its shape."""

import numpy as np

from spotting.motion.palm import place_of
from spotting.motion.pinch import pinch_of
from spotting.track import Sample
from webapp.actions.event import Hand

USUAL_WIDTH = 4 / 3  # of a picture, in frame heights


def position_in_picture(hand: Sample, width: float) -> complex:
    """Return the hand's position as x + yj, each from 0 to 1. `width` is the picture's, in frame heights."""
    place = place_of(hand)
    x, y = np.clip([place.real / width, place.imag], 0, 1).round(4).tolist()
    return complex(x, y)


def describe_hand(hand: Sample, width: float) -> Hand:
    """Return the hand as listening programs are told of it. `width` is the picture's, in frame heights."""
    place = position_in_picture(hand, width)
    if hand.landmarks is None:
        return Hand(int(hand.hand), hand.side, place.real, place.imag, pinch=None, landmarks=None)
    landmarks = (hand.landmarks / [width, 1, width]).round(4).tolist()
    pinch = round(pinch_of(hand.landmarks), 3)
    return Hand(int(hand.hand), hand.side, place.real, place.imag, pinch, landmarks)
