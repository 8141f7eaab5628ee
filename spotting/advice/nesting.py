"""Finds which gestures lie inside which, and what waiting for the outer one costs."""

from dataclasses import replace

from spotting.advice.playback import with_rests
from spotting.design import Design, Gesture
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
    times_alone = _report_times(alone, samples, inner.name)
    times_with_outer = _report_times(with_outer, samples, inner.name)
    if not times_alone or not times_with_outer:
        return None
    return max(times_with_outer[0] - times_alone[0], 0)


def _gesture_named(design: Design, name: str) -> Gesture:
    return next(gesture for gesture in design.gestures if gesture.name == name)


def _report_times(design: Design, samples: list[Sample], gesture: str) -> list[float]:
    """Return the times at which the design's spotter reports the gesture in the samples."""
    return [found.at for found in spot(design.spotter(), samples) if found.gesture == gesture]
