"""Finds which gestures lie inside which, and what waiting for the outer one costs."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spotting.advice.trials import with_rests
from spotting.design import Design
from spotting.motion.forms import forms
from spotting.motion.shortlist import Shortlist
from spotting.spotters.base import spot
from spotting.spotters.shape.strokes.matcher import matches_in
from spotting.spotters.shape.strokes.templates import WHOLE, make_templates
from spotting.track import Track
from spotting.vocabulary import Pair, Vocabulary
from spotting.vocabulary.kinds import read_gestures
from spotting.vocabulary.supergestures import Match, Part, combine, learn_parts

ALIKE = 0.5  # the distance in position and direction up to which a part is the inner gesture
SIZES = 0.75  # and the log ratio of sizes
PROPER_PART = 0.8  # of the outer gesture's length
ENDS_TRIED = 20  # along each take
STILL_S = 3.5  # after the inner gesture, when the wait is measured


def find_parts(vocabulary: Vocabulary) -> dict[Pair, Part]:
    """Of the strokes, by shape alone, with the first take of each form standing for it."""
    strokes = {
        gesture: {name: take.track for name, take in reading.takes.items() if take.drawn}
        for gesture, reading in read_gestures(vocabulary).items()
    }
    firsts = Vocabulary({g: dict(next(iter(f.items())) for f in forms(t)) for g, t in strokes.items() if t})
    templates = make_templates(firsts)
    gestures, shortlist = list(firsts.gestures), Shortlist(list(templates.points[:, WHOLE]), anchored=False)

    def find(take: Track) -> Iterator[Match]:
        chosen = shortlist.inside(take.seen().xy)
        names = [gestures[gesture] for gesture in templates.gesture[chosen]]
        wholes, _ = matches_in(take, templates.only(chosen), every_s=take.seen().duration / ENDS_TRIED)
        for matches in wholes:
            distances = matches.measures["position"] + matches.measures["direction"]
            for row in np.flatnonzero((distances < ALIKE) & (abs(matches.measures["size"]) < SIZES)):
                yield names[matches.found["take"][row]], matches.stretch(int(row))["t"][0], matches.end, distances[row]

    return learn_parts(firsts, find, PROPER_PART)


def nested_pairs(design: Design, parts: dict[Pair, Part]) -> set[Pair]:
    """The method's own lists, and the parts unless it goes by those lists alone; with the user's choices applied."""
    legend = design.spotter().legend
    own = {(inner, outer) for inner, outers in (legend.supergestures or {}).items() for outer in outers}
    return own if legend.lists_all else combine(own | set(parts), design.vocabulary().pairs)


def wait_s(design: Design, pair: Pair) -> float | None:
    """How much later the inner gesture's first take is reported for the outer one's sake, if the hand then rests.

    None if it isn't reported at all.
    """
    inner, outer = (next(gesture for gesture in design.gestures if gesture.name == name) for name in pair)
    alone, both = (replace(design, gestures=some, negatives=()) for some in ([inner], [inner, outer]))
    take = with_rests(alone.vocabulary().takes()[0][2], STILL_S)
    soon, late = ([found.at for found in spot(d.spotter(), take) if found.gesture == inner.name] for d in (alone, both))
    return max(late[0] - soon[0], 0) if soon and late else None
