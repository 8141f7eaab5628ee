"""Section 3.2: CDP with pruning, at a cost that follows the live cells."""

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel

# The columns of the array that holds, for each model frame, its features and its classifiers.
X, Y, DX, DY = range(4)
REACH = 4  # τ(i) of the position stump
LEAST_COSINE = 5  # and of the direction stump
MOST_COST = 6  # the classifier on cumulative cost
STAY, CLIMB = 7, 8  # the classifiers on transitions from (i, j − 1) and (i − 1, j): 0 to pass, or infinity
COLUMNS = 9


@kernel
def advance_sparse(
    rows: Floats, offsets: Ints, frame: tuple[float, ...], cost: Floats, start: Floats, live_before: Ints, live: Ints
) -> int:
    """Algorithm 1 for an input frame (t, x, y, dx, dy), on all models, in place. Returns the number of live cells.

    `cost` is infinite where pruned. The paper's linked lists are the sorted arrays of live rows:
    `live_before` and `live`, each ended by the number of rows.
    """
    t, x, y, dx, dy = frame
    leeway = 0.0 if dx or dy else 2.0  # a hand without a direction passes the direction stump
    one = np.uint64(1)  # unsigned indices spare numba its check for negative ones
    count = pointer = np.uint64(0)
    for model in range(len(offsets) - 1):
        i, end = np.uint64(offsets[model]), np.uint64(offsets[model + 1])
        diagonal, diagonal_start = 0.0, t  # D(0, j) = 0
        below, below_start = np.inf, t
        while i < end:
            left, left_start = cost[i], start[i]
            pointer += np.uint64(left < np.inf)  # every cell that was alive is visited, and in order
            square, cosine = (rows[i, X] - x) ** 2 + (rows[i, Y] - y) ** 2, rows[i, DX] * dx + rows[i, DY] * dy
            if square <= rows[i, REACH] ** 2 and cosine + leeway >= rows[i, LEAST_COSINE]:  # Eq. 2
                stay, climb = left + rows[i, STAY], below + rows[i, CLIMB]
                best, best_start = min(diagonal, stay), left_start if stay < diagonal else diagonal_start
                below, below_start = min(best, climb) + square**0.5, below_start if climb < best else best_start
                if below < rows[i, MOST_COST]:
                    cost[i], start[i], live[count] = below, below_start, i
                    diagonal, diagonal_start = left, left_start
                    count += one
                    i += one
                    continue
            cost[i] = below = np.inf
            diagonal, diagonal_start = left, left_start
            if diagonal < np.inf:
                i += one
            else:  # lines 12 to 23: skip to the next cell that was alive
                i = np.uint64(live_before[pointer])
    live[count] = len(rows)
    return int(count)
