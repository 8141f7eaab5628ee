import numpy as np
import pytest
from hypothesis import given

from spotting.synthetic.hand import BONES, FIST, OPEN, POINTING, Finger, Posture, Turn
from spotting.tracking import Tracking
from tests.support.motion import seeds
from tests.support.render import render
from tests.support.sprite import room

TIPS = [4, 8, 12, 16, 20]


@given(seeds)
def test_bones_keep_their_lengths_and_the_palm_is_one_long(rng):
    angles = rng.uniform(-90, 90, (6, 3))
    landmarks = Posture(*map(Finger._make, angles[:5]), Turn(*angles[5])).landmarks()
    np.testing.assert_allclose(np.linalg.norm(np.diff(landmarks[1:].reshape(5, 4, 3), axis=1), axis=2), BONES)
    assert np.linalg.norm(landmarks[[5, 9, 13, 17]], axis=1).mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("turn", "way"), [(Turn(), (0, -1, 0)), (Turn(roll=90), (1, 0, 0)), (Turn(pitch=90), (0, 0, -1))]
)
def test_turning_points_the_fingers_as_documented(turn, way):
    assert Posture(turn=turn).landmarks()[12] == pytest.approx(2.03 * np.array(way))


@pytest.mark.parametrize("posture", [OPEN, FIST, POINTING, POINTING._replace(turn=Turn(-30, 10, -25))])
def test_the_tracker_finds_the_drawn_hands_fingertips(posture):
    (hand, points), frame, tracker = render(posture.landmarks(), 90), room(), Tracking().make()
    np.copyto(frame[50 : 50 + len(hand), 200 : 200 + hand.shape[1]], hand[..., :3], where=hand[..., 3:] > 127)
    for n in range(8):
        found = tracker.update(frame[:, ::-1].copy(), n / 30)
    errors = np.linalg.norm(found.landmarks[:, :2] * 480 - points - [200, 50], axis=1)
    assert errors[TIPS].max() < 0.15 * 90
