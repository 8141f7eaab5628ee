"""What the spotters that use dynamic time warping share: showing their tables."""

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.spotter import SAME_COLUMN, Column

_BACK = np.array([1, 0, SAME_COLUMN], np.int8)


def column(t: float, x: float, y: float, before: Floats, cost: Floats, first_rows: Ints) -> Column:
    """A column of Eq. 1, with each cell's predecessor worked out again, so that the kernels needn't store it."""
    neighbours = np.stack([np.roll(before, 1), before, np.roll(cost, 1)])
    neighbours[0, first_rows] = 0
    return Column(t, x, y, cost.astype(np.float32), _BACK[neighbours.argmin(axis=0)])
