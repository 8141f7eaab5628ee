"""Negative examples: a match is refused if it is about as like motion that must not fire as like its take."""

from collections.abc import Sequence

import numpy as np

from spotting.arrays import Floats
from spotting.shape.align import warp
from spotting.shape.matcher import Matches, matches_in
from spotting.shape.measure import MEASURES
from spotting.shape.outline import POINTS, outline
from spotting.shape.score import Network
from spotting.shape.search import TAKE
from spotting.shape.templates import Templates
from spotting.track import Track

LEAST_ODDS = -4.0  # from which a match within a negative example is remembered
SCALE_WEIGHT = 0.25  # of the log ratios of size and duration, against the distance between outlines
REACH = 1.5  # log odds: a match that is so much better than a decoy isn't refused for it
SLACK = 1.4  # a match may be this many times as far from a decoy as from its take
DOUBTFUL = 0.5  # log odds: below this, a match is refused for any decoy of its gesture that scored as well
MOST_A_NEGATIVE = 40

POSITION = MEASURES.index("position")
SCALE = [MEASURES.index("size"), MEASURES.index("time")]


class Decoys:
    def __init__(self, negatives: Sequence[Track], templates: Templates, network: Network) -> None:
        self._gesture = templates.gesture
        self._decoys: dict[int, list[tuple[float, Floats, Floats]]] = {}
        for negative in negatives if len(templates.gesture) else []:
            found = [
                (odds, matches, row)
                for matches in matches_in(negative, templates)
                for row, odds in enumerate(network(matches.measures).tolist())
                if odds > LEAST_ODDS
            ]
            for odds, matches, row in sorted(found, key=lambda one: -one[0])[:MOST_A_NEGATIVE]:
                decoys = self._decoys.setdefault(self._gesture[matches.found[row, TAKE]], [])
                decoys.append((odds, _outline(matches, row), matches.measures[row, SCALE]))
        for decoys in self._decoys.values():
            decoys.sort(key=lambda decoy: -decoy[0])

    def refuse(self, matches: Matches, row: int, odds: float) -> bool:
        decoys = self._decoys.get(self._gesture[matches.found[row, TAKE]])
        if not decoys:
            return False
        if odds <= min(decoys[0][0], DOUBTFUL):
            return True
        points, scale = _outline(matches, row), matches.measures[row, SCALE]
        to_take = matches.measures[row, POSITION] + SCALE_WEIGHT * np.abs(scale).sum()
        return any(
            odds < decoy_odds + REACH
            and warp(points, decoy)[-1, -1] / POINTS + SCALE_WEIGHT * np.abs(scale - decoy_scale).sum()
            <= SLACK * to_take
            for decoy_odds, decoy, decoy_scale in decoys
        )


def _outline(matches: Matches, row: int) -> Floats:
    points = np.empty((POINTS, 2))
    outline(matches.stretch(row), points)
    return points
