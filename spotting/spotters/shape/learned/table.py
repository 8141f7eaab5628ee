"""Alon's continuous DP, on learned vectors. A path gives each row of a take one frame, in order.

A cell holds the best sum of weighted cosines up to its row and frame, less a penalty for an uneven pace.
"""

from typing import NamedTuple

import numpy as np

from spotting.arrays import Codes, Ints, Singles
from spotting.kernels import kernel

ROWS = 16
STEPS = np.array([0, 1, 2, 3, 4, 5, 6, 8, 10, 13])  # the frames that may lie between two rows
UNEVENNESS = 0.4  # the weight of the squared log ratio of a step to the take's own
KEPT = 256  # frames: the longest path, what is measured before it, and a block after it
COLUMNS_KEPT = 16  # more than the longest step
PREFIX_ROWS = (7, 11)  # at which a take is said to be under way
NOWHERE = -9.0


class Table(NamedTuple):
    """Each array is a ring of frames, and has the takes last, so that the loops over them are vectorised."""

    cells: Singles  # (COLUMNS_KEPT, ROWS, takes)
    steps: Codes  # (KEPT, ROWS, takes): how many frames earlier the path was in the row below
    scores: Singles  # (KEPT, takes): the top row
    prefixes: Singles  # (KEPT, takes): the best of the PREFIX_ROWS, as if it were the whole take
    leaders: Ints  # (KEPT,): the take with the best score


def empty_table(takes: int) -> Table:
    cells = np.full((COLUMNS_KEPT, ROWS, takes), NOWHERE, np.float32)
    scores, prefixes = np.zeros((2, KEPT, takes), np.float32)
    return Table(cells, np.zeros((KEPT, ROWS, takes), np.int8), scores, prefixes, np.zeros(KEPT, np.int64))


def penalties_of(gaps: Ints) -> Singles:
    """(ROWS − 1, STEPS, takes), from the (takes, ROWS − 1) frames between each take's rows."""
    ratios = (STEPS[:, None] + 1) / (gaps.T[:, None] + 1)
    return np.ascontiguousarray(UNEVENNESS * np.log(ratios) ** 2 / ROWS, np.float32)


@kernel
def advance(table: Table, first: int, gains: Singles, penalties: Singles, totals: Singles, gestures: Ints) -> None:
    """Add a column for each frame of `gains`, which is (frames, ROWS, takes). `totals` sums the rows' shares."""
    for n in range(len(gains)):
        frame = first + n
        column = table.cells[frame % COLUMNS_KEPT]
        for row in range(ROWS):
            best = column[row]
            taken = table.steps[frame % KEPT, row]
            best[:] = NOWHERE if row else 0
            for way, step in enumerate(STEPS[: len(STEPS) if row else 0]):
                _relax(best, taken, table.cells[(frame - step) % COLUMNS_KEPT, row - 1], penalties[row - 1, way], step)
            for take in range(len(best)):
                best[take] += gains[n, row, take]
        for take in range(column.shape[1]):
            table.scores[frame % KEPT, take] = max(column[-1, take], 0)
            early, late = PREFIX_ROWS
            prefix = max(column[early, take] / totals[early, take], column[late, take] / totals[late, take])
            table.prefixes[frame % KEPT, take] = max(prefix, 0)
        table.leaders[frame % KEPT] = (table.scores[frame % KEPT] * (gestures >= 0)).argmax()


@kernel
def _relax(best: Singles, taken: Codes, below: Singles, penalty: Singles, step: int) -> None:
    for take in range(len(best)):
        score = below[take] - penalty[take]
        is_better = score > best[take]
        taken[take] = np.int8(step) if is_better else taken[take]
        best[take] = score if is_better else best[take]


@kernel
def paths_of(table: Table, takes: Ints, ends: Ints, top: int) -> Ints:
    """For each match, the frames of its rows, up to the `top` one at its end."""
    paths = np.empty((len(takes), top + 1), np.int64)
    for n in range(len(takes)):
        paths[n, top] = ends[n]
        for row in range(top, 0, -1):
            paths[n, row - 1] = paths[n, row] - table.steps[paths[n, row] % KEPT, row, takes[n]]
    return paths


@kernel
def likeliest(table: Table, gestures: Ints, ends: Ints, count: int, least: float) -> tuple[Ints, Ints]:
    """The takes and ends of matches: at each end, the best take of each of the `count` best gestures."""
    takes = []
    found_ends = []
    for end in ends:
        scores = table.scores[end % KEPT] * (gestures >= 0)
        for _ in range(count):
            take = scores.argmax()
            if scores[take] > least:
                takes.append(take)
                found_ends.append(end)
                scores *= gestures != gestures[take]
    return np.array(takes, np.int64), np.array(found_ends, np.int64)
