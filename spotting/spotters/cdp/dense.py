"""Section 3.1: continuous dynamic programming, over every cell."""

import numpy as np

from spotting.arrays import Floats, Ints, Record
from spotting.kernels import kernel, norm


@kernel
def advance_dense(
    xs: Floats, ys: Floats, offsets: Ints, frame: Record, cost: Floats, start: Floats, distance: Floats
) -> None:
    """Eq. 1 for an input frame, on all models, in place. Model k has the rows from offsets[k] to offsets[k + 1].

    The column holds each cell's cost, and the time when its path started. `distance` is room for d(i, j).
    """
    t, x, y = frame.t, frame.x, frame.y
    for i in range(len(xs)):  # a loop of its own, which the compiler vectorises
        distance[i] = norm(xs[i] - x, ys[i] - y)
    for model in range(len(offsets) - 1):
        diagonal, diagonal_start = 0.0, t  # D(0, j) = 0, so a new path starts at every input frame
        below, below_start = np.inf, t
        for i in range(np.uint64(offsets[model]), np.uint64(offsets[model + 1])):
            left, left_start = cost[i], start[i]
            best, best_start = min(diagonal, left), left_start if left < diagonal else diagonal_start
            below, below_start = min(best, below) + distance[i], below_start if below < best else best_start
            cost[i], start[i] = below, below_start
            diagonal, diagonal_start = left, left_start
