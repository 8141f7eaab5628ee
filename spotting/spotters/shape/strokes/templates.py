"""What the stroke finder derives from the takes: an outline of each, and of its beginnings."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints, Records
from spotting.kernels import copy_into, kernel
from spotting.memo import memoized
from spotting.motion.align import outline_distance
from spotting.motion.outline import POINTS, headings, outline, turning
from spotting.motion.steps import steps_of
from spotting.spotters.shape.strokes.loops import started_elsewhere
from spotting.spotters.shape.strokes.timing import STEP, clock, longest_pause
from spotting.track import Track
from spotting.vocabulary import Vocabulary

# How much of the take each of its templates covers. The last is the whole; the rest are prefixes.
# An index into this array is called a `part`.
FRACTIONS = np.array([0.2, 0.3, 0.42, 0.54, 0.66, 0.78, 0.9, 1.0])
WHOLE = len(FRACTIONS) - 1
WIDEST_SPREAD = 1.0  # caps the distance between two takes, since two forms of a gesture can differ without limit


class StrokeTemplates(NamedTuple):
    """All the strokes' templates, as arrays that are indexed by take and then by fraction.

    After the vocabulary's own takes come its loops, begun elsewhere, which count as takes here.
    """

    source: Ints  # (takes,): which of the vocabulary's takes it is, or is made from
    gesture: Ints  # (takes,): the number of its gesture
    points: Floats  # (takes, fractions, POINTS, 2): the outline
    directions: Floats  # (takes, POINTS, 2): the unit direction at each point of the whole take
    clocks: Floats  # (takes, fractions, POINTS): the seconds of motion up to each point
    steps: Floats  # (takes, fractions): the length in steps
    radius: Floats  # (takes, fractions): frame heights
    turning: Floats  # (takes, fractions): radians
    pause: Floats  # (takes,): the seconds of the longest pause
    oversize: Floats  # (takes,): the log ratio of its radius to the geometric mean of its gesture's takes
    overtime: Floats  # (takes,): the same for its duration
    take_count: Floats  # (takes,): how many takes its gesture has
    spread: Floats  # (takes,): how unlike each other its gesture's takes are

    def only(self, takes: Ints) -> "StrokeTemplates":
        """Return the templates of these takes, with their gestures numbered afresh from 0."""
        chosen = StrokeTemplates._make(field[takes] for field in self)
        _, renumbered = np.unique(chosen.gesture, return_inverse=True)
        return chosen._replace(gesture=renumbered)


def make_templates(vocabulary: Vocabulary) -> StrokeTemplates:
    """Return the templates of every take in a vocabulary of strokes, and of its loops begun elsewhere."""
    own = []
    loops = []
    first_take = 0
    for gesture, takes in enumerate(vocabulary.gestures.values()):
        templates = _templates_of_gesture(list(takes.values()))
        templates = templates._replace(source=templates.source + first_take, gesture=templates.gesture + gesture)
        own.append([field[: len(takes)] for field in templates])
        loops.append([field[len(takes) :] for field in templates])
        first_take += len(takes)
    return StrokeTemplates._make(map(np.concatenate, zip(_blank_templates(0), *own, *loops, strict=True)))


@memoized
def _templates_of_gesture(takes: list[Track]) -> StrokeTemplates:
    """Return one gesture's templates, as if it were the vocabulary's only one."""
    paths = [steps_of(take, STEP) for take in takes]
    sources = list(range(len(takes)))
    for source in range(len(takes)):
        if loops := started_elsewhere(paths[source]):  # only the first take that is a round loop gets such copies
            paths += loops
            sources += [source] * len(loops)
            break
    templates = _blank_templates(len(paths))
    for index, steps in enumerate(paths):
        _fill(templates, index, steps)
    own = slice(len(takes))
    log_radii = np.log(templates.radius[:, WHOLE])
    log_durations = np.log(templates.clocks[:, WHOLE, -1])
    templates.source[:] = sources
    templates.oversize[:] = log_radii - log_radii[own].mean()
    templates.overtime[:] = log_durations - log_durations[own].mean()
    templates.take_count[:] = len(takes)
    templates.spread[:] = _spread(templates.points[own, WHOLE])
    return templates


def _blank_templates(count: int) -> StrokeTemplates:
    shape = (count, len(FRACTIONS))
    return StrokeTemplates(
        source=np.zeros(count, np.int64),
        gesture=np.zeros(count, np.int64),
        points=np.zeros((*shape, POINTS, 2)),
        directions=np.zeros((count, POINTS, 2)),
        clocks=np.zeros((*shape, POINTS)),
        steps=np.zeros(shape),
        radius=np.zeros(shape),
        turning=np.zeros(shape),
        pause=np.zeros(count),
        oversize=np.zeros(count),
        overtime=np.zeros(count),
        take_count=np.zeros(count),
        spread=np.zeros(count),
    )


def _spread(outlines: Floats) -> float:
    """Return the mean distance between each of a gesture's outlines and the next."""
    distances = [min(outline_distance(one, following), WIDEST_SPREAD) for one, following in pairwise(outlines)]
    return sum(distances) / max(len(distances), 1)


@kernel
def _fill(templates: StrokeTemplates, take: int, steps: Records) -> None:
    """Fill in what the templates of one take have from its steps alone."""
    templates.pause[take] = longest_pause(steps)
    for part, fraction in enumerate(FRACTIONS):
        stretch = steps[: 1 + math.ceil(fraction * (len(steps) - 1))]
        templates.radius[take, part] = outline(stretch, templates.points[take, part])
        directions = headings(templates.points[take, part])
        if part == WHOLE:
            copy_into(templates.directions[take].ravel(), directions.ravel())
        copy_into(templates.clocks[take, part], clock(stretch))
        templates.steps[take, part] = len(stretch) - 1
        templates.turning[take, part] = turning(directions)
