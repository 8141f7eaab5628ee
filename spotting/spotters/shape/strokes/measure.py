"""Measures how a stretch of the path differs from a template, and how it stands in the motion around it."""

import math
from typing import Any

import numpy as np

from spotting.arrays import Floats, Ints, Records
from spotting.kernels import bisect_left, bisect_right, kernel, norm, subkernel
from spotting.motion.align import BAND, warp, warped_distance
from spotting.motion.outline import POINTS, headings, outline, turning
from spotting.spotters.shape.strokes.background import background_before
from spotting.spotters.shape.strokes.stretch import partners, stretched
from spotting.spotters.shape.strokes.templates import FRACTIONS, StrokeTemplates
from spotting.spotters.shape.strokes.timing import STEP, clock, longest_pause, start_time
from spotting.track import USUAL_PALM

# `weights.json` has these names, and a row of weights for each, in this order. A pace is the seconds for each step.
MEASURES = [
    # From `_measure_form`. Distances between points are in radii.
    "position",  # the mean distance between the two outlines' points, after warping
    "direction",  # the same for their directions
    "fitted",  # `position`, after the affine map that best lays the template on the match
    "fitted_direction",  # `direction`, after that map
    "worst",  # the largest distance between two paired points, after that map
    "head",  # the distance between the first points, after that map
    "tail",  # the distance between the last points, after that map
    "tilt",  # the map's rotation, in radians
    "distortion",  # how much the map widens or shears
    # From `_measure_rhythm`.
    "rhythm",  # the mean difference in the share of the duration that has passed at paired points
    "stall",  # the log of how much slower than taught the slowest place is
    # From `_measure_scale`.
    "size",  # the log ratio of the radius to that of the gesture's takes
    "time",  # the log ratio of the duration to that of the gesture's takes
    "radius",  # the log of the radius itself
    "duration",  # the log of the duration itself
    "wiggle",  # the log of how much longer than the template the path is, for its size
    "extra_turning",  # the log ratio of its turning to the template's
    "pause",  # the seconds of its longest pause
    "extra_pause",  # the seconds by which that is longer than the take's
    "stride",  # the longest leap between two samples, as a share of the length
    # From `_measure_template`. These describe the template alone.
    "turning",  # the log of one more than the radians that it turns
    "length",  # the log of its length in radii
    "vertical",  # the absolute value of `downward`
    "downward",  # how far below its start it ends, as a share of its length
    "lone_take",  # 1 if its gesture has only one take
    "spread",  # how unlike each other its gesture's takes are
    "fraction",  # how much of its take it covers
    # From `_measure_before`.
    "slow_start",  # the log ratio of the pace around the start to the match's own
    "slow_end",  # the same for the last few steps
    "busy_1s",  # how far the hand travelled in the second before, against the match's length
    "busy_4s",  # the same for the four seconds before
    "run_up",  # how far the hand's approach already went the way of the first steps
    "wind_up",  # how far the hand moved along the match's chord in the second before; negative if it drew back
    "fall",  # how far it moved down in that second
    # From `measure_after`.
    "run_on",  # how far the hand travelled after the end
    "onward",  # how far it went straight on
    # From `background_before`. Each is a log ratio to the match's speed.
    "briskest",  # the peak speed of the background motion
    "background",  # its RMS speed over the shorter period
    "long_background",  # its RMS speed over the longer period
]
MEASURE_FIELDS = np.dtype([(name, float) for name in MEASURES])
Measures = Any  # one record of MEASURE_FIELDS

LOOK_AHEAD_S = 0.1  # how long the hand is watched after a gesture's end; it adds to every delay
# These are added before a log is taken, so that tiny values make no great one.
FLOOR_SHARE = 0.02  # of a duration
FLOOR_S = 0.05
FLOOR_TURNING = 2.0  # radians
# These bound the log ratios of paces, since beyond them a rest is a rest.
SLOWEST_START = 2.0
SLOWEST_END = 1.5
QUICKEST = -1.0  # at either end
RESTED = 4  # if the pace around the start is so many times the match's, the hand had no run-up


@kernel
def measure(
    steps: Records, templates: StrokeTemplates, found: Records, speeds: Floats, reported_until: float
) -> tuple[Floats, Records]:
    """Return the start time and the measures of each match that ends at the last step, but for `measure_after`'s.

    `speeds` are those of the background motion. Motion up to the time `reported_until` was a reported gesture,
    so it doesn't count as other motion.
    """
    starts = np.empty(len(found))
    measures = np.zeros(len(found), MEASURE_FIELDS)
    points = np.empty((POINTS, 2))
    for row in range(len(found)):
        take = found[row]["take"]
        part = found[row]["part"]
        start = len(steps) - 1 - found[row]["length"]
        starts[row] = start_time(steps[start:])
        radius = outline(steps[start:], points)
        directions = headings(points)
        times = clock(steps[start:])
        partner = _measure_form(measures[row], points, directions, templates.points[take, part])
        _measure_rhythm(measures[row], times, templates.clocks[take, part], partner)
        _measure_scale(measures[row], steps[start:], radius, directions, times[-1], templates, take, part)
        _measure_template(measures[row], templates, take, part)
        _measure_before(measures[row], steps, start, times[-1], reported_until)
        record = measures[row]
        speed = STEP * found[row]["length"] / times[-1] / USUAL_PALM
        record.briskest, record.background, record.long_background = background_before(
            speeds, starts[row], reported_until, speed
        )
    return starts, measures


@subkernel
def _measure_form(record: Measures, points: Floats, directions: Floats, taught: Floats) -> Ints:
    """Fill in the outlines' distances, before and after an affine fit. Return each taught point's partner."""
    table = warp(taught, points, BAND)
    record.position = table[-1, -1] / POINTS
    record.direction = warped_distance(headings(taught), directions)
    fitted, record.tilt, record.distortion = stretched(taught, points, partners(table))
    table = warp(fitted, points, BAND)
    record.fitted = table[-1, -1] / POINTS
    record.fitted_direction = warped_distance(headings(fitted), directions)
    record.head = _distance(fitted[0], points[0])
    record.tail = _distance(fitted[-1], points[-1])
    partner = partners(table)
    for i in range(POINTS):
        record.worst = max(record.worst, _distance(fitted[i], points[partner[i]]))
    return partner


@subkernel
def _distance(a: Floats, b: Floats) -> float:
    return norm(a[0] - b[0], a[1] - b[1])


@subkernel
def _measure_rhythm(record: Measures, times: Floats, taught: Floats, partner: Ints) -> None:
    """Fill in how far the timing differs along the way, and how much slower than taught the slowest place is."""
    stall = 1.0
    for i, j in enumerate(partner):
        record.rhythm += abs(taught[i] / taught[-1] - times[j] / times[-1]) / POINTS
        if min(i, j) >= 3 and max(i, j) < POINTS - 3:
            share = (times[j + 2] - times[j - 2]) / times[-1]
            taught_share = (taught[i + 2] - taught[i - 2]) / taught[-1]
            stall = max(stall, (share + FLOOR_SHARE) / (taught_share + FLOOR_SHARE))
    record.stall = math.log(stall)


@subkernel
def _measure_scale(
    record: Measures,
    steps: Records,
    radius: float,
    directions: Floats,
    seconds: float,
    taught: StrokeTemplates,
    take: int,
    part: int,
) -> None:
    """Fill in size and duration as logs, against the takes and outright; and detours, pauses and leaps."""
    size = math.log(radius / taught.radius[take, part])
    record["size"] = size + taught.oversize[take]
    record.time = math.log(seconds / taught.clocks[take, part, -1]) + taught.overtime[take]
    record.radius = math.log(radius)
    record.duration = math.log(seconds + FLOOR_S)
    record.wiggle = math.log((len(steps) - 1) / taught.steps[take, part]) - size
    turning_ratio = (FLOOR_TURNING + turning(directions)) / (FLOOR_TURNING + taught.turning[take, part])
    record.extra_turning = math.log(turning_ratio)
    record.pause = longest_pause(steps)
    record.extra_pause = max(record.pause - taught.pause[take], 0.0)
    record.stride = min(steps["stride"][1:].max() / (STEP * (len(steps) - 1)), 1.0)


@subkernel
def _measure_template(record: Measures, taught: StrokeTemplates, take: int, part: int) -> None:
    """Fill in how prone the template is to happen by chance, as simple and vertical ones are, and how exact it is."""
    points = taught.points[take, part]
    length = STEP * taught.steps[take, part] / taught.radius[take, part]
    record.turning = math.log1p(taught.turning[take, part])
    record.length = math.log(length)
    record.downward = (points[-1, 1] - points[0, 1]) / length
    record.vertical = abs(record.downward)
    record.lone_take = taught.take_count[take] == 1
    record.spread = taught.spread[take]
    record.fraction = FRACTIONS[part]


@subkernel
def _measure_before(record: Measures, steps: Records, start: int, seconds: float, reported_until: float) -> None:
    """Fill in the pace at the match's ends, and how the hand moved before it.

    People slow down at a gesture's ends, and seldom make one in the thick of other motion.
    """
    last = len(steps) - 1
    length = last - start
    pace = seconds / length
    reach = 1 + length // 16  # the steps that count as near an end
    first = max(start - reach, 0)
    # At the path's first step there is no approach, which counts as a rest.
    start_pace = (steps[start + reach].t - steps[first].t) / (start + reach - first) if first else np.inf
    end_pace = (steps[last].t - steps[last - reach].t) / reach
    start_slowness = math.log((start_pace + 1e-4) / pace)
    record.slow_start = min(max(start_slowness, QUICKEST), SLOWEST_START)
    end_slowness = math.log((end_pace + 1e-4) / pace)
    record.slow_end = min(max(end_slowness, QUICKEST), SLOWEST_END)
    if start_pace < RESTED * pace:
        record.run_up = _moved_along(steps, first, start, start, start + reach) / (STEP * reach)
    began = steps[start + 1].t
    step_1s_before = min(bisect_left(steps["t"], max(began - 1, reported_until)), start)
    step_4s_before = min(bisect_left(steps["t"], max(began - 4, reported_until)), start)
    record.busy_1s = math.log1p((start - step_1s_before) / length)
    record.busy_4s = math.log1p((start - step_4s_before) / length)
    record.wind_up = math.tanh(_moved_along(steps, step_1s_before, start, start, last) / (STEP * length))
    record.fall = math.tanh((steps[start].y - steps[step_1s_before].y) / (STEP * length))


@subkernel
def _moved_along(steps: Records, move_from: int, move_to: int, axis_from: int, axis_to: int) -> float:
    """Return how far the move between two steps goes along the axis between two others, in frame heights."""
    dx = steps[axis_to].x - steps[axis_from].x
    dy = steps[axis_to].y - steps[axis_from].y
    moved = (steps[move_to].x - steps[move_from].x) * dx + (steps[move_to].y - steps[move_from].y) * dy
    return float(moved / (norm(dx, dy) + 1e-9))


@kernel
def measure_after(steps: Records, end: int, lengths: Ints, starts: Floats, measures: Records) -> None:
    """Fill in how far the hand ran on, and how far straight on, after the matches that ended at step `end`."""
    last = bisect_right(steps["t"], steps[end].t + LOOK_AHEAD_S) - 1
    for row, length in enumerate(lengths):
        # The steps that the hand would have made in LOOK_AHEAD_S, had it kept the match's pace.
        usual_steps = length * LOOK_AHEAD_S / max(steps[end].t - starts[row], LOOK_AHEAD_S) + 0.5
        last_tenth = max(end - 1 - length // 10, 0)  # the step at which it begins
        onward_steps = _moved_along(steps, end, last, last_tenth, end) / STEP
        measures[row].run_on = math.log1p((last - end) / usual_steps)
        measures[row].onward = math.tanh(onward_steps / usual_steps)
