"""What a vocabulary would fire on in a person's ordinary movement, and the sensitivity that silences it."""

import bisect
from collections.abc import Sequence

from spotting.design import Design
from spotting.spotters.base import Detection, spot
from spotting.track import Track

SENSITIVITIES = [step / 10 for step in range(10, -11, -1)]


def false_alarms(design: Design, tracks: Sequence[Track]) -> list[list[Detection]]:
    """For each track."""
    spotter = design.spotter()
    return [list(spot(spotter, track)) for track in tracks]


def silencing_sensitivity(design: Design, tracks: Sequence[Track]) -> float | None:
    """The highest, up to the present one, at which nothing fires. None if even the lowest doesn't do."""

    def silent(sensitivity: float) -> bool:
        spotter = design.spotter(sensitivity=sensitivity)
        return not any(True for track in tracks for _ in spot(spotter, track))

    lower = [value for value in SENSITIVITIES if value <= design.setup.sensitivity]
    first = bisect.bisect_left(lower, True, key=silent)
    return lower[first] if first < len(lower) else None
