"""Section 2.1: the threshold model and the gesture spotting network of Figure 2, decoded by Viterbi."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel
from spotting.spotters.hmm.codes import CODES
from spotting.spotters.hmm.models import NEXT, SKIP, STAY, LeftRight

ALL_STATES_UP_TO = 1000
UNSEEN = -100.0  # in place of the logarithm of 0
RUNS = (1, 2, 4, 8)  # their lengths, and the shares in them of three neighbouring codes
MIXES = [(a, b, 1 - a - b) for a in (0.125, 0.25, 0.5, 0.75, 1) for b in (0, 0.125, 0.25, 0.5) if a + b <= 1]


class SpottingNetwork(NamedTuple):
    """Log probabilities. The threshold model has a copy of each state, with the same emissions and STAY."""

    offsets: Ints  # model k has the states from offsets[k] to offsets[k + 1]
    emissions: Floats  # (CODES, states)
    moves: Floats  # (states, 3)
    leave: Floats  # from a state of the threshold model to each of its other states
    to_gesture: float  # from the start state S to each gesture model
    to_threshold: float  # p(TM)
    feedback: bool  # whether a gesture's end leads back to S


class Trellis(NamedTuple):
    """One column. Scores are log likelihoods, less that of the threshold model's best state."""

    gesture: Floats
    start: Floats  # when each of those paths left S
    back: NDArray[np.int8]  # how many states back each came from
    threshold: Floats


def make_network(models: Sequence[LeftRight], p_tm: float, feedback: bool) -> SpottingNetwork:
    moves = np.vstack([np.zeros((0, 3)), *(model.moves for model in models)])
    emissions = np.vstack([np.zeros((0, CODES)), *(model.emissions for model in models)])
    with np.errstate(divide="ignore"):
        return SpottingNetwork(
            offsets=np.cumsum([0, *(len(model.moves) for model in models)]),
            emissions=np.log(emissions.T.copy()),
            moves=np.log(moves),
            leave=np.log((1 - moves[:, STAY]) / max(len(moves) - 1, 1)),
            to_gesture=math.log((1 - p_tm) / max(len(models), 1)),
            to_threshold=math.log(p_tm),
            feedback=feedback,
        )


def likeliest_states(network: SpottingNetwork) -> Ints:
    """Those that the threshold model's best paths take: the best for a run of each code, or of neighbours."""
    if len(network.moves) <= ALL_STATES_UP_TO:
        return np.arange(len(network.moves))
    emissions = network.emissions.clip(min=UNSEEN)
    neighbours = np.stack([np.roll(emissions, shift, axis=0) for shift in range(3)])
    stay = network.moves[:, STAY].clip(min=UNSEEN)
    best = []
    for shares in MIXES:  # one at a time, since all scores together can take 600 MB
        mix = np.tensordot(shares, neighbours, axes=1)
        best += [(run * mix + (run - 1) * stay + network.leave).argmax(axis=1) for run in RUNS]
    return np.unique(best)


def one_model(network: SpottingNetwork, model: int, rivals: Ints) -> SpottingNetwork:
    """That model alone, and a threshold model of its states and those. Each keeps its probabilities."""
    own = np.arange(*network.offsets[model : model + 2])
    states = np.append(own, rivals[(rivals < own[0]) | (rivals > own[-1])])
    return network._replace(
        offsets=np.array([0, len(own)]),
        emissions=np.ascontiguousarray(network.emissions[:, states]),
        moves=network.moves[states],
        leave=network.leave[states],
        to_threshold=network.to_threshold + math.log(len(states) / len(network.moves)),
    )


def empty_trellis(network: SpottingNetwork) -> Trellis:
    states = len(network.moves)
    return Trellis(np.full(states, -np.inf), np.zeros(states), np.ones(states, np.int8), np.full(states, -np.inf))


def leads(network: SpottingNetwork, trellis: Trellis, pay_p_tm: bool) -> Floats:
    """By how much each model's last state is likelier than the threshold model.

    A path that stays in that model has paid p(TM) long ago, so p(TM) does little unless it is paid here.
    """
    return np.asarray(trellis.gesture[network.offsets[1:] - 1] - pay_p_tm * network.to_threshold)


@kernel
def advance(network: SpottingNetwork, trellis: Trellis, code: int, began: float) -> float:
    """One Viterbi step, in place, for a code that `began` then. Returns the threshold model's log gain."""
    emissions = network.emissions[code]
    moves = network.moves
    offsets = network.offsets
    gesture, start, back, threshold = trellis

    # The null state S. It follows the threshold model's best state, whose score is 0.
    origin = 0.0
    if network.feedback:
        for end in offsets[1:]:
            origin = max(origin, gesture[end - 1] + moves[end - 1, NEXT])

    # The ergodic model's transitions out of a state are all equal, so the best way into any state comes from
    # the same best state, or the runner-up for that state itself. This makes the step linear in the states.
    best = second = -np.inf
    best_state = -1
    for i in range(len(threshold)):
        leaving = threshold[i] + network.leave[i]
        if leaving > best:
            best, second, best_state = leaving, best, i
        elif leaving > second:
            second = leaving
    entering = origin + network.to_threshold - math.log(len(threshold))
    gain = -np.inf
    for i in range(len(threshold)):
        threshold[i] = max(threshold[i] + moves[i, STAY], second if i == best_state else best, entering) + emissions[i]
        gain = max(gain, threshold[i])
    if gain == -np.inf:  # without floors, a code that no take has ends every path
        gain = 0.0
    for i in range(len(threshold)):
        threshold[i] -= gain

    for model in range(len(offsets) - 1):
        first = offsets[model]
        for i in range(offsets[model + 1] - 1, first - 1, -1):  # backwards, so that the states before are still old
            score = gesture[i] + moves[i, STAY]
            source = start[i]
            moved = STAY
            if i == first:
                if origin + network.to_gesture > score:
                    score = origin + network.to_gesture
                    source = began
                    moved = NEXT
            elif gesture[i - 1] + moves[i - 1, NEXT] > score:
                score = gesture[i - 1] + moves[i - 1, NEXT]
                source = start[i - 1]
                moved = NEXT
            if i - 2 >= first and gesture[i - 2] + moves[i - 2, SKIP] > score:
                score = gesture[i - 2] + moves[i - 2, SKIP]
                source = start[i - 2]
                moved = SKIP
            gesture[i] = score + emissions[i] - gain
            start[i] = source
            back[i] = moved
    return gain
