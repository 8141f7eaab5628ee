"""Section 3.2: every take is a model, and its classifiers are learned from the other takes of its form."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.cdp.settings import CdppSettings
from spotting.cdp.sparse import CLIMB, COLUMNS, DX, DY, LEAST_COSINE, MOST_COST, REACH, STAY, X, Y
from spotting.forms import forms
from spotting.frames import frames_of
from spotting.kernels import kernel, norm
from spotting.spotter import Model
from spotting.vocabulary import Vocabulary

PAPER_LINES = 240
LONE_POSITION, LONE_DIRECTION = 1.5, 2.4  # widen the margins of a form's only take, whose every τ is zero
MOST_EXAMPLES = 8  # that a model is aligned with; each one more can only widen its stumps
TRANSITION_WINDOW = 9  # model frames over which transitions are counted, since three takes give few
COST_MARGIN = 0.47  # of the position margin, which the classifier on cumulative cost allows for each frame


@dataclass(frozen=True)
class Models:
    """All models' frames, one after another."""

    rows: Floats  # with the columns of `sparse`
    offsets: Ints
    described: Sequence[Model]
    frames: Sequence[Floats]  # each model as an input sequence


def make_models(vocabulary: Vocabulary, pruning: CdppSettings | None) -> Models:
    blocks, described, sequences, offsets = [], [], [], [0]
    for gesture, takes in vocabulary.gestures.items():
        for form in forms(takes):
            examples = {name: frames_of(take) for name, take in form.items()}
            for name, frames in examples.items():
                rows = np.zeros((len(frames), COLUMNS))
                rows[:, [X, Y, DX, DY]] = frames[:, 1:]
                if pruning:
                    others = [example for example in examples.values() if example is not frames]
                    learn_classifiers(rows, [frames, *others[: MOST_EXAMPLES - 1]], pruning)
                offsets.append(offsets[-1] + len(rows))
                blocks.append(rows)
                sequences.append(frames)
                described.append(Model(gesture, name, frames[:, 1:3], slice(*offsets[-2:])))
    return Models(np.vstack([np.zeros((0, COLUMNS)), *blocks]), np.array(offsets), described, sequences)


def learn_classifiers(rows: Floats, examples: Sequence[Floats], settings: CdppSettings) -> None:
    """τ(i) is the largest distance at frame i when the examples are aligned to the model, plus a margin."""
    reach, angle, cost = np.zeros((3, len(rows)))
    transitions = np.zeros((len(rows), 3))  # into each frame: diagonally, staying, climbing
    for example in examples:
        i, j = alignment(np.ascontiguousarray(rows[:, [X, Y]]), np.ascontiguousarray(example[:, 1:3])).T
        distance = np.linalg.norm(rows[i][:, [X, Y]] - example[j, 1:3], axis=1)
        cosine = (rows[i][:, [DX, DY]] * example[j, 3:]).sum(axis=1)
        np.maximum.at(reach, i, distance)
        np.maximum.at(angle, i, np.where(example[j, 3:].any(axis=1), np.arccos(cosine.clip(-1, 1)), 0))
        np.maximum.at(cost, i, distance.cumsum())
        np.add.at(transitions, (i[1:], (np.diff(i) == 0) + 2 * (np.diff(j) == 0)), 1)

    lone = len(examples) == 1
    margin = settings.position_margin / PAPER_LINES * (LONE_POSITION if lone else 1)
    angle += math.radians(settings.direction_margin) * (LONE_DIRECTION if lone else 1)
    rows[:, REACH] = reach + margin + 1e-9
    stumped = rows[:, [DX, DY]].any(axis=1) & (angle < math.pi)
    rows[:, LEAST_COSINE] = np.where(stumped, np.cos(angle) - 1e-9, -2)
    allowance = COST_MARGIN * margin * np.arange(1, len(rows) + 1)
    rows[:, MOST_COST] = cost + allowance + 1e-9 if settings.prune_by_cost else np.inf
    for column, counts in [(STAY, transitions[:, 1]), (CLIMB, transitions[:, 2])]:
        probability = (_nearby(counts) + 1) / (_nearby(transitions.sum(axis=1)) + 3)
        rows[:, column] = np.where((probability < settings.least_transition) & (counts == 0), np.inf, 0)


def _nearby(counts: Floats) -> Floats:
    return np.asarray(np.convolve(np.pad(counts, TRANSITION_WINDOW // 2), np.ones(TRANSITION_WINDOW), mode="valid"))


@kernel
def alignment(model: Floats, example: Floats) -> Ints:
    """The (i, j) of the best warping path between two whole sequences of positions, in order."""
    table = np.full((len(model) + 1, len(example) + 1), np.inf)
    table[0, 0] = 0
    for i in range(len(model)):
        for j in range(len(example)):
            distance = norm(model[i, 0] - example[j, 0], model[i, 1] - example[j, 1])
            table[i + 1, j + 1] = distance + min(table[i, j], table[i, j + 1], table[i + 1, j])
    i, j = len(model), len(example)
    path, first = np.empty((i + j, 2), np.int64), i + j
    while i > 0:
        first -= 1
        path[first, 0], path[first, 1] = i - 1, j - 1
        if table[i - 1, j - 1] <= min(table[i - 1, j], table[i, j - 1]):
            i, j = i - 1, j - 1
        elif table[i - 1, j] <= table[i, j - 1]:
            i -= 1
        else:
            j -= 1
    return path[first:]
