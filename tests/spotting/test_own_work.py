"""A researcher's own data and method."""

import numpy as np
import pytest

from spotting import (
    Detection,
    InputError,
    Recording,
    Sample,
    Track,
    Tracking,
    Vocabulary,
    evaluate,
    load,
    make_spotter,
    sample_recording,
)
from spotting.evaluation.figures import sweep_setting
from spotting.synthetic.acting import Cue, acted
from spotting.synthetic.hand import OPEN
from spotting.vocabulary.starters import starter
from tests.support.hands import filmed

HAND = np.random.default_rng(0).uniform(0.2, 0.6, (3, 21, 3))


class Eights:
    def __init__(self, vocabulary, every_s=10.0, name="8"):
        self._every_s, self._due, self._name = every_s, every_s, name

    def update(self, sample):
        if sample.t < self._due:
            return []
        self._due += self._every_s
        return [Detection(self._name, sample.t - 2, sample.t, np.float32(sample.t), 1)]


def reporting(*numbers):
    class Fixed:
        def __init__(self, vocabulary):
            pass

        def update(self, sample):
            return [Detection("8", *numbers)]

    return lambda: make_spotter(starter("digits"), Fixed).update(Sample(3))


class Needy(Eights):
    def __init__(self, vocabulary, limit):
        pass


def test_positions_become_a_track_with_gaps():
    track = Track.from_xy([[0.1, 0.2], [np.nan, 0.5], [0.3, 0.4]], fps=10)
    assert [(sample.t, sample.seen) for sample in track] == [(0, True), (0.1, False), (0.2, True)]
    assert Track.from_xy([[0.1, 0.2]] * 2, t=[3, 3.5]).duration == 0.5


@pytest.mark.parametrize("mirrored", [False, True])
def test_mediapipes_landmarks_give_the_samples_that_our_tracker_gives(mirrored):
    tracker, frames = Tracking().make(), filmed(acted([Cue(0, OPEN), Cue(0.2, OPEN, 0.3)]), 80)
    ours = Track.of(tracker.update(frame, n / 30) for n, frame in enumerate(frames)).seen()[:1]
    points = ours.landmarks / [4 / 3, 1, 4 / 3] + [0, 0, 0.1]
    points[..., 0] = points[..., 0] if mirrored else 1 - points[..., 0]
    track = Track.from_landmarks([*points, np.full((21, 3), np.nan)], 25, 4 / 3, mirrored)
    np.testing.assert_allclose(track.landmarks[:1], ours.landmarks, atol=1e-6)
    np.testing.assert_allclose(track.rows[:1, 1:4], ours.rows[:, 1:4], atol=1e-6)
    assert [(sample.t, sample.seen) for sample in track] == [(0, True), (0.04, False)]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Track.from_xy([]), "n × 2"),
        (lambda: Track.from_xy([[1, 2], [3]]), "n × 2"),
        (lambda: Track.from_xy(np.zeros((2, 9))), "not .2, 9."),
        (lambda: Track.from_xy([[320, 240]]), "pixels"),
        (lambda: Track.from_xy([[0, 0]], fps=0), "fps"),
        (lambda: Track.from_xy([[0, 0]] * 3, t=[0, 33, 66]), "milliseconds"),
        (lambda: Track.from_xy([[0, 0]] * 2, t=[1, 0]), "go back"),
        (lambda: Track.from_xy([[0, 0]] * 2, t=[1]), "1 times for 2"),
        (lambda: Track.from_landmarks(HAND[..., :2]), "21 × 3"),
        (lambda: Track.from_landmarks(640 * HAND), "pixels"),
        (lambda: Track.from_landmarks(HAND, aspect="16:9"), "aspect"),
        (lambda: Recording("r", Track.from_landmarks(HAND), [("a", 1)]), "gesture, start, end"),
        (lambda: evaluate(load("digits"), "a.csv"), "a list"),
        (lambda: evaluate("digits", [sample_recording()]), "Vocabulary"),
        (lambda: make_spotter(starter("digits"), preset="paper"), "cdp, cdpp, cdpps, hmm have"),
        (lambda: make_spotter(starter("digits"), "nowhere:Mine"), "No module named 'nowhere'"),
        (lambda: make_spotter(starter("digits"), "json:loads"), "not a class"),
        (lambda: make_spotter(starter("digits"), Track), "needs __init__"),
        (lambda: make_spotter(starter("digits"), Eights, {"every": 1}), "every"),
        (lambda: evaluate(load("digits"), [sample_recording()], Eights, {"name": "x"}), "reported 'x'"),
        (lambda: evaluate(load("digits"), [sample_recording().track]), "or a Recording"),
        (lambda: make_spotter(Vocabulary({"a": {1: sample_recording().track[:90]}}), "hmm"), "strings"),
        (lambda: make_spotter(starter("digits"), Needy), "need defaults"),
        (lambda: make_spotter(starter("digits"), Eights).update(np.zeros(2)), "not a Sample"),
        (lambda: sweep_setting(Eights), "no argument named sensitivity"),
        (reporting(30, 90, 90, 1), "give seconds"),
        (reporting(3, 1, 3, 1), "in order"),
        (reporting(1, 3, 3, 50), "from 0 to 1"),
        (reporting(1, 3, 3, None), "numbers"),
    ],
)
def test_bad_input_is_explained(call, words):
    with pytest.raises(InputError, match=words):
        call()


@pytest.mark.parametrize("method", [Eights, f"{__name__}:Eights"])
def test_a_class_is_graded_like_ours_and_starts_anew_with_each_recording(method):
    figures = evaluate(load("digits"), [sample_recording()] * 2, method, {"every_s": "20"})
    reported = sum(figures[kind] for kind in ["correct", "insertions", "substitutions"])
    assert reported == 2 * (sample_recording().track.duration // 20)


def test_a_preset_gives_way_to_a_setting():
    counts = [
        evaluate(load("digits"), [sample_recording()], "cdpp", settings, "paper")["correct"]
        for settings in [None, {"threshold": 0.005}]
    ]
    assert counts[0] > 10 > counts[1]


@pytest.mark.parametrize(
    ("default", "text", "value"),
    [(None, "0.2", 0.2), (None, "l2", "l2"), (1, "0.2", 0.2), (1, "3", 3), ((1, 2), "3,4", (3, 4)), ("a", "3", "3")],
)
def test_a_class_gets_its_settings_from_text(default, text, value):
    given = []

    class Mine(Eights):
        def __init__(self, vocabulary, limit=default):
            given.append(limit)

    make_spotter(starter("digits"), Mine, {"limit": text})
    assert repr(given) == repr([value])


def test_the_papers_reasoning_finds_the_5_in_the_8():
    assert "8" in make_spotter(starter("digits"), "cdpps", preset="paper").legend.supergestures["5"]
    plain, reasoned = (evaluate(load("digits"), [sample_recording()], m, preset="paper") for m in ["cdpp", "cdpps"])
    assert reasoned["f1"] > plain["f1"]
