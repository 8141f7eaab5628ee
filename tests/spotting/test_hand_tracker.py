import numpy as np
import pytest

from spotting.files import read_samples
from spotting.track import Track
from spotting.tracking import networks
from tests.motion import GRAFFITI, Script
from tests.needs import recordings
from tests.sprite import Sprite, film, follow, room


def errors_px(found, truth):
    """Infinite where the hand wasn't found."""
    return np.nan_to_num(np.linalg.norm(found.xy - truth.xy, axis=1) * 480, nan=np.inf)


def test_the_fingertip_is_followed_across_the_face_and_mirrored():
    truth = Script(jitter=0).draw(GRAFFITI["2"], centre=(0.66, 0.3), height=0.4, speed=0.8).track
    found = follow(film(truth), truth)
    assert np.percentile(errors_px(found, truth), 95) < 8
    assert set(found.seen().rows[:, 4]) == {1}


def test_the_palm_lies_below_the_fingertip():
    truth = Script(jitter=0).rest(0.2, (0.3, 0.3)).track
    palm = follow(film(truth), truth, point="palm")
    assert palm.xy[-1] - truth.xy[-1] == pytest.approx([0.04, 0.18], abs=0.05)


def test_the_moving_hand_takes_over_from_a_resting_one():
    script = Script(jitter=0).away(0.5).rest(0.1, (1.0, 0.7)).draw(GRAFFITI["3"], centre=(1.0, 0.35))
    truth, resting = script.track, Sprite(flip=True).on(room(), 0.25, 0.5)
    found = follow(film(truth, background=resting), truth)
    assert found.xy[10] == pytest.approx([0.25, 0.5], abs=0.03)
    assert errors_px(found, truth)[truth.t > script.labels[0].start].max() < 12
    assert found.rows[10, 4] != found.rows[-1, 4]


@pytest.mark.parametrize("clip", ["one-face", "two-faces", "three-walking"])
def test_people_without_a_raised_hand_give_no_hand(clip):
    track = Track.of(read_samples(recordings(f"video/nobody/{clip}.mp4")))
    assert len(track) > 20
    assert len(track.seen()) == 0


def test_opencv_stands_in_where_litert_has_no_wheel(monkeypatch):
    truth = Script(jitter=0).rest(0.1, (0.3, 0.3)).track
    usual = follow(film(truth), truth)
    monkeypatch.setattr(networks, "Interpreter", None)
    np.testing.assert_allclose(follow(film(truth), truth).xy, usual.xy, atol=0.005, equal_nan=False)
