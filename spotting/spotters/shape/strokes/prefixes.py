"""Keeps the gestures that may be under way."""

from collections.abc import Sequence

from spotting.spotters.shape.finder import Prefix
from spotting.spotters.shape.strokes.matcher import Matches
from spotting.spotters.shape.strokes.score import Perceptron
from spotting.spotters.shape.strokes.templates import FRACTIONS, Templates

LEAST_ODDS = -6.0  # below which a prefix is forgotten
MOST_KEPT = 30

# A match flickers between one fraction and the next, most of all at corners. So a prefix outlives its match,
# and fades while the hand moves on.
# log odds: for each whole gesture's duration, and between two searches
FADING = 35.0
MOST_FADED = 1.8
LONGEST_MOVE_S = 0.1  # between two searches; for the rest of the time the hand was still

# A hand that stops in the middle of a gesture is waited for: longer if the takes pause, or if it draws slowly.
PATIENCE_S = (0.25, 0.8)
PAUSE_PATIENCE = 1.2  # times the take's longest pause
PACE_PATIENCE = 0.15  # times what the rest of the gesture would take at this pace


class Prefixes:
    def __init__(self, templates: Templates, names: Sequence[str], perceptron: Perceptron) -> None:
        self._templates = templates
        self._names = names
        self._perceptron = perceptron
        self._noted_at = 0.0
        self.likeliest_first: list[Prefix] = []

    def note(self, matches: Matches) -> None:
        end = matches.end
        odds = self._perceptron(matches.measures)
        moved = min(end - self._noted_at, LONGEST_MOVE_S)
        self._noted_at = end
        for old in self.likeliest_first:
            old.odds -= min(FADING * moved / old.duration, MOST_FADED)
        prefixes = [
            old for old in self.likeliest_first if old.odds > LEAST_ODDS and end - old.end < old.patience + moved
        ]
        for row in (odds > LEAST_ODDS).nonzero()[0].tolist():
            (take, part, _) = matches.found[row].item()
            start = float(matches.starts[row])
            fraction = float(FRACTIONS[part])
            rest = (end - start) / fraction * (1 - fraction)
            patience = max(PAUSE_PATIENCE * self._templates.pause[take], PACE_PATIENCE * rest, PATIENCE_S[0])
            prefixes.append(
                Prefix(self._names[take], take, start, fraction, odds[row], end, min(patience, PATIENCE_S[1]))
            )
        self.likeliest_first = sorted(prefixes, key=lambda prefix: -prefix.odds)[:MOST_KEPT]
