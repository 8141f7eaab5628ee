"""Finds which gestures lie inside which, and what waiting for the outer one costs."""

from dataclasses import dataclass, replace

import numpy as np

from spotting.design import Setup
from spotting.forms import forms
from spotting.shape.matcher import matches_in
from spotting.shape.measure import MEASURES
from spotting.shape.outline import STEP
from spotting.shape.search import LENGTH, TAKE
from spotting.shape.templates import make_templates
from spotting.spotter import spot
from spotting.steps import steps_of
from spotting.supergestures import combine
from spotting.track import Track
from spotting.vocabulary import Pair, Vocabulary

ALIKE = 0.5  # the distance in position and direction up to which a part is the inner gesture
SIZES = 0.75  # and the log ratio of sizes
PROPER_PART = 0.8  # of the outer gesture's length
ENDS_TRIED = 20  # along each take
STILL_S = 3.5  # after the inner gesture, when the wait is measured

FORM = [MEASURES.index("position"), MEASURES.index("direction")]
SIZE = MEASURES.index("size")


@dataclass(frozen=True)
class Part:
    """Where an inner gesture lies: in which take of the outer one, and between which shares of its length."""

    take: str
    start: float
    end: float
    distance: float


def find_parts(vocabulary: Vocabulary) -> dict[Pair, Part]:
    """By shape alone, with the first take of each form standing for it."""
    firsts = Vocabulary({g: dict(next(iter(f.items())) for f in forms(t)) for g, t in vocabulary.gestures.items()})
    takes, templates = firsts.takes(), make_templates(firsts)
    parts: dict[Pair, Part] = {}
    for outer, name, take in takes:
        steps = steps_of(take, STEP)
        for matches in matches_in(take, templates, every_s=take.seen().duration / ENDS_TRIED):
            distances, shares = matches.measures[:, FORM].sum(axis=1), matches.found[:, LENGTH] / (len(steps) - 1)
            end = min(np.searchsorted(steps[:, 0], matches.end) / (len(steps) - 1), 1)
            for row in np.flatnonzero((distances < ALIKE) & (abs(matches.measures[:, SIZE]) < SIZES)):
                pair = takes[templates.source[matches.found[row, TAKE]]][0], outer
                best = parts[pair].distance if pair in parts else np.inf
                if pair[0] != outer and shares[row] < PROPER_PART and distances[row] < best:
                    parts[pair] = Part(name, float(max(end - shares[row], 0)), float(end), float(distances[row]))
    return parts


def pairs_in_force(vocabulary: Vocabulary, setup: Setup, parts: dict[Pair, Part]) -> set[Pair]:
    """The method's own lists if it keeps any, and otherwise the parts; with the user's choices applied."""
    own = setup.spotter(vocabulary).legend.supergestures
    if own is None:
        return combine(parts, vocabulary.pairs)
    return {(inner, outer) for inner, outers in own.items() for outer in outers}


def wait_s(vocabulary: Vocabulary, setup: Setup, pair: Pair) -> float | None:
    """How much later the inner gesture's first take is reported for the outer one's sake, if the hand then rests.

    None if it isn't reported at all.
    """
    take = next(iter(vocabulary.gestures[pair[0]].values())).seen()
    rest = take.rows[-1] + np.arange(1, 30 * STILL_S)[:, None] * [1 / 30, 0, 0, 0, 0]
    track, times = Track(np.vstack([take.rows, rest])), []
    for names in (pair, pair[:1]):
        few = replace(vocabulary, gestures={name: vocabulary.gestures[name] for name in names}, negatives=())
        few = replace(few, pairs={known: listed for known, listed in few.pairs.items() if known == names})
        times.append([found.at for found in spot(setup.spotter(few), track) if found.gesture == pair[0]])
    return max(times[0][0] - times[1][0], 0) if all(times) else None
