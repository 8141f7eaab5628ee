"""What `shape` derives from the takes: an outline of each, and of its beginnings."""

import math
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints, kernel
from spotting.shape.outline import POINTS, STEP, clock, headings, longest_pause, outline, turning
from spotting.steps import steps_of
from spotting.vocabulary import Vocabulary

# How much of the take each of its templates covers. The last is the whole; the rest are prefixes.
FRACTIONS = np.array([0.2, 0.3, 0.42, 0.54, 0.66, 0.78, 0.9, 1.0])
WHOLE = len(FRACTIONS) - 1


class Templates(NamedTuple):
    """Arrays indexed by take and then by fraction. Takes of one gesture are neighbours."""

    gesture: Ints  # (takes,)
    points: Floats  # (takes, fractions, POINTS, 2)
    directions: Floats  # likewise
    clocks: Floats  # (takes, fractions, POINTS), seconds
    steps: Floats  # (takes, fractions)
    radius: Floats  # frame heights
    turning: Floats  # radians
    pause: Floats  # (takes,), seconds
    # (takes,): the log ratios of each take's radius and duration to its gesture's geometric means
    oversize: Floats
    overtime: Floats
    siblings: Floats  # (takes,): how many takes its gesture has


def make_templates(vocabulary: Vocabulary) -> Templates:
    counts = np.array([len(takes) for takes in vocabulary.gestures.values()], dtype=np.int64)
    gesture = np.repeat(np.arange(len(counts)), counts)
    shape = (len(gesture), len(FRACTIONS))
    templates = Templates(
        gesture,
        points=np.zeros((*shape, POINTS, 2)),
        directions=np.zeros((*shape, POINTS, 2)),
        clocks=np.zeros((*shape, POINTS)),
        steps=np.zeros(shape),
        radius=np.zeros(shape),
        turning=np.zeros(shape),
        pause=np.zeros(len(gesture)),
        oversize=np.zeros(len(gesture)),
        overtime=np.zeros(len(gesture)),
        siblings=counts[gesture].astype(float),
    )
    for index, (_, _, take) in enumerate(vocabulary.takes()):
        _fill(templates, index, steps_of(take, STEP))
    for excess, value in [
        (templates.oversize, np.log(templates.radius[:, WHOLE])),
        (templates.overtime, np.log(templates.clocks[:, WHOLE, -1])),
    ]:
        excess[:] = value - np.bincount(gesture, value)[gesture] / templates.siblings
    return templates


@kernel
def _fill(templates: Templates, take: int, steps: Floats) -> None:
    templates.pause[take] = longest_pause(steps)
    for part, fraction in enumerate(FRACTIONS):
        stretch = steps[: 1 + math.ceil(fraction * (len(steps) - 1))]
        templates.radius[take, part] = outline(stretch, templates.points[take, part])
        templates.directions[take, part] = headings(templates.points[take, part])
        templates.clocks[take, part] = clock(stretch)
        templates.steps[take, part] = len(stretch) - 1
        templates.turning[take, part] = turning(templates.directions[take, part])
