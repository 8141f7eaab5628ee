"""Learns which strokes lie inside which, by playing their takes to the matcher."""

from collections.abc import Iterator, Mapping

import numpy as np

from spotting.memo import memoized
from spotting.motion.forms import forms
from spotting.motion.shortlist import Shortlist
from spotting.spotters.shape.strokes.matcher import stroke_matches_in
from spotting.spotters.shape.strokes.templates import WHOLE, StrokeTemplates, make_templates
from spotting.track import Track
from spotting.vocabulary import Pair, Vocabulary
from spotting.vocabulary.kinds import GestureReading
from spotting.vocabulary.supergestures import Match, Part, learn_parts

MOST_DISTANCE = 0.5  # in position and direction, up to which a part of a take is the inner gesture
MOST_SIZE_RATIO = 0.75  # as a log, up to which it is
PROPER_PART = 0.8  # an inner gesture covers less than this share of the outer one's length
ENDS_TRIED = 20  # how many times along each take the matcher searches


def find_parts(readings: Mapping[str, GestureReading]) -> dict[Pair, Part]:
    """Return the pairs of an inner stroke and an outer one, and where the inner one lies. It goes by shape alone."""
    vocabulary = _first_take_of_each_form(readings)
    templates = make_templates(vocabulary)
    gestures = list(vocabulary.gestures)
    shortlist = Shortlist(list(templates.points[:, WHOLE]), anchored=False)

    def find(take: Track) -> Iterator[Match]:
        chosen = shortlist.inside(take.seen().xy)
        names = [gestures[gesture] for gesture in templates.gesture[chosen]]
        for template, start, end, distance in _alike_stretches(take, templates.only(chosen)):
            yield names[template], start, end, distance

    return learn_parts(vocabulary, find, PROPER_PART)


@memoized
def _alike_stretches(take: Track, templates: StrokeTemplates) -> list[tuple[int, float, float, float]]:
    """Return the template, the start, the end and the distance of each stretch of the take that is like a template."""
    found = []
    wholes, _ = stroke_matches_in(take, templates, every_s=take.seen().duration / ENDS_TRIED)
    for matches in wholes:
        distances = matches.measures["position"] + matches.measures["direction"]
        is_alike = (distances < MOST_DISTANCE) & (abs(matches.measures["size"]) < MOST_SIZE_RATIO)
        for row in np.flatnonzero(is_alike).tolist():
            start = float(matches.stretch(row)["t"][0])
            found.append((int(matches.found["take"][row]), start, matches.end, float(distances[row])))
    return found


def _first_take_of_each_form(readings: Mapping[str, GestureReading]) -> Vocabulary:
    """Return a vocabulary of the strokes, in which one take stands for each form that a gesture is drawn in."""
    gestures: dict[str, dict[str, Track]] = {}
    for gesture, reading in readings.items():
        drawn = {name: take.track for name, take in reading.takes.items() if take.drawn}
        if not drawn:
            continue
        gestures[gesture] = {}
        for form in forms(drawn):
            first = next(iter(form))
            gestures[gesture][first] = form[first]
    return Vocabulary(gestures)
