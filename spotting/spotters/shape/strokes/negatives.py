"""Negative examples: a match is refused if it repeats motion that must not fire."""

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
BEYOND = 2.0  # log odds; a match that is so much better is another motion: all swipes have one outline
SLACK = 0.05  # a match may be so much further from a refused one than from its take
REPEAT = 0.2  # but no further than this, since the hits of a gesture vary more than its repeats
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
        points = _outline(matches, row)
        scale = _scale(matches, row)
        reach = min(matches.measures["position"][row] + np.abs(scale).sum() + SLACK, REPEAT)
        return any(
            warped_distance(points, other.points) + np.abs(scale - other.scale).sum() <= reach
            for other in refused
            if odds < other.odds + BEYOND
        )


def _scale(matches: Matches, row: int) -> Floats:
    return np.array([SCALE_WEIGHT * matches.measures[name][row] for name in ("size", "time")])


def _outline(matches: Matches, row: int) -> Floats:
    points = np.empty((POINTS, 2))
    outline(matches.stretch(row), points)
    return points
