"""Finds which gestures lie inside which, and what waiting for the outer one costs."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spotting.design import Design
from spotting.motion.forms import forms
from spotting.spotters.base import spot
from spotting.spotters.shape.matcher import matches_in
from spotting.spotters.shape.templates import make_templates
from spotting.track import Track
from spotting.vocabulary import Pair, Vocabulary
from spotting.vocabulary.supergestures import Match, Part, combine, learn_parts

ALIKE = 0.5  # the distance in position and direction up to which a part is the inner gesture
SIZES = 0.75  # and the log ratio of sizes
PROPER_PART = 0.8  # of the outer gesture's length
ENDS_TRIED = 20  # along each take
STILL_S = 3.5  # after the inner gesture, when the wait is measured


def find_parts(vocabulary: Vocabulary) -> dict[Pair, Part]:
    """By shape alone, with the first take of each form standing for it."""
    firsts = Vocabulary({g: dict(next(iter(f.items())) for f in forms(t)) for g, t in vocabulary.gestures.items()})
    templates = make_templates(firsts)
    names = [list(firsts.gestures)[gesture] for gesture in templates.gesture]

    def find(take: Track) -> Iterator[Match]:
        wholes, _ = matches_in(take, templates, every_s=take.seen().duration / ENDS_TRIED)
        for matches in wholes:
            distances = matches.measures["position"] + matches.measures["direction"]
            for row in np.flatnonzero((distances < ALIKE) & (abs(matches.measures["size"]) < SIZES)):
                yield names[matches.found["take"][row]], matches.stretch(row)["t"][0], matches.end, distances[row]

    return learn_parts(firsts, find, PROPER_PART)


def nested_pairs(design: Design, parts: dict[Pair, Part]) -> set[Pair]:
    """The method's own lists if it keeps any, and otherwise the parts; with the user's choices applied."""
    own = design.spotter().legend.supergestures
    if own is None:
        return combine(parts, design.vocabulary().pairs)
    return {(inner, outer) for inner, outers in own.items() for outer in outers}


def wait_s(design: Design, pair: Pair) -> float | None:
    """How much later the inner gesture's first take is reported for the outer one's sake, if the hand then rests.

    None if it isn't reported at all.
    """
    inner, outer = (next(gesture for gesture in design.gestures if gesture.name == name) for name in pair)
    alone, both = (replace(design, gestures=some, negatives=()) for some in ([inner], [inner, outer]))
    take = list(alone.vocabulary().takes()[0][2].seen())
    take += [take[-1]._replace(t=take[-1].t + n / 30) for n in range(1, round(30 * STILL_S))]
    soon, late = ([found.at for found in spot(d.spotter(), take) if found.gesture == inner.name] for d in (alone, both))
    return max(late[0] - soon[0], 0) if soon and late else None
