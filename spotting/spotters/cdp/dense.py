"""Section 3.1: continuous dynamic programming, over every cell."""

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel, norm


@kernel
def advance_dense(
    xs: Floats, ys: Floats, offsets: Ints, t: float, x: float, y: float, before: Floats, after: Floats
) -> None:
    """Eq. 1 for the input frame (t, x, y). Model k has the rows from offsets[k] to offsets[k + 1].

    `before` and `after` are two columns, (2, rows): each cell's cost, and the time when its path started.
    """
    old_cost, old_start, cost, start = before[0], before[1], after[0], after[1]
    for i in range(len(xs)):  # d(i, j) has a loop of its own, which the compiler vectorises
        cost[i] = norm(xs[i] - x, ys[i] - y)
    for model in range(len(offsets) - 1):
        rows = slice(offsets[model], offsets[model + 1])
        _accumulate(t, old_cost[rows], old_start[rows], cost[rows], start[rows])


@kernel
def _accumulate(t: float, old_cost: Floats, old_start: Floats, cost: Floats, start: Floats) -> None:
    start[0] = t  # D(0, j) = 0, so a new path starts at every input frame
    below, below_start = cost[0], t
    diagonal, diagonal_start = old_cost[0], old_start[0]
    for i in range(1, len(cost)):
        left, left_start = old_cost[i], old_start[i]
        best, best_start = min(diagonal, left), left_start if left < diagonal else diagonal_start
        below, below_start = min(best, below) + cost[i], below_start if below < best else best_start
        cost[i], start[i] = below, below_start
        diagonal, diagonal_start = left, left_start
