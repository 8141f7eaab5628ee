"""Measures how a stretch of the path differs from a template, and how it stands in the motion around it."""

import math

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel, norm
from spotting.shape.align import partners, stretched, warp
from spotting.shape.outline import (
    POINTS,
    STEP,
    clock,
    headings,
    longest_pause,
    outline,
    set_off,
    turning,
)
from spotting.shape.templates import FRACTIONS, Templates
from spotting.steps import STRIDE, T, X, Y

# In the order in which the functions below return them.
FORM = ["position", "direction", "fitted", "fitted_direction", "worst", "head", "tail", "tilt", "distortion"]
FORM += ["rhythm", "stall"]
SCALE = ["size", "time", "radius", "duration", "wiggle", "extra_turning", "pause", "extra_pause", "stride"]
KIND = ["turning", "length", "vertical", "downward", "lone_take", "spread", "fraction"]
BEFORE = ["slow_start", "slow_end", "busy_1s", "busy_4s", "run_up", "wind_up", "fall"]
AFTER = ["run_on", "onward"]
MEASURES = FORM + SCALE + KIND + BEFORE + AFTER
COUNT = len(MEASURES)

LOOK_AHEAD_S = 0.1  # how long the hand is watched after a gesture's end; it adds to every delay


@kernel
def measure(steps: Floats, templates: Templates, found: Ints, explained: float) -> tuple[Floats, Floats]:
    """For each (take, part, length) that ends at the last step, its start time and MEASURES, less AFTER.

    Motion up to the time `explained` was a reported gesture, so it doesn't count as fidgeting.
    """
    starts, result = np.empty(len(found)), np.zeros((len(found), COUNT))
    points = np.empty((POINTS, 2))
    for row in range(len(found)):
        take, part, length = found[row]
        start = len(steps) - 1 - length
        starts[row], radius = set_off(steps[start:]), outline(steps[start:], points)
        directions, times = headings(points), clock(steps[start:])
        values = (
            _form(points, directions, times, templates, take, part)
            + _scale(steps[start:], radius, directions, times[-1], templates, take, part)
            + _kind(templates, take, part)
            + _before(steps, start, times[-1], explained)
        )
        for column, value in enumerate(values):
            result[row, column] = value
    return starts, result


@kernel
def _form(
    points: Floats, directions: Floats, times: Floats, templates: Templates, take: int, part: int
) -> tuple[float, ...]:
    """Distances in radii, before and after fitting a stretch; and how the timing differs along the way."""
    taught, taught_times = templates.points[take, part], templates.clocks[take, part]
    table = warp(taught, points)
    fitted, tilt, distortion = stretched(taught, points, partners(table))
    fitted_table = warp(fitted, points)
    partner = partners(fitted_table)
    worst = rhythm = stall = 0.0
    for i in range(POINTS):
        j = partner[i]
        worst = max(worst, _distance(fitted[i], points[j]))
        rhythm += abs(taught_times[i] / taught_times[-1] - times[j] / times[-1]) / POINTS
        if min(i, j) >= 3 and max(i, j) < POINTS - 3:
            taught_share = (taught_times[i + 2] - taught_times[i - 2]) / taught_times[-1]
            stall = max(stall, ((times[j + 2] - times[j - 2]) / times[-1] + 0.02) / (taught_share + 0.02))
    return (
        table[-1, -1] / POINTS,
        warp(templates.directions[take, part], directions)[-1, -1] / POINTS,
        fitted_table[-1, -1] / POINTS,
        warp(headings(fitted), directions)[-1, -1] / POINTS,
        worst,
        _distance(fitted[0], points[0]),
        _distance(fitted[-1], points[-1]),
        tilt,
        distortion,
        rhythm,
        math.log(max(stall, 1)),
    )


@kernel
def _distance(a: Floats, b: Floats) -> float:
    return norm(a[0] - b[0], a[1] - b[1])


@kernel
def _scale(
    steps: Floats,
    radius: float,
    directions: Floats,
    seconds: float,
    templates: Templates,
    take: int,
    part: int,
) -> tuple[float, ...]:
    """Size and duration as logs, against the takes and outright; detours, pauses and leaps."""
    size = math.log(radius / templates.radius[take, part])
    pause = longest_pause(steps)
    return (
        size + templates.oversize[take],
        math.log(seconds / templates.clocks[take, part, -1]) + templates.overtime[take],
        math.log(radius),
        math.log(seconds + 0.05),
        math.log((len(steps) - 1) / templates.steps[take, part]) - size,
        math.log((2 + turning(directions)) / (2 + templates.turning[take, part])),
        pause,
        max(pause - templates.pause[take], 0.0),
        min(steps[1:, STRIDE].max() / (STEP * (len(steps) - 1)), 1.0),
    )


@kernel
def _kind(templates: Templates, take: int, part: int) -> tuple[float, ...]:
    """How often such a template happens by chance, as simple and vertical ones do; and how exact the takes are."""
    points = templates.points[take, part]
    length = STEP * templates.steps[take, part] / templates.radius[take, part]
    drop = (points[-1, 1] - points[0, 1]) / length
    lone = 1.0 if templates.siblings[take] == 1 else 0.0
    turns = math.log1p(templates.turning[take, part])
    return turns, math.log(length), abs(drop), drop, lone, templates.spread[take], FRACTIONS[part]


@kernel
def _before(steps: Floats, start: int, seconds: float, explained: float) -> tuple[float, ...]:
    """People slow down at a gesture's ends, and seldom make one in the thick of other motion."""
    last = len(steps) - 1
    length = last - start
    pace = seconds / length
    reach = 1 + length // 16
    first = max(start - reach, 0)
    start_pace = (steps[start + reach, T] - steps[first, T]) / (start + reach - first) if first else np.inf
    end_pace = (steps[last, T] - steps[last - reach, T]) / reach
    began = steps[start + 1, T]
    second_ago = min(int(np.searchsorted(steps[:, T], max(began - 1, explained))), start)
    seconds_ago = min(np.searchsorted(steps[:, T], max(began - 4, explained)), start)
    run_up = _along(steps, first, start, start, start + reach) / (STEP * reach)
    return (
        min(max(math.log((start_pace + 1e-4) / pace), -1.0), 2.0),
        min(max(math.log((end_pace + 1e-4) / pace), -1.0), 1.5),
        math.log1p((start - second_ago) / length),
        math.log1p((start - seconds_ago) / length),
        run_up if start_pace < 4 * pace else 0.0,
        math.tanh(_along(steps, second_ago, start, start, last) / (STEP * length)),
        math.tanh((steps[start, Y] - steps[second_ago, Y]) / (STEP * length)),
    )


@kernel
def _along(steps: Floats, a: int, b: int, c: int, d: int) -> float:
    """How far the move from step a to b goes in the direction from c to d."""
    dx, dy = steps[d, X] - steps[c, X], steps[d, Y] - steps[c, Y]
    moved = (steps[b, X] - steps[a, X]) * dx + (steps[b, Y] - steps[a, Y]) * dy
    return float(moved / (norm(dx, dy) + 1e-9))


@kernel
def measure_after(steps: Floats, end: int, lengths: Ints, starts: Floats, measures: Floats) -> None:
    """Fill in AFTER for matches that ended at step `end`: how far the hand ran on, and how far straight on."""
    last = int(np.searchsorted(steps[:, T], steps[end, T] + LOOK_AHEAD_S, side="right")) - 1
    for row, length in enumerate(lengths):
        usual = length * LOOK_AHEAD_S / max(steps[end, T] - starts[row], LOOK_AHEAD_S) + 0.5
        onward = _along(steps, end, last, max(end - 1 - length // 10, 0), end) / STEP
        measures[row, -2] = math.log1p((last - end) / usual)
        measures[row, -1] = math.tanh(onward / usual)
