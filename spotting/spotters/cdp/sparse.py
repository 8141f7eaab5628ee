"""Section 3.2: CDP with pruning, at a cost that follows the live cells."""

import numpy as np

from spotting.arrays import Floats, Ints, Record, Records
from spotting.kernels import kernel

# A model frame's features, and its classifiers:
#   x, y, dx, dy   its position and its unit direction
#   reach          τ(i) of the position stump: the largest distance that passes
#   least_cosine   τ(i) of the direction stump: the smallest cosine between the two directions that passes
#   most_cost      the limit on cumulative cost
#   stay, climb    for the transitions from (i, j − 1) and from (i − 1, j): 0 to pass, or infinity to prune
ROW_FIELDS = np.dtype(
    [(name, float) for name in ["x", "y", "dx", "dy", "reach", "least_cosine", "most_cost", "stay", "climb"]]
)


@kernel
def advance_sparse(
    rows: Records, offsets: Ints, frame: Record, cost: Floats, start: Floats, live_before: Ints, live: Ints
) -> int:
    """Apply Algorithm 1 for one input frame to the column of all models, in place. Return the number of live cells.

    `cost` is infinite where pruned. The paper's linked lists are the sorted arrays of live rows: `live_before` for
    the previous column and `live` for the new one. Each has the number of rows as its end marker.
    The neighbours of a cell are named as in `advance_dense`.
    """
    t = frame.t
    x = frame.x
    y = frame.y
    dx = frame.dx
    dy = frame.dy
    leeway = 0.0 if dx or dy else 2.0  # a hand without a direction passes the direction stump
    one = np.uint64(1)  # unsigned indices spare numba its check for negative ones
    live_count = np.uint64(0)
    next_live = np.uint64(0)  # the index in `live_before` of the next cell to visit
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
            next_live += np.uint64(left < np.inf)  # every cell that was alive is visited, and in order
            squared_distance = (row.x - x) ** 2 + (row.y - y) ** 2
            cosine = row.dx * dx + row.dy * dy
            if squared_distance <= row.reach**2 and cosine + leeway >= row.least_cosine:  # Eq. 2
                stay = left + row.stay
                climb = below + row.climb
                best = min(diagonal, stay)
                best_start = left_start if stay < diagonal else diagonal_start
                below = min(best, climb) + squared_distance**0.5
                below_start = below_start if climb < best else best_start
                if below < row.most_cost:
                    cost[i] = below
                    start[i] = below_start
                    live[live_count] = i
                    diagonal = left
                    diagonal_start = left_start
                    live_count += one
                    i += one
                    continue
            # The cell is pruned.
            cost[i] = np.inf
            below = np.inf
            diagonal = left
            diagonal_start = left_start
            if diagonal < np.inf:
                i += one
            else:  # lines 12 to 23: skip to the next cell that was alive
                i = np.uint64(live_before[next_live])
    live[live_count] = len(rows)
    return int(live_count)
