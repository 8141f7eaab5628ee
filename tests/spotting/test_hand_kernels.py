import numpy as np
from hypothesis import given

from spotting.motion import hands
from spotting.motion.hands import PLACE, TIPS, hand_frames
from spotting.synthetic.acting import with_hands
from tests.support import naive
from tests.support.hands import FLICK, GRAB, performed, still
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
    framer = hands.HandFramer(next(iter(track)))
    *_, latest = (frames for sample in track for frames in framer.advance(sample.t, sample.landmarks))
    whole = hand_frames(track)
    np.testing.assert_allclose(latest.values, whole.values[np.isin(whole.t, latest.t)])
    assert len(latest.t) == hands.KEPT
