"""Alon et al., section 3.3, step by step."""

from spotting.spotters.cdp.candidates import Candidates, CompletePath
from spotting.spotters.cdp.settings import CdpSettings

FIVE_IN_EIGHT = {("5", "8")}


def after(*frames, pairs=(), **settings):
    candidates = Candidates(pairs, CdpSettings(**settings))
    for firing in frames:
        candidates.update([CompletePath(*model) for model in firing])
    return candidates


def listed(*frames, pairs=()):
    return [candidate.gesture for candidate in after(*frames, pairs=pairs).listed]


def paths(**starts_and_costs):
    return lambda by, share: [g[1:] for g, (start, cost) in starts_and_costs.items() if start <= by and cost < share]


def test_step_1_without_a_firing_model_the_list_stays():
    assert listed([("5", 0, 1, 0.5)], []) == ["5"]


def test_step_2_a_firing_supergesture_removes_its_subgesture():
    assert listed([("5", 0, 1, 0.1), ("8", 0, 1, 0.9)], pairs=FIVE_IN_EIGHT) == ["8"]


def test_step_3_the_best_firing_model_is_taken():
    assert listed([("8", 0, 1, 0.9), ("5", 0, 1, 0.1), ("2", 0, 1, 0.5)]) == ["5"]


def test_steps_4a_and_5_a_supergesture_replaces_a_better_candidate():
    candidates = after([("5", 0, 1, 0.1)], [("8", 0, 2, 0.9)], pairs=FIVE_IN_EIGHT)
    assert [candidate.gesture for candidate in candidates.listed] == ["8"]
    assert [(c.gesture, c.reason) for c in candidates.dropped] == [("5", "replaced by 8")]


def test_step_4b_a_better_subgesture_is_kept_out():
    assert listed([("8", 0, 1, 0.9)], [("5", 0.5, 2, 0.1)], pairs=FIVE_IN_EIGHT) == ["8"]


def test_step_4c_a_better_model_replaces_a_candidate_that_it_overlaps():
    assert listed([("2", 0, 1, 0.5)], [("3", 0.5, 2, 0.4)]) == ["3"]


def test_step_4d_a_worse_model_that_overlaps_is_kept_out():
    assert listed([("2", 0, 1, 0.5)], [("3", 0.5, 2, 0.6)]) == ["2"]


def test_step_6_a_model_that_overlaps_nothing_is_added():
    assert listed([("5", 0, 1, 0.5)], [("8", 1.5, 2, 0.1)], pairs=FIVE_IN_EIGHT) == ["5", "8"]


def test_rule_1_waits_for_an_older_supergesture_and_for_nothing_else():
    candidates = after([("5", 0, 1, 0.2)], pairs=FIVE_IN_EIGHT, report="at once")
    assert candidates.spot(1, paths(g8=(0, 0.9))) == []
    assert candidates.waiting[0].reason == "is waiting: 8 is still possible"
    assert len(candidates.spot(1, paths(g8=(1.1, 0.1), g2=(0, 0.1)))) == 1


def test_rule_2_waits_for_every_older_path_that_could_win():
    candidates = after([("5", 0, 1, 0.5)])
    assert candidates.spot(9, paths(g2=(0.5, 0.4))) == []
    assert candidates.waiting[0].reason == "is waiting: a path of 2 is still active"
    assert len(candidates.spot(9, paths(g2=(1.1, 0.4), g3=(0.5, 0.6)))) == 1
    assert candidates.listed == candidates.waiting == []


def test_rule_3_reports_after_the_time_out():
    candidates = after([("5", 0, 1, 0.5)], pairs=FIVE_IN_EIGHT, time_out=0.5)
    assert [len(candidates.spot(now, paths(g8=(0, 0.1)))) for now in (1.4, 1.5)] == [0, 1]
