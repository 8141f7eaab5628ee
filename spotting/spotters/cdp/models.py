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

FEATURE_FIELDS = ["x", "y", "dx", "dy"]  # the fields that a model's rows copy from its take's frames
PAPER_FRAME_LINES = 240  # the height in pixels of the paper's frames, in which the position margin is given
# A form's only take has no other to learn from, so its every τ is zero. These factors widen its margins.
LONE_POSITION_FACTOR = 1.5
LONE_DIRECTION_FACTOR = 2.4
TRANSITION_WINDOW = 9  # model frames over which transitions are counted, since three takes give few
COST_MARGIN = 0.47  # the share of the position margin that the classifier on cumulative cost allows for each frame
EPSILON = 1e-9  # slack in each classifier, so that rounding can't prune the very example that set it
ANY_COSINE = -2  # lower than every cosine, so that any direction passes

DIAGONAL, STAY, CLIMB = range(3)  # the transitions into cell (i, j): from (i − 1, j − 1), (i, j − 1) and (i − 1, j)


@dataclass(frozen=True)
class Models(Shared):
    """All models' frames, one after another."""

    rows: Records  # with ROW_FIELDS
    offsets: Ints  # model k has the rows from offsets[k] to offsets[k + 1]
    described: Sequence[Model]  # the models as the legend shows them

    def only(self, chosen: Ints) -> "Models":
        """Return the models with these indices. The slices in `described` still refer to the original rows."""
        described = [self.described[index] for index in chosen]
        rows = np.concatenate([self.rows[model.rows] for model in described])
        lengths = np.diff(self.offsets)[chosen]
        return Models(rows, np.append(0, lengths.cumsum()), described)


def make_models(vocabulary: Vocabulary, pruning: CdppSettings | None) -> Models:
    """Return a model for each take. With `pruning`, its classifiers are learned too."""
    blocks = [np.zeros(0, ROW_FIELDS)]
    described = []
    offsets = [0]
    direction_frames = pruning.direction_frames if pruning else 1
    for gesture, takes in vocabulary.gestures.items():
        gesture_forms = forms(takes) if pruning and pruning.forms else [takes]
        for form in gesture_forms:
            examples = {name: frames_of(take, direction_frames) for name, take in form.items()}
            for name, frames in examples.items():
                rows = np.zeros(len(frames), ROW_FIELDS)
                rows[FEATURE_FIELDS] = frames[FEATURE_FIELDS]
                if pruning:
                    others = [example for example in examples.values() if example is not frames]
                    learn_classifiers(rows, [frames, *others[: pruning.examples - 1]], pruning)
                first_row = offsets[-1]
                end_row = first_row + len(rows)
                offsets.append(end_row)
                blocks.append(rows)
                described.append(Model(gesture, name, places(frames), slice(first_row, end_row)))
    return Models(np.concatenate(blocks), np.array(offsets), described)


def learn_classifiers(rows: Records, examples: Sequence[Records], settings: CdppSettings) -> None:
    """Fill in the classifiers of one model's rows: the stumps of Eq. 2, and those on cost and transitions.

    τ(i) is the largest distance at frame i when the examples are aligned to the model, plus a margin.
    """
    max_distance = np.zeros(len(rows))
    max_angle = np.zeros(len(rows))
    max_cost = np.zeros(len(rows))
    transitions = np.zeros((len(rows), 3))  # how often each row is entered by DIAGONAL, STAY and CLIMB
    for example in examples:
        # The alignment pairs model frame i[n] with example frame j[n].
        warping_table = warp(places(rows), places(example), band=len(rows) + len(example))
        i, j = best_path(warping_table).T
        distance = np.linalg.norm(places(rows[i]) - places(example[j]), axis=1)
        example_directions = directions(example[j])
        cosine = (directions(rows[i]) * example_directions).sum(axis=1)
        angle = np.where(example_directions.any(axis=1), np.arccos(cosine.clip(-1, 1)), 0)
        transition = np.select([np.diff(i) == 0, np.diff(j) == 0], [STAY, CLIMB], default=DIAGONAL)
        np.maximum.at(max_distance, i, distance)
        np.maximum.at(max_angle, i, angle)
        np.maximum.at(max_cost, i, distance.cumsum())
        np.add.at(transitions, (i[1:], transition), 1)

    position_margin = settings.position_margin / PAPER_FRAME_LINES
    direction_margin = math.radians(settings.direction_margin)
    if settings.forms and len(examples) == 1:
        position_margin *= LONE_POSITION_FACTOR
        direction_margin *= LONE_DIRECTION_FACTOR

    rows["reach"] = max_distance + position_margin + EPSILON

    allowed_angle = max_angle + direction_margin
    has_direction_stump = directions(rows).any(axis=1) & (allowed_angle < math.pi)
    rows["least_cosine"] = np.where(has_direction_stump, np.cos(allowed_angle) - EPSILON, ANY_COSINE)

    if settings.prune_by_cost:
        allowance = COST_MARGIN * position_margin * np.arange(1, len(rows) + 1)
        rows["most_cost"] = max_cost + allowance + EPSILON
    else:
        rows["most_cost"] = np.inf

    all_counts = _window_sums(transitions.sum(axis=1))
    for name, counts in [("stay", transitions[:, STAY]), ("climb", transitions[:, CLIMB])]:
        probability = (_window_sums(counts) + 1) / (all_counts + 3)  # add-one smoothing over the three transitions
        is_pruned = (probability < settings.least_transition) & (counts == 0)
        rows[name] = np.where(is_pruned, np.inf, 0)


def _window_sums(counts: Floats) -> Floats:
    """Return for each row the sum of the counts in the TRANSITION_WINDOW rows round it."""
    padded = np.pad(counts, TRANSITION_WINDOW // 2)
    return np.asarray(np.convolve(padded, np.ones(TRANSITION_WINDOW), mode="valid"))
