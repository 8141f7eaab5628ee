"""Finds which gestures lie inside which, and what waiting for the outer one costs."""

from dataclasses import replace

from spotting.advice.playback import with_rests
from spotting.design import Design, Gesture
from spotting.memo import memoized
from spotting.spotters.base import spot
from spotting.track import Sample
from spotting.vocabulary import Pair
from spotting.vocabulary.supergestures import Part

STILL_S = 3.5  # how long the hand rests after the inner gesture, when the wait is measured


def nested_pairs(design: Design) -> dict[Pair, Part | None]:
    """Return the supergesture pairs that the design's method goes by, or none if the method keeps no such lists.

    Each comes with where the inner gesture lies in the outer one, if the method knows that.
    """
    legend = design.spotter().legend
    lists = legend.supergestures or {}
    return {(inner, outer): legend.parts.get((inner, outer)) for inner, outers in lists.items() for outer in outers}


def wait_s(design: Design, pair: Pair) -> float | None:
    """Return how many seconds later the inner gesture is reported because the outer one exists.

    This is measured on the inner gesture's first take, after which the hand rests. Return None if the take isn't
    reported at all, with the outer gesture or without.
    """
    inner_name, outer_name = pair
    inner = _gesture_named(design, inner_name)
    outer = _gesture_named(design, outer_name)
    alone = replace(design, gestures=[inner], negatives=())
    with_outer = replace(design, gestures=[inner, outer], negatives=())
    _, _, first_take = alone.vocabulary().takes()[0]
    samples = with_rests(first_take, STILL_S)
    reported_alone = _first_report_time(alone, samples, inner.name)
    reported_with_outer = _first_report_time(with_outer, samples, inner.name)
    if reported_alone is None or reported_with_outer is None:
        return None
    return max(reported_with_outer - reported_alone, 0)


def _gesture_named(design: Design, name: str) -> Gesture:
    return next(gesture for gesture in design.gestures if gesture.name == name)


@memoized
def _first_report_time(design: Design, samples: list[Sample], gesture: str) -> float | None:
    """Return when the design's spotter first reports the gesture in the samples, if it does."""
    return next((found.at for found in spot(design.spotter(), samples) if found.gesture == gesture), None)
