"""Whatever is wrong with what a program hands over, it gets an InputError."""

import math

import numpy as np
import pytest

from spotting import InputError, Sample, Track, Tracking, Vocabulary, load, make_spotter, read_samples, spot
from spotting.spotters.registry import METHODS
from spotting.vocabulary.starters.hands import PEACE
from tests.support.glove import picture
from tests.support.hands import performed, pose
from tests.support.harness import save_folder
from tests.support.motion import HEART, take, taught

FRAME = np.zeros((120, 160, 3), np.uint8)


def test_tracking_takes_its_arguments_as_the_manual_has_them():
    tracking = Tracking("glove", "palm", ["#dc1e28"])
    assert tracking == Tracking(tracker="glove", point="palm", colours=("#dc1e28",))
    assert not tracking.make().update(FRAME, 0).seen
    assert tracking.make().update(picture(Sample(0, 0.5, 0.5)), 0).seen


@pytest.mark.parametrize(
    "call",
    [
        lambda: Tracking("magic"),
        lambda: Tracking("hand", "elbow"),
        lambda: Tracking("glove", "tip", ["red"]),
        lambda: Tracking(color="#000000"),
        lambda: load(None),
        lambda: list(read_samples(7)),
        lambda: list(read_samples("a.mp4", "hand")),
        lambda: Track.of([(0, 0.1, 0.2)]),
        lambda: Track.of(None),
        lambda: make_spotter({"a": {"1": take(HEART)}}),
        lambda: make_spotter(taught({}), ["shape"]),
        lambda: list(spot(make_spotter(taught({})), None)),
    ],
)
def test_a_bad_argument(call):
    with pytest.raises(InputError):
        call()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "takes",
    [{}, [take(HEART)], {"1": None}, {"1": Track.of([])}, {"1": take(HEART)[:1]}, {"1": Track.of([Sample(0)])}],
    ids=["none", "a list", "no track", "empty", "one sample", "no hand"],
)
def test_a_bad_take(method, takes):
    with pytest.raises(InputError, match="heart"):
        make_spotter(Vocabulary({"heart": takes}), method)


BAD_SAMPLES = [
    None,
    (2, 0.5, 0.5),
    Sample("2", 0.5, 0.5),
    Sample(math.nan, 0.5, 0.5),
    Sample(2, None, None),
    Sample(2, 0.5),
    Sample(2, math.inf, 0.5),
    Sample(2, 320, 240),
    Sample(0, 0.5, 0.5),
    Sample(2, 0.5, 0.5, landmarks=np.zeros((20, 3))),
    Sample(2, 0.5, 0.5, landmarks="hand"),
]


@pytest.mark.parametrize("method", METHODS)
def test_a_bad_sample_is_refused_and_the_stream_goes_on(method):
    spotter, heart = make_spotter(taught({"heart": HEART}), method), take(HEART)
    spotter.update(Sample(1))
    for sample in BAD_SAMPLES:
        with pytest.raises(InputError):
            spotter.update(sample)
    assert [found.gesture for found in spot(spotter, (s._replace(t=s.t + 2) for s in heart))] == ["heart"]


def test_landmarks_may_be_lists():
    samples = [sample._replace(landmarks=sample.landmarks.tolist()) for sample in performed(pose(PEACE))]
    assert [found.gesture for found in spot(load("poses").spotter(), samples)] == ["peace"]


@pytest.mark.parametrize("tracker", ["hand", "glove", "skin-motion", "skin-yiq"])
def test_a_bad_frame(tracker):
    update = Tracking(tracker).make().update
    frames = [None, "a.png", FRAME[..., 0], FRAME[:0], FRAME.astype(float), np.zeros((120, 160, 4), np.uint8)]
    for arguments in [*((frame, 0) for frame in frames), (FRAME, None), (FRAME, math.nan)]:
        with pytest.raises(InputError):
            update(*arguments)


def test_a_folder_of_takes_comes_before_the_starter_of_its_name_and_another_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_folder(tmp_path / "slides", taught({"heart": HEART}))
    (tmp_path / "digits/pictures").mkdir(parents=True)
    (tmp_path / "digits/pictures/a.png").touch()
    assert [load(name).gestures[0].name for name in ["slides", "digits"]] == ["heart", "0"]
