"""Finds a wave in a path. A wave has three or more legs to and fro, or round and round; a leg runs between turns."""

import numpy as np

from spotting.arrays import Floats
from spotting.polyline import travel_along

LEGS = 3  # the fewest legs that make a wave
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]  # turns are looked for along each of these
MIN_LEG_SHARE = 0.35  # of the path's widest swing along the same direction; a shorter leg is ignored
MAX_RETRACE_GAP = 0.45  # as a share of a leg: how near the hand must come back to where it last turned on that side
SLOWEST_LEG_S = 1.0  # of two legs in a row, at least one must be quicker than this
MIN_WAVE_SHARE = 0.45  # the share of the path's length that its wave must make up
MAX_AXIS_RATIO = 0.4  # for a plain wave: the ratio of the path's narrow axis to its wide one
MIN_EVENNESS = 0.55  # for a plain wave: the ratio of its shortest leg to its longest


def turns(t: Floats, path: Floats) -> list[int]:
    """Return the rows of an (n, 2) path at which its wave starts, turns and ends; none if it isn't mostly a wave."""
    candidates = []
    for direction in DIRECTIONS:
        extremes = _extremes(path @ direction)
        candidates += [run for run in _retracing_runs(t, path, extremes) if len(run) > LEGS]
    if not candidates:
        return []
    longest = max(candidates, key=lambda run: _leg_lengths(path, run).sum())
    travel = travel_along(path)
    wave_travel = travel[longest[-1]] - travel[longest[0]]
    return longest if wave_travel > MIN_WAVE_SHARE * travel[-1] else []


def is_regular_wave(path: Floats, rows: list[int]) -> bool:
    """Return whether the path is narrow, and the legs between the `rows` of its turns are about equally long.

    This is for paths without the fingers to go by, where a spiral or a 9 would pass for a wave too.
    """
    legs = _leg_lengths(path, rows)
    wide, narrow = np.linalg.svd(path - path.mean(axis=0), compute_uv=False)
    return bool(narrow < MAX_AXIS_RATIO * wide and legs.min() > MIN_EVENNESS * legs.max())


def _leg_lengths(path: Floats, rows: list[int]) -> Floats:
    """Return the straight distance from each of these rows of the path to the next."""
    return np.asarray(np.linalg.norm(np.diff(path[rows], axis=0), axis=1))


def _retracing_runs(t: Floats, path: Floats, extremes: list[int]) -> list[list[int]]:
    """Split the rows of a path's extremes into runs, in which each leg briskly retraces the one before."""
    runs = [extremes[:2]]
    for start, turn, end in zip(extremes, extremes[1:], extremes[2:], strict=False):
        longer_leg = max(np.linalg.norm(path[turn] - path[start]), np.linalg.norm(path[end] - path[turn]))
        is_brisk = min(t[turn] - t[start], t[end] - t[turn]) < SLOWEST_LEG_S
        if is_brisk and np.linalg.norm(path[end] - path[start]) < MAX_RETRACE_GAP * longer_leg:
            runs[-1].append(end)
        else:
            runs.append([turn, end])
    return runs


def _extremes(values: Floats) -> list[int]:
    """Return the indices of the alternating highs and lows of the values, without those of small swings."""
    min_swing = MIN_LEG_SHARE * np.ptp(values)
    extremes = []
    lowest = 0  # the index of the lowest value since the last high
    highest = 0  # the index of the highest value since the last low
    trend = None
    for index, value in enumerate(values.tolist()):
        if value < values[lowest]:
            lowest = index
        if value > values[highest]:
            highest = index
        # An extreme is confirmed once the values have swung far enough back from it.
        if trend != "rising" and value > values[lowest] + min_swing:
            extremes.append(lowest)
            trend = "rising"
            highest = index
        elif trend != "falling" and value < values[highest] - min_swing:
            extremes.append(highest)
            trend = "falling"
            lowest = index
    extremes.append(highest if trend == "rising" else lowest)
    return extremes
