"""The one column that online CDP keeps of every model's table, and what section 3.3 asks of it."""

from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints, Record, Records
from spotting.kernels import kernel
from spotting.spotters.cdp.dense import advance_dense
from spotting.spotters.cdp.models import Models
from spotting.spotters.cdp.sparse import advance_sparse


class CompletePath(NamedTuple):
    """That of a model which fires: it costs less than the threshold."""

    gesture: int
    start: float
    end: float
    cost: float  # as a share of the threshold
    model: int


class Table(NamedTuple):
    pruned: bool
    # For each model:
    offsets: Ints
    gestures: Ints
    limits: Floats  # the cost below which it fires
    # For each of their frames:
    rows: Records
    xs: Floats
    ys: Floats
    models: Ints
    cost: Floats
    start: Floats
    live: Ints  # the rows that aren't pruned, and then the number of rows
    live_before: Ints
    distance: Floats


def make_table(models: Models, gestures: Ints, limits: Floats, pruned: bool) -> Table:
    rows = models.rows
    count = len(models.rows)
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
    """Returns the number of live cells."""
    if not table.pruned:
        advance_dense(table.xs, table.ys, table.offsets, frame, table.cost, table.start, table.distance)
        return len(table.rows)
    rows = table.rows
    live = table.live
    live_before = table.live_before
    for n in range(len(live)):
        live_before[n] = live[n]
        if live[n] == len(rows):
            break
    return advance_sparse(rows, table.offsets, frame, table.cost, table.start, live_before, live)


@kernel
def add_firing(table: Table, t: float, firing: list[CompletePath]) -> None:
    offsets = table.offsets
    limits = table.limits
    gestures = table.gestures
    cost = table.cost
    start = table.start
    for model in range(len(limits)):
        last = np.uint64(offsets[model + 1] - 1)
        if cost[last] < limits[model] and start[last] < t:  # a small model can lie wholly within reach of one frame
            firing.append(CompletePath(gestures[model], start[last], t, cost[last] / limits[model], model))


@kernel
def firings(table: Table, frames: Records) -> list[CompletePath]:
    """Every firing of a model, without any competition."""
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
            if table.pruned:
                continue
        table.live[kept] = i
        kept += 1
        if i == len(table.rows):
            break
