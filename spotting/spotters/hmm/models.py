"""Trains a left-right model on the takes of one form of a gesture."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from spotting.arrays import Bools, Floats, Ints
from spotting.spotters.hmm.baum_welch import Counts, Hmm, expect, maximise
from spotting.spotters.hmm.codes import CODES, codes_of
from spotting.spotters.hmm.settings import HmmSettings
from spotting.track import Track

CODES_A_STATE = 1.25  # in a usual take; with fewer, a small performance can't reach the last state
UNIFORM = 0.01  # of each emission, so that one wild code doesn't end a path
LEAST_TRANSITION = 0.12  # likewise, for staying and for skipping
TURN = math.radians(10)
STRETCH = 1.2
SCALES = (0.75, 1.3)

STAY, NEXT, SKIP = range(3)


@dataclass(frozen=True)
class LeftRight:
    moves: Floats  # (states, 3): the probabilities of STAY, NEXT and SKIP. NEXT from the last state leaves.
    emissions: Floats  # (states, CODES)


def train(takes: Sequence[Track], step: float, settings: HmmSettings) -> LeftRight:
    codes = np.median([len(codes_of(take, step)) for take in takes])
    states = min(settings.states, math.ceil(codes / CODES_A_STATE))
    sequences = [codes_of(copy, step) for take in takes for copy in (copies(take) if settings.copies else [take])]
    ahead = np.arange(states) - np.arange(states)[:, None]
    allowed = (ahead >= 0) & (ahead <= (SKIP if settings.skips else NEXT))
    blank = Hmm(np.eye(states)[0], allowed / allowed.sum(axis=1)[:, None], np.ones((states, CODES)), np.eye(states)[-1])
    counts = guess = equal_segments(sequences, states)
    hmm = smoothed(maximise(blank, counts), allowed, settings)
    for _ in range(settings.rounds):
        counts = Counts(
            *(seen + settings.prior * first for seen, first in zip(expect(hmm, sequences), guess, strict=True))
        )
        hmm = smoothed(maximise(hmm, counts), allowed, settings)

    moves = np.column_stack([np.append(hmm.transitions.diagonal(k), [0] * k)[:states] for k in (STAY, NEXT, SKIP)])
    # Training makes the last state absorbing. In the network it is left as soon as the takes left it.
    stay = counts.transitions[-1, -1] / max(counts.emissions[-1].sum(), 1e-9)
    moves[-1, STAY] = max(stay, LEAST_TRANSITION * settings.floors)
    moves[-1, NEXT] = 1 - moves[-1, STAY]
    return LeftRight(moves, hmm.emissions)


def copies(take: Track) -> Iterator[Track]:
    """The take, and the variation that a few takes don't show."""
    cos = math.cos(TURN)
    sin = math.sin(TURN)
    turned = [np.array([[cos, way * sin], [-way * sin, cos]]) for way in (1, -1)]
    stretched = [np.diag([STRETCH, 1]), np.diag([1, STRETCH])]
    for matrix in [np.eye(2), *turned, *stretched, *(scale * np.eye(2) for scale in SCALES)]:
        yield replace(take, xy=take.xy @ matrix)


def equal_segments(sequences: Sequence[Ints], states: int) -> Counts:
    """The first guess: each state covers an equal part of each sequence."""
    counts = Counts(np.zeros((states, states)), np.zeros((states, CODES)))
    for codes in sequences:
        state = np.arange(len(codes)) * states // len(codes)
        np.add.at(counts.transitions, (state[:-1], state[1:]), 1)
        np.add.at(counts.emissions, (state, codes), 1)
    return counts


def smoothed(hmm: Hmm, allowed: Bools, settings: HmmSettings) -> Hmm:
    uniform, least = (UNIFORM, LEAST_TRANSITION) if settings.floors else (0, 0)
    apart = (np.arange(CODES) - np.arange(CODES)[:, None] + CODES // 2) % CODES - CODES // 2
    emissions = hmm.emissions @ np.exp(-0.5 * (apart * 360 / CODES / max(settings.smoothing, 1e-3)) ** 2)
    emissions = (1 - uniform) * emissions / emissions.sum(axis=1, keepdims=True) + uniform / CODES
    transitions = np.maximum(hmm.transitions, least) * allowed
    return hmm._replace(transitions=transitions / transitions.sum(axis=1, keepdims=True), emissions=emissions)
