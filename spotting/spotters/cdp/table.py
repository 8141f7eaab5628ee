"""The one column that online CDP keeps of every model's table, and what section 3.3 asks of it."""

from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints, Record, Records
from spotting.kernels import kernel
from spotting.spotters.cdp.dense import advance_dense
from spotting.spotters.cdp.models import Models
from spotting.spotters.cdp.sparse import advance_sparse


class CompletePath(NamedTuple):
    """A path through the whole of a model that costs less than the threshold, so that the model fires."""

    gesture: int
    start: float
    end: float
    cost: float  # as a share of the threshold
    model: int


class Table(NamedTuple):
    """The models, and the current column of their tables. The kernels change its arrays in place."""

    pruned: bool  # whether the sparse kernel is used, and not the dense one
    # For each model:
    offsets: Ints  # its first row; the last entry is the number of rows
    gestures: Ints  # the number of its gesture
    limits: Floats  # the cost below which it fires
    # For each row, which is one frame of a model:
    rows: Records  # with ROW_FIELDS
    xs: Floats  # contiguous copies of the rows' positions, for the dense kernel
    ys: Floats
    models: Ints  # the model that the row belongs to
    cost: Floats  # the cost of the best path to the row, or infinity if there is none
    start: Floats  # the time at which that path started
    live: Ints  # the rows that aren't pruned, and then the number of rows as an end marker
    live_before: Ints  # the same for the previous column
    distance: Floats  # scratch space for the dense kernel


def make_table(models: Models, gestures: Ints, limits: Floats, pruned: bool) -> Table:
    """Return a table without any paths. `gestures` and `limits` have an entry for each model."""
    rows = models.rows
    count = len(rows)
    return Table(
        pruned,
        models.offsets,
        gestures,
        limits,
        rows,
        xs=rows["x"].copy(),
        ys=rows["y"].copy(),
        models=np.repeat(np.arange(len(gestures)), np.diff(models.offsets)),
        cost=np.full(count, np.inf),
        start=np.zeros(count),
        live=np.full(count + 1, count) if pruned else np.arange(count + 1),
        live_before=np.full(count + 1, count),
        distance=np.zeros(count),
    )


@kernel
def advance(table: Table, frame: Record) -> int:
    """Advance the column by one input frame, and return the number of live cells."""
    if not table.pruned:
        advance_dense(table.xs, table.ys, table.offsets, frame, table.cost, table.start, table.distance)
        return len(table.rows)
    rows = table.rows
    live = table.live
    live_before = table.live_before
    for index in range(len(live)):  # copy only up to the end marker
        live_before[index] = live[index]
        if live[index] == len(rows):
            break
    return advance_sparse(rows, table.offsets, frame, table.cost, table.start, live_before, live)


@kernel
def add_firing(table: Table, t: float, firing: list[CompletePath]) -> None:
    """Append to `firing` the path of each model that fires in the current column, whose time is `t`."""
    offsets = table.offsets
    limits = table.limits
    gestures = table.gestures
    cost = table.cost
    start = table.start
    for model in range(len(limits)):
        last = np.uint64(offsets[model + 1] - 1)
        # The path must take some time, since a small model can lie wholly within reach of one frame.
        if cost[last] < limits[model] and start[last] < t:
            firing.append(CompletePath(gestures[model], start[last], t, cost[last] / limits[model], model))


@kernel
def firings(table: Table, frames: Records) -> list[CompletePath]:
    """Return every firing of every model on these frames, without any competition between them."""
    found = [CompletePath(0, 0.0, 0.0, 0.0, 0)][:0]  # empty, but of a type that numba knows
    for frame in frames:
        advance(table, frame)
        add_firing(table, frame.t, found)
    return found


@kernel
def reset(table: Table, started_by: float) -> None:
    """Forget the paths that started at or before a time."""
    kept = 0
    for i in table.live:
        if i < len(table.rows) and table.start[i] <= started_by:
            table.cost[i] = np.inf
            if table.pruned:  # a dense table keeps all its rows in `live`
                continue
        table.live[kept] = i
        kept += 1
        if i == len(table.rows):
            break
