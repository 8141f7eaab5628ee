"""Learns which strokes lie inside which, by playing their takes to the matcher."""

from collections.abc import Iterator, Mapping

import numpy as np

from spotting.motion.forms import forms
from spotting.motion.shortlist import Shortlist
from spotting.spotters.shape.strokes.matcher import matches_in
from spotting.spotters.shape.strokes.templates import WHOLE, make_templates
from spotting.track import Track
from spotting.vocabulary import Pair, Vocabulary
from spotting.vocabulary.kinds import Reading
from spotting.vocabulary.supergestures import Match, Part, learn_parts

ALIKE = 0.5  # the distance in position and direction up to which a part is the inner gesture
SIZES = 0.75  # and the log ratio of sizes
PROPER_PART = 0.8  # of the outer gesture's length
ENDS_TRIED = 20  # along each take


def find_parts(readings: Mapping[str, Reading]) -> dict[Pair, Part]:
    """By shape alone, with the first take of each form standing for it."""
    strokes = {
        gesture: {name: take.track for name, take in reading.takes.items() if take.drawn}
        for gesture, reading in readings.items()
    }
    firsts = Vocabulary({g: dict(next(iter(f.items())) for f in forms(t)) for g, t in strokes.items() if t})
    templates = make_templates(firsts)
    gestures = list(firsts.gestures)
    shortlist = Shortlist(list(templates.points[:, WHOLE]), anchored=False)

    def find(take: Track) -> Iterator[Match]:
        chosen = shortlist.inside(take.seen().xy)
        names = [gestures[gesture] for gesture in templates.gesture[chosen]]
        wholes, _ = matches_in(take, templates.only(chosen), every_s=take.seen().duration / ENDS_TRIED)
        for matches in wholes:
            distances = matches.measures["position"] + matches.measures["direction"]
            for row in np.flatnonzero((distances < ALIKE) & (abs(matches.measures["size"]) < SIZES)):
                yield names[matches.found["take"][row]], matches.stretch(int(row))["t"][0], matches.end, distances[row]

    return learn_parts(firsts, find, PROPER_PART)
