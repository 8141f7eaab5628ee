"""The papers' kernels beside their peers, in one run, on the same models and streams.

uv run --group bench benchmarks/kernels.py FOLDER TASK    # a folder as in corpus.py
"""

import sys
import time

import numba
import numpy as np
from dtaidistance import dtw_ndim
from hmmlearn.hmm import CategoricalHMM

from benchmarks import corpus
from spotting.evaluation.figures import evaluate
from spotting.motion.resample import frames_of
from spotting.motion.steps import places
from spotting.spotters.cdp.dense import advance_dense
from spotting.spotters.cdp.models import make_models
from spotting.spotters.cdp.settings import CdppSettings
from spotting.spotters.cdp.sparse import advance_sparse
from spotting.spotters.hmm.codes import CODES
from spotting.spotters.hmm.models import LeftRight
from spotting.spotters.hmm.network import advance, empty_trellis, make_network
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
def dense(rows, offsets, frames):
    xs, ys = rows["x"].copy(), rows["y"].copy()
    before, after = np.full((2, len(rows)), np.inf), np.full((2, len(rows)), np.inf)
    for frame in frames:
        advance_dense(xs, ys, offsets, frame.t, frame.x, frame.y, before, after)
        before, after = after, before


@numba.njit
def sparse(rows, offsets, frames):
    cost, start = np.full(len(rows), np.inf), np.zeros(len(rows))
    even, odd, total = np.full(len(rows) + 1, len(rows)), np.full(len(rows) + 1, len(rows)), 0
    for j in range(len(frames)):
        frame = frames[j].t, frames[j].x, frames[j].y, frames[j].dx, frames[j].dy
        if j % 2:
            total += advance_sparse(rows, offsets, frame, cost, start, even, odd)
        else:
            total += advance_sparse(rows, offsets, frame, cost, start, odd, even)
    return total


def peer(models, frames):
    """The call that dtaidistance's SubsequenceAlignment makes."""
    series = places(frames)
    for model in models.described:
        query = np.ascontiguousarray(model.points)
        dtw_ndim.warping_paths_fast(query, series, psi=[0, 0, len(series), len(series)], psi_neg=False, compact=False)


def compare_dp(people):
    totals, cpu = np.zeros(5), np.zeros(2)
    for person in people:
        models = make_models(person.vocabulary, CdppSettings())
        for stream in person.streams:
            job = models.rows, models.offsets, frames_of(stream.track)
            times = seconds(peer, models, job[2]), seconds(dense, *job), seconds(sparse, *job)
            totals += *times, sparse(*job), len(models.rows) * len(job[2])
        cpu += [evaluate(person.vocabulary, person.streams, m, {})["cpu_us_per_sample"] for m in ("cdp", "cdpp")]
    theirs, cdp, cdpp, live, cells = totals
    print(f"cdp: {1e9 * cdp / cells:.2f} ns a cell, dtaidistance {1e9 * theirs / cells:.2f}: {theirs / cdp:.1f} times")
    print(f"cdpp: {1 - live / cells:.1%} pruned, {cdp / cdpp:.1f} times as fast as cdp")
    print(f"the whole spotters, with their Python: cdpp is {cpu[0] / cpu[1]:.1f} times as fast as cdp")


def compare_viterbi():
    """Ten models of 15 states, and the threshold model's copy of each: 300 states."""
    rng = np.random.default_rng(0)
    models = [LeftRight(rng.dirichlet(np.ones(3), 15), rng.dirichlet(np.ones(CODES), 15)) for _ in range(10)]
    network, codes = make_network(models, 0.1, feedback=True), rng.integers(0, CODES, 2000)
    theirs = CategoricalHMM(300, n_features=CODES)
    matrices = (weights / weights.sum(axis=-1, keepdims=True) for weights in dense_network(network))
    theirs.startprob_, theirs.transmat_, theirs.emissionprob_ = matrices
    trellis = empty_trellis(network)
    ours = seconds(lambda: [advance(network, trellis, code, 0.0) for code in codes.tolist()]) / len(codes)
    other = seconds(theirs.decode, codes[:, None]) / len(codes)
    print(f"hmm: {1e6 * ours:.1f} µs a step from Python, hmmlearn {1e6 * other:.0f}: {other / ours:.0f} times")


if __name__ == "__main__":
    compare_dp(corpus.load(sys.argv[1], sys.argv[2:]))
    compare_viterbi()
