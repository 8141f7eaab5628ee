"""Continuous DP on directions: a cheap test of which templates may end at the newest step.

This is Eq. 1 of Alon et al. with the local cost 1 − cos, pruned by a classifier on the cumulative cost.
"""

import numpy as np

from spotting.arrays import Floats
from spotting.kernels import kernel

# A cell is pruned when its cost exceeds SLACK plus MEAN_COST for each cell on its path.
# Tighter values verify fewer templates, and lose more sloppy gestures.
MEAN_COST = 0.2
SLACK = 1.5


@kernel
def advance(directions: Floats, dx: float, dy: float, cost: Floats, length: Floats) -> int:
    """Replace the column (`cost`, and its paths' `length`) with the next, for a unit step (dx, dy).

    `directions` is (takes, rows, 2), and the other arrays are (takes, rows). Returns how many cells are pruned.
    """
    pruned = 0
    for take in range(len(directions)):
        below, below_length = 0.0, 0.0  # D(0, j) = 0: a path may start at any step
        diagonal, diagonal_length = 0.0, 0.0
        for row in range(directions.shape[1]):
            left, left_length = cost[take, row], length[take, row]
            best, best_length = diagonal, diagonal_length
            if left < best:
                best, best_length = left, left_length
            if below < best:
                best, best_length = below, below_length
            below = best + 1 - directions[take, row, 0] * dx - directions[take, row, 1] * dy
            below_length = best_length + 1
            if below > SLACK + MEAN_COST * below_length:
                below, pruned = np.inf, pruned + 1
            cost[take, row], length[take, row] = below, below_length
            diagonal, diagonal_length = left, left_length
    return pruned
