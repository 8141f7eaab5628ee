"""Finds which gestures lie inside which, and what waiting for the outer one costs."""

from dataclasses import replace

from spotting.advice.trials import with_rests
from spotting.design import Design, Gesture
from spotting.spotters.base import spot
from spotting.spotters.shape.strokes.nesting import find_parts
from spotting.track import Sample
from spotting.vocabulary import Pair, Vocabulary
from spotting.vocabulary.kinds import read_gestures
from spotting.vocabulary.supergestures import Part

STILL_S = 3.5  # how long the hand rests after the inner gesture, when the wait is measured


def parts_of(vocabulary: Vocabulary) -> dict[Pair, Part]:
    """Return where the inner stroke lies in the outer one, for each pair of nested strokes."""
    return find_parts(read_gestures(vocabulary))


def nested_pairs(design: Design) -> set[Pair]:
    """Return the supergesture pairs that the design's method goes by, or none if the method keeps no such lists."""
    lists = design.spotter().legend.supergestures or {}
    return {(inner, outer) for inner, outers in lists.items() for outer in outers}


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
