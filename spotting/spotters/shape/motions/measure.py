"""Measures how a course differs from a template, and how it stands in the motion around it."""

import math
from typing import Any

import numpy as np

from spotting.arrays import Floats, Ints, Records
from spotting.kernels import kernel
from spotting.motion.hands import (
    FACING,
    FEATURES,
    FINGERS,
    FRAME_S,
    GAPS,
    INDEX_XY,
    OTHERS_XY,
    PINCH,
    PLACE,
    SHAPE,
    TIPS,
    TIPS_WEIGHT,
    Frames,
    apart,
    turned,
)
from spotting.spotters.shape.bustle import bustle_before
from spotting.spotters.shape.motions.course import POINTS, centre, course, peak_speed
from spotting.spotters.shape.motions.templates import Templates

# What each measure means is said where it is taken.
MEASURES = [
    *("unlike", "unlike_palm", "unlike_tips", "unlike_shape", "unlike_facing", "off_course", "unlike_others"),
    *("astray_palm", "astray_tips", "astray_shape", "astray_facing"),
    *("unlike_index", "unlike_fingers", "index_amplitude", "fingers_amplitude", "outward", "taught_outward"),
    *("amplitude", "palm_amplitude", "tips_amplitude", "shape_amplitude", "facing_amplitude"),
    *("shape", "first_shape", "last_shape", "worst_finger", "closed"),
    *("shape_course", "shape_change", "last_reach", "last_gap", "lead"),
    *("facing", "first_facing", "last_facing", "droop"),
    *("time", "duration", "speed", "pace", "wiggle", "pause", "leap"),
    *("taught_amplitude", "straight", "by_arm", "by_fingers", "wave", "lone_take"),
    *("moves_spread", "shape_spread", "facing_spread"),
    *("unseen", "run_up", "busy_1s", "busy_3s", "undoes", "undoes_2s", "brisker", "run_on", "onward", "last_speed"),
    *("briskest", "bustle", "long_bustle"),
]
MEASURE_FIELDS = np.dtype([(name, float) for name in MEASURES])
Measures = Any  # one record of those

LOOK_AHEAD = 2  # frames for which the hand is watched after a motion's end; they add to every delay
FLOOR = 0.08  # added to amplitudes, so that those within the tracker's noise are alike
LEAST_GAP = 0.05
MOST_LEAD = 0.3  # a rival that is further off than this is as good as none
CALM = -1.0, -2.0, -2.2  # a calmer past says no more for a motion, since the first move after it only gets ready
RUN_UP = 5  # frames
SECOND = round(1 / FRAME_S)


@kernel
def measure(
    frames: Frames, end: int, taught: Templates, found: Records, speeds: Floats, explained: float
) -> tuple[Floats, Floats, Records]:
    """Of each match: the times of its start and end, its points, and its measures.

    Motion up to the time `explained` was a reported gesture, so it doesn't count as other motion.
    """
    spans, courses = np.empty((len(found), 2)), np.empty((len(found), POINTS, FEATURES))
    measures = np.zeros(len(found), MEASURE_FIELDS)
    mean, moves, times = np.empty(FEATURES), np.empty((POINTS, FEATURES)), np.empty(POINTS)
    for row in range(len(found)):
        m, take, start, points = measures[row], found[row]["take"], found[row]["start"], courses[row]
        travel = course(frames, start, end, points, times)
        spans[row, 0], spans[row, 1] = times[0], times[-1]
        amplitude = centre(points, mean, moves)
        _moves(m, moves, amplitude, taught, take)
        _fingertips(m, moves, points, taught.moves[take], taught.points[take])
        _look(m, points, mean, taught.points[take], taught.mean[take])
        _kind(m, taught, take)
        first, last = np.searchsorted(frames.t, times[0]) - 1, min(np.searchsorted(frames.t, times[-1]), end)
        speed, seconds = peak_speed(frames, start, end), times[-1] - times[0]
        m.time, m.duration = math.log((seconds + 0.1) / (taught.seconds[take] + 0.1)), math.log(seconds + 0.1)
        m.speed, m.pace = math.log((speed + 0.2) / (taught.speed[take] + 0.2)), math.log(speed + 0.2)
        m.wiggle = math.log((travel + FLOOR) / (taught.travel[take] + FLOOR)) - m.amplitude
        m.pause = min(np.diff(times).max() - seconds / (POINTS - 1), 1.0)
        m.leap = np.diff(frames.travel[start : end + 1]).max() / travel
        _around(m, frames, max(first, 0), last, points, travel, speed, explained)
        peak, short, long = bustle_before(speeds, times[0], explained, speed)
        m.briskest, m.bustle, m.long_bustle = max(peak, CALM[0]), max(short, CALM[1]), max(long, CALM[2])
    _lead(measures, taught.gesture[found["take"]])
    return spans, courses, measures


@kernel
def _moves(m: Measures, moves: Floats, amplitude: float, taught: Templates, take: int) -> None:
    """What `_compare` gives: in all, and group by group."""
    own, scale = taught.moves[take], taught.amplitude[take]
    m.unlike, m.amplitude, _ = _compare(moves, amplitude, own, scale, 0, FEATURES)
    m.unlike_palm, m.palm_amplitude, m.astray_palm = _compare(moves, amplitude, own, scale, PLACE, TIPS)
    m.unlike_tips, m.tips_amplitude, m.astray_tips = _compare(moves, amplitude, own, scale, TIPS, SHAPE)
    m.unlike_shape, m.shape_amplitude, m.astray_shape = _compare(moves, amplitude, own, scale, SHAPE, FACING)
    m.unlike_facing, m.facing_amplitude, m.astray_facing = _compare(moves, amplitude, own, scale, FACING, FEATURES)
    for i in range(POINTS):
        m.off_course = max(m.off_course, math.sqrt(((moves[i] / amplitude - own[i] / scale) ** 2).sum()))
    # The take that is next most like it shows whether the match is typical of the gesture.
    m.unlike_others = np.inf if taught.siblings[take] else m.unlike
    first = np.searchsorted(taught.gesture, taught.gesture[take])
    for other in range(first, first + int(taught.siblings[take]) + 1):
        if other != take:
            unlike, _, _ = _compare(moves, amplitude, taught.moves[other], taught.amplitude[other], 0, FEATURES)
            m.unlike_others = min(m.unlike_others, unlike)


@kernel
def _fingertips(m: Measures, moves: Floats, points: Floats, own_moves: Floats, own: Floats) -> None:
    """What an onlooker sees, whether arm, wrist or fingers do it. A flick goes outward, and its way back inward."""
    m.unlike_index, m.index_amplitude = _compare_tip(moves, own_moves, INDEX_XY)
    m.unlike_fingers, m.fingers_amplitude = _compare_tip(moves, own_moves, OTHERS_XY)
    m.outward, m.taught_outward = _spread(points[-1]) - _spread(points[0]), _spread(own[-1]) - _spread(own[0])


@kernel
def _spread(values: Floats) -> float:
    """How far the index fingertip is from the wrist, in the picture."""
    x, y = values[INDEX_XY] / TIPS_WEIGHT + values[FACING], values[INDEX_XY + 1] / TIPS_WEIGHT + values[FACING + 1]
    return math.sqrt(x * x + y * y)


@kernel
def _compare_tip(moves: Floats, own: Floats, tip: int) -> tuple[float, float]:
    product, square, own_square = 0.0, 1e-9, 1e-9
    for i in range(POINTS):
        for axis in range(2):
            a = moves[i, PLACE + axis] + moves[i, tip + axis] / TIPS_WEIGHT
            b = own[i, PLACE + axis] + own[i, tip + axis] / TIPS_WEIGHT
            product, square, own_square = product + a * b / POINTS, square + a * a / POINTS, own_square + b * b / POINTS
    size, own_size = math.sqrt(square), math.sqrt(own_square)
    return math.sqrt(max(2 - 2 * product / (size * own_size), 0.0)), math.log((size + FLOOR) / (own_size + FLOOR))


@kernel
def _compare(a: Floats, a_size: float, b: Floats, b_size: float, first: int, end: int) -> tuple[float, float, float]:
    """How unlike two motions are in some features, once all of each is of one size; the log ratio of their sizes in
    those features; and how differently they go there, whatever those sizes are."""
    product = a_square = b_square = 0.0
    for i in range(POINTS):
        for f in range(first, end):
            product += a[i, f] * b[i, f] / POINTS
            a_square, b_square = a_square + a[i, f] ** 2 / POINTS, b_square + b[i, f] ** 2 / POINTS
    unlike = a_square / a_size**2 + b_square / b_size**2 - 2 * product / (a_size * b_size)
    astray = 2 - 2 * product / (math.sqrt(a_square * b_square) + FLOOR**2 / 2)
    ratio = (math.sqrt(a_square) + FLOOR) / (math.sqrt(b_square) + FLOOR)
    return math.sqrt(max(unlike, 0.0)), math.log(ratio), math.sqrt(astray)


@kernel
def _look(m: Measures, points: Floats, mean: Floats, own: Floats, own_mean: Floats) -> None:
    """How far the hand's shape and facing differ: on average, and at either end. And how it pinches and hangs."""
    m["shape"], m.facing = apart(mean, own_mean, SHAPE, FACING), turned(mean, own_mean)
    m.first_shape, m.first_facing = apart(points[0], own[0], SHAPE, FACING), turned(points[0], own[0])
    m.last_shape, m.last_facing = apart(points[-1], own[-1], SHAPE, FACING), turned(points[-1], own[-1])
    for f in range(FINGERS, GAPS):
        m.worst_finger = max(m.worst_finger, abs(mean[f] - own_mean[f]), abs(points[-1, f] - own[-1, f]))
    m.closed = math.log((points[:, PINCH].min() + LEAST_GAP) / (own[:, PINCH].min() + LEAST_GAP))
    differences = points[:, SHAPE:FACING] - own[:, SHAPE:FACING]
    m.shape_course = math.sqrt((differences**2).sum() / POINTS)
    m.shape_change = apart(differences[0], differences[-1], 0, FACING - SHAPE)
    m.last_reach = (points[-1, FINGERS:GAPS] - own[-1, FINGERS:GAPS]).mean()
    m.last_gap = points[-1, PINCH] - own[-1, PINCH]
    m.droop = mean[FACING + 1] - own_mean[FACING + 1]


@kernel
def _lead(measures: Records, gestures: Ints) -> None:
    """How much nearer each match is to its take than any other gesture's match is to its own."""
    away = measures["unlike"] + 0.3 * measures["shape"] + 0.15 * np.abs(measures["amplitude"])
    best = away.argmin()
    runner_up = np.append(away[gestures != gestures[best]], np.inf).min()
    for row in range(len(away)):
        rival = runner_up if gestures[row] == gestures[best] else away[best]
        measures[row].lead = min(max(rival - away[row], -MOST_LEAD), MOST_LEAD)


@kernel
def _kind(m: Measures, taught: Templates, take: int) -> None:
    """How often such a motion happens by chance, as small and straight ones do; and how exact the takes are."""
    own, size = taught.moves[take], taught.amplitude[take]
    m.taught_amplitude, m.straight = (
        math.log(size + FLOOR),
        apart(own[0], own[-1], 0, FEATURES) / (taught.travel[take] + 0.3),
    )
    m.by_arm = math.sqrt((own[:, PLACE:TIPS] ** 2).sum() / POINTS) / size
    m.by_fingers = math.sqrt((own[:, SHAPE:FACING] ** 2).sum() / POINTS) / size
    m.wave, m.lone_take = taught.wave[take], taught.siblings[take] <= taught.wave[take]
    m.moves_spread, m.shape_spread = taught.moves_spread[take], taught.shape_spread[take]
    m.facing_spread = taught.facing_spread[take]


@kernel
def _around(
    m: Measures, frames: Frames, first: int, last: int, points: Floats, travel: float, speed: float, explained: float
) -> None:
    """A meant motion starts and ends at rest, stands out from what came before, and doesn't only undo that."""
    since = min(int(np.searchsorted(frames.t, explained)), first)
    m.unseen = max(1 - first / RUN_UP, 0.0)  # the hand was found as it was under way
    m.run_up = math.log1p(4 * (frames.travel[first] - frames.travel[max(first - RUN_UP, 0)]) / travel)
    m.busy_1s = math.log1p((frames.travel[first] - frames.travel[max(first - SECOND, since)]) / travel)
    m.busy_3s = math.log1p((frames.travel[first] - frames.travel[max(first - 3 * SECOND, since)]) / travel)
    way = points[-1] - points[0]
    length = math.sqrt((way**2).sum()) + FLOOR
    earlier = max(first - 2 * SECOND, 0)
    for n in range(first, earlier, -3):
        m.undoes_2s = max(m.undoes_2s, math.tanh(((frames.values[n] - points[0]) * way).sum() / length**2))
        if n > first - SECOND:
            m.undoes = m.undoes_2s
    m.brisker = min(math.log((speed + 0.2) / (peak_speed(frames, earlier, first) + 0.2)), 2.0)
    after = min(last + LOOK_AHEAD, len(frames.t) - 1)
    m.run_on = math.log1p(4 * (frames.travel[after] - frames.travel[last]) / travel)
    m.last_speed = math.log(0.05 + (frames.travel[-1] - frames.travel[-2]) / FRAME_S / (speed + 0.2))
    way = points[-1] - points[-3]
    m.onward = math.tanh(((frames.values[after] - points[-1]) * way).sum() / ((way**2).sum() + FLOOR**2))
