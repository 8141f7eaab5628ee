"""A path is the motion of one hand for as long as it is followed without a break."""

import math
from itertools import pairwise

import numpy as np

from spotting.arrays import Bools, Floats
from spotting.track import Sample, Track

MAX_GAP_S = 0.45  # a hand lost for longer has left; a shorter loss is bridged with a straight line
STALL_S = 0.18  # of a longer wait for the next frame, only this much counts as time in which the hand was watched
# No hand travels further between two samples than MAX_JUMP, plus MAX_SPEED times the time between them.
MAX_JUMP = 0.3  # frame heights
MAX_SPEED = 6.0  # frame heights a second


def path_has_ended(before: Sample, sample: Sample) -> bool:
    """Return whether the path whose last sample with a hand was `before` has ended by `sample`."""
    dt = sample.t - before.t
    if not sample.seen:
        return dt > MAX_GAP_S
    travel = math.hypot(sample.x - before.x, sample.y - before.y)
    return bool(_is_break(dt, travel, sample.hand - before.hand))


def paths(track: Track) -> list[Track]:
    """Split a track of one hand into its paths, each of which has only samples with a hand."""
    seen = track.seen()
    dx, dy = np.diff(seen.xy, axis=0).T
    is_break = _is_break(np.diff(seen.t), np.hypot(dx, dy), np.diff(seen.hand))
    starts = 1 + np.flatnonzero(is_break)
    return [seen[start:end] for start, end in pairwise([0, *starts, len(seen)]) if start < end]


def ended_at(path: Track, track: Track, following: Track | None) -> float:
    """Return the time of the track's sample by which one of its paths has ended. `following` is the next path."""
    first_after_gap = np.searchsorted(track.t, path.t[-1] + MAX_GAP_S, side="right")
    timed_out_at = track.t[min(first_after_gap, len(track) - 1)]
    next_path_at = following.t[0] if following else math.inf
    return float(min(timed_out_at, next_path_at))


def _is_break(dt: Floats | float, travel: Floats | float, hand_number_change: Floats | float) -> Bools | bool:
    """Return whether two successive samples belong to different paths, for one pair or for arrays of pairs."""
    return (dt < 0) | (dt > MAX_GAP_S) | (hand_number_change != 0) | (travel > MAX_JUMP + MAX_SPEED * dt)
