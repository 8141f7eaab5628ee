"""How the hand looks in a stroke's takes: its shape and facing. A match with another look is less likely."""

import math
from itertools import pairwise

import numpy as np

from spotting.arrays import Floats
from spotting.motion.hands import FACING, SHAPE, facing_distance, feature_distance
from spotting.vocabulary.kinds import GestureReading

USUAL_DISTANCE = 0.45  # how far a hand's look may be from the nearest take's without a penalty
LOOK_PENALTY = 12.0  # log odds for each unit of distance beyond that


class TaughtLooks:
    """The hand's mean features in each take of one gesture. There are none unless every take has landmarks."""

    def __init__(self, reading: GestureReading) -> None:
        takes = [take.frames for take in reading.takes.values()]
        self.of_takes: list[Floats] = []
        if all(takes):
            self.of_takes = [frames.values.mean(axis=0) for frames in takes if frames]
        distances = [_distance(a, b) for a, b in pairwise(self.of_takes)]
        self._spread = np.mean(distances) if distances else USUAL_DISTANCE / 2  # takes that vary allow for more

    def penalty(self, values: Floats) -> float:
        """Return the log odds against a match in whose frames the hand had these features."""
        mean = values.mean(axis=0)
        nearest = min((_distance(mean, look) for look in self.of_takes), default=0)
        return LOOK_PENALTY * float(max(nearest - USUAL_DISTANCE - self._spread / 2, 0))


def _distance(a: Floats, b: Floats) -> float:
    """Return how far two looks differ in shape and facing, if one of them may be the other hand's."""
    return math.hypot(feature_distance(a, b, SHAPE, FACING), facing_distance(a, b))
