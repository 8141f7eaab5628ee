"""Measures how a stretch of the path differs from a template, and how it stands in the motion around it."""

import math
from typing import Any

import numpy as np

from spotting.arrays import Floats, Ints, Records
from spotting.kernels import kernel, norm
from spotting.motion.align import BAND, warp, warped_distance
from spotting.motion.outline import POINTS, headings, outline, turning
from spotting.spotters.shape.strokes.bustle import bustle_before
from spotting.spotters.shape.strokes.stretch import partners, stretched
from spotting.spotters.shape.strokes.templates import FRACTIONS, Templates
from spotting.spotters.shape.strokes.timing import STEP, clock, longest_pause, set_off
from spotting.track import USUAL_PALM

# What each measure means is said where it is taken. `weights.json` has a row of weights for each, in this order.
MEASURES = [
    *("position", "direction", "fitted", "fitted_direction", "worst", "head", "tail", "tilt", "distortion"),
    *("rhythm", "stall", "size", "time", "radius", "duration", "wiggle", "extra_turning", "pause", "extra_pause"),
    *("stride", "turning", "length", "vertical", "downward", "lone_take", "spread", "fraction"),
    *("slow_start", "slow_end", "busy_1s", "busy_4s", "run_up", "wind_up", "fall", "run_on", "onward"),
    *("briskest", "bustle", "long_bustle"),
]
MEASURE_FIELDS = np.dtype([(name, float) for name in MEASURES])
Measures = Any  # one record of those

LOOK_AHEAD_S = 0.1  # how long the hand is watched after a gesture's end; it adds to every delay
# added before a log, so that tiny values make no great one
FLOOR_SHARE = 0.02
FLOOR_S = 0.05
FLOOR_TURNING = 2.0
# log paces; beyond these a rest is a rest
SLOWEST_START = 2.0
SLOWEST_END = 1.5
QUICKEST = -1.0
RESTED = 4  # times a match's pace, from which the hand had no run-up


@kernel
def measure(
    steps: Records, templates: Templates, found: Records, speeds: Floats, explained: float
) -> tuple[Floats, Records]:
    """The start time and the measures of each match that ends at the last step, but for those of `measure_after`.

    Motion up to the time `explained` was a reported gesture, so it doesn't count as other motion.
    """
    starts = np.empty(len(found))
    measures = np.zeros(len(found), MEASURE_FIELDS)
    points = np.empty((POINTS, 2))
    for row in range(len(found)):
        take = found[row]["take"]
        part = found[row]["part"]
        start = len(steps) - 1 - found[row]["length"]
        starts[row] = set_off(steps[start:])
        radius = outline(steps[start:], points)
        directions = headings(points)
        times = clock(steps[start:])
        partner = _form(measures[row], points, directions, templates.points[take, part])
        _rhythm(measures[row], times, templates.clocks[take, part], partner)
        _scale(measures[row], steps[start:], radius, directions, times[-1], templates, take, part)
        _kind(measures[row], templates, take, part)
        _before(measures[row], steps, start, times[-1], explained)
        m = measures[row]
        speed = STEP * found[row]["length"] / times[-1] / USUAL_PALM
        m.briskest, m.bustle, m.long_bustle = bustle_before(speeds, starts[row], explained, speed)
    return starts, measures


@kernel
def _form(m: Measures, points: Floats, directions: Floats, taught: Floats) -> Ints:
    """Distances in radii, before and after fitting a stretch. Returns the partner of each taught point."""
    table = warp(taught, points, BAND)
    m.position = table[-1, -1] / POINTS
    m.direction = warped_distance(headings(taught), directions)
    fitted, m.tilt, m.distortion = stretched(taught, points, partners(table))
    table = warp(fitted, points, BAND)
    m.fitted = table[-1, -1] / POINTS
    m.fitted_direction = warped_distance(headings(fitted), directions)
    m.head = _distance(fitted[0], points[0])
    m.tail = _distance(fitted[-1], points[-1])
    partner = partners(table)
    for i in range(POINTS):
        m.worst = max(m.worst, _distance(fitted[i], points[partner[i]]))
    return partner


@kernel
def _distance(a: Floats, b: Floats) -> float:
    return norm(a[0] - b[0], a[1] - b[1])


@kernel
def _rhythm(m: Measures, times: Floats, taught: Floats, partner: Ints) -> None:
    """How far the timing differs along the way, and how much slower than taught the slowest place is."""
    stall = 1.0
    for i, j in enumerate(partner):
        m.rhythm += abs(taught[i] / taught[-1] - times[j] / times[-1]) / POINTS
        if min(i, j) >= 3 and max(i, j) < POINTS - 3:
            share = (times[j + 2] - times[j - 2]) / times[-1]
            taught_share = (taught[i + 2] - taught[i - 2]) / taught[-1]
            stall = max(stall, (share + FLOOR_SHARE) / (taught_share + FLOOR_SHARE))
    m.stall = math.log(stall)


@kernel
def _scale(
    m: Measures,
    steps: Records,
    radius: float,
    directions: Floats,
    seconds: float,
    taught: Templates,
    take: int,
    part: int,
) -> None:
    """Size and duration as logs, against the takes and outright; detours, pauses and leaps."""
    size = math.log(radius / taught.radius[take, part])
    m["size"] = size + taught.oversize[take]
    m.time = math.log(seconds / taught.clocks[take, part, -1]) + taught.overtime[take]
    m.radius = math.log(radius)
    m.duration = math.log(seconds + FLOOR_S)
    m.wiggle = math.log((len(steps) - 1) / taught.steps[take, part]) - size
    m.extra_turning = math.log((FLOOR_TURNING + turning(directions)) / (FLOOR_TURNING + taught.turning[take, part]))
    m.pause = longest_pause(steps)
    m.extra_pause = max(m.pause - taught.pause[take], 0.0)
    m.stride = min(steps["stride"][1:].max() / (STEP * (len(steps) - 1)), 1.0)


@kernel
def _kind(m: Measures, taught: Templates, take: int, part: int) -> None:
    """How often such a template happens by chance, as simple and vertical ones do; and how exact the takes are."""
    points = taught.points[take, part]
    length = STEP * taught.steps[take, part] / taught.radius[take, part]
    m.turning = math.log1p(taught.turning[take, part])
    m.length = math.log(length)
    m.downward = (points[-1, 1] - points[0, 1]) / length
    m.vertical = abs(m.downward)
    m.lone_take = taught.siblings[take] == 1
    m.spread = taught.spread[take]
    m.fraction = FRACTIONS[part]


@kernel
def _before(m: Measures, steps: Records, start: int, seconds: float, explained: float) -> None:
    """People slow down at a gesture's ends, and seldom make one in the thick of other motion."""
    last = len(steps) - 1
    length = last - start
    pace = seconds / length
    reach = 1 + length // 16
    first = max(start - reach, 0)
    start_pace = (steps[start + reach].t - steps[first].t) / (start + reach - first) if first else np.inf
    end_pace = (steps[last].t - steps[last - reach].t) / reach
    m.slow_start = min(max(math.log((start_pace + 1e-4) / pace), QUICKEST), SLOWEST_START)
    m.slow_end = min(max(math.log((end_pace + 1e-4) / pace), QUICKEST), SLOWEST_END)
    if start_pace < RESTED * pace:
        m.run_up = _along(steps, first, start, start, start + reach) / (STEP * reach)
    began = steps[start + 1].t
    second_ago = min(int(np.searchsorted(steps["t"], max(began - 1, explained))), start)
    seconds_ago = min(int(np.searchsorted(steps["t"], max(began - 4, explained))), start)
    m.busy_1s = math.log1p((start - second_ago) / length)
    m.busy_4s = math.log1p((start - seconds_ago) / length)
    m.wind_up = math.tanh(_along(steps, second_ago, start, start, last) / (STEP * length))
    m.fall = math.tanh((steps[start].y - steps[second_ago].y) / (STEP * length))


@kernel
def _along(steps: Records, a: int, b: int, c: int, d: int) -> float:
    """How far the move from step a to b goes in the direction from c to d."""
    dx = steps[d].x - steps[c].x
    dy = steps[d].y - steps[c].y
    moved = (steps[b].x - steps[a].x) * dx + (steps[b].y - steps[a].y) * dy
    return float(moved / (norm(dx, dy) + 1e-9))


@kernel
def measure_after(steps: Records, end: int, lengths: Ints, starts: Floats, measures: Records) -> None:
    """For matches that ended at step `end`: how far the hand ran on, and how far straight on."""
    last = int(np.searchsorted(steps["t"], steps[end].t + LOOK_AHEAD_S, side="right")) - 1
    for row, length in enumerate(lengths):
        usual = length * LOOK_AHEAD_S / max(steps[end].t - starts[row], LOOK_AHEAD_S) + 0.5
        onward = _along(steps, end, last, max(end - 1 - length // 10, 0), end) / STEP
        measures[row].run_on = math.log1p((last - end) / usual)
        measures[row].onward = math.tanh(onward / usual)
