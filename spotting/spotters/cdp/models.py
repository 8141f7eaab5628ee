"""Section 3.2: every take is a model, and its classifiers are learned from the other takes of its form."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spotting.arrays import Floats, Ints, Records
from spotting.motion.align import best_path, warp
from spotting.motion.forms import forms
from spotting.motion.resample import directions, frames_of
from spotting.motion.steps import places
from spotting.spotters.cdp.settings import CdppSettings
from spotting.spotters.cdp.sparse import ROW_FIELDS
from spotting.spotters.snapshot import Model, Shared
from spotting.vocabulary import Vocabulary

COPIED = ["x", "y", "dx", "dy"]
PAPER_LINES = 240
# widen the margins of a form's only take, whose every τ is zero
LONE_POSITION = 1.5
LONE_DIRECTION = 2.4
TRANSITION_WINDOW = 9  # model frames over which transitions are counted, since three takes give few
COST_MARGIN = 0.47  # of the position margin, which the classifier on cumulative cost allows for each frame


@dataclass(frozen=True)
class Models(Shared):
    """All models' frames, one after another."""

    rows: Records  # with ROW_FIELDS
    offsets: Ints
    described: Sequence[Model]

    def only(self, chosen: Ints) -> "Models":
        """`described` goes on saying where their rows were."""
        described = [self.described[k] for k in chosen]
        rows = np.concatenate([self.rows[model.rows] for model in described])
        return Models(rows, np.append(0, np.diff(self.offsets)[chosen].cumsum()), described)


def make_models(vocabulary: Vocabulary, pruning: CdppSettings | None) -> Models:
    blocks = [np.zeros(0, ROW_FIELDS)]
    described = []
    offsets = [0]
    direction_frames = pruning.direction_frames if pruning else 1
    for gesture, takes in vocabulary.gestures.items():
        for form in forms(takes) if pruning and pruning.forms else [takes]:
            examples = {name: frames_of(take, direction_frames) for name, take in form.items()}
            for name, frames in examples.items():
                rows = np.zeros(len(frames), ROW_FIELDS)
                rows[COPIED] = frames[COPIED]
                if pruning:
                    others = [example for example in examples.values() if example is not frames]
                    learn_classifiers(rows, [frames, *others[: pruning.examples - 1]], pruning)
                offsets.append(offsets[-1] + len(rows))
                blocks.append(rows)
                described.append(Model(gesture, name, places(frames), slice(*offsets[-2:])))
    return Models(np.concatenate(blocks), np.array(offsets), described)


def learn_classifiers(rows: Records, examples: Sequence[Records], settings: CdppSettings) -> None:
    """τ(i) is the largest distance at frame i when the examples are aligned to the model, plus a margin."""
    reach, angle, cost = np.zeros((3, len(rows)))
    transitions = np.zeros((len(rows), 3))  # into each frame: diagonally, staying, climbing
    for example in examples:
        i, j = best_path(warp(places(rows), places(example), band=len(rows) + len(example))).T
        distance = np.linalg.norm(places(rows[i]) - places(example[j]), axis=1)
        cosine = (directions(rows[i]) * directions(example[j])).sum(axis=1)
        np.maximum.at(reach, i, distance)
        np.maximum.at(angle, i, np.where(directions(example[j]).any(axis=1), np.arccos(cosine.clip(-1, 1)), 0))
        np.maximum.at(cost, i, distance.cumsum())
        np.add.at(transitions, (i[1:], (np.diff(i) == 0) + 2 * (np.diff(j) == 0)), 1)

    lone = settings.forms and len(examples) == 1
    margin = settings.position_margin / PAPER_LINES * (LONE_POSITION if lone else 1)
    angle += math.radians(settings.direction_margin) * (LONE_DIRECTION if lone else 1)
    rows["reach"] = reach + margin + 1e-9
    stumped = directions(rows).any(axis=1) & (angle < math.pi)
    rows["least_cosine"] = np.where(stumped, np.cos(angle) - 1e-9, -2)
    allowance = COST_MARGIN * margin * np.arange(1, len(rows) + 1)
    rows["most_cost"] = cost + allowance + 1e-9 if settings.prune_by_cost else np.inf
    _, stays, climbs = transitions.T
    for name, counts in [("stay", stays), ("climb", climbs)]:
        probability = (_nearby(counts) + 1) / (_nearby(transitions.sum(axis=1)) + 3)
        rows[name] = np.where((probability < settings.least_transition) & (counts == 0), np.inf, 0)


def _nearby(counts: Floats) -> Floats:
    return np.asarray(np.convolve(np.pad(counts, TRANSITION_WINDOW // 2), np.ones(TRANSITION_WINDOW), mode="valid"))
