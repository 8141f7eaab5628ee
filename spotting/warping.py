"""Shows the tables of the spotters that warp time."""

import numpy as np
from numpy.typing import NDArray

from spotting.arrays import Floats, Ints
from spotting.spotter import SAME_COLUMN

_BACK = np.array([1, 0, SAME_COLUMN], np.int8)


def predecessors(
    before: Floats, cost: Floats, first_rows: Ints, stay: Floats | float = 0, climb: Floats | float = 0
) -> NDArray[np.int8]:
    """`Column.back` for Eq. 1, worked out afterwards so that the kernels needn't store it.

    `stay` and `climb` are infinite where those two transitions are pruned.
    """
    neighbours = np.stack([np.roll(before, 1), before + stay, np.roll(cost, 1) + climb])
    neighbours[0, first_rows] = -np.inf
    return np.asarray(_BACK[neighbours.argmin(axis=0)])
