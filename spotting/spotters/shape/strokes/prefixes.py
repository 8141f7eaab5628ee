"""Keeps the strokes that may be under way."""

from collections.abc import Sequence

import numpy as np

from spotting.spotters.shape.finder import Prefix
from spotting.spotters.shape.strokes.matcher import StrokeMatches
from spotting.spotters.shape.strokes.score import Perceptron
from spotting.spotters.shape.strokes.templates import FRACTIONS, StrokeTemplates

LEAST_ODDS = -6.0  # the log odds below which a prefix is forgotten
MOST_KEPT = 30

# A match flickers between one fraction and the next, most of all at corners. So a prefix outlives its match,
# and fades while the hand moves on.
FADING = 35.0  # log odds that it loses in the time that its whole gesture takes
MOST_FADED = 1.8  # log odds that it loses between two searches, at most
LONGEST_MOVE_S = 0.1  # of the time between two searches; for the rest of it the hand was still

# A hand that stops in the middle of a gesture is waited for: longer if the takes pause, or if it draws slowly.
LEAST_PATIENCE_S = 0.25
MOST_PATIENCE_S = 0.8
PAUSE_PATIENCE = 1.2  # times the take's longest pause
PACE_PATIENCE = 0.15  # times what the rest of the gesture would take at this pace


class Prefixes:
    """The beginnings of strokes that have matched lately."""

    def __init__(self, templates: StrokeTemplates, names: Sequence[str], perceptron: Perceptron) -> None:
        self._templates = templates
        self._names = names
        self._perceptron = perceptron
        self._updated_at = 0.0
        self.likeliest_first: list[Prefix] = []

    def update(self, matches: StrokeMatches) -> None:
        """Fade the known prefixes, forget the unlikely and the stale ones, and add the latest search's."""
        end = matches.end
        odds = self._perceptron(matches.measures)
        moving_s = min(end - self._updated_at, LONGEST_MOVE_S)
        self._updated_at = end
        for old in self.likeliest_first:
            old.odds -= min(FADING * moving_s / old.duration, MOST_FADED)
        prefixes = [
            old for old in self.likeliest_first if old.odds > LEAST_ODDS and end - old.end < old.patience + moving_s
        ]
        for row in np.flatnonzero(odds > LEAST_ODDS).tolist():
            take, part, _ = matches.found[row].item()
            start = float(matches.starts[row])
            fraction = float(FRACTIONS[part])
            remaining_s = (end - start) / fraction * (1 - fraction)
            patience = max(PAUSE_PATIENCE * self._templates.pause[take], PACE_PATIENCE * remaining_s, LEAST_PATIENCE_S)
            patience = min(patience, MOST_PATIENCE_S)
            prefixes.append(Prefix(self._names[take], take, start, fraction, odds[row], end, patience))
        self.likeliest_first = sorted(prefixes, key=lambda prefix: -prefix.odds)[:MOST_KEPT]
