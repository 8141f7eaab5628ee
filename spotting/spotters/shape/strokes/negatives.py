"""Negative examples: a match is refused if it is about as like motion that must not fire as like its take."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats
from spotting.motion.align import warped_distance
from spotting.motion.outline import POINTS, outline
from spotting.motion.seats import each_hand
from spotting.spotters.shape.strokes.matcher import Matches, matches_in
from spotting.spotters.shape.strokes.score import Perceptron
from spotting.spotters.shape.strokes.templates import Templates
from spotting.track import Track

LEAST_ODDS = -4.0  # from which a match within a negative example is remembered
SCALE_WEIGHT = 0.25  # of the log ratios of size and duration, against the distance between outlines
REACH = 1.5  # log odds: a match that is so much better than a refused one gets no slack
BEYOND = 2.5  # and one so much better is another motion: all swipes have one outline, but few stand out
SLACK = 1.4  # a match may be this many times as far from a refused one as from its take
DOUBTFUL = 0.5  # log odds: below this, a match goes if a refused one of its gesture scored as well
MOST_A_NEGATIVE = 40


class Refused(NamedTuple):
    """A match within a negative example."""

    odds: float
    points: Floats
    scale: Floats


class Negatives:
    def __init__(self, negatives: Sequence[Track], templates: Templates, perceptron: Perceptron) -> None:
        self._gesture = templates.gesture
        self._refused: dict[int, list[Refused]] = {}
        for hand in (hand for negative in negatives for hand in each_hand(negative)):
            wholes, _ = matches_in(hand, templates)
            found = [
                (odds, matches, row)
                for matches in wholes
                for row, odds in enumerate(perceptron(matches.measures).tolist())
                if odds > LEAST_ODDS
            ]
            for odds, matches, row in sorted(found, key=lambda one: -one[0])[:MOST_A_NEGATIVE]:
                refused = self._refused.setdefault(self._gesture[matches.found["take"][row]], [])
                refused.append(Refused(odds, _outline(matches, row), _scale(matches, row)))

    def refuse(self, matches: Matches, row: int, odds: float) -> bool:
        refused = self._refused.get(self._gesture[matches.found["take"][row]])
        if not refused:
            return False
        if odds <= min(max(other.odds for other in refused), DOUBTFUL):
            return True
        points, scale = _outline(matches, row), _scale(matches, row)
        to_take = matches.measures["position"][row] + np.abs(scale).sum()
        return any(
            warped_distance(points, other.points) + np.abs(scale - other.scale).sum()
            <= (SLACK if odds < other.odds + REACH else 1) * to_take
            for other in refused
            if odds < other.odds + BEYOND
        )


def _scale(matches: Matches, row: int) -> Floats:
    return np.array([SCALE_WEIGHT * matches.measures[name][row] for name in ("size", "time")])


def _outline(matches: Matches, row: int) -> Floats:
    points = np.empty((POINTS, 2))
    outline(matches.stretch(row), points)
    return points
