import itertools

import numpy as np
import pytest

from spotting.formats.tracks import read_samples
from spotting.synthetic.acting import Cue, acted
from spotting.synthetic.hand import OPEN, POINTING
from spotting.track import Track
from spotting.tracking import Tracking
from spotting.tracking.hand import flow, networks
from spotting.tracking.hand.hand import Hand
from spotting.tracking.hand.skeleton import Skeleton
from spotting.vocabulary import Vocabulary
from tests.support.hands import filmed, pose
from tests.support.motion import GRAFFITI, Script, spotted
from tests.support.needs import recordings
from tests.support.sprite import Photograph, Sprite, film, follow, room

either_hand = pytest.mark.parametrize("hand", [Sprite, Photograph])


def errors_px(found, truth):
    """Infinite where the hand wasn't found."""
    return np.nan_to_num(np.linalg.norm(found.xy - truth.xy, axis=1) * 480, nan=np.inf)


@either_hand
def test_the_fingertip_is_followed_across_the_room_and_mirrored(hand):
    truth = Script(jitter=0).draw(GRAFFITI["2"], centre=(0.66, 0.3), height=0.4, speed=0.8).track
    found = follow(film(truth, hand()), truth)
    assert np.percentile(errors_px(found, truth), 95) < 8
    assert set(found.seen().hand) == {1}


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
    assert found.hand[10] != found.hand[-1]


@pytest.mark.parametrize("clip", ["one-face", "two-faces", "three-walking"])
def test_people_without_a_raised_hand_give_no_hand(clip):
    track = Track.of(read_samples(recordings(f"video/nobody/{clip}.mp4")))
    assert len(track) > 20
    assert len(track.seen()) == 0
    assert any(sample.seen for sample in read_samples(recordings("video/webcam/close.mp4")))


def test_an_ornament_on_the_wall_is_no_hand():
    track = Track.of(itertools.islice(read_samples(recordings("video/webcam/enters.mp4")), 45))
    assert 0.7 < track.seen().t[0] < 1.2


def test_opencv_stands_in_where_litert_has_no_wheel(monkeypatch):
    truth = Script(jitter=0).rest(0.1, (0.3, 0.3)).track
    usual = follow(film(truth), truth)
    monkeypatch.setattr(networks, "Interpreter", None)
    np.testing.assert_allclose(follow(film(truth), truth).xy, usual.xy, atol=0.005, equal_nan=False)


@either_hand
def test_a_hand_three_metres_away_is_found_and_spotted_with_takes_from_close_by(hand):
    near = Script(jitter=0).draw(GRAFFITI["3"], centre=(1.0, 0.35), before=0, after=0).track
    vocabulary = Vocabulary({"3": {"1": follow(film(near, hand()), near)}})
    far = Script(jitter=0).rest(0.1, (1.1, 0.45)).draw(GRAFFITI["3"], centre=(1.1, 0.3), height=0.09, speed=0.15).track
    found = follow(film(far, hand(45)), far)
    assert np.mean(errors_px(found, far) < 6) > 0.9
    assert spotted(vocabulary, found) == ["3"]


@either_hand
def test_a_fast_blurred_stroke_is_held(hand):
    smooth = Script(fps=180, jitter=0).rest(0.2, (0.2, 0.4)).move((1.1, 0.3), speed=1.8).rest(0.2).track
    frames = list(film(smooth, hand()))
    blurred = [np.mean(frames[n : n + 3], axis=0).astype(np.uint8) for n in range(0, len(frames) - 2, 6)]
    truth = smooth[1:-1:6]
    found = follow(blurred, truth)
    assert np.mean(errors_px(found, truth) < 25) > 0.85
    assert set(found.seen().hand) == {1}


@either_hand
def test_a_dark_hand_is_followed_and_the_user_is_told(hand):
    truth, tracker = Script(jitter=0).draw(GRAFFITI["2"], centre=(1.0, 0.3), speed=0.8).track, Tracking().make()
    found = Track.of(map(tracker.update, film(truth, hand(light=0.17)), truth.t))
    assert np.mean(errors_px(found, truth) < 12) > 0.9
    assert "dark" in tracker.status().advice


def test_the_user_is_told_when_the_hand_is_small():
    truth, tracker = Script(jitter=0).rest(0.1, (1.1, 0.4)).move((1.0, 0.3), 0.15).track, Tracking().make()
    assert list(map(tracker.update, film(truth, Sprite(40)), truth.t))[-1].seen
    assert "small" in tracker.status().advice


def test_a_passer_by_does_not_take_over_from_a_resting_hand():
    walker = Script(jitter=0).away(0.3).rest(0.1, (1.25, 0.3)).move((0.75, 0.35), speed=0.3).track
    alone = follow(film(walker, Sprite(75)), walker)
    found = follow(film(walker, Sprite(75), Sprite().on(room(), 0.25, 0.4)), walker)
    assert len(alone.seen()) > 0.7 * len(walker.seen())
    assert np.abs(found.xy - [0.25, 0.4]).max() < 0.03


def test_the_point_does_not_leap_to_another_finger_for_a_frame():
    landmarks = np.random.default_rng(0).uniform(100, 200, (21, 3))
    confused = landmarks.copy()
    confused[8, :2] += 60
    hand = Hand(Skeleton(landmarks, 1), t=0, number=1)
    points = []
    for frame, seen in enumerate([confused, landmarks, confused, confused], 1):
        hand.move(Skeleton(seen, 1), frame / 30)
        points.append(hand.point("tip")[0] - landmarks[8, 0])
    assert points == pytest.approx([0, 0, 0, 60])


def test_frames_may_change_size():
    truth = Script(jitter=0).rest(1, (0.3, 0.3)).track
    frames = [frame[::2, ::2].copy() if n > 3 else frame for n, frame in enumerate(film(truth))]
    assert errors_px(follow(frames, truth), truth)[-1] < 10


@either_hand
def test_a_distant_hand_is_found_as_soon_as_it_comes_each_time(hand):
    script = Script(jitter=0).away(0.5)
    for centre in [(1.1, 0.3), (0.25, 0.25)]:
        script.draw(GRAFFITI["1"], centre=centre, height=0.09, speed=0.15).away(1)
    truth = script.track
    errors = errors_px(follow(film(truth, hand(45)), truth), truth)
    assert np.sum(errors < 0.03 * 480) > 0.95 * len(truth.seen())


def counting_reads(monkeypatch):
    reads, read = [], networks.LandmarkModel.__call__
    monkeypatch.setattr(networks.LandmarkModel, "__call__", lambda *given: reads.append(1) or read(*given))
    return reads


def test_a_hand_that_hardly_moves_is_followed_in_every_frame_with_few_reads(monkeypatch):
    t, reads = np.arange(60) / 30, counting_reads(monkeypatch)
    truth = Track.through(t, np.column_stack([0.6 + 0.006 * np.sin(12 * t), np.full(60, 0.3)]))
    found = follow(film(truth), truth)
    assert np.corrcoef(np.diff(found.xy[8:, 0]), np.diff(truth.xy[8:, 0]))[0, 1] > 0.7
    assert len(reads) < len(t) / 3


def test_fingers_that_move_on_a_still_hand_are_read_at_once(monkeypatch):
    truth = acted([*pose(OPEN, 0.4), Cue(0.3, POINTING)])
    frames = list(filmed(truth))
    carried = follow(frames, truth)
    monkeypatch.setattr(flow, "LONGEST_S", 0)
    apart = np.linalg.norm(carried.landmarks[..., :2] - follow(frames, truth).landmarks[..., :2], axis=2)
    assert np.nanmax(apart.mean(axis=1)) < 0.02


def test_the_hand_in_a_photograph_stays_exactly_where_it_has_been_read():
    [photograph] = filmed(acted(pose(POINTING))[:1])
    tracker = Tracking().make()
    track = Track.of(tracker.update(photograph, n / 20) for n in range(30))
    assert track.has_landmarks.all()
    assert np.ptp(track.landmarks[2:], axis=0).max() == 0
