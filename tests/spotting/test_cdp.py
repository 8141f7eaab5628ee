"""Alon et al., sections 3.1 and 3.2, and the three spotters as wholes."""

from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import booleans, sampled_from
from librosa.sequence import dtw

from spotting import spot
from spotting.motion.align import best_path, warp
from spotting.motion.forms import forms
from spotting.motion.resample import FRAME_FIELDS, Framer, directions, frames_of
from spotting.motion.steps import places
from spotting.spotters.cdp.models import Models, make_models
from spotting.spotters.cdp.settings import PAPER_CDPP, PAPER_CDPPS, CdppSettings, CdppsSettings
from spotting.spotters.cdp.sparse import ROW_FIELDS
from spotting.spotters.cdp.table import advance, make_table
from spotting.spotters.registry import make_spotter
from spotting.track import Track
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.starters.strokes import DIGITS
from spotting.vocabulary.supergestures import combine
from tests.support import naive
from tests.support.motion import GRAFFITI, HEART, ZIGZAG, Script, seeds, spotted, take, taught


def matrix(records):
    return records.view(float).reshape(len(records), -1)


def random_frames(rng, count):
    angles = rng.normal(0, 0.6, count).cumsum()
    directions = np.column_stack([np.cos(angles), np.sin(angles)]) * (rng.random((count, 1)) > 0.2)
    return np.column_stack([np.arange(count), rng.normal(0, 0.15, (count, 2)).cumsum(axis=0) % 1, directions])


def random_models(rng):
    lengths = rng.integers(1, 12, 4)
    rows = np.zeros(lengths.sum(), ROW_FIELDS)
    matrix(rows)[:, :4] = random_frames(rng, len(rows))[:, 1:]
    return Models(rows, np.cumsum([0, *lengths]), described=[None] * 4)


def columns(models, frames, pruned):
    """Each column's costs, and each model's start of its complete path."""
    count = len(models.described)
    table, costs, starts = make_table(models, np.arange(count), np.ones(count), pruned), [], []
    for frame in frames if frames.dtype.names else frames.view(FRAME_FIELDS).ravel():
        assert advance(table, frame) == np.isfinite(table.cost).sum()
        costs.append(table.cost.copy())
        starts.append(np.where(np.isfinite(table.cost), table.start, np.inf)[models.offsets[1:] - 1])
    return np.array(costs), np.array(starts)


@given(seeds)
def test_cdp_equals_librosas_subsequence_dtw(rng):
    models, frames = random_models(rng), random_frames(rng, 30)
    costs, _ = columns(models, frames, pruned=False)
    for rows in map(slice, models.offsets, models.offsets[1:]):
        expected = dtw(places(models.rows[rows]).T, frames[:, 1:3].T, subseq=True, backtrack=False)
        np.testing.assert_allclose(costs[:, rows].T, expected)


@given(seeds, booleans())
def test_pruning_equals_a_dense_table_masked_by_the_same_classifiers(rng, pruned):
    models, frames = random_models(rng), random_frames(rng, 30)
    rows, count = matrix(models.rows), len(models.rows)
    rows[:, 4:] = np.inf, -2, np.inf, 0, 0
    if pruned:
        rows[:, 4:7] = rng.uniform([0.2, -1.5, 0.5], [1, 0.3, 5], (count, 3))
        rows[:, 7:] = np.where(rng.random((count, 2)) < 0.2, np.inf, 0)
    costs, starts = columns(models, frames, pruned)
    for k, own in enumerate(map(slice, models.offsets, models.offsets[1:])):
        expected, expected_starts = naive.masked_cdp(rows[own], frames)
        np.testing.assert_allclose(costs[:, own], expected)
        np.testing.assert_array_equal(starts[:, k], expected_starts[:, -1])


@given(seeds)
def test_the_alignment_is_librosas(rng):
    a, b = (rng.random((rng.integers(1, 20), 2)) for _ in range(2))
    np.testing.assert_array_equal(best_path(warp(a, b, band=20)), dtw(a.T, b.T)[1][::-1])


VARIED = {
    "1": take(HEART),
    "2": take(HEART, height=0.4, speed=0.9, seed=1),
    "3": take(HEART, centre=(0.75, 0.5), ease=0, seed=2),
}


@given(sampled_from([{}, {"prune_by_cost": True}, {"least_transition": 0.3}]))
def test_without_any_margin_no_take_is_pruned_from_any_model_of_its_form(options):
    settings = CdppSettings(position_margin=0, direction_margin=0, **options)
    models = make_models(Vocabulary({"heart": VARIED}), settings)
    for frames in map(frames_of, VARIED.values()):
        costs, _ = columns(models, frames, pruned=True)
        assert np.isfinite(costs[-1, models.offsets[1:] - 1]).all()


def test_a_stump_is_the_largest_aligned_distance_plus_the_margin():
    dot = Track.through(np.array([0.0, 1]), np.array([[0.0, 0], [0.6, 0]]))
    takes = {str(y): replace(dot, xy=dot.xy + np.array([0, y])) for y in (0, 0.03, 0.1)}
    rows = make_models(Vocabulary({"line": takes}), CdppSettings()).rows[:31]
    assert rows["reach"] == pytest.approx(0.1 + 20 / 240)
    assert np.degrees(np.arccos(rows["least_cosine"][1:])) == pytest.approx(30)


@pytest.mark.parametrize("option", [{"prune_by_cost": True}, {"least_transition": 0.15}])
def test_the_other_classifiers_prune_more_and_keep_the_gesture(option):
    track, shares = Script().draw(HEART, after=2).track, []
    for settings in [{"prune_by_cost": False}, {"prune_by_cost": False} | option]:
        spotter = make_spotter(Vocabulary({"heart": VARIED}), "cdpp", settings)
        assert [found.gesture for found in spot(spotter, track)] == ["heart"]
        shares.append(spotter.snapshot().pruned)
    assert 0.5 < shares[0] < shares[1]


def test_frames_come_at_one_rate_whatever_the_camera_and_a_slow_hand_has_no_direction():
    slow, fast = (frames_of(Script(fps, jitter=0).draw(ZIGZAG, before=0, after=0.5).track) for fps in (10, 120))
    assert np.diff(slow["t"]) == pytest.approx(1 / 30)
    np.testing.assert_allclose(places(slow[:70]), places(fast[:70]), atol=0.02)
    assert not directions(fast[-5:]).any()
    assert np.hypot(*directions(fast)[10]) == pytest.approx(1)


def broken(rng):
    """A digit before an uneven camera, with gaps, leaps and another hand."""
    script = Script(rng.choice([10, 30, 60]))
    for digit in rng.choice(list(GRAFFITI), 4):
        script.draw(GRAFFITI[digit], before=rng.uniform(0, 0.4), after=rng.uniform(0, 0.4)).away(rng.uniform(0, 0.7))
    track = script.track[rng.random(len(script.track)) > 0.1]
    return replace(track, t=track.t + rng.uniform(0, 0.008, len(track)), hand=1.0 * (track.t > rng.uniform(0, 9)))


@given(seeds, sampled_from([1, 3]))
def test_a_whole_takes_frames_are_those_of_its_samples_one_by_one(rng, direction_frames):
    samples = list(broken(rng).seen())
    framer = Framer(samples[0], direction_frames)
    expected = [frame for sample in samples for frame in framer.advance(sample)]
    np.testing.assert_allclose(matrix(frames_of(Track.of(samples), direction_frames)), expected, atol=1e-9)


@pytest.mark.parametrize("preset", [None, "paper"])
@pytest.mark.parametrize("method", ["cdp", "cdpp", "cdpps"])
def test_a_whole_track_gives_what_its_samples_give_one_by_one(method, preset):
    spotter, count = make_spotter(taught(GRAFFITI), method, preset=preset), 0
    for track in (broken(np.random.default_rng(seed)) for seed in range(8)):
        whole, single = ([astuple(found) for found in spot(spotter, samples)] for samples in (track, list(track)))
        assert whole == [pytest.approx(found) for found in single]
        count += len(whole)
    assert count > 8


def test_cdpps_differs_from_cdpp_in_nothing_but_its_reasoning():
    for preset in [{}, {"cdpp": PAPER_CDPP, "cdpps": PAPER_CDPPS}]:
        cdpps = CdppsSettings(**preset.get("cdpps", {})).model_dump(exclude={"containment"})
        assert cdpps == CdppSettings(**preset.get("cdpp", {})).model_dump()


def test_as_in_the_paper_a_gestures_takes_are_pooled_and_the_margins_are_its_own():
    takes = {"L": take(DIGITS["4"][0]), "written": take(DIGITS["4"][2])}
    pooled, apart = (make_models(Vocabulary({"4": takes}), CdppSettings(**s)).rows for s in (PAPER_CDPP, {}))
    assert pooled["reach"].max() > 1.5 * apart["reach"].max()
    lone = make_models(Vocabulary({"4": {"L": takes["L"]}}), CdppSettings(**PAPER_CDPP)).rows
    assert lone["reach"] == pytest.approx(20 / 240)
    assert np.degrees(np.arccos(lone["least_cosine"].max())) == pytest.approx(25)


def test_takes_are_grouped_into_forms():
    takes = {"L": take(DIGITS["4"][0]), "written": take(DIGITS["4"][2]), "large L": take(DIGITS["4"][0], height=0.5)}
    assert [list(form) for form in forms(takes)] == [["L", "large L"], ["written"]]


def test_positions_are_absolute():
    vocabulary = taught({"heart": HEART})
    assert spotted(vocabulary, Script().draw(HEART).track, "cdpps") == ["heart"]
    assert spotted(vocabulary, Script().draw(HEART, centre=(1, 0.45)).track, "cdpps") == []


def placed(stroke, corner_of):
    """Where to centre a stroke so that it lies on another's grid."""
    middle = [np.array([[float(v) for v in p.strip("!").split(",")] for p in s.split()]) for s in (stroke, corner_of)]
    own, other = ((points.min(axis=0) + points.max(axis=0)) / 2 for points in middle)
    return (0.66, 0.45) + (own - other) * 0.004


FIVE = "55,12 32,0 8,12 12,36 32,50 55,68 52,92 30,100 6,90"
ONE = "56,6 54,100"


@pytest.mark.parametrize(
    ("inner", "stroke", "outer", "report"),
    [("5", FIVE, "8", "settled"), ("5", FIVE, "8", "at once"), ("1", ONE, "9", "settled")],
)
def test_cdpp_mistakes_a_gesture_for_its_subgesture_and_cdpps_does_not(inner, stroke, outer, report):
    """The outer gesture was taught a little to one side, so the inner one matches better."""
    centre = placed(stroke, GRAFFITI[outer])
    takes = {
        inner: {"1": take(stroke, height=0.4, centre=centre)},
        outer: {"1": take(GRAFFITI[outer], height=0.4, centre=(0.68, 0.45))},
    }
    whole = Script().draw(GRAFFITI[outer], height=0.4).away().track
    part = Script().draw(stroke, height=0.4, centre=centre).away().track
    settings = {"report": report, "threshold": 0.04}
    assert spotted(Vocabulary(takes), whole, "cdpp", **settings) == [inner]
    assert spotted(Vocabulary(takes), whole, "cdpps", **settings) == [outer]
    assert spotted(Vocabulary(takes), part, "cdpps", **settings) == [inner]
    assert make_spotter(Vocabulary(takes), "cdpps").legend.supergestures == {inner: [outer]}
    assert spotted(Vocabulary(takes, {(inner, outer): False}), whole, "cdpps", **settings) == [inner]


def test_learned_pairs_give_way_to_the_user_and_never_form_a_cycle():
    learned = [("a", "b"), ("b", "a"), ("c", "d"), ("d", "e"), ("f", "g")]
    assert combine(learned, {("e", "c"): True, ("f", "g"): False}) == {("e", "c"), ("c", "d")}
