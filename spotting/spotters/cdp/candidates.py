"""Section 3.3: the list of candidates, and the rules that spot one of them."""

from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Records
from spotting.kernels import kernel
from spotting.spotters.cdp.relations import LEARNED, Relations, containment_cost_limit, contains
from spotting.spotters.cdp.table import CompletePath, Table, add_firing, advance, reset

FREE, RULE_1, RULE_2 = range(3)  # what holds a candidate back: nothing, or one of the paper's rules
STEP_2, STEP_3, STEP_4A, STEP_4B, STEP_4C, STEP_4D = range(6)  # the paper's steps at which one gesture beats another


class Rules(NamedTuple):
    """The settings of the spotting rules, in a form that kernels can take."""

    settled: bool  # whether rule 2 applies
    all_active: bool  # whether the rules wait for all active paths, or only those that could replace a candidate
    time_out: float  # rule 3: the seconds after its end at which a candidate is reported anyway; 0 is never
    keep_later: bool  # whether a report leaves the later candidates on the list


class Defeat(NamedTuple):
    """A record that one path beat another, kept so that snapshots can say why a candidate was dropped."""

    loser: CompletePath
    winner: CompletePath
    step: int  # one of STEP_2 to STEP_4D


@kernel
def best_firing(firing: list[CompletePath], relations: Relations, defeats: list[Defeat]) -> CompletePath:
    """Steps 2 and 3: return the cheapest firing path that no other firing path contains.

    The paths that lose to another gesture are added to `defeats`.
    """
    best = CompletePath(-1, 0.0, 0.0, np.inf, -1)
    not_contained = firing[:0]  # empty, but of a type that numba knows
    for path in firing:
        for other in firing:
            if contains(relations, other, path):
                defeats.append(Defeat(path, other, STEP_2))
                break
        else:
            not_contained.append(path)
            if path.cost < best.cost:
                best = path
    for path in not_contained:
        if path.gesture != best.gesture:
            defeats.append(Defeat(path, best, STEP_3))
    return best


@kernel
def update(listed: list[CompletePath], best: CompletePath, relations: Relations, defeats: list[Defeat]) -> None:
    """Steps 4 to 6: let the best firing path compete with the candidates, and change the list in place.

    Whatever another gesture beats is added to `defeats`.
    """
    is_unbeaten = True
    for index in range(len(listed) - 1, -1, -1):  # backwards, since candidates are removed on the way
        candidate = listed[index]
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
            listed.pop(index)  # step 5
        else:
            is_unbeaten = False
        if candidate.gesture != best.gesture:
            defeats.append(defeat)
    if is_unbeaten:  # step 6
        listed.append(best)


@kernel
def held_by(candidate: CompletePath, now: float, table: Table, relations: Relations, rules: Rules) -> tuple[int, int]:
    """Return the rule that holds a candidate back and the gesture whose active path it waits for, or (FREE, -1)."""
    if 0 < rules.time_out <= now - candidate.end:  # rule 3
        return FREE, -1
    for i in table.live:
        if i == len(table.rows):  # the end marker
            break
        if table.start[i] > candidate.end or table.cost[i] == np.inf:
            continue
        model = table.models[i]
        gesture = table.gestures[model]
        cost = table.cost[i] / table.limits[model]
        # Costs never fall, so a path that costs more than the candidate now can't replace it later.
        could_contain = cost < containment_cost_limit(relations, gesture, candidate, np.inf)
        is_listed = relations.kinds[candidate.gesture, gesture] >= LEARNED
        if is_listed and (could_contain or rules.all_active):
            return RULE_1, gesture
        if rules.settled and (could_contain or cost < candidate.cost or rules.all_active):
            return RULE_2, gesture
    return FREE, -1


class Outcome(NamedTuple):
    """What `follow` has made of some input frames."""

    listed: list[CompletePath]  # the candidates that are still waiting
    spotted: list[tuple[CompletePath, float]]  # the reported paths, each with the time of the frame that freed it
    defeats: list[Defeat]
    live_cells: int  # the number of cells that weren't pruned, over all the frames


@kernel
def follow(table: Table, relations: Relations, rules: Rules, candidates: Floats, frames: Records) -> Outcome:
    """Run the whole procedure, steps 1 to 6 and rules 1 to 3, on these input frames.

    `candidates` is the list so far, with the fields of one `CompletePath` in each row, since a Python list can't be
    passed to a kernel.
    """
    listed = [CompletePath(int(row[0]), row[1], row[2], row[3], int(row[4])) for row in candidates]
    live_cells = 0
    # These three lists start empty. They are made in this way so that numba knows their types.
    firing = listed[:0]
    spotted = [(path, 0.0) for path in firing]
    defeats = [Defeat(path, path, 0) for path in firing]
    for frame in frames:
        live_cells += advance(table, frame)
        add_firing(table, frame.t, firing)
        if firing:  # step 1
            update(listed, best_firing(firing, relations, defeats), relations, defeats)
            firing.clear()
        # Report candidates, oldest first, for as long as no rule holds the first one back.
        while listed and held_by(listed[0], frame.t, table, relations, rules)[0] == FREE:
            reset(table, listed[0].end)
            spotted.append((listed.pop(0), frame.t))
            if not rules.keep_later:
                listed.clear()
    return Outcome(listed, spotted, defeats, live_cells)
