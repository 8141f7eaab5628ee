"""The learned matcher's stages, each against a plain twin or a property; and its shipped weights on made-up people."""

import numpy as np
import pytest
from hypothesis import given, settings

from benchmarks import corpus, synthetic_hands
from benchmarks.judging import judged
from spotting.spotters.shape.learned import features, table
from spotting.spotters.shape.learned.examples import encoded
from spotting.spotters.shape.learned.frames import PALM, TIPS, Resampler, landmark_frames
from spotting.spotters.shape.learned.matcher import LearnedMatcher, TemplateIndex, learned_matches_in
from spotting.spotters.shape.learned.network import encode_strip, shipped_weights
from spotting.spotters.shape.learned.table import ROWS, STEPS
from spotting.spotters.shape.learned.templates import Example
from tests.support.hands import FLICK, GRAB, amid_rests, performed
from tests.support.motion import seeds

UNSEEN = 10**6  # the training's made-up people have the seeds from 0 on


def described(frames):
    values = np.zeros((*frames.shape[:2], features.FEATURES), np.float32)
    trail = np.zeros(frames.shape[:2], features.TRAIL)
    features.describe(frames, 0, values, trail)
    return values, trail


@pytest.fixture(scope="module")
def search():
    examples = [Example(n, landmark_frames([performed(cues)])) for n, cues in enumerate([GRAB, FLICK])]
    return TemplateIndex(shipped_weights(), encoded(shipped_weights(), examples, hands=1))


@given(seeds)
def test_a_frames_features_equal_their_twin(rng):
    frames = rng.random((2, 1, 21, 3), np.float32)
    before, now = frames[:, 0]
    sizes = [0.001 + np.linalg.norm(hand[PALM[1:]] - hand[0], axis=1).mean() for hand in (before, now)]
    shapes = [2 * (hand - hand[PALM].mean(axis=0)) / size for hand, size in zip((before, now), sizes, strict=True)]
    distances = [np.linalg.norm(shape[features.PAIRS[:, 0]] - shape[features.PAIRS[:, 1]], axis=1) for shape in shapes]
    shape, joints, growth = shapes[1], features.JOINTS, features.SIZE_SHARE * (sizes[1] - sizes[0])
    inner, outer = shape[joints] - shape[joints - 1], shape[joints + 1] - shape[joints]
    cosines = (inner * outer).sum(axis=1) / np.linalg.norm(inner, axis=1) / np.linalg.norm(outer, axis=1)
    step = np.append((now - before)[PALM, :2].mean(axis=0), growth) / (sizes[0] + growth)

    def squashed(values):
        return values.ravel() / np.sqrt(1 + abs(values.ravel()))

    expected = [
        shape.ravel(),
        distances[1] - 2,
        2 * cosines - 1.5,
        np.cross(shape[5] - shape[0], shape[17] - shape[0]) / 2,
    ]
    expected += [
        2 * squashed(15 * step),
        squashed(5 * (shape - shapes[0])[TIPS]),
        squashed(5 * np.diff(distances, axis=0)),
    ]
    np.testing.assert_allclose(described(frames)[0][1, 0], [*np.concatenate(expected), 1], atol=2e-3)


@settings(max_examples=10)
@given(seeds)
def test_the_table_and_its_path_are_those_of_a_naive_search(rng):
    frames, gaps = 30, rng.integers(0, 4, (1, ROWS - 1))
    gains = rng.uniform(0, 1 / ROWS, (frames, ROWS, 1)).astype(np.float32)

    def penalty(row, step):
        return table.UNEVENNESS * np.log((step + 1) / (gaps[0, row] + 1)) ** 2 / ROWS

    naive = gains[:, 0, 0]
    for row in range(1, ROWS):
        best = [max(naive[t - step] - penalty(row - 1, step) for step in STEPS[t >= STEPS]) for t in range(frames)]
        naive = best + gains[:, row, 0]
    fast, first = table.empty_table(1), np.zeros(1, np.int64)
    table.advance(fast, 0, gains, table.penalties_of(gaps), np.ones((ROWS, 1), np.float32), first)
    np.testing.assert_allclose(fast.scores[:frames, 0], naive.clip(0), atol=1e-5)
    [path] = table.trace_back(fast, first, first + frames - 1, ROWS - 1)
    along = gains[path, range(ROWS), 0].sum() - penalty(np.arange(ROWS - 1), np.diff(path)).sum()
    assert along == pytest.approx(naive[-1], abs=1e-5)


def test_a_stream_is_resampled_and_encoded_as_a_take_is_wherever_and_however_large_the_hand(search):
    track = performed(amid_rests(FLICK))
    frames = landmark_frames([track])
    whole = encode_strip(search.weights, described(frames)[0], np.arange(len(frames))).vectors
    matcher, resampler = LearnedMatcher(search), Resampler(track.t[0], track.landmarks[:1])
    for t, hand in zip(track.t, track.landmarks, strict=True):
        for _, frame in resampler.advance(t, hand[None]):
            matcher.extend(0.8 * frame[None] + np.float32([0.3, 0.1, 0]))
    assert (matcher.vectors[:100] * whole[:100]).sum(axis=-1).min() > 0.98


def test_a_long_stream_gives_the_same_odds_frame_by_frame_as_in_blocks(search):
    frames, matcher = landmark_frames([performed(amid_rests(GRAB, FLICK, GRAB, FLICK))]), LearnedMatcher(search)
    singly = [matcher.newest(len(matcher.extend(frame[None]))) for frame in frames]
    singly = np.concatenate([matches.odds for matches in singly if matches])
    in_blocks = np.concatenate([matches.odds for matches in learned_matches_in(frames, search)])
    assert len(frames) > table.RING_FRAMES
    assert singly.max() > 0
    np.testing.assert_allclose(in_blocks[: len(singly)], singly, atol=0.01)


def test_the_shipped_weights_stay_above_their_floor_on_made_up_people_whom_the_training_never_saw():
    grades = corpus.total([judged(synthetic_hands.person(UNSEEN + n)) for n in range(16)])
    assert grades.figures()["f1"] > 0.7  # they are made sloppy, and the weights get 0.72
