"""Measures how a hand that is held differs from each pose, and how it came to be held."""

import math
from typing import Any

import numpy as np

from spotting.arrays import Floats, Ints, Records
from spotting.kernels import kernel, norm
from spotting.motion.hands import FACING, FEATURES, FINGERS, GAPS, PLACE, SHAPE, THUMB, TIPS, Frames, apart
from spotting.spotters.shape.bustle import bustle_before
from spotting.spotters.shape.poses.templates import Templates

# What each measure means is said where it is taken.
MEASURES = [
    *("fingers", "worst_finger", "thumb", "gaps", "closed", "pointing", "turning", "tips", "next_take", "lead"),
    *("lone_take", "shape_spread", "facing_spread", "contrast", "reach"),
    *("drift", "unrest", "arrival", "droop", "bustle", "long_bustle"),
]
MEASURE_FIELDS = np.dtype([(name, float) for name in MEASURES])
Measures = Any  # one record of those

WINDOW = 8  # frames that are measured
FACING_SHARE = 0.6  # of a difference in facing that counts, which leaves some 30° of play
FARTHEST = 0.75  # from a take, for a hand to be measured against it
MOST_LEAD = 0.25  # a rival that is further off than this is as good as none
LEAST_GAP = 0.03
FORMING_S = 1.0  # before a hold, in which motion is the hand coming to it
BEFORE = 50  # frames in which the hand should have come to the pose


@kernel
def distance(look: Floats, taught: Floats) -> float:
    return norm(apart(look, taught, SHAPE, FACING), FACING_SHARE * apart(look, taught, FACING, FEATURES))


@kernel
def distances(look: Floats, looks: Floats) -> Floats:
    return np.array([distance(look, taught) for taught in looks], np.float64)


@kernel
def measure(
    frames: Frames, began: int, taught: Templates, speeds: Floats, explained: float
) -> tuple[Floats, Ints, Records]:
    """The look of the last frames, in a hold that `began` at a frame; and the takes that it is near, with measures."""
    window = frames.values[-WINDOW:]
    look = window.sum(axis=0) / len(window)
    away = distances(look, taught.looks)
    takes = np.array(
        [n for n in np.flatnonzero(away < FARTHEST) if _is_nearest(away, taught.gesture, int(n))], np.int64
    )
    measures, resting = np.zeros(len(takes), MEASURE_FIELDS), np.append(distances(look, taught.rests), np.inf).min()
    for row, take in enumerate(takes):
        m, own, same = measures[row], taught.looks[take], taught.gesture == taught.gesture[take]
        _look(m, look, own)
        m.next_take = np.sort(away[same])[min(int(taught.siblings[take]), 1)]
        m.lead = max(min(np.append(away[~same], resting).min() - away[take], MOST_LEAD), -MOST_LEAD)
        m.lone_take = taught.siblings[take] == 0
        m.shape_spread, m.facing_spread = taught.shape_spread[take], taught.facing_spread[take]
        # A pose whose fingers are all alike, and half bent, is how a hand is when it isn't doing anything.
        m.contrast, m.reach = np.ptp(own[FINGERS:GAPS]), own[FINGERS:GAPS].mean()
        _held(m, frames, began, look)
        _, m.bustle, m.long_bustle = bustle_before(speeds, frames.t[began] - FORMING_S, explained, 1.0)
    return look, takes, measures


@kernel
def _is_nearest(away: Floats, gesture: Ints, take: int) -> bool:
    return bool(away[take] <= away[gesture == gesture[take]].min())


@kernel
def _look(m: Measures, look: Floats, own: Floats) -> None:
    """Distances in each group of features, and how much more the hand hangs than taught."""
    m.fingers, m.worst_finger = apart(look, own, FINGERS, GAPS), np.abs(look[FINGERS:GAPS] - own[FINGERS:GAPS]).max()
    m.thumb, m.gaps = apart(look, own, THUMB, FINGERS), apart(look, own, GAPS, FACING)
    m.closed = np.log((look[GAPS:FACING] + LEAST_GAP) / (own[GAPS:FACING] + LEAST_GAP)).min()  # the most closed gap
    m.pointing, m.turning = apart(look, own, FACING, FACING + 3), apart(look, own, FACING + 3, FEATURES)
    m.tips, m.droop = apart(look, own, TIPS, SHAPE), look[FACING + 1] - own[FACING + 1]


@kernel
def _held(m: Measures, frames: Frames, began: int, look: Floats) -> None:
    """How still the palm and the rest are, and how far the hand came. One that has just appeared came far."""
    window = frames.values[-WINDOW:]
    m.drift = math.log(0.03 + apart(window[0], window[-1], PLACE, PLACE + 2))
    m.unrest = math.log(0.03 + max([apart(values, look, TIPS, FEATURES) for values in window]))
    before = frames.values[max(began - BEFORE, 0) : max(began, 0) + 1]
    m.arrival = min(max([apart(values, look, 0, FEATURES) for values in before]), 1.0) if began >= BEFORE // 2 else 1.0
