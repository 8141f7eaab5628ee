"""What users of such tools complain about, and what `shape` adds to the contract."""

from dataclasses import replace

import numpy as np
import pytest

from spotting import spot
from spotting.spotters.registry import make_spotter
from spotting.track import Track
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.starters import starter
from tests.support.motion import GRAFFITI, HEART, LEFT, RIGHT, ZIGZAG, Script, alphabet, spotted, take, taught

SWIPES = taught({"left": LEFT, "right": RIGHT}, takes=3, speed=1.0, height=0.4)
SWIPE = {"speed": 1.0, "height": 0.4}


def talk(seed, seconds=40):
    """Restless small motion, like a hand that keeps time with speech."""
    rng, t = np.random.default_rng(seed), np.arange(30 * seconds) / 30
    waves = np.sin(t[:, None, None] * rng.uniform(1, 12, (6, 2)) + rng.uniform(0, 7, (6, 2)))
    return Track.through(t, 0.6 + 0.015 * waves.sum(axis=1))


@pytest.mark.parametrize(
    "vocabulary",
    [taught({"only": HEART}), taught({"only": RIGHT}), starter("digits"), starter("swipes"), alphabet(100)],
    ids=["one", "one swipe", "digits", "swipes", "a hundred"],
)
def test_rest_jitter_and_talk_fire_nothing_whatever_the_vocabulary(vocabulary):
    for track in [Script(jitter=0.01).rest(20, (0.6, 0.5)).track, talk(0), talk(1)]:
        assert spotted(vocabulary, track) == []
    gesture, _, own_take = vocabulary.takes()[0]
    assert spotted(vocabulary, own_take) == [gesture]


def test_a_vocabulary_of_one_gesture_does_not_accept_the_others():
    script = Script()
    for stroke in [ZIGZAG, *(GRAFFITI[digit] for digit in "12347")]:
        script.draw(stroke)
    assert spotted(taught({"heart": HEART}), script.track) == []
    assert spotted(taught({"heart": HEART}), script.draw(HEART).track) == ["heart"]


def test_one_swipe_fires_once_and_its_return_stroke_not_at_all():
    script = Script().draw(RIGHT, after=0.2, **SWIPE).move((0.4, 0.45), speed=1).rest(2)
    assert spotted(SWIPES, script.track) == ["right"]


@pytest.mark.parametrize(("name", "stroke"), [("right", RIGHT), ("heart", HEART)])
def test_a_gesture_repeated_without_a_stop_fires_each_time(name, stroke):
    vocabulary = Vocabulary({**SWIPES.gestures, **taught({"heart": HEART}, **SWIPE).gestures})
    script = Script().draw(stroke, after=0, **SWIPE)
    for _ in range(3):
        script.draw(stroke, before=0, after=0, **SWIPE)
    assert spotted(vocabulary, script.rest(1).track) == [name] * 4


def test_a_swipe_the_other_way_counts_after_a_moment():
    assert spotted(SWIPES, Script().draw(RIGHT, after=1.2, **SWIPE).draw(LEFT, **SWIPE).track) == ["right", "left"]


@pytest.mark.parametrize("leap", [0.3, 0.55, 1.0])
def test_a_leap_between_two_samples_is_no_swipe(leap):
    script = Script().rest(1, (0.2, 0.4)).rest(1, (0.2 + leap, 0.4))
    assert spotted(SWIPES, script.track) == []
    assert spotted(SWIPES, script.away().draw(RIGHT, **SWIPE).track) == ["right"]


def test_a_short_loss_of_the_hand_is_bridged_and_a_long_one_is_not():
    for lost, expected in [(0.2, ["zigzag"]), (0.6, [])]:
        track = Script().draw(ZIGZAG).track
        track.xy[(track.t > 1.15) & (track.t < 1.15 + lost)] = np.nan
        assert spotted(taught({"zigzag": ZIGZAG}), track) == expected


@pytest.mark.parametrize("fps", [10, 30, 240])
@pytest.mark.parametrize(("speed", "height"), [(0.2, 0.32), (1.1, 0.32), (0.4, 0.17), (0.9, 0.65)])
def test_frame_rate_speed_and_size_do_not_matter(fps, speed, height):
    vocabulary = taught({digit: GRAFFITI[digit] for digit in "2368"}, takes=3, speed=0.4)
    script = Script(fps)
    for digit in "3862":
        script.draw(GRAFFITI[digit], speed=speed, height=height).away()
    assert spotted(vocabulary, script.track) == list("3862")


def test_stepping_back_from_the_camera_changes_nothing():
    def at(distance, track):
        return replace(track, xy=track.xy / distance, size=np.full(len(track), 0.15 / distance))

    vocabulary = Vocabulary({g: {n: at(1, t) for n, t in takes.items()} for g, takes in SWIPES.gestures.items()})
    track = Script().draw(RIGHT, after=2, **SWIPE).move((0.88, 0.45), 0.3).rest(2).away().draw(LEFT, **SWIPE).track
    near, far = (list(spot(make_spotter(vocabulary), at(distance, track))) for distance in (1, 4))
    assert [found.gesture for found in far] == ["right", "left"]
    assert [found.score for found in far] == pytest.approx([found.score for found in near])


def test_hundreds_of_gestures_work_at_once():
    vocabulary = alphabet(300)
    names, script = list(vocabulary.gestures)[::30], Script(seed=5)
    for name in names:
        script.draw(name, speed=0.7).away()
    assert spotted(vocabulary, script.track) == names


CORNER = "0,0 130,0! 130,100"


def test_a_subgesture_waits_for_its_supergesture_unless_the_user_says_no():
    vocabulary = taught({"right": RIGHT, "corner": CORNER}, takes=3)
    track = Script().draw(RIGHT, after=0).move((0.868, 0.77), 0.55).rest(1).track
    spotter = make_spotter(vocabulary)
    reasons = {(c.gesture, c.reason) for s in track if not spotter.update(s) for c in spotter.snapshot().waiting}
    assert ("right", "is waiting: corner is still possible") in reasons
    assert spotted(vocabulary, track) == ["corner"]
    assert spotted(replace(vocabulary, pairs={("right", "corner"): False}), track)[0] == "right"


def test_a_listed_supergesture_wins_even_when_it_is_drawn_badly():
    vocabulary = taught({"5": "55,12 32,0 8,12 12,36 32,50 55,68 52,92 30,100 6,90", "8": GRAFFITI["8"]}, takes=3)
    track = Script().draw("55,12 32,0 8,12 12,36 32,50 55,68 52,92 30,100 6,90! 0,60! 60,62! 85,20").track
    assert spotted(vocabulary, track, sensitivity=0.5) == ["5"]
    assert spotted(replace(vocabulary, pairs={("5", "8"): True}), track, sensitivity=0.5) == ["8"]


def test_a_negative_example_silences_its_like_and_not_the_gesture():
    slanted = "0,0 130,28"
    tracks = [Script(seed=3).draw(stroke, **SWIPE).track for stroke in (slanted, RIGHT)]
    taught_not = replace(SWIPES, negatives=[take(slanted, **SWIPE)])
    assert [spotted(SWIPES, track, sensitivity=0.3) for track in tracks] == [["right"], ["right"]]
    assert [spotted(taught_not, track, sensitivity=0.3) for track in tracks] == [[], ["right"]]


def test_a_gestures_own_sensitivity_affects_it_alone():
    track = Script().draw(RIGHT, after=2, **SWIPE).away().draw(LEFT, **SWIPE).track
    assert spotted(SWIPES, track) == ["right", "left"]
    assert spotted(replace(SWIPES, sensitivities={"right": -1}), track) == ["left"]


@pytest.mark.parametrize("start", range(0, 360, 60))
def test_a_round_loop_may_be_begun_anywhere_but_not_drawn_the_other_way(start):
    def ring(start, way=1):
        angles = np.radians(start + way * np.arange(0, 361, 30))
        return " ".join(f"{50 * np.cos(angle):.0f},{50 * np.sin(angle):.0f}" for angle in angles)

    vocabulary = taught({"ring": ring(-90)}, takes=3)
    assert [spotted(vocabulary, Script().draw(ring(start, way)).track) for way in (1, -1)] == [["ring"], []]


def test_the_end_of_a_gesture_is_not_taken_for_the_start_of_another_of_its_kind():
    """The last side of a Z is a perfect first side, which once hid the Z from what was waiting for it."""
    zed = "0,0 100,0! 0,100! 100,100"
    assert spotted(taught({"z": zed, "7": "0,0 100,0! 0,100"}), Script().draw(zed, speed=0.3).track) == ["z"]


@pytest.mark.parametrize("pause", [0.1, 0.3])
def test_a_hand_may_hesitate_at_a_corner(pause):
    script = Script().rest(1, (0.5, 0.3)).move((0.77, 0.46)).rest(pause).move((0.5, 0.62)).rest(1)
    assert spotted(starter("slides"), script.track) == ["next"]


@pytest.mark.parametrize(
    ("stroke", "manner", "words"),
    [
        (GRAFFITI["7"], {"height": 0.11, "speed": 0.2}, "much smaller than taught"),
        (GRAFFITI["7"], {"speed": 0.04}, "much slower than taught"),
        ("0,20 60,0! 52,108", {}, "more tilted than taught"),
        (GRAFFITI["7"], {}, None),
    ],
)
def test_a_near_miss_is_explained(stroke, manner, words):
    spotter, said = make_spotter(taught({"7": GRAFFITI["7"]}, takes=3, height=0.4), settings={"sensitivity": -0.4}), []
    for sample in Script().draw(stroke, after=1.5, **{"height": 0.4} | manner).track:
        spotter.update(sample)
        said += filter(None, [spotter.snapshot().near_miss])
    assert set(said) == ({f"nearly “7”: {words}"} if words else set())
