"""What a vocabulary would fire on in a person's ordinary movement, and the sensitivity that silences it."""

import bisect
from collections.abc import Sequence

from spotting.design import Design
from spotting.spotters.base import Detection, spot
from spotting.track import Track

SENSITIVITIES = [step / 10 for step in range(10, -11, -1)]  # those that are tried, from 1 down to -1


def false_alarms(design: Design, tracks: Sequence[Track]) -> list[list[Detection]]:
    """Return what the design's spotter detects in each track."""
    if not tracks:
        return []
    spotter = design.spotter()
    return [list(spot(spotter, track)) for track in tracks]


def silencing_sensitivity(design: Design, tracks: Sequence[Track]) -> float | None:
    """Return the highest sensitivity, up to the present one, at which nothing fires in the tracks.

    Return None if something fires even at the lowest.
    """

    def is_silent(sensitivity: float) -> bool:
        spotter = design.spotter(sensitivity=sensitivity)
        for track in tracks:
            for _detection in spot(spotter, track):
                return False
        return True

    candidates = [value for value in SENSITIVITIES if value <= design.setup.sensitivity]
    # Below a silent sensitivity all are taken to be silent, so bisection finds the first.
    first_silent = bisect.bisect_left(candidates, True, key=is_silent)
    return candidates[first_silent] if first_silent < len(candidates) else None
