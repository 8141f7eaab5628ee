"""Our HMM beside hmmlearn. That has no wheel for Python 3.14, so CI runs these on 3.11."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import booleans

from spotting.spotters.hmm.baum_welch import Hmm, expect, maximise
from spotting.spotters.hmm.codes import CODES
from spotting.spotters.hmm.models import LeftRightModel
from spotting.spotters.hmm.network import advance, empty_trellis, make_network
from tests.spotting.test_hmm import distributions
from tests.support import naive
from tests.support.motion import seeds

_hmmc = pytest.importorskip("hmmlearn._hmmc")
CategoricalHMM = pytest.importorskip("hmmlearn.hmm").CategoricalHMM


@given(seeds)
def test_baum_welch_equals_hmmlearns(rng):
    hmm = Hmm(distributions(rng, 4), distributions(rng, 4, 4), distributions(rng, 4, 5), np.ones(4))
    sequences = [rng.integers(0, 5, rng.integers(2, 30)) for _ in range(3)]
    peer = CategoricalHMM(4, n_features=5, n_iter=3, tol=-np.inf, init_params="", params="te")
    peer.startprob_, peer.transmat_, peer.emissionprob_, _ = hmm
    peer.fit(np.concatenate(sequences)[:, None], list(map(len, sequences)))
    for _ in range(3):
        hmm = maximise(hmm, expect(hmm, sequences))
    np.testing.assert_allclose(hmm.transitions, peer.transmat_, atol=1e-9)
    np.testing.assert_allclose(hmm.emissions, peer.emissionprob_, atol=1e-9)


@given(seeds, booleans())
def test_the_network_equals_hmmlearns_viterbi_on_its_whole_matrix(rng, feedback):
    models = [LeftRightModel(distributions(rng, n, 3), distributions(rng, n, CODES)) for n in rng.integers(1, 6, 3)]
    network = make_network(models, rng.uniform(0.01, 0.9), feedback)
    initial, transitions, emissions = naive.dense_network(network)
    codes, trellis, total = rng.integers(0, CODES, 25), empty_trellis(network), 0
    for t, code in enumerate(codes):
        total += advance(network, trellis, code, t)
    # hmmlearn's decoder, below the check that rows sum to one; here made to end in each state in turn.
    for state, score in enumerate([*trellis.gesture, *trellis.threshold]):
        frames = np.log(emissions[:, codes].T)
        frames[-1, np.arange(len(initial)) != state] = -np.inf
        assert total + score == pytest.approx(_hmmc.viterbi(initial, transitions, frames)[0])
        if state < len(trellis.start) and not feedback:  # a best path enters the gesture at our start point
            start, gesture_states = int(trellis.start[state]), len(trellis.start)
            frames[start:, gesture_states:] = frames[:start][-1:, :gesture_states] = -np.inf
            assert total + score == pytest.approx(_hmmc.viterbi(initial, transitions, frames)[0])
