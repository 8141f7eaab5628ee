"""What a hand does between gestures, and gestures that are part of others, with only one point to go by."""

import numpy as np
import pytest

from spotting.track import Track
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.starters import starter
from tests.support.motion import GRAFFITI, LEFT, Script, spotted, take, taught

BRISK = {"speed": 1.0, "height": 0.3}
UP = "0,100 0,0"


def waving(legs, side=1, seed=0, rest=0.0):
    script = Script(seed=seed).rest(rest + 0.04, (0.6 - 0.1 * side, 0.4))
    for leg in range(legs):
        script.move((0.6 + 0.1 * side * (-1) ** leg, 0.4), speed=0.8)
    return script.rest(rest).track


@pytest.mark.parametrize(
    ("name", "stroke", "gesture"), [("swipes", LEFT, "swipe_left"), ("digits", GRAFFITI["3"], "3")]
)
@pytest.mark.parametrize("speed", [0.6, 1.2])
def test_raising_and_lowering_the_hand_fires_nothing(name, stroke, gesture, speed):
    script = Script().away().along([(0.6, 0.98), (0.62, 0.45)], speed).rest(2.5).move((0.6, 0.98), speed).away()
    assert spotted(starter(name), script.track) == []
    assert spotted(starter(name), script.draw(stroke, **BRISK).track) == [gesture]


def test_a_swipe_that_was_taught_from_the_bottom_of_the_picture_fires_there():
    manner = {"centre": (0.6, 0.8), **BRISK}
    assert spotted(taught({"up": UP}, takes=3, **manner), Script().draw(UP, **manner).track) == ["up"]


def test_raising_the_hand_is_no_first_leg_of_the_dip_that_follows():
    script = Script().away().along([(0.5, 0.98), (0.6, 0.32)], 1.8).rest(0.5).move((0.6, 0.68), 1.3)
    track = script.move((0.6, 0.32), 1.3).rest(0.5).move((0.5, 0.98), 1.8).away().track
    vocabulary = taught({"up_down": "0,100 0,0! 0,100", "down_up": "0,0 0,100! 0,0"}, takes=3, **BRISK)
    assert spotted(vocabulary, track) == ["down_up"]


@pytest.mark.parametrize("speed", [0.4, 0.7, 1.0])
def test_someone_walking_past_fires_nothing(speed):
    t = np.arange(0, 1.3 / speed, 1 / 30)
    track = Track.through(t, np.column_stack([1.3 - speed * t, 0.6 + 0.01 * np.sin(11 * t)]))
    assert spotted(starter("swipes"), track) == []
    assert spotted(starter("swipes"), Script().draw(LEFT, **BRISK).track) == ["swipe_left"]


def test_a_steady_line_with_the_mouse_is_no_passer_by():
    manner = {"speed": 0.4, "ease": 0}
    assert spotted(taught({"left": LEFT}, takes=3, **manner), take(LEFT, seed=9, **manner)) == ["left"]


def test_a_wave_that_nobody_taught_fires_nothing():
    assert spotted(starter("swipes"), waving(8, rest=1)) == []
    assert spotted(starter("swipes"), Script().draw(LEFT, **BRISK).track) == ["swipe_left"]


@pytest.mark.parametrize(("legs", "side"), [(4, 1), (4, -1), (14, 1)])
def test_a_wave_fires_once_for_each_bout(legs, side):
    vocabulary = Vocabulary({"wave": {str(n): waving(4, seed=n) for n in range(3)}})
    assert spotted(vocabulary, waving(legs, side, seed=9, rest=1)) == ["wave"]


@pytest.mark.parametrize("pause", [0, 0.1])
@pytest.mark.parametrize(("first", "then", "whole"), [(LEFT, (0.465, 0.15), "left_up"), (UP, (0.66, 0.6), "up_down")])
def test_a_stroke_that_starts_another_fires_only_when_it_stands_alone(first, then, whole, pause):
    strokes = {"left": LEFT, "up": UP, "left_up": "130,100 0,100! 0,0", "up_down": "0,100 0,0! 0,100"}
    vocabulary = taught(strokes, takes=3, **BRISK)
    assert spotted(vocabulary, Script().draw(first, after=1, **BRISK).track) == [whole.split("_")[0]]
    assert spotted(vocabulary, Script().draw(first, after=pause, **BRISK).move(then, 1).rest(1).track) == [whole]
