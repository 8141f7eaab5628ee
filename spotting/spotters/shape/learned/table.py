"""Alon's continuous DP, on learned vectors. A path gives each row of a take one frame, in order.

A cell holds the best sum of weighted cosines up to its row and frame, less a penalty for an uneven pace.
"""

from typing import NamedTuple

import numpy as np

from spotting.arrays import Codes, Ints, Singles
from spotting.kernels import kernel, subkernel

ROWS = 16  # the frames that stand for each take
STEPS = np.array([0, 1, 2, 3, 4, 5, 6, 8, 10, 13])  # the frames that may lie between two rows
UNEVENNESS = 0.4  # the weight of the squared log ratio of a step to the take's own
RING_FRAMES = 256  # frames in a ring buffer: the longest path, what is measured before it, and a block after it
COLUMNS_KEPT = 16  # more than the longest step
PREFIX_ROWS = (7, 11)  # the rows at which a take is said to be under way
UNREACHABLE = -9.0  # the score of a cell that no path leads to
NO_TAKE = -1


class Table(NamedTuple):
    """The DP's state. Each array is a ring buffer of frames, with the takes last so that their loops are vectorised."""

    cells: Singles  # (COLUMNS_KEPT, ROWS, takes)
    steps: Codes  # (KEPT, ROWS, takes): how many frames earlier the path was in the row below
    scores: Singles  # (KEPT, takes): the top row
    prefixes: Singles  # (KEPT, takes): the best of the PREFIX_ROWS, as if it were the whole take
    leaders: Ints  # (KEPT,): the take with the best score


def empty_table(takes: int) -> Table:
    cells = np.full((COLUMNS_KEPT, ROWS, takes), UNREACHABLE, np.float32)
    scores, prefixes = np.zeros((2, RING_FRAMES, takes), np.float32)
    return Table(
        cells, np.zeros((RING_FRAMES, ROWS, takes), np.int8), scores, prefixes, np.zeros(RING_FRAMES, np.int64)
    )


def penalties_of(gaps: Ints) -> Singles:
    """Return the penalty for reaching each row by each of STEPS, as (ROWS − 1, STEPS, takes).

    `gaps` is (takes, ROWS − 1): the frames between each take's own rows.
    """
    ratios = (STEPS[:, None] + 1) / (gaps.T[:, None] + 1)
    return np.ascontiguousarray(UNEVENNESS * np.log(ratios) ** 2 / ROWS, np.float32)


@kernel
def advance(
    table: Table, first: int, gains: Singles, penalties: Singles, share_totals: Singles, gestures: Ints
) -> None:
    """Add a column for each frame of `gains`, which is (frames, ROWS, takes), starting at the frame `first`.

    `share_totals` has the sum of each take's shares up to each row. A take with a negative number in `gestures`
    is never the leader.
    """
    for n in range(len(gains)):
        frame = first + n
        column = table.cells[frame % COLUMNS_KEPT]
        for row in range(ROWS):
            best = column[row]
            best_steps = table.steps[frame % RING_FRAMES, row]
            # A path may start at any frame, so the first row begins at 0 and has no steps to try.
            best[:] = UNREACHABLE if row else 0
            for step_index, step in enumerate(STEPS[: len(STEPS) if row else 0]):
                _relax(
                    best,
                    best_steps,
                    table.cells[(frame - step) % COLUMNS_KEPT, row - 1],
                    penalties[row - 1, step_index],
                    step,
                )
            for take in range(len(best)):
                best[take] += gains[n, row, take]
        for take in range(column.shape[1]):
            table.scores[frame % RING_FRAMES, take] = max(column[-1, take], 0)
            early, late = PREFIX_ROWS
            prefix = max(column[early, take] / share_totals[early, take], column[late, take] / share_totals[late, take])
            table.prefixes[frame % RING_FRAMES, take] = max(prefix, 0)
        table.leaders[frame % RING_FRAMES] = max(
            _best_take(table.scores[frame % RING_FRAMES], gestures, gestures[:0]), 0
        )


@subkernel
def _best_take(scores: Singles, gestures: Ints, passed_over: Ints) -> int:
    """Return the take with the best score, leaving out negative examples and the gestures that are passed over.

    If none of the others has a score above 0, return NO_TAKE.
    """
    best = NO_TAKE
    best_score = 0.0
    for take in range(len(scores)):
        if scores[take] > best_score and gestures[take] >= 0 and gestures[take] not in passed_over:
            best = take
            best_score = scores[take]
    return best


@subkernel
def _relax(best: Singles, best_steps: Codes, below: Singles, penalty: Singles, step: int) -> None:
    """For each take, come from the cell `below` by this step, if that beats the best way so far."""
    for take in range(len(best)):
        score = below[take] - penalty[take]
        is_better = score > best[take]
        best_steps[take] = np.int8(step) if is_better else best_steps[take]
        best[take] = score if is_better else best[take]


@kernel
def trace_back(table: Table, takes: Ints, ends: Ints, top: int) -> Ints:
    """Trace each match back from its end in the row `top`, and return the frame of each of its rows."""
    paths = np.empty((len(takes), top + 1), np.int64)
    for n in range(len(takes)):
        paths[n, top] = ends[n]
        for row in range(top, 0, -1):
            paths[n, row - 1] = paths[n, row] - table.steps[paths[n, row] % RING_FRAMES, row, takes[n]]
    return paths


@kernel
def best_matches(table: Table, gestures: Ints, ends: Ints, count: int, least: float) -> tuple[Ints, Ints]:
    """Return the takes and ends of matches: at each end, the best take of each of the `count` best gestures.

    A match must score above `least`. Takes with a negative number in `gestures` are left out.
    """
    takes = np.empty(len(ends) * count, np.int64)
    found_ends = np.empty(len(ends) * count, np.int64)
    found_gestures = np.empty(len(ends) * count, np.int64)
    found = 0
    for end in ends:
        first = found
        for _ in range(count):
            take = _best_take(table.scores[end % RING_FRAMES], gestures, found_gestures[first:found])
            if take != NO_TAKE and table.scores[end % RING_FRAMES, take] > least:
                takes[found] = take
                found_ends[found] = end
                found_gestures[found] = gestures[take]
                found += 1
    return takes[:found], found_ends[:found]
