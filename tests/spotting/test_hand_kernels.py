import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import integers

from spotting.motion import hands
from spotting.motion.hands import FEATURES, PLACE, TIPS, Frames, hand_frames
from spotting.spotters.shape.motions import course
from spotting.spotters.shape.motions.search import search
from spotting.spotters.shape.motions.templates import make_templates, stretches
from spotting.synthetic.acting import with_hands
from spotting.vocabulary.kinds import read_gestures
from tests.support import naive
from tests.support.hands import FLICK, GRAB, performed, still, taught_hands
from tests.support.motion import seeds


@given(seeds)
def test_a_frames_features_equal_their_twin(rng):
    landmarks = rng.random((21, 3))
    frames = hand_frames(with_hands(np.arange(3) / 25, np.array([landmarks] * 3)))
    np.testing.assert_allclose(frames.values[-1, TIPS:], naive.hand_features(landmarks), atol=1e-4)


def test_features_do_not_depend_on_distance():
    near, far = (hand_frames(performed(FLICK, scale=scale)).values for scale in (1, 0.3))
    near[:, PLACE + 2] += hands.NEARNESS_WEIGHT * np.log(0.3)
    np.testing.assert_allclose(near, far, atol=1e-3)


def test_a_long_stream_keeps_its_latest_frames():
    track = performed([GRAB[0], *(still(cue, 0.4) for cue in GRAB * 30)])
    *_, latest = hands.frames_along(track)
    whole = hand_frames(track)
    np.testing.assert_allclose(latest.values, whole.values[np.isin(whole.t, latest.t)])
    assert len(latest.t) == hands.KEPT


@given(seeds, integers(1, 30))
def test_a_course_equals_its_twin(rng, length):
    frames = Frames(np.arange(40) / 25, rng.random((40, FEATURES)), rng.choice([0, 0.1, 0.5], 40).cumsum())
    points, times = np.empty((course.POINTS, FEATURES)), np.empty(course.POINTS)
    travel = course.course(frames, 5, 5 + length, points, times)
    part = frames.part(5, 6 + length)
    assert travel == pytest.approx(np.ptp(part.travel))
    along = part.travel + course.CREEP * np.arange(length + 1)
    expected = naive.resampled(along, np.column_stack([part.t, part.values]), course.POINTS, course.ENDS)
    np.testing.assert_allclose(np.column_stack([times, points]), expected, atol=1e-9)


def test_the_search_finds_the_motion_and_its_start():
    templates = make_templates(stretches(read_gestures(taught_hands({"grab": GRAB, "flick": FLICK}, takes=1))))
    frames = hand_frames(performed([FLICK[0], still(FLICK[0], 1), FLICK[1]]))
    found = search(frames, len(frames.t) - 1, templates, np.ones(2, bool))
    assert set(found["take"]) == {1}
    assert frames.t[found["start"].min()] == pytest.approx(1, abs=0.15)
    assert len(search(frames, len(frames.t) - 1, templates, np.zeros(2, bool))) == 0
