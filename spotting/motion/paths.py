"""A path is the motion of one hand for as long as it is followed without a break."""

import math
from itertools import pairwise

import numpy as np

from spotting.arrays import Bools, Floats
from spotting.track import Sample, Track

MAX_GAP_S = 0.45  # a hand lost for longer has left; a shorter loss is bridged with a straight line
STALL_S = 0.18  # of a longer wait for the next frame, only so much counts as time in which the hand was watched
LEAP = 0.3  # frame heights between two samples, plus FASTEST for the time between, that no hand travels
FASTEST = 6.0  # frame heights a second


def breaks(before: Sample, sample: Sample) -> bool:
    """Whether the path whose last sample with a hand was `before` has ended by `sample`."""
    dt = sample.t - before.t
    if not sample.seen:
        return dt > MAX_GAP_S
    return bool(_apart(dt, math.hypot(sample.x - before.x, sample.y - before.y), sample.hand - before.hand))


def paths(track: Track) -> list[Track]:
    """Each has only the samples with a hand."""
    seen = track.seen()
    travel = np.hypot(*np.diff(seen.xy, axis=0).T)
    starts = 1 + np.flatnonzero(_apart(np.diff(seen.t), travel, np.diff(seen.hand)))
    return [seen[start:end] for start, end in pairwise([0, *starts, len(seen)]) if start < end]


def ended_at(path: Track, track: Track, following: Track | None) -> float:
    """The time of the track's sample by which one of its paths has ended."""
    too_late = np.searchsorted(track.t, path.t[-1] + MAX_GAP_S, side="right")
    return float(min(track.t[min(too_late, len(track) - 1)], following.t[0] if following else math.inf))


def _apart(dt: Floats | float, travel: Floats | float, other_hand: Floats | float) -> Bools | bool:
    return (dt < 0) | (dt > MAX_GAP_S) | (other_hand != 0) | (travel > LEAP + FASTEST * dt)
