"""Finds which gestures lie inside which, and what waiting for the outer one costs."""

from dataclasses import replace

from spotting.advice.trials import with_rests
from spotting.design import Design
from spotting.spotters.base import spot
from spotting.spotters.shape.strokes.nesting import find_parts
from spotting.vocabulary import Pair, Vocabulary
from spotting.vocabulary.kinds import read_gestures
from spotting.vocabulary.supergestures import Part

STILL_S = 3.5  # after the inner gesture, when the wait is measured


def parts_of(vocabulary: Vocabulary) -> dict[Pair, Part]:
    """Where each inner stroke lies in its outer one."""
    return find_parts(read_gestures(vocabulary))


def nested_pairs(design: Design) -> set[Pair]:
    """The lists that its method goes by. One that has none gets none."""
    lists = design.spotter().legend.supergestures or {}
    return {(inner, outer) for inner, outers in lists.items() for outer in outers}


def wait_s(design: Design, pair: Pair) -> float | None:
    """How much later the inner gesture's first take is reported for the outer one's sake, if the hand then rests.

    None if it isn't reported at all.
    """
    inner, outer = (next(gesture for gesture in design.gestures if gesture.name == name) for name in pair)
    alone, both = (replace(design, gestures=some, negatives=()) for some in ([inner], [inner, outer]))
    take = with_rests(alone.vocabulary().takes()[0][2], STILL_S)
    soon, late = ([found.at for found in spot(d.spotter(), take) if found.gesture == inner.name] for d in (alone, both))
    return max(late[0] - soon[0], 0) if soon and late else None
