"""Section 3.2: CDP with pruning, at a cost that follows the live cells."""

import numpy as np

from spotting.arrays import Floats, Ints, Record, Records
from spotting.kernels import kernel

# A model frame's features, and its classifiers: τ(i) of the position stump and of the direction stump, the limit on
# cumulative cost, and for the transitions from (i, j − 1) and (i − 1, j) either 0, to pass, or infinity.
ROW_FIELDS = np.dtype(
    [(name, float) for name in ["x", "y", "dx", "dy", "reach", "least_cosine", "most_cost", "stay", "climb"]]
)


@kernel
def advance_sparse(
    rows: Records, offsets: Ints, frame: Record, cost: Floats, start: Floats, live_before: Ints, live: Ints
) -> int:
    """Algorithm 1 for an input frame, on all models, in place. Returns the number of live cells.

    `cost` is infinite where pruned. The paper's linked lists are the sorted arrays of live rows:
    `live_before` and `live`, each ended by the number of rows.
    """
    t = frame.t
    x = frame.x
    y = frame.y
    dx = frame.dx
    dy = frame.dy
    leeway = 0.0 if dx or dy else 2.0  # a hand without a direction passes the direction stump
    one = np.uint64(1)  # unsigned indices spare numba its check for negative ones
    count = pointer = np.uint64(0)
    for model in range(len(offsets) - 1):
        i = np.uint64(offsets[model])
        end = np.uint64(offsets[model + 1])
        # D(0, j) = 0
        diagonal = 0.0
        diagonal_start = t
        below = np.inf
        below_start = t
        while i < end:
            row = rows[i]
            left = cost[i]
            left_start = start[i]
            pointer += np.uint64(left < np.inf)  # every cell that was alive is visited, and in order
            square = (row.x - x) ** 2 + (row.y - y) ** 2
            cosine = row.dx * dx + row.dy * dy
            if square <= row.reach**2 and cosine + leeway >= row.least_cosine:  # Eq. 2
                stay = left + row.stay
                climb = below + row.climb
                best = min(diagonal, stay)
                best_start = left_start if stay < diagonal else diagonal_start
                below = min(best, climb) + square**0.5
                below_start = below_start if climb < best else best_start
                if below < row.most_cost:
                    cost[i] = below
                    start[i] = below_start
                    live[count] = i
                    diagonal = left
                    diagonal_start = left_start
                    count += one
                    i += one
                    continue
            cost[i] = below = np.inf
            diagonal = left
            diagonal_start = left_start
            if diagonal < np.inf:
                i += one
            else:  # lines 12 to 23: skip to the next cell that was alive
                i = np.uint64(live_before[pointer])
    live[count] = len(rows)
    return int(count)
