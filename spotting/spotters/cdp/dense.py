"""Section 3.1: continuous dynamic programming, over every cell."""

import numpy as np

from spotting.arrays import Floats, Ints, Record
from spotting.kernels import kernel, norm


@kernel
def advance_dense(
    xs: Floats, ys: Floats, offsets: Ints, frame: Record, cost: Floats, start: Floats, distance: Floats
) -> None:
    """Apply Eq. 1 for one input frame to the column of all models, in place.

    Model k has the rows from offsets[k] to offsets[k + 1]. `cost` holds each cell's cost, and `start` the time when
    its path started. `distance` is scratch space for d(i, j).

    The neighbours of cell (i, j) are called `left` (i, j − 1), `below` (i − 1, j) and `diagonal` (i − 1, j − 1).
    """
    t = frame.t
    x = frame.x
    y = frame.y
    for i in range(len(xs)):  # a loop of its own, which the compiler vectorises
        distance[i] = norm(xs[i] - x, ys[i] - y)
    for model in range(len(offsets) - 1):
        # D(0, j) = 0, so a new path starts at every input frame
        diagonal = 0.0
        diagonal_start = t
        below = np.inf
        below_start = t
        for i in range(np.uint64(offsets[model]), np.uint64(offsets[model + 1])):
            left = cost[i]
            left_start = start[i]
            best = min(diagonal, left)
            best_start = left_start if left < diagonal else diagonal_start
            # The result is kept in `below`, since this cell lies below the next one.
            below_start = below_start if below < best else best_start
            below = min(best, below) + distance[i]
            cost[i] = below
            start[i] = below_start
            diagonal = left
            diagonal_start = left_start
