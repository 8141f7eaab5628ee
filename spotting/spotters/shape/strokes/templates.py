"""What `shape` derives from the takes: an outline of each, and of its beginnings."""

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
FRACTIONS = np.array([0.2, 0.3, 0.42, 0.54, 0.66, 0.78, 0.9, 1.0])
WHOLE = len(FRACTIONS) - 1
WIDEST_SPREAD = 1.0  # two forms of a gesture can differ without limit


class Templates(NamedTuple):
    """Arrays indexed by take and then by fraction. After the vocabulary's own takes come its loops, begun elsewhere."""

    source: Ints  # (takes,): which of the vocabulary's takes it is, or is made from
    gesture: Ints  # (takes,)
    points: Floats  # (takes, fractions, POINTS, 2)
    directions: Floats  # likewise
    clocks: Floats  # (takes, fractions, POINTS), seconds
    steps: Records  # (takes, fractions)
    radius: Floats  # frame heights
    turning: Floats  # radians
    pause: Floats  # (takes,), seconds
    # (takes,): the log ratios of each take's radius and duration to its gesture's geometric means
    oversize: Floats
    overtime: Floats
    siblings: Floats  # (takes,): how many takes its gesture has
    spread: Floats  # (takes,): how unlike each other its gesture's takes are

    def only(self, takes: Ints) -> "Templates":
        some = Templates._make(field[takes] for field in self)
        return some._replace(gesture=np.unique(some.gesture, return_inverse=True)[1])


def make_templates(vocabulary: Vocabulary) -> Templates:
    counts = np.array([len(takes) for takes in vocabulary.gestures.values()], dtype=np.int64)
    taught = np.repeat(np.arange(len(counts)), counts)
    paths = list(enumerate(steps_of(take, STEP) for *_, take in vocabulary.takes()))
    loops: dict[int, list[tuple[int, Records]]] = {}  # of each gesture's first take that is one
    for n, steps in paths:
        loops[taught[n]] = loops.get(taught[n]) or [(n, other) for other in started_elsewhere(steps)]
    paths += [loop for some in loops.values() for loop in some]
    source = np.array([n for n, _ in paths], dtype=np.int64)
    gesture = taught[source]
    shape = (len(gesture), len(FRACTIONS))
    templates = Templates(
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
        siblings=counts[gesture].astype(float),
    )
    for index, (_, steps) in enumerate(paths):
        _fill(templates, index, steps)
    for excess, value in [
        (templates.oversize, np.log(templates.radius[:, WHOLE])),
        (templates.overtime, np.log(templates.clocks[:, WHOLE, -1])),
    ]:
        excess[:] = value - np.bincount(taught, value[: len(taught)])[gesture] / templates.siblings
    for n, (last, count) in enumerate(zip(counts.cumsum(), counts, strict=True)):
        templates.spread[gesture == n] = _spread(np.ascontiguousarray(templates.points[last - count : last, WHOLE]))
    return templates


@kernel
def _spread(outlines: Floats) -> float:
    total = 0.0
    for n in range(1, len(outlines)):
        total += min(unlikeness(outlines[n - 1], outlines[n]), WIDEST_SPREAD)
    return total / max(len(outlines) - 1, 1)


@kernel
def _fill(templates: Templates, take: int, steps: Records) -> None:
    templates.pause[take] = longest_pause(steps)
    for part, fraction in enumerate(FRACTIONS):
        stretch = steps[: 1 + math.ceil(fraction * (len(steps) - 1))]
        templates.radius[take, part] = outline(stretch, templates.points[take, part])
        templates.directions[take, part] = headings(templates.points[take, part])
        templates.clocks[take, part] = clock(stretch)
        templates.steps[take, part] = len(stretch) - 1
        templates.turning[take, part] = turning(templates.directions[take, part])
