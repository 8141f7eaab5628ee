"""Section 2.1: the threshold model and the gesture spotting network of Figure 2, decoded by Viterbi."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel
from spotting.spotters.hmm.codes import CODES
from spotting.spotters.hmm.models import NEXT, SKIP, STAY, LeftRightModel

ALL_STATES_UP_TO = 1000  # in a network of up to so many states, `likeliest_states` keeps them all
LOG_ZERO = -100.0  # in place of the logarithm of 0
# The runs of codes for which `likeliest_states` finds the best state: their lengths, and the shares in them of three
# neighbouring codes.
RUN_LENGTHS = (1, 2, 4, 8)
CODE_MIXES = [
    (first, second, 1 - first - second)
    for first in (0.125, 0.25, 0.5, 0.75, 1)
    for second in (0, 0.125, 0.25, 0.5)
    if first + second <= 1
]


class SpottingNetwork(NamedTuple):
    """The log probabilities of all gesture models and of the threshold model.

    The threshold model has a copy of each gesture state, with the same emissions and STAY.
    """

    offsets: Ints  # model k has the states from offsets[k] to offsets[k + 1]
    emissions: Floats  # (CODES, states)
    moves: Floats  # (states, 3): STAY, NEXT and SKIP
    leave: Floats  # from a state of the threshold model to each of its other states
    to_gesture: float  # from the start state S to each gesture model
    to_threshold: float  # p(TM)
    feedback: bool  # whether a gesture's end leads back to S


class Trellis(NamedTuple):
    """The current column of the Viterbi trellis.

    Scores are log likelihoods, less that of the threshold model's best state.
    """

    gesture: Floats  # the score of the best path to each gesture state
    start: Floats  # the time at which each of those paths left S
    back: NDArray[np.int8]  # the move by which each of those paths came: STAY, NEXT or SKIP
    threshold: Floats  # the score of the best path to each state of the threshold model


def make_network(models: Sequence[LeftRightModel], p_tm: float, feedback: bool) -> SpottingNetwork:
    """Section 2.1: join the gesture models into one network, and build the threshold model from their states."""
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
    """Return the states that the threshold model's best paths are likely to take; in a small network, all states.

    They are the best state for a run of each code, and for runs that mix neighbouring codes.
    """
    if len(network.moves) <= ALL_STATES_UP_TO:
        return np.arange(len(network.moves))
    emissions = network.emissions.clip(min=LOG_ZERO)
    neighbours = np.stack([np.roll(emissions, shift, axis=0) for shift in range(3)])
    stay = network.moves[:, STAY].clip(min=LOG_ZERO)
    best = []
    for shares in CODE_MIXES:  # one at a time, since all scores together can take 600 MB
        mix = np.tensordot(shares, neighbours, axes=1)
        for length in RUN_LENGTHS:
            best.append((length * mix + (length - 1) * stay + network.leave).argmax(axis=1))
    return np.unique(best)


def one_model(network: SpottingNetwork, model: int, rivals: Ints) -> SpottingNetwork:
    """Return a network of one gesture model, whose threshold model has only that model's states and the `rivals`.

    Each state keeps the probabilities that it has in the whole network.
    """
    first = network.offsets[model]
    end = network.offsets[model + 1]
    own = np.arange(first, end)
    others = rivals[(rivals < first) | (rivals >= end)]
    states = np.append(own, others)
    return network._replace(
        offsets=np.array([0, len(own)]),
        emissions=np.ascontiguousarray(network.emissions[:, states]),
        moves=network.moves[states],
        leave=network.leave[states],
        to_threshold=network.to_threshold + math.log(len(states) / len(network.moves)),
    )


def empty_trellis(network: SpottingNetwork) -> Trellis:
    states = len(network.moves)
    return Trellis(
        gesture=np.full(states, -np.inf),
        start=np.zeros(states),
        back=np.ones(states, np.int8),
        threshold=np.full(states, -np.inf),
    )


def leads(network: SpottingNetwork, trellis: Trellis, pay_p_tm: bool) -> Floats:
    """Return each model's lead: the log likelihood by which its last state beats the threshold model.

    A path that stays in the threshold model has paid p(TM) long ago, so p(TM) does little unless it is paid here.
    """
    last_states = network.offsets[1:] - 1
    log_p_tm = network.to_threshold if pay_p_tm else 0.0
    return np.asarray(trellis.gesture[last_states] - log_p_tm)


@kernel
def advance(network: SpottingNetwork, trellis: Trellis, code: int, began: float) -> float:
    """Take one Viterbi step, in place, for a code whose motion began at the time `began`.

    Return the change in the log likelihood of the threshold model's best state, which is taken off all scores.
    """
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
    best = -np.inf
    second = -np.inf
    best_state = -1
    for i in range(len(threshold)):
        leaving = threshold[i] + network.leave[i]
        if leaving > best:
            second = best
            best = leaving
            best_state = i
        elif leaving > second:
            second = leaving
    entering = origin + network.to_threshold - math.log(len(threshold))
    gain = -np.inf
    for i in range(len(threshold)):
        staying = threshold[i] + moves[i, STAY]
        from_other_state = second if i == best_state else best
        threshold[i] = max(staying, from_other_state, entering) + emissions[i]
        gain = max(gain, threshold[i])
    if gain == -np.inf:  # without floors, a code that no take has ends every path
        gain = 0.0
    for i in range(len(threshold)):
        threshold[i] -= gain

    # In the gesture models, each state is reached by the best of STAY, NEXT and SKIP.
    for model in range(len(offsets) - 1):
        first = offsets[model]
        for i in range(offsets[model + 1] - 1, first - 1, -1):  # backwards, so that the states before are still old
            score = gesture[i] + moves[i, STAY]
            path_start = start[i]
            moved = STAY
            if i == first:
                if origin + network.to_gesture > score:
                    score = origin + network.to_gesture
                    path_start = began
                    moved = NEXT
            elif gesture[i - 1] + moves[i - 1, NEXT] > score:
                score = gesture[i - 1] + moves[i - 1, NEXT]
                path_start = start[i - 1]
                moved = NEXT
            if i - 2 >= first and gesture[i - 2] + moves[i - 2, SKIP] > score:
                score = gesture[i - 2] + moves[i - 2, SKIP]
                path_start = start[i - 2]
                moved = SKIP
            gesture[i] = score + emissions[i] - gain
            start[i] = path_start
            back[i] = moved
    return gain
