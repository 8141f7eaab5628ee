"""Negative examples: a match is refused if it repeats motion that must not fire."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats
from spotting.motion.align import warped_distance
from spotting.motion.outline import POINTS, outline
from spotting.motion.seats import split_by_hand
from spotting.spotters.shape.strokes.matcher import StrokeMatches, stroke_matches_in
from spotting.spotters.shape.strokes.score import Perceptron
from spotting.spotters.shape.strokes.templates import StrokeTemplates
from spotting.track import Track

LEAST_ODDS = -4.0  # the log odds from which a match within a negative example is remembered
SCALE_WEIGHT = 0.25  # the weight of the log ratios of size and duration, against the distance between outlines
FAR_BETTER = 2.0  # log odds; a match that is so much better is another motion: all swipes have one outline
SLACK = 0.05  # a match is still refused if it is so much further from a negative match than from its take
FURTHEST_REPEAT = 0.2  # a match that is further is no repeat, since the hits of a gesture vary more than its repeats
MOST_PER_HAND = 40  # matches that are remembered, for each hand of a negative example


class NegativeMatch(NamedTuple):
    """What is remembered of a match within a negative example."""

    odds: float
    points: Floats  # its outline
    scale: Floats  # the weighted log ratios of its size and its duration to the takes'


class _MatchRow(NamedTuple):
    """One row of some matches, with its log odds."""

    odds: float
    matches: StrokeMatches
    row: int


class Negatives:
    """Remembers what matched each gesture in the negative examples."""

    def __init__(self, negatives: Sequence[Track], templates: StrokeTemplates, perceptron: Perceptron) -> None:
        self._gesture_of_take = templates.gesture
        self._by_gesture: dict[int, list[NegativeMatch]] = {}
        for negative in negatives:
            for hand in split_by_hand(negative):
                for odds, matches, row in _likeliest_matches(hand, templates, perceptron):
                    remembered = self._by_gesture.setdefault(self._gesture(matches, row), [])
                    remembered.append(NegativeMatch(odds, _outline(matches, row), _scale(matches, row)))

    def refuses(self, matches: StrokeMatches, row: int, odds: float) -> bool:
        """Return whether a match is about as near to a negative match as to its take, and scores little better."""
        remembered = self._by_gesture.get(self._gesture(matches, row))
        if not remembered:
            return False
        points = _outline(matches, row)
        scale = _scale(matches, row)
        distance_to_take = matches.measures["position"][row] + np.abs(scale).sum()
        reach = min(distance_to_take + SLACK, FURTHEST_REPEAT)
        return any(
            warped_distance(points, negative.points) + np.abs(scale - negative.scale).sum() <= reach
            for negative in remembered
            if odds < negative.odds + FAR_BETTER
        )

    def _gesture(self, matches: StrokeMatches, row: int) -> int:
        return int(self._gesture_of_take[matches.found["take"][row]])


def _likeliest_matches(hand: Track, templates: StrokeTemplates, perceptron: Perceptron) -> list[_MatchRow]:
    """Return the whole matches in one hand's track that are worth remembering, likeliest first."""
    wholes, _ = stroke_matches_in(hand, templates)
    found = []
    for matches in wholes:
        for row, odds in enumerate(perceptron(matches.measures).tolist()):
            if odds > LEAST_ODDS:
                found.append(_MatchRow(odds, matches, row))
    return sorted(found, key=lambda match: -match.odds)[:MOST_PER_HAND]


def _scale(matches: StrokeMatches, row: int) -> Floats:
    return np.array([SCALE_WEIGHT * matches.measures[name][row] for name in ("size", "time")])


def _outline(matches: StrokeMatches, row: int) -> Floats:
    points = np.empty((POINTS, 2))
    outline(matches.stretch(row), points)
    return points
