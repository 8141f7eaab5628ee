"""Section 3.3: the list of candidates, and the rules that spot one of them."""

from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Records
from spotting.kernels import kernel
from spotting.spotters.cdp.relations import LEARNED, Relations, affordable, contains
from spotting.spotters.cdp.table import CompletePath, Table, add_firing, advance, reset

FREE, RULE_1, RULE_2 = range(3)  # what holds a candidate back


class Rules(NamedTuple):
    settled: bool  # whether rule 2 applies
    all_active: bool  # or else only the paths that could still replace a candidate
    time_out: float
    keep_later: bool


@kernel
def best_firing(firing: list[CompletePath], relations: Relations) -> CompletePath:
    """Steps 2 and 3."""
    best = CompletePath(-1, 0.0, 0.0, np.inf)
    for path in firing:
        if path.cost < best.cost:  # 3
            for other in firing:
                if contains(relations, other, path):  # 2
                    break
            else:
                best = path
    return best


@kernel
def update(
    listed: list[CompletePath],
    best: CompletePath,
    relations: Relations,
    dropped: list[tuple[CompletePath, CompletePath]],
) -> None:
    """Steps 4 to 6. A candidate that another gesture beats is added to `dropped`, with the winner."""
    included = True
    for n in range(len(listed) - 1, -1, -1):
        candidate = listed[n]
        # The paper says "non-overlapping" in 4(c) and 4(d), but only overlapping candidates compete.
        overlaps = best.start <= candidate.end
        beaten = False
        if contains(relations, best, candidate):  # 4(a)
            beaten = True
        elif contains(relations, candidate, best):  # 4(b)
            included = False
        elif overlaps and best.cost < candidate.cost:  # 4(c)
            beaten = True
        elif overlaps:  # 4(d)
            included = False
        if beaten:  # 5
            listed.pop(n)
            if candidate.gesture != best.gesture:
                dropped.append((candidate, best))
    if included:  # 6
        listed.append(best)


@kernel
def held_by(candidate: CompletePath, now: float, table: Table, relations: Relations, rules: Rules) -> tuple[int, int]:
    """The rule that holds a candidate back, or FREE; and the gesture whose active path it waits for."""
    if 0 < rules.time_out <= now - candidate.end:  # rule 3
        return FREE, -1
    for i in table.live:
        if i == len(table.rows):
            break
        if table.start[i] > candidate.end or table.cost[i] == np.inf:
            continue
        gesture, cost = table.gestures[table.models[i]], table.cost[i] / table.limits[table.models[i]]
        # Costs never fall, so a path that costs more than the candidate now can't replace it later.
        could_contain = cost < affordable(relations, gesture, candidate, np.inf)
        is_listed = relations.kinds[candidate.gesture, gesture] >= LEARNED
        if is_listed and (could_contain or rules.all_active):
            return RULE_1, gesture
        if rules.settled and (could_contain or cost < candidate.cost or rules.all_active):
            return RULE_2, gesture
    return FREE, -1


class Progress(NamedTuple):
    listed: list[CompletePath]
    spotted: list[tuple[CompletePath, float]]  # each with the time of the frame
    dropped: list[tuple[CompletePath, CompletePath]]
    live_cells: int


@kernel
def follow(table: Table, relations: Relations, rules: Rules, candidates: Floats, frames: Records) -> Progress:
    """The whole procedure for these input frames. `candidates` has a row for each on the list so far."""
    listed = [CompletePath(int(row[0]), row[1], row[2], row[3]) for row in candidates]
    firing, live_cells = listed[:0], 0  # empty lists, made so that numba knows their types
    spotted, dropped = [(path, 0.0) for path in firing], [(path, path) for path in firing]
    for frame in frames:
        live_cells += advance(table, frame)
        add_firing(table, frame.t, firing)
        if firing:  # 1
            update(listed, best_firing(firing, relations), relations, dropped)
            firing.clear()
        while listed and held_by(listed[0], frame.t, table, relations, rules)[0] == FREE:
            reset(table, listed[0].end)
            spotted.append((listed.pop(0), frame.t))
            if not rules.keep_later:
                listed.clear()
    return Progress(listed, spotted, dropped, live_cells)
