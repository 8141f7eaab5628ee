"""How the hand looks in a stroke's takes, which is further evidence for or against a match of its path."""

import math
from itertools import pairwise

import numpy as np

from spotting.arrays import Floats
from spotting.motion.hands import FACING, SHAPE, apart, turned
from spotting.vocabulary.kinds import Reading

# A match is marked down, by so many log odds a unit, for a hand that looks further from the takes' than is usual.
OTHER_LOOK = 12.0
USUAL_LOOK = 0.45


class Looks:
    def __init__(self, reading: Reading) -> None:
        takes = [take.frames for take in reading.takes.values()]
        self.known = [frames.values.mean(axis=0) for frames in takes if frames] if all(takes) else []
        self._spread = np.mean([_unlike(*pair) for pair in pairwise(self.known)] or [USUAL_LOOK / 2])

    def doubt(self, values: Floats) -> float:
        """Log odds against a match in which the hand had these features."""
        nearest = min((_unlike(values.mean(axis=0), own) for own in self.known), default=0)
        return OTHER_LOOK * float(max(nearest - USUAL_LOOK - self._spread / 2, 0))


def _unlike(a: Floats, b: Floats) -> float:
    return math.hypot(apart(a, b, SHAPE, FACING), turned(a, b))
