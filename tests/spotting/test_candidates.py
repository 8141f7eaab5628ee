"""Alon et al., section 3.3, step by step. A gesture's number is its digit."""

import numpy as np
import pytest

from spotting.spotters.cdp.candidates import FREE, Rules, best_firing, held_by, update
from spotting.spotters.cdp.models import Models
from spotting.spotters.cdp.relations import contains, make_relations
from spotting.spotters.cdp.sparse import ROW_FIELDS
from spotting.spotters.cdp.spotter import DEFEATS
from spotting.spotters.cdp.table import CompletePath, make_table
from spotting.spotters.registry import make_spotter
from tests.support.motion import GRAFFITI, Script, taught

FIVE_IN_EIGHT = {(5, 8)}


def path(gesture, start, end, cost):
    return CompletePath(gesture, float(start), float(end), cost, gesture)


def relations(pairs=(), chosen=None, measured=False):
    return make_relations(range(10), pairs, chosen or {}, measured, threshold=0.08)


def listed(*frames, pairs=(), defeats=None):
    """The kernels' own Python, since lists don't pass into compiled code."""
    candidates, defeats = [], [] if defeats is None else defeats
    for firing in frames:
        best = best_firing.py_func([path(*model) for model in firing], relations(pairs), defeats)
        update.py_func(candidates, best, relations(pairs), defeats)
    return [candidate.gesture for candidate in candidates]


def held(candidate, paths, now=9.0, known=None, settled=True, all_active=False, time_out=0.0):
    """`paths` has the start and cost of an active path of some gestures."""
    table = make_table(Models(np.zeros(10, ROW_FIELDS), np.arange(11), []), np.arange(10), np.ones(10), pruned=False)
    for gesture, (start, cost) in paths.items():
        table.start[gesture], table.cost[gesture] = start, cost
    return held_by(path(*candidate), now, table, known or relations(), Rules(settled, all_active, time_out, True))


def test_step_2_a_firing_supergesture_removes_its_subgesture():
    assert listed([(5, 0, 1, 0.1), (8, 0, 1, 0.9)], pairs=FIVE_IN_EIGHT) == [8]


def test_step_3_the_best_firing_model_is_taken():
    assert listed([(8, 0, 1, 0.9), (5, 0, 1, 0.1), (2, 0, 1, 0.5)]) == [5]


def test_steps_4a_and_5_a_supergesture_replaces_a_better_candidate():
    assert listed([(5, 0, 1, 0.1)], [(8, 0, 2, 0.9)], pairs=FIVE_IN_EIGHT) == [8]


def test_step_4b_a_better_subgesture_is_kept_out():
    assert listed([(8, 0, 1, 0.9)], [(5, 0.5, 2, 0.1)], pairs=FIVE_IN_EIGHT) == [8]


def test_step_4c_a_better_model_replaces_a_candidate_that_it_overlaps():
    assert listed([(2, 0, 1, 0.5)], [(3, 0.5, 2, 0.4)]) == [3]


def test_step_4d_a_worse_model_that_overlaps_is_kept_out():
    assert listed([(2, 0, 1, 0.5)], [(3, 0.5, 2, 0.6)]) == [2]


def test_step_6_a_model_that_overlaps_nothing_is_added():
    assert listed([(5, 0, 1, 0.5)], [(8, 1.5, 2, 0.1)]) == [5, 8]


@pytest.mark.parametrize(
    ("outer", "known", "wins"),
    [
        ((8, 0, 1.8, 0.6), relations(measured=True), True),
        ((8, 0, 1.3, 0.6), relations(FIVE_IN_EIGHT, measured=True), False),
        ((8, 0, 1.1, 0.41), relations(FIVE_IN_EIGHT, measured=True), False),
        ((8, 2, 4, 0.41), relations(FIVE_IN_EIGHT, measured=True), False),
        ((8, 0, 1.3, 0.9), relations(chosen={(5, 8): True}, measured=True), True),
        ((8, 0, 1.8, 0.6), relations(chosen={(5, 8): False}, measured=True), False),
        ((8, 2, 2.5, 0.9), relations(FIVE_IN_EIGHT), True),
        ((8, 0, 1.8, 0.6), relations(), False),
    ],
    ids=["unlisted", "too dear", "no longer", "apart", "given", "removed", "paper, listed", "paper, unlisted"],
)
def test_which_path_contains_a_five(outer, known, wins):
    assert contains(known, path(*outer), path(5, 0, 1, 0.4)) == wins


def test_rule_1_waits_for_an_older_supergesture_and_for_nothing_else():
    options = {"known": relations(FIVE_IN_EIGHT), "settled": False}
    assert held((5, 0, 1, 0.2), {8: (0, 0.9)}, **options) == (1, 8)
    assert held((5, 0, 1, 0.2), {8: (1.1, 0.1), 2: (0, 0.1)}, **options)[0] == FREE


def test_rule_2_waits_for_every_older_path_that_could_win_or_for_all():
    assert held((5, 0, 1, 0.5), {2: (0.5, 0.4)}) == (2, 2)
    assert held((5, 0, 1, 0.5), {2: (1.1, 0.4), 3: (0.5, 0.6)})[0] == FREE
    assert held((5, 0, 1, 0.5), {3: (0.5, 0.6)}, known=relations(measured=True)) == (2, 3)
    assert held((5, 0, 1, 0.5), {3: (0.5, 7.0)}, all_active=True) == (2, 3)


def test_rule_3_reports_after_the_time_out():
    assert [held((5, 0, 1, 0.5), {8: (0, 0.1)}, now, time_out=0.5)[0] for now in (1.4, 1.5)] == [2, FREE]


def test_the_reasons_name_the_papers_steps_and_rules():
    spotter, reasons = make_spotter(taught({digit: GRAFFITI[digit] for digit in "58"}), "cdpps"), set()
    for sample in Script().draw(GRAFFITI["8"], after=1).track:
        spotter.update(sample)
        reasons |= {f"{one.gesture} {one.reason}" for one in [*spotter.snapshot().waiting, *spotter.snapshot().dropped]}
    assert reasons >= {
        "5 is waiting: 8 is still possible (rule 1)",
        "5 replaced by 8 (step 4a, a supergesture)",
        "8 is waiting: a better end may come (rule 2)",
    }


@pytest.mark.parametrize(
    ("frames", "step"),
    [
        ([[(5, 0, 1, 0.1), (8, 0, 1, 0.9)]], "step 2"),
        ([[(5, 0, 1, 0.5), (3, 0, 1, 0.1)]], "step 3"),
        ([[(5, 0, 1, 0.1)], [(8, 0, 2, 0.9)]], "step 4a"),
        ([[(8, 0, 1, 0.9)], [(5, 0.5, 2, 0.1)]], "step 4b"),
        ([[(5, 0, 1, 0.5)], [(3, 0.5, 2, 0.4)]], "step 4c"),
        ([[(3, 0, 1, 0.4)], [(5, 0.5, 2, 0.5)]], "step 4d"),
    ],
)
def test_a_gesture_that_loses_is_told_at_which_step(frames, step):
    listed(*frames, pairs=FIVE_IN_EIGHT, defeats=(defeats := []))
    assert [(defeat.loser.gesture, DEFEATS[defeat.step][1].split(",")[0]) for defeat in defeats] == [(5, step)]
