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

CODES_PER_STATE = 1.25  # in a usual take; with fewer, a small performance can't reach the last state
UNIFORM_SHARE = 0.01  # the share of each state's emissions that is uniform, so that one wild code doesn't end a path
MIN_TRANSITION = 0.12  # the floor of each allowed transition, so that staying or skipping doesn't end a path
# How the copies of a take differ from it.
COPY_TURN = math.radians(10)
COPY_STRETCH = 1.2  # along one axis
COPY_SCALES = (0.75, 1.3)

STAY, NEXT, SKIP = range(3)  # the moves out of a state; each equals the number of states that it goes ahead


@dataclass(frozen=True)
class LeftRightModel:
    """A trained left-right model, as the spotting network takes it."""

    moves: Floats  # (states, 3): the probabilities of STAY, NEXT and SKIP. NEXT from the last state leaves.
    emissions: Floats  # (states, CODES)


def train(takes: Sequence[Track], step: float, settings: HmmSettings) -> LeftRightModel:
    """Section 2: return a model of these takes, first guessed from equal segments and then refined by Baum-Welch."""
    median_codes = np.median([len(codes_of(take, step)) for take in takes])
    states = min(settings.states, math.ceil(median_codes / CODES_PER_STATE))
    sequences = []
    for take in takes:
        versions = with_copies(take) if settings.copies else [take]
        sequences += [codes_of(version, step) for version in versions]

    states_ahead = np.arange(states) - np.arange(states)[:, None]
    longest_move = SKIP if settings.skips else NEXT
    allowed = (states_ahead >= 0) & (states_ahead <= longest_move)
    untrained = Hmm(
        initial=np.eye(states)[0],
        transitions=allowed / allowed.sum(axis=1)[:, None],
        emissions=np.ones((states, CODES)),
        final=np.eye(states)[-1],
    )
    first_guess = equal_segments(sequences, states)
    counts = first_guess
    hmm = smoothed(maximise(untrained, counts), allowed, settings)
    for _ in range(settings.rounds):
        expected = expect(hmm, sequences)
        counts = Counts(
            expected.transitions + settings.prior * first_guess.transitions,
            expected.emissions + settings.prior * first_guess.emissions,
        )
        hmm = smoothed(maximise(hmm, counts), allowed, settings)

    moves = np.zeros((states, 3))
    for move in (STAY, NEXT, SKIP):
        probabilities = hmm.transitions.diagonal(move)  # the last states have no room for NEXT or SKIP
        moves[: len(probabilities), move] = probabilities
    # Training makes the last state absorbing. In the network it is left as soon as the takes left it.
    stay = counts.transitions[-1, -1] / max(counts.emissions[-1].sum(), 1e-9)
    moves[-1, STAY] = max(stay, MIN_TRANSITION if settings.floors else 0)
    moves[-1, NEXT] = 1 - moves[-1, STAY]
    return LeftRightModel(moves, hmm.emissions)


def with_copies(take: Track) -> Iterator[Track]:
    """Yield the take, and turned, stretched and scaled copies that give the variation which a few takes don't show."""
    cos = math.cos(COPY_TURN)
    sin = math.sin(COPY_TURN)
    turned = [np.array([[cos, sign * sin], [-sign * sin, cos]]) for sign in (1, -1)]
    stretched = [np.diag([COPY_STRETCH, 1]), np.diag([1, COPY_STRETCH])]
    scaled = [scale * np.eye(2) for scale in COPY_SCALES]
    for matrix in [np.eye(2), *turned, *stretched, *scaled]:
        yield replace(take, xy=take.xy @ matrix)


def equal_segments(sequences: Sequence[Ints], states: int) -> Counts:
    """Return the counts of the first guess, in which each state covers an equal part of each sequence."""
    counts = Counts(np.zeros((states, states)), np.zeros((states, CODES)))
    for codes in sequences:
        state = np.arange(len(codes)) * states // len(codes)
        np.add.at(counts.transitions, (state[:-1], state[1:]), 1)
        np.add.at(counts.emissions, (state, codes), 1)
    return counts


def smoothed(hmm: Hmm, allowed: Bools, settings: HmmSettings) -> Hmm:
    """Return the model with its emissions blurred round the circle of directions, and with the floors applied."""
    uniform_share = UNIFORM_SHARE if settings.floors else 0
    min_transition = MIN_TRANSITION if settings.floors else 0

    differences = np.arange(CODES) - np.arange(CODES)[:, None]
    codes_apart = (differences + CODES // 2) % CODES - CODES // 2  # the shorter way round
    degrees_apart = codes_apart * 360 / CODES
    gaussian = np.exp(-0.5 * (degrees_apart / max(settings.smoothing, 1e-3)) ** 2)
    emissions = hmm.emissions @ gaussian
    emissions = (1 - uniform_share) * emissions / emissions.sum(axis=1, keepdims=True) + uniform_share / CODES

    transitions = np.where(allowed, np.maximum(hmm.transitions, min_transition), 0.0)
    return hmm._replace(transitions=transitions / transitions.sum(axis=1, keepdims=True), emissions=emissions)
