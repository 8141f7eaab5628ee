"""Continuous DP on directions: a cheap test of which templates may end at the newest step.

This is Eq. 1 of Alon et al. with the local cost 1 − cos, pruned by a classifier on the cumulative cost.
"""

import numpy as np

from spotting.arrays import Floats
from spotting.kernels import kernel


@kernel
def advance(directions: Floats, step: Floats, cost: Floats, length: Floats, pruning: tuple[float, float]) -> None:
    """Replace the column (`cost`, and its paths' `length`) with the next, for a unit step.

    `directions` is (takes, rows, axes), and those two are (takes, rows). A cell is pruned if
    its cost exceeds a slack plus so much for each cell on its path, which are the two numbers of `pruning`.
    """
    slack, mean_cost = pruning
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
            below, below_length = best + 1, best_length + 1
            for axis in range(len(step) if best < np.inf else 0):
                below -= directions[take, row, axis] * step[axis]
            if below > slack + mean_cost * below_length:
                below = np.inf
            cost[take, row], length[take, row] = below, below_length
            diagonal, diagonal_length = left, left_length
