"""Gestures of two hands, of the fingers, and what carries a gesture over to another hand."""

from dataclasses import replace

import pytest

from spotting import make_spotter, spot
from spotting.advice.check import check
from spotting.design import Design, Take
from spotting.motion.teaching import Expected, find_take
from spotting.synthetic.acting import Cue
from spotting.synthetic.hand import FIST, OPEN, Turn
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.kinds import read_gesture
from spotting.vocabulary.starters import starter
from spotting.vocabulary.starters.hands import PEACE, THUMB
from tests.support.hands import (
    CLICK,
    DOUBLE_CLICK,
    FLICK,
    GRAB,
    SPREAD,
    amid_rests,
    as_hand,
    by_both,
    performed,
    pose,
    still,
    taught_hands,
    together,
)
from tests.support.motion import spotted

FINGERS = taught_hands({"click": CLICK, "double_click": DOUBLE_CLICK})


def with_two(vocabulary, **gestures):
    takes = {name: {str(n): by_both(cues, seed=50 + n) for n in range(2)} for name, cues in gestures.items()}
    return Vocabulary({**vocabulary.gestures, **takes})


@pytest.mark.parametrize(("cues", "kind"), [(SPREAD, "motion"), (GRAB, "motion"), (pose(PEACE), "pose")])
def test_two_hands_are_taught_like_one_and_fire_once_as_both(cues, kind):
    vocabulary = with_two(Vocabulary({}), it=cues)
    reading = read_gesture(vocabulary.gestures["it"])
    assert (reading.kind, reading.is_paired) == (kind, True)
    [found] = spot(make_spotter(vocabulary), by_both(amid_rests(cues)))
    assert (found.gesture, found.side) == ("it", "both")
    assert spotted(vocabulary, performed(amid_rests(cues))) == []


@pytest.mark.parametrize("cues", [SPREAD, GRAB, pose(PEACE)], ids=["spread", "grab", "peace"])
def test_what_either_hand_does_in_a_gesture_of_two_fires_only_when_it_is_alone(cues):
    vocabulary = with_two(taught_hands({"one": cues}), two=cues)
    assert spotted(vocabulary, by_both(amid_rests(cues))) == ["two"]
    assert spotted(vocabulary, performed(amid_rests(cues))) == ["one"]


def test_two_peoples_hands_make_no_gesture_of_two():
    hand = performed(amid_rests(GRAB))
    vocabulary = with_two(Vocabulary({}), two=GRAB)
    assert spotted(vocabulary, together(as_hand(hand, 1), as_hand(hand, 2, across=-0.4))) == []
    assert spotted(vocabulary, together(as_hand(hand, 1), as_hand(hand, 2, "left", across=-0.4))) == ["two"]


def test_an_idle_second_hand_is_no_part_of_a_take_and_does_not_matter_to_its_gesture():
    def beside_idle(cues, seconds):
        return together(as_hand(performed(cues), 1), as_hand(performed(pose(FIST, seconds)), 2, "left", -0.6))

    assert not Take("1", beside_idle(GRAB, 0.35)).edited().has_several_hands
    vocabulary = with_two(taught_hands({"one": GRAB}), two=GRAB)
    assert spotted(vocabulary, beside_idle(amid_rests(GRAB), 5)) == ["one"]


def test_teaching_keeps_both_hands_of_a_gesture_that_has_two():
    first, *rest = SPREAD
    found = find_take(by_both([first, still(first, 1.5), *rest, still(rest[-1], 1.5)]), 1.2, Expected())
    assert read_gesture({"1": found.take}).is_paired


def test_the_papers_methods_say_that_they_cannot_use_two_hands():
    assert list(make_spotter(with_two(taught_hands({"flick": FLICK}), two=SPREAD), "cdp").legend.unused) == ["two"]


@pytest.mark.parametrize("name", ["fingers", "two_hands"])
def test_the_new_starters_pass_the_check(name):
    report = check(Design.of(starter(name)))
    assert (report.findings, report.fire) == ([], 1)


def test_a_single_click_waits_for_a_possible_double_one_unless_the_user_parts_them():
    def delay(vocabulary):
        [found] = spot(make_spotter(vocabulary), performed(amid_rests(CLICK)))
        assert found.gesture == "click"
        return found.at

    assert make_spotter(FINGERS).legend.supergestures == {"click": ["double_click"]}
    assert spotted(FINGERS, performed(amid_rests(DOUBLE_CLICK, CLICK))) == ["double_click", "click"]
    assert delay(FINGERS) > delay(replace(FINGERS, pairs={("click", "double_click"): False})) + 0.1


def test_a_click_amid_stillness_is_no_pose():
    first, *rest = CLICK
    assert read_gesture({"1": performed([first, still(first, 1.2), *rest, still(first, 1.2)])}).kind == "motion"


@pytest.mark.parametrize("cues", [CLICK, GRAB, pose(THUMB._replace(turn=Turn(80)))], ids=["click", "grab", "thumb"])
def test_a_gesture_carries_over_to_the_other_hand(cues):
    assert spotted(taught_hands({"it": cues}), performed(amid_rests(cues), left=True)) == ["it"]


def test_the_mirror_image_of_a_flick_goes_the_other_way_and_is_not_that_flick():
    mirrored = [cue._replace(x=-cue.x) for cue in amid_rests(FLICK)]
    vocabulary = taught_hands({"flick": FLICK})
    assert spotted(vocabulary, performed(mirrored, left=True)) == []
    assert spotted(vocabulary, performed(amid_rests(FLICK))) == ["flick"]


def test_a_pose_carries_over_to_a_tilted_hand_unless_the_tilt_is_another_gesture():
    tilted = [Cue(cue.seconds, OPEN._replace(turn=Turn(45))) for cue in pose(OPEN)]
    made = performed(amid_rests(tilted, pose(OPEN)))
    assert spotted(taught_hands({"upright": pose(OPEN)}), made) == ["upright", "upright"]
    assert spotted(taught_hands({"upright": pose(OPEN), "tilted": tilted}), made) == ["tilted", "upright"]
