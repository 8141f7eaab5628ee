"""Continuous DP on directions: a cheap test of which templates may end at the newest step.

This is Eq. 1 of Alon et al. with the local cost 1 − cos, pruned by a classifier on the cumulative cost.
"""

import numpy as np

from spotting.arrays import Floats, Ints, Singles
from spotting.kernels import kernel

# A cell is pruned if its cost exceeds SLACK plus MEAN_COST for each cell on its path. Tighter values verify fewer
# templates, and lose more sloppy gestures.
SLACK = np.float32(1.5)
MEAN_COST = np.float32(0.2)
PRUNED = np.float32(np.inf)
ONE = np.float32(1)  # a plain 1 would make the sums double precision


def empty_column(rows: int, takes: int) -> tuple[Singles, Singles]:
    """Return the costs of a column whose cells are all pruned, and the lengths of their paths.

    The takes come last, so that the loops over them are vectorised.
    """
    return np.full((rows, takes), PRUNED), np.zeros((rows, takes), np.float32)


@kernel
def advance(directions: Singles, step: Floats, cost: Singles, length: Singles) -> None:
    """Replace the column in `cost` and `length` with the next, for a unit step. `directions` is (rows, axes, takes)."""
    takes = cost.shape[1]
    across = np.float32(step[0])
    down = np.float32(step[1])
    # The better of the cells below and diagonally before. D(0, j) = 0, so a path may start at any step.
    lower = np.zeros(takes, np.float32)
    lower_length = np.zeros(takes, np.float32)
    for row in range(len(cost)):
        for take in range(takes):
            left = cost[row, take]  # the same row, in the column before
            left_length = length[row, take]
            best_length = left_length if left < lower[take] else lower_length[take]
            cosine = directions[row, 0, take] * across + directions[row, 1, take] * down
            new_cost = min(left, lower[take]) + ONE - cosine
            new_length = best_length + ONE
            new_cost = new_cost if new_cost <= SLACK + MEAN_COST * new_length else PRUNED
            cost[row, take] = new_cost
            length[row, take] = new_length
            lower[take] = min(new_cost, left)
            lower_length[take] = new_length if new_cost < left else left_length


def proposals(cost: Singles, length: Singles, rows: Ints, most: int) -> tuple[Ints, Ints]:
    """Return the takes and parts whose cells aren't pruned. `rows` has the row at which each part ends.

    If a part has more than `most` such takes, those are kept whose paths have the lowest mean cost.
    """
    mean_costs = cost[rows] / length[rows]  # (parts, takes)
    is_proposed = mean_costs < PRUNED
    if mean_costs.shape[1] > most:
        for part in np.flatnonzero(is_proposed.sum(axis=1) > most):
            alive = np.flatnonzero(is_proposed[part])
            dearest = mean_costs[part, alive].argpartition(most)[most:]
            is_proposed[part, alive[dearest]] = False
    parts, takes = np.divmod(np.flatnonzero(is_proposed), max(mean_costs.shape[1], 1))
    return takes, parts
