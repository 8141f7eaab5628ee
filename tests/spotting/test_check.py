from dataclasses import replace

import numpy as np
import pytest

from spotting.advice.check import check
from spotting.advice.false_alarms import false_alarms, silencing_sensitivity
from spotting.advice.nesting import nested_pairs, wait_s
from spotting.design import Design, Setup
from spotting.errors import InputError
from spotting.synthetic.acting import drawing
from spotting.synthetic.hand import POINTING
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.starters import STARTERS, starter
from spotting.vocabulary.starters.hands import OK, PEACE
from spotting.vocabulary.supergestures import refuse_cycles
from tests.support.hands import performed, pose, taught_hands
from tests.support.motion import GRAFFITI, HEART, RIGHT, ZIGZAG, Script, take, taught

STROKES = {"heart": HEART, "zigzag": ZIGZAG, "3": GRAFFITI["3"]}


def checked(vocabulary):
    return check(Design.of(vocabulary))


def found(vocabulary):
    return [(f.kind, f.gesture, f.take, f.other) for f in checked(vocabulary).findings]


def test_a_sound_vocabulary_has_no_findings():
    report = checked(taught(STROKES, takes=3))
    assert (report.findings, report.fire, report.leave_one_out) == ([], 1, 1)
    assert checked(taught(STROKES)).leave_one_out is None


@pytest.mark.parametrize("name", STARTERS)
def test_every_starter_passes_its_own_check(name):
    report = checked(starter(name))
    assert (report.findings, report.fire) == ([], 1)


def test_takes_that_the_spotter_does_not_fire_on_are_counted_and_named():
    report = checked(replace(taught({"right": RIGHT, "heart": HEART}, takes=2), sensitivities={"right": -1}))
    assert report.fire == 0.5
    assert [(f.gesture, f.take) for f in report.findings if f.kind == "misfires"] == [("right", "0"), ("right", "1")]


def test_two_names_for_one_pose_are_confusable():
    vocabulary = taught_hands({"peace": pose(PEACE), "two": pose(PEACE), "ok": pose(OK)})
    assert found(vocabulary) == [("confusable", "peace", None, "two")]


@pytest.mark.parametrize(("stroke", "other"), [(ZIGZAG, "zigzag"), (GRAFFITI["4"], None)])
def test_the_odd_take_is_pointed_at(stroke, other):
    vocabulary = taught(STROKES, takes=3)
    vocabulary.gestures["heart"]["1"] = take(stroke, seed=7)
    assert found(vocabulary) == [("odd take", "heart", "1", other)]
    assert checked(vocabulary).leave_one_out <= 8 / 9


@pytest.mark.parametrize("takes", [1, 3])
def test_gestures_that_differ_only_in_size_and_place_are_confusable(takes):
    vocabulary = taught(STROKES, takes)
    vocabulary.gestures.update(taught({"love": HEART}, takes, height=0.5, centre=(0.3, 0.4)).gestures)
    assert found(vocabulary) == [("confusable", "heart", None, "love")]


def test_a_straight_line_is_too_simple():
    assert found(taught({"right": RIGHT, "heart": HEART})) == [("too simple", "right", None, None)]


def test_poor_tracking_is_named():
    vocabulary = taught({"heart": HEART}, takes=4)
    takes = vocabulary.gestures["heart"]
    takes["0"].xy[8:20] = np.nan
    takes["1"].hand[30:] = 2
    takes["2"] = takes["2"][::5]
    problems = [finding.problem for finding in checked(vocabulary).findings if finding.kind == "poor tracking"]
    for words, problem in zip(["lost for 0.4 s", "leaps", "only 7 times a second"], problems, strict=True):
        assert words in problem


NESTED = taught({"right": RIGHT, "corner": "0,0 130,0! 130,100", "hook": "0,100 0,0! 130,0", "heart": HEART})


def test_parts_are_found_with_their_place_and_only_a_beginning_costs_delay():
    parts = nested_pairs(Design.of(NESTED))
    assert set(parts) == {("right", "corner"), ("right", "hook")}
    assert (parts["right", "corner"].start, parts["right", "corner"].end) == pytest.approx((0, 0.56), abs=0.15)
    assert (parts["right", "hook"].start, parts["right", "hook"].end) == pytest.approx((0.44, 1), abs=0.15)
    assert wait_s(Design.of(NESTED), ("right", "corner")) > 0.02
    assert wait_s(Design.of(NESTED), ("right", "heart")) == 0


def test_the_users_choices_outlast_relearning():
    chosen = replace(NESTED, pairs={("right", "hook"): False, ("corner", "heart"): True})
    assert nested_pairs(Design.of(chosen)).keys() == {("right", "corner"), ("corner", "heart")}
    assert ("corner", "heart") in nested_pairs(replace(Design.of(chosen), setup=Setup(method="cdpps")))


def test_a_cycle_is_named():
    with pytest.raises(InputError, match=r"a inside b inside c inside a|b inside c inside a inside b"):
        refuse_cycles({("a", "b"): True, ("b", "c"): True, ("c", "a"): True, ("b", "a"): False})


def test_the_offered_sensitivity_is_the_highest_that_silences_the_talk():
    design, talk = Design.of(taught({"right": RIGHT})), [Script().draw("0,0 100,18").track]
    offered = silencing_sensitivity(design, talk)
    designs = [replace(design, setup=Setup(sensitivity=s)) for s in (0, offered + 0.1, offered)]
    counts = [len(false_alarms(one, talk)[0]) for one in designs]
    assert counts == [1, 1, 0]


def test_a_hold_among_the_takes_of_a_stroke_is_odd():
    takes = {str(n): drawing(take(HEART, n), POINTING) for n in range(3)} | {"held": performed(pose(POINTING))}
    assert ("odd take", "heart", "held", None) in found(Vocabulary({"heart": takes}))
