"""The steps that `shape` cuts a path into, and what it reads from their times."""

import numpy as np

from spotting.arrays import Floats, Records
from spotting.kernels import subkernel
from spotting.motion.outline import POINTS

STEP = 0.015  # frame heights; shorter steps follow smaller gestures, and more of the tracker's jitter
LONGEST_STEP_S = 0.2  # a slower step is a pause, which doesn't count towards a gesture's duration


@subkernel
def clock(steps: Records) -> Floats:
    """Return the seconds of motion that have passed at each point of the outline."""
    last = len(steps) - 1
    result = np.zeros(POINTS)
    below = 0
    passed = 0.0
    for i in range(1, POINTS):
        place = i * last / (POINTS - 1)
        while below + 1 < place:
            passed += min(steps[below + 1].t - steps[below].t, LONGEST_STEP_S)
            below += 1
        result[i] = passed + (place - below) * min(steps[below + 1].t - steps[below].t, LONGEST_STEP_S)
    result[-1] += 1e-3  # the duration is divided by, so it must not be 0
    return result


@subkernel
def start_time(steps: Records) -> float:
    """Return when the hand set off: after any pause in the first few steps, which were then still its approach."""
    start = steps[0].t
    for i in range(min(2 + len(steps) // 12, len(steps) // 2)):
        if steps[i + 1].t - steps[i].t > LONGEST_STEP_S:
            start = steps[i + 1].t - LONGEST_STEP_S
    return float(start)


@subkernel
def longest_pause(steps: Records) -> float:
    """Return the seconds of the slowest step away from the two ends, but no more than 1."""
    margin = 1 + len(steps) // 12
    longest = 0.0
    for i in range(margin, len(steps) - 1 - margin):
        longest = max(longest, steps[i + 1].t - steps[i].t)
    return min(longest, 1.0)
