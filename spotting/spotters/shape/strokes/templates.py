"""What the stroke finder derives from the takes: an outline of each, and of its beginnings."""

import math
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints, Records
from spotting.kernels import kernel
from spotting.motion.align import unlikeness
from spotting.motion.outline import POINTS, headings, outline, turning
from spotting.motion.steps import steps_of
from spotting.spotters.shape.strokes.loops import started_elsewhere
from spotting.spotters.shape.strokes.timing import STEP, clock, longest_pause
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
    directions: Floats  # (takes, fractions, POINTS, 2): the unit direction at each point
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


class _Path(NamedTuple):
    """The steps that one take's templates are made from."""

    source: int  # which of the vocabulary's takes they come from
    steps: Records


def make_templates(vocabulary: Vocabulary) -> StrokeTemplates:
    """Return the templates of every take in a vocabulary of strokes, and of its loops begun elsewhere."""
    take_counts = np.array([len(takes) for takes in vocabulary.gestures.values()], dtype=np.int64)
    gesture_of_take = np.repeat(np.arange(len(take_counts)), take_counts)
    paths = [_Path(n, steps_of(take, STEP)) for n, (_, _, take) in enumerate(vocabulary.takes())]
    paths += _loops_begun_elsewhere(paths, gesture_of_take)
    source = np.array([path.source for path in paths], dtype=np.int64)
    gesture = gesture_of_take[source]
    shape = (len(gesture), len(FRACTIONS))
    templates = StrokeTemplates(
        source,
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
        spread=np.zeros(len(gesture)),
        take_count=take_counts[gesture].astype(float),
    )
    for index, path in enumerate(paths):
        _fill(templates, index, path.steps)

    def above_gesture_mean(values: Floats) -> Floats:
        """Subtract from each value the mean of its gesture's own takes, which leaves out the loops made from them."""
        sums = np.bincount(gesture_of_take, values[: len(gesture_of_take)])
        return values - sums[gesture] / templates.take_count

    templates.oversize[:] = above_gesture_mean(np.log(templates.radius[:, WHOLE]))
    templates.overtime[:] = above_gesture_mean(np.log(templates.clocks[:, WHOLE, -1]))
    for n, (end, count) in enumerate(zip(take_counts.cumsum(), take_counts, strict=True)):
        outlines = np.ascontiguousarray(templates.points[end - count : end, WHOLE])
        templates.spread[gesture == n] = _spread(outlines)
    return templates


def _loops_begun_elsewhere(paths: list[_Path], gesture_of_take: Ints) -> list[_Path]:
    """Return, for each gesture's first take that is a round loop, the copies of it that begin elsewhere."""
    loops: dict[int, list[_Path]] = {}
    for source, steps in paths:
        gesture = gesture_of_take[source]
        if not loops.get(gesture):
            loops[gesture] = [_Path(source, other) for other in started_elsewhere(steps)]
    return [loop for of_gesture in loops.values() for loop in of_gesture]


@kernel
def _spread(outlines: Floats) -> float:
    """Return the mean distance between each of a gesture's outlines and the next."""
    total = 0.0
    for n in range(1, len(outlines)):
        total += min(unlikeness(outlines[n - 1], outlines[n]), WIDEST_SPREAD)
    return total / max(len(outlines) - 1, 1)


@kernel
def _fill(templates: StrokeTemplates, take: int, steps: Records) -> None:
    """Fill in what the templates of one take have from its steps alone."""
    templates.pause[take] = longest_pause(steps)
    for part, fraction in enumerate(FRACTIONS):
        stretch = steps[: 1 + math.ceil(fraction * (len(steps) - 1))]
        templates.radius[take, part] = outline(stretch, templates.points[take, part])
        templates.directions[take, part] = headings(templates.points[take, part])
        templates.clocks[take, part] = clock(stretch)
        templates.steps[take, part] = len(stretch) - 1
        templates.turning[take, part] = turning(templates.directions[take, part])
