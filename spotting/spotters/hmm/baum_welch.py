"""Baum-Welch for a discrete HMM, with each frame's forward probabilities scaled to sum to one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel


class Hmm(NamedTuple):
    """The probabilities of a hidden Markov model that emits discrete codes."""

    initial: Floats  # (states,)
    transitions: Floats  # (states, states)
    emissions: Floats  # (states, codes)
    final: Floats  # (states,): the weight of ending in each state; all ones for an ordinary HMM


class Counts(NamedTuple):
    """How often each transition and emission is expected to have been used."""

    transitions: Floats
    emissions: Floats


def expect(hmm: Hmm, sequences: Sequence[Ints]) -> Counts:
    """The E step: return the expected counts. A sequence that the model can't produce counts for nothing."""
    counts = Counts(np.zeros_like(hmm.transitions), np.zeros_like(hmm.emissions))
    for codes in sequences:
        _add_counts(hmm, codes, counts)
    return counts


def maximise(hmm: Hmm, counts: Counts) -> Hmm:
    """The M step: return the model that fits the counts. A state that was never visited keeps its probabilities."""

    def normalised(new: Floats, old: Floats) -> Floats:
        total = new.sum(axis=1, keepdims=True)
        return np.asarray(np.divide(new, total, out=old.copy(), where=total > 0))

    transitions = normalised(counts.transitions, hmm.transitions)
    emissions = normalised(counts.emissions, hmm.emissions)
    return hmm._replace(transitions=transitions, emissions=emissions)


@kernel
def _add_counts(hmm: Hmm, codes: Ints, counts: Counts) -> None:
    """Add one sequence's expected counts, by the forward-backward algorithm. A transition goes from state i to j."""
    frames = len(codes)
    states = len(hmm.initial)
    forward = np.zeros((frames, states))
    scale = np.zeros(frames)
    for t in range(frames):
        predecessors = states if t > 0 else 0  # no state comes before the first frame
        for j in range(states):
            arriving = hmm.initial[j] if t == 0 else 0.0
            for i in range(predecessors):
                arriving += forward[t - 1, i] * hmm.transitions[i, j]
            end_weight = hmm.final[j] if t == frames - 1 else 1.0
            forward[t, j] = arriving * hmm.emissions[j, codes[t]] * end_weight
            scale[t] += forward[t, j]
        if scale[t] == 0:  # the model can't produce this sequence
            return
        for j in range(states):
            forward[t, j] /= scale[t]

    backward = np.ones(states)  # the backward probabilities at frame t
    earlier = np.zeros(states)  # those at frame t − 1, as they are summed
    for t in range(frames - 1, -1, -1):
        earlier[:] = 0
        predecessors = states if t > 0 else 0
        for j in range(states):
            counts.emissions[j, codes[t]] += forward[t, j] * backward[j]
            end_weight = hmm.final[j] if t == frames - 1 else 1.0
            onward = hmm.emissions[j, codes[t]] * end_weight * backward[j] / scale[t]
            for i in range(predecessors):
                earlier[i] += hmm.transitions[i, j] * onward
                counts.transitions[i, j] += forward[t - 1, i] * hmm.transitions[i, j] * onward
        backward, earlier = earlier, backward
