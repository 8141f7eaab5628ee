"""What a vocabulary would fire on in a person's ordinary movement, and the sensitivity that silences it."""

import bisect
from collections.abc import Sequence

from spotting.design import Setup
from spotting.spotter import Detection, spot
from spotting.track import Track
from spotting.vocabulary import Vocabulary

SENSITIVITIES = [step / 10 for step in range(10, -11, -1)]


def false_alarms(vocabulary: Vocabulary, setup: Setup, tracks: Sequence[Track]) -> list[list[Detection]]:
    """For each track."""
    spotter = setup.spotter(vocabulary)
    return [list(spot(spotter, track)) for track in tracks]


def silencing_sensitivity(vocabulary: Vocabulary, setup: Setup, tracks: Sequence[Track]) -> float | None:
    """The highest, up to the present one, at which nothing fires. None if even the lowest doesn't do."""

    def silent(sensitivity: float) -> bool:
        spotter = setup.spotter(vocabulary, {"sensitivity": sensitivity})
        return not any(True for track in tracks for _ in spot(spotter, track))

    lower = [value for value in SENSITIVITIES if value <= setup.sensitivity]
    first = bisect.bisect_left(lower, True, key=silent)
    return lower[first] if first < len(lower) else None
