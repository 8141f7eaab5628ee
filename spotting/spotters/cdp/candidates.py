"""Section 3.3: the list of candidates, and the rules that spot one of them."""

from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Records
from spotting.kernels import kernel
from spotting.spotters.cdp.relations import LEARNED, Relations, affordable, contains
from spotting.spotters.cdp.table import CompletePath, Table, add_firing, advance, reset

FREE, RULE_1, RULE_2 = range(3)  # what holds a candidate back
STEP_2, STEP_3, STEP_4A, STEP_4B, STEP_4C, STEP_4D = range(6)  # at which one gesture beats another


class Rules(NamedTuple):
    settled: bool  # whether rule 2 applies
    all_active: bool  # or else only the paths that could still replace a candidate
    time_out: float
    keep_later: bool


class Defeat(NamedTuple):
    loser: CompletePath
    winner: CompletePath
    step: int


@kernel
def best_firing(firing: list[CompletePath], relations: Relations, defeats: list[Defeat]) -> CompletePath:
    """Steps 2 and 3. The other firing models are added to `defeats`."""
    best = CompletePath(-1, 0.0, 0.0, np.inf, -1)
    left = firing[:0]
    for path in firing:
        for other in firing:
            if contains(relations, other, path):
                defeats.append(Defeat(path, other, STEP_2))
                break
        else:
            left.append(path)
            if path.cost < best.cost:
                best = path
    for path in left:
        if path.gesture != best.gesture:
            defeats.append(Defeat(path, best, STEP_3))
    return best


@kernel
def update(listed: list[CompletePath], best: CompletePath, relations: Relations, defeats: list[Defeat]) -> None:
    """Steps 4 to 6. Whatever another gesture beats is added to `defeats`."""
    included = True
    for n in range(len(listed) - 1, -1, -1):
        candidate = listed[n]
        # The paper says "non-overlapping" in 4(c) and 4(d), but only overlapping candidates compete.
        if contains(relations, best, candidate):
            defeat = Defeat(candidate, best, STEP_4A)
        elif contains(relations, candidate, best):
            defeat = Defeat(best, candidate, STEP_4B)
        elif best.start > candidate.end:
            continue
        elif best.cost < candidate.cost:
            defeat = Defeat(candidate, best, STEP_4C)
        else:
            defeat = Defeat(best, candidate, STEP_4D)
        if defeat.step in (STEP_4A, STEP_4C):
            listed.pop(n)  # 5
        else:
            included = False
        if candidate.gesture != best.gesture:
            defeats.append(defeat)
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
        gesture = table.gestures[table.models[i]]
        cost = table.cost[i] / table.limits[table.models[i]]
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
    defeats: list[Defeat]
    live_cells: int


@kernel
def follow(table: Table, relations: Relations, rules: Rules, candidates: Floats, frames: Records) -> Progress:
    """The whole procedure for these input frames. `candidates` has a row for each on the list so far."""
    listed = [CompletePath(int(row[0]), row[1], row[2], row[3], int(row[4])) for row in candidates]
    # empty lists, made so that numba knows their types
    firing = listed[:0]
    live_cells = 0
    spotted = [(path, 0.0) for path in firing]
    defeats = [Defeat(path, path, 0) for path in firing]
    for frame in frames:
        live_cells += advance(table, frame)
        add_firing(table, frame.t, firing)
        if firing:  # 1
            update(listed, best_firing(firing, relations, defeats), relations, defeats)
            firing.clear()
        while listed and held_by(listed[0], frame.t, table, relations, rules)[0] == FREE:
            reset(table, listed[0].end)
            spotted.append((listed.pop(0), frame.t))
            if not rules.keep_later:
                listed.clear()
    return Progress(listed, spotted, defeats, live_cells)
