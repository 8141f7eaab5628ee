"""Lee and Kim, part by part."""

import math

import numpy as np
import pytest
from hypothesis import given

from spotting import spot
from spotting.spotters.hmm.baum_welch import Hmm, expect
from spotting.spotters.hmm.codes import Quantiser, codes_of, quantise
from spotting.spotters.hmm.endpoints import EndPoint, EndPointDetector
from spotting.spotters.hmm.models import train
from spotting.spotters.hmm.network import make_network
from spotting.spotters.hmm.settings import PAPER_HMM, HmmSettings
from spotting.spotters.registry import make_spotter
from spotting.vocabulary import Vocabulary
from tests.support import naive
from tests.support.motion import HEART, ZIGZAG, Script, seeds, spotted, take, taught


def distributions(rng, *shape):
    return rng.dirichlet(np.ones(shape[-1]), shape[:-1])


def test_the_quantiser_goes_round_clockwise_from_the_right():
    assert quantise(np.array([1, 1, 0, -1, 0, 1]), np.array([0, 1, 1, 0, -1, -0.1])).tolist() == [0, 2, 4, 8, 12, 0]


@pytest.mark.parametrize("step", [0, 0.03])
def test_streaming_gives_the_codes_that_training_sees(step):
    samples = list(take(HEART))
    quantiser = Quantiser(step, samples[0])
    assert [code for sample in samples for _, code in quantiser.advance(sample)] == list(codes_of(take(HEART), step))


@given(seeds)
def test_ending_in_the_last_state_is_honoured(rng):
    hmm = Hmm(distributions(rng, 3), distributions(rng, 3, 3), distributions(rng, 3, 4), np.eye(3)[-1])
    codes = rng.integers(0, 4, 4)
    for ours, expected in zip(expect(hmm, [codes]), naive.expected_counts(hmm, codes), strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-12)


def test_the_threshold_model_keeps_each_state_and_shares_the_rest_equally():
    network = make_network([train([take(stroke)], 0.04, HmmSettings()) for stroke in (HEART, ZIGZAG)], 0.1, False)
    others = len(network.leave) - 1
    assert np.exp(network.moves[:, 0]) + others * np.exp(network.leave) == pytest.approx(1)
    assert np.exp(network.moves).sum(axis=1) == pytest.approx(1)
    assert np.exp(network.emissions).sum(axis=0) == pytest.approx(1)
    assert math.exp(network.to_threshold) + 2 * math.exp(network.to_gesture) == pytest.approx(1)


def test_a_models_states_follow_the_stroke():
    model = train([take("0,0 100,0! 100,100")], 0.04, HmmSettings(states=4, skips=False))
    assert model.emissions.argmax(axis=1).tolist() == [0, 0, 4, 4]
    assert not model.moves[:, 2].any()


def test_p_tm_trades_deletions_for_insertions():
    vocabulary, track = taught({"heart": HEART, "zigzag": ZIGZAG}), Script().draw(ZIGZAG).track
    half = Script().draw("0,0 30,100! 60,0! 90,100").track
    assert spotted(vocabulary, track, "hmm", p_tm=1 - 1e-15) == spotted(vocabulary, half, "hmm") == []
    assert spotted(vocabulary, track, "hmm") == spotted(vocabulary, half, "hmm", p_tm=1e-20) == ["zigzag"]


def test_the_literal_model_works_given_many_takes():
    rng = np.random.default_rng(0)
    takes = {
        name: {str(n): take(stroke, n, speed=rng.uniform(0.4, 0.9)) for n in range(12)}
        for name, stroke in {"heart": HEART, "zigzag": ZIGZAG}.items()
    }
    track = Script().draw(ZIGZAG).away().draw(HEART).track
    assert spotted(Vocabulary(takes), track, "hmm", **PAPER_HMM) == ["zigzag", "heart"]


def test_as_in_the_paper_a_code_that_no_take_has_ends_every_path_and_harms_nothing():
    right = "0,0 100,0"
    track = Script(jitter=0).draw("0,100 0,0").draw(right).track
    vocabulary = Vocabulary({"right": {"1": Script(jitter=0).draw(right, before=0, after=0).track}})
    assert train([vocabulary.takes()[0][2]], 0, HmmSettings(**PAPER_HMM)).emissions[:, 1:].max() == 0
    assert spotted(vocabulary, track, "hmm", **PAPER_HMM | {"pay_p_tm": True}) == ["right"]


def test_a_shape_that_the_hand_rushes_out_of_needs_a_larger_lead():
    vocabulary = taught({"heart": HEART, "zigzag": ZIGZAG})
    rushed = Script().draw(ZIGZAG + " 400,300", ease=0, height=0.32).track
    stopped = Script().draw(ZIGZAG, ease=0).track

    def scores(track):
        return [next(spot(make_spotter(vocabulary, "hmm", {"slowing": s}), track)).score for s in (0, 5)]

    assert scores(rushed)[1] < scores(rushed)[0]
    assert scores(stopped)[1] == scores(stopped)[0]


def offered(*points, end_point="last"):
    detector = EndPointDetector(HmmSettings(end_point=end_point, wait=0.8, still=0.3))
    reported = [p for gesture, *rest in points for p in detector.offer(EndPoint(gesture, *rest, score=1))]
    return detector, [(point.gesture, point.end) for point in reported]


RUN = [("a", 0, 1.0, 5), ("a", 0, 1.1, 9), ("a", 0, 1.2, 6)]


@pytest.mark.parametrize(("end_point", "end"), [("last", 1.2), ("best", 1.1)])
def test_case_1_when_no_gesture_follows_one_candidate_is_chosen(end_point, end):
    detector, reported = offered(*RUN, end_point=end_point)
    assert reported == detector.due(1.9, moved_at=1.9) == []
    assert [point.end for point in detector.due(2.0, moved_at=2.0)] == [end]


def test_case_2a_a_gesture_that_started_before_the_first_candidate_swallows_it():
    detector, reported = offered(*RUN, ("b", 0.9, 2, 1))
    assert reported == []
    assert [(c.gesture, c.reason) for c in detector.dropped] == [("a", "replaced by b (case 2a)")]
    assert [point.gesture for point in detector.due(9, 0)] == ["b"]


@pytest.mark.parametrize(("lead", "kept"), [(8, "a"), (10, "b")])
def test_case_2a_with_the_best_end_point_the_larger_lead_stays(lead, kept):
    detector, _ = offered(*RUN, ("b", 0.2, 1.5, lead), end_point="best")
    assert [point.gesture for point in detector.due(9, 0)] == [kept]


@pytest.mark.parametrize("start", [1.05, 1.5], ids=["case 2b", "after the last candidate"])
@pytest.mark.parametrize(("end_point", "end"), [("last", 1.2), ("best", 1.1)])
def test_a_gesture_that_starts_later_has_both_reported(start, end_point, end):
    detector, reported = offered(*RUN, ("b", start, 2, 1), end_point=end_point)
    assert reported == [("a", end)]
    assert [point.gesture for point in detector.due(9, 0)] == ["b"]


@pytest.mark.parametrize("ending", ["rest", "away"])
def test_a_hand_that_holds_still_or_leaves_ends_the_gesture(ending):
    script = getattr(Script().draw(ZIGZAG, after=0), ending)(0.4)
    spotter = make_spotter(taught({"heart": HEART, "zigzag": ZIGZAG}), "hmm", {"wait": 3})
    assert [found.gesture for sample in script.track for found in spotter.update(sample)] == ["zigzag"]
