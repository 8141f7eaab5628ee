"""Poses and motions, and how they share one decision with strokes."""

from dataclasses import replace

import numpy as np
import pytest

from spotting import spot
from spotting.motion.cutting import trimmed
from spotting.spotters.registry import METHODS, make_spotter
from spotting.synthetic.acting import Cue, drawing
from spotting.synthetic.hand import FIST, OPEN, POINTING, Turn
from spotting.track import Track
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.kinds import read_gesture
from spotting.vocabulary.starters import starter
from spotting.vocabulary.starters.hands import OK, PEACE, POSES, ROCK, THUMB
from tests.support.hands import FLICK, GRAB, RELAXED, amid_rests, performed, pose, still, taught_hands, wave
from tests.support.motion import HEART, LEFT, Script, spotted, take, taught

GESTURES = {"peace": pose(PEACE), "ok": pose(OK), "grab": GRAB, "flick": FLICK, "wave": wave()}
HANDS = taught_hands(GESTURES)
MIXED = Vocabulary({**HANDS.gestures, "heart": {"1": drawing(take(HEART), POINTING)}})
THUMB_UP = THUMB._replace(turn=Turn(80))


def test_the_takes_say_what_kind_a_gesture_is():
    kinds = [read_gesture(takes).kind for takes in MIXED.gestures.values()]
    assert kinds == ["pose", "pose", "motion", "motion", "motion", "stroke"]
    assert [name for name, takes in MIXED.gestures.items() if read_gesture(takes).waves] == ["wave"]


def test_a_slow_straight_stroke_is_no_pose():
    assert read_gesture({"1": drawing(take("0,0 0,100", speed=0.12, ease=0), POINTING)}).kind == "stroke"


def test_the_user_may_overrule_the_kind_unless_there_are_no_landmarks():
    assert read_gesture(HANDS.gestures["grab"], "pose").kind == "pose"
    assert read_gesture({"1": take(HEART)}, "pose").kind == "stroke"


def test_a_pose_is_taught_from_a_clip_that_begins_and_ends_at_rest():
    vocabulary = Vocabulary({"peace": {"1": trimmed(performed(amid_rests(pose(PEACE))))}})
    assert spotted(vocabulary, performed(amid_rests(pose(PEACE)), seed=1)) == ["peace"]


@pytest.mark.parametrize("manner", [{}, {"fps": 12}, {"fps": 60}, {"scale": 0.3}], ids=str)
def test_each_gesture_fires_once_at_any_frame_rate_and_distance(manner):
    assert spotted(MIXED, performed(amid_rests(*GESTURES.values()), **manner)) == list(GESTURES)


def test_a_stroke_needs_the_hand_that_taught_it_if_the_hand_is_seen():
    track = Script().draw(HEART).track
    tracks = [track, drawing(track, POINTING), drawing(track, OPEN._replace(turn=Turn(90, 40)))]
    assert [spotted(MIXED, one) for one in tracks] == [["heart"], ["heart"], []]


def test_a_pose_fires_within_0_6_s_and_again_only_after_it_was_let_go():
    track = performed(amid_rests(pose(PEACE, 6), pose(PEACE)))
    first, _ = spot(make_spotter(MIXED), track)
    assert 1.1 < first.at < 1.1 + 0.6


def test_a_pose_that_is_only_passed_through_is_silent():
    assert spotted(MIXED, performed([*pose(RELAXED), Cue(0.3, PEACE), Cue(0.3, RELAXED), Cue(1, RELAXED)])) == []
    assert spotted(MIXED, performed([*pose(RELAXED), Cue(0.3, PEACE), Cue(1, PEACE), Cue(0.3, RELAXED)])) == ["peace"]


@pytest.mark.parametrize("left", [False, True])
def test_the_starter_poses_work_with_either_hand(left):
    track = performed(amid_rests(*(pose(postures[0]) for postures in POSES.values())), left=left)
    assert spotted(starter("poses"), track) == list(POSES)


def test_a_poses_mirror_image_may_be_another_gesture():
    sides = {"right": pose(POINTING._replace(turn=Turn(80))), "left": pose(POINTING._replace(turn=Turn(-80)))}
    assert spotted(taught_hands(sides), performed(amid_rests(*sides.values()))) == list(sides)


@pytest.mark.parametrize(("roll", "expected"), [(60, ["up"]), (100, ["up"]), (0, []), (-95, [])])
def test_a_poses_facing_counts_with_some_play(roll, expected):
    track = performed(amid_rests(pose(THUMB._replace(turn=Turn(roll)))))
    assert spotted(taught_hands({"up": pose(THUMB_UP)}), track) == expected


@pytest.mark.parametrize(("posture", "upright"), [(OPEN, "open_palm"), (FIST, "fist"), (POINTING, "point")])
def test_a_hand_that_hangs_is_no_pose(posture, upright):
    assert spotted(starter("poses"), performed(pose(posture))) == [upright]
    assert spotted(starter("poses"), performed(pose(posture._replace(turn=Turn(175)), 3))) == []


def test_a_pose_that_starts_a_motion_fires_only_when_it_stands_alone():
    vocabulary = taught_hands({"open": pose(OPEN), "fist": pose(FIST), "grab": GRAB})
    assert spotted(vocabulary, performed(amid_rests(GRAB, pose(OPEN, 2), pose(FIST)))) == ["grab", "open", "fist"]


@pytest.mark.parametrize(("legs", "side"), [(4, 1), (4, -1), (16, 1)])
def test_a_wave_fires_once_however_long_and_from_either_side(legs, side):
    assert spotted(MIXED, performed(amid_rests(wave(legs, side)))) == ["wave"]


def test_a_palm_that_wipes_right_through_the_picture_is_a_swipe():
    wipe = Track.through(np.arange(15) / 30, np.linspace((0, 0.4), (1.3, 0.4), 15))
    assert spotted(starter("swipes"), drawing(wipe, OPEN)) == ["swipe_right"]


def test_a_wave_that_nobody_taught_is_no_swipe():
    assert spotted(starter("swipes"), performed(amid_rests(wave(8)))) == []
    assert spotted(starter("swipes"), performed(amid_rests(FLICK))) == ["swipe_left"]


@pytest.mark.parametrize(("rest", "back", "expected"), [(0.3, 0.4, 1), (1.2, 0.7, 1), (2.1, 0.3, 2)])
def test_the_way_back_from_a_flick_counts_only_if_it_is_brisk_and_after_a_rest(rest, back, expected):
    start, end = FLICK
    cues = [start, still(start, 1), end, still(end, rest), still(start, back), still(start, 1)]
    assert spotted(starter("swipes"), performed(cues)) == ["swipe_left", "swipe_right"][:expected]


@pytest.mark.parametrize("gesture", ["peace", "flick"])
def test_a_gesture_is_traced_and_has_columns_in_the_table(gesture):
    spotter, traces, rows = make_spotter(MIXED), [], set()
    for sample in performed(amid_rests(GESTURES[gesture])):
        spotter.update(sample)
        snapshot = spotter.snapshot()
        traces += filter(None, [snapshot.traces.get(gesture)])
        rows |= {c.first + row for c in snapshot.columns for row, cost in enumerate(c.cost) if cost < float("inf")}
    assert max(traces) > snapshot.threshold
    assert any(model.rows.stop - 1 in rows for model in spotter.legend.models if model.gesture == gesture)


def test_a_pose_that_nearly_fired_is_explained():
    spotter, said = make_spotter(taught_hands({"up": pose(THUMB_UP)})), set()
    for sample in performed(amid_rests(pose(THUMB._replace(turn=Turn(15))))):
        spotter.update(sample)
        said.add(spotter.snapshot().near_miss)
    assert said == {"", "nearly “up”: the hand faced another way"}


@pytest.mark.parametrize("method", [method for method in METHODS if method != "shape"])
def test_the_papers_methods_say_what_they_cannot_use(method):
    vocabulary = replace(MIXED, gestures={"rock": {"1": performed(pose(ROCK))}, "heart": MIXED.gestures["heart"]})
    assert list(make_spotter(vocabulary, method).legend.unused) == ["rock"]


def test_a_flick_that_is_reported_before_its_end_fires_once():
    start, end = FLICK
    halfway = Cue(0.15, (np.array(start.posture) + end.posture) / 2, -0.6)
    cues = [start, still(start, 1), halfway, still(halfway, 0.05), end._replace(seconds=0.15, x=-1.2), still(end, 1)]
    assert spotted(starter("swipes"), performed(cues)) == ["swipe_left"]


def test_the_wind_up_before_a_flick_is_no_flick():
    start, end = FLICK
    cues = [end, still(end, 1), still(start, 0.6), still(start, 0.1), still(end, 0.22), still(end, 1)]
    assert spotted(starter("swipes"), performed(cues)) == ["swipe_left"]


def test_a_swipe_does_not_wait_for_a_wave_while_the_hand_drifts_back():
    start, end = FLICK
    [found] = spot(make_spotter(starter("basics")), performed([start, still(start, 1), end, still(start, 1.8)]))
    assert found.gesture == "swipe_left"
    assert found.at < 1.3 + 0.5


def test_a_stroke_scores_less_after_brisk_talk_even_if_that_was_with_the_other_hand():
    swipe, talk = Script().draw(LEFT, before=0.5).track, performed(wave(30))
    talk = replace(talk, t=talk.t - talk.t[-1] - 0.05, hand=talk.hand + 1)
    spotter = make_spotter(taught({"left": LEFT}, takes=3), settings={"sensitivity": 1})
    *_, after_talk = spot(spotter, [*talk[:-20], *swipe])
    [alone] = spot(spotter, swipe)
    assert after_talk.start == pytest.approx(alone.start, abs=0.1)
    assert after_talk.score < alone.score
