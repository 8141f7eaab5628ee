"""The papers' kernels beside their peers, in one run, on the same models and streams.

uv run --group bench benchmarks/kernels.py FOLDER TASK    # a folder as in corpus.py
"""

import sys
import time
from collections import defaultdict

import numba
import numpy as np
from dtaidistance import dtw_ndim
from hmmlearn.hmm import CategoricalHMM

from benchmarks import corpus
from spotting import make_spotter, spot
from spotting.motion.resample import frames_of
from spotting.motion.steps import places
from spotting.spotters.cdp.models import make_models
from spotting.spotters.cdp.settings import CdppSettings
from spotting.spotters.cdp.table import advance, make_table
from spotting.spotters.hmm.codes import CODES
from spotting.spotters.hmm.models import LeftRightModel
from spotting.spotters.hmm.network import advance as viterbi_step
from spotting.spotters.hmm.network import empty_trellis, make_network
from tests.support.naive import dense_network


def seconds(work, *arguments):
    """The best of five, after a run that compiles."""
    times = []
    for _ in range(6):
        began = time.process_time()
        work(*arguments)
        times.append(time.process_time() - began)
    return min(times[1:])


@numba.njit
def kernel_alone(table, frames):
    """The number of live cells."""
    live = 0
    for frame in frames:
        live += advance(table, frame)
    return live


def peer(models, frames):
    """The call that dtaidistance's SubsequenceAlignment makes."""
    series = places(frames)
    for model in models.described:
        query = np.ascontiguousarray(model.points)
        dtw_ndim.warping_paths_fast(query, series, psi=[0, 0, len(series), len(series)], psi_neg=False, compact=False)


def compare_dp(people):
    totals = defaultdict(float)
    cells = 0
    samples = 0
    for person in people:
        models = make_models(person.vocabulary, CdppSettings())
        count = len(models.described)
        for stream in person.streams:
            frames = frames_of(stream.track)
            cells = cells + len(models.rows) * len(frames)
            samples = samples + len(stream.track)
            totals["peer"] += seconds(peer, models, frames)
            for method, pruned in [("cdp", False), ("cdpp", True)]:
                table = make_table(models, np.arange(count), np.ones(count), pruned)
                spotter = make_spotter(person.vocabulary, method)
                totals[method, "the kernel"] += seconds(kernel_alone, table, frames)
                totals[method, "a whole track"] += seconds(run, spotter, stream.track)
                totals[method, "sample by sample"] += seconds(run, spotter, list(stream.track))
            totals["live"] += kernel_alone(table, frames)
    ours = totals["cdp", "the kernel"]
    theirs = totals["peer"]
    print(
        f"cdp: {1e9 * ours / cells:.2f} ns a cell, dtaidistance {1e9 * theirs / cells:.2f}: {theirs / ours:.1f} times"
    )
    print(f"cdpp: {1 - totals['live'] / cells:.1%} pruned")
    for way in ["the kernel", "a whole track", "sample by sample"]:
        cdp, cdpp = (1e6 * totals[method, way] / samples for method in ["cdp", "cdpp"])
        print(f"{way}: cdp {cdp:.2f} µs a sample, cdpp {cdpp:.2f}: {cdp / cdpp:.1f} times")


def run(spotter, samples):
    return list(spot(spotter, samples))


def compare_viterbi():
    """Ten models of 15 states, and the threshold model's copy of each: 300 states."""
    rng = np.random.default_rng(0)
    models = [LeftRightModel(rng.dirichlet(np.ones(3), 15), rng.dirichlet(np.ones(CODES), 15)) for _ in range(10)]
    network = make_network(models, 0.1, feedback=True)
    codes = rng.integers(0, CODES, 2000)
    theirs = CategoricalHMM(300, n_features=CODES)
    matrices = (weights / weights.sum(axis=-1, keepdims=True) for weights in dense_network(network))
    theirs.startprob_, theirs.transmat_, theirs.emissionprob_ = matrices
    trellis = empty_trellis(network)
    ours = seconds(lambda: [viterbi_step(network, trellis, code, 0.0) for code in codes.tolist()]) / len(codes)
    other = seconds(theirs.decode, codes[:, None]) / len(codes)
    print(f"hmm: {1e6 * ours:.1f} µs a step from Python, hmmlearn {1e6 * other:.0f}: {other / ours:.0f} times")


if __name__ == "__main__":
    compare_dp(corpus.load(sys.argv[1], sys.argv[2:]))
    compare_viterbi()
