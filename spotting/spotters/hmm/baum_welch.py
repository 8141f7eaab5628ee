"""Baum-Welch for a discrete HMM, with each frame's forward probabilities scaled to sum to one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel


class Hmm(NamedTuple):
    initial: Floats  # (states,)
    transitions: Floats  # (states, states)
    emissions: Floats  # (states, codes)
    final: Floats  # (states,): the weight of ending in each state; all ones for an ordinary HMM


class Counts(NamedTuple):
    """How often each transition and emission is expected to have been used."""

    transitions: Floats
    emissions: Floats


def expect(hmm: Hmm, sequences: Sequence[Ints]) -> Counts:
    """The E step. A sequence that the model can't produce counts for nothing."""
    counts = Counts(np.zeros_like(hmm.transitions), np.zeros_like(hmm.emissions))
    for codes in sequences:
        _count(hmm, codes, counts)
    return counts


def maximise(hmm: Hmm, counts: Counts) -> Hmm:
    """The M step. A state that was never visited keeps what it had."""

    def normalised(new: Floats, old: Floats) -> Floats:
        total = new.sum(axis=1, keepdims=True)
        return np.asarray(np.divide(new, total, out=old.copy(), where=total > 0))

    transitions, emissions = map(normalised, counts, [hmm.transitions, hmm.emissions])
    return hmm._replace(transitions=transitions, emissions=emissions)


@kernel
def _count(hmm: Hmm, codes: Ints, counts: Counts) -> None:
    frames = len(codes)
    states = len(hmm.initial)
    forward = np.zeros((frames, states))
    scale = np.zeros(frames)
    for t in range(frames):
        for j in range(states):
            arriving = hmm.initial[j] if t == 0 else 0.0
            for i in range(states if t else 0):
                arriving += forward[t - 1, i] * hmm.transitions[i, j]
            forward[t, j] = arriving * hmm.emissions[j, codes[t]] * (hmm.final[j] if t == frames - 1 else 1.0)
            scale[t] += forward[t, j]
        if scale[t] == 0:
            return
        for j in range(states):
            forward[t, j] /= scale[t]

    backward = np.ones(states)
    earlier = np.zeros(states)
    for t in range(frames - 1, -1, -1):
        earlier[:] = 0
        for j in range(states):
            counts.emissions[j, codes[t]] += forward[t, j] * backward[j]
            onward = hmm.emissions[j, codes[t]] * (hmm.final[j] if t == frames - 1 else 1.0) * backward[j] / scale[t]
            for i in range(states if t else 0):
                earlier[i] += hmm.transitions[i, j] * onward
                counts.transitions[i, j] += forward[t - 1, i] * hmm.transitions[i, j] * onward
        backward, earlier = earlier, backward
