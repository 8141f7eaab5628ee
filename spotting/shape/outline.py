"""Stretches of path in a form that can be compared: a fixed number of points, centred, of unit radius."""

import math

import numpy as np

from spotting.arrays import Floats
from spotting.kernels import kernel, norm
from spotting.steps import T, X, Y

STEP = 0.015  # frame heights; shorter steps follow smaller gestures, and more of the tracker's jitter
POINTS = 32
LONGEST_STEP_S = 0.2  # a slower step is a pause, which doesn't count towards a gesture's duration


@kernel
def outline(steps: Floats, points: Floats) -> float:
    """Fill `points`, (POINTS, 2), with the outline of the steps, and return their RMS radius."""
    last = len(steps) - 1
    mean_x = mean_y = square = 0.0
    for i in range(POINTS):
        place = i * last / (POINTS - 1)
        below = min(int(place), last - 1)
        share = place - below
        x = steps[below, X] + share * (steps[below + 1, X] - steps[below, X]) - steps[0, X]
        y = steps[below, Y] + share * (steps[below + 1, Y] - steps[below, Y]) - steps[0, Y]
        points[i, 0], points[i, 1] = x, y
        mean_x += x / POINTS
        mean_y += y / POINTS
        square += (x * x + y * y) / POINTS
    radius = math.sqrt(max(square - mean_x**2 - mean_y**2, 1e-8))
    for i in range(POINTS):
        points[i, 0] = (points[i, 0] - mean_x) / radius
        points[i, 1] = (points[i, 1] - mean_y) / radius
    return radius


@kernel
def headings(points: Floats) -> Floats:
    """The unit direction at each point."""
    result = np.empty((POINTS, 2))
    for i in range(POINTS):
        before, after = max(i - 1, 0), min(i + 1, POINTS - 1)
        dx, dy = points[after, 0] - points[before, 0], points[after, 1] - points[before, 1]
        length = norm(dx, dy) + 1e-9
        result[i, 0], result[i, 1] = dx / length, dy / length
    return result


@kernel
def clock(steps: Floats) -> Floats:
    """The seconds of motion that have passed at each point of the outline."""
    last = len(steps) - 1
    result = np.zeros(POINTS)
    below, passed = 0, 0.0
    for i in range(1, POINTS):
        place = i * last / (POINTS - 1)
        while below + 1 < place:
            passed += min(steps[below + 1, T] - steps[below, T], LONGEST_STEP_S)
            below += 1
        result[i] = passed + (place - below) * min(steps[below + 1, T] - steps[below, T], LONGEST_STEP_S)
    result[-1] += 1e-3
    return result


@kernel
def set_off(steps: Floats) -> float:
    """When the hand set off: after any pause in the first few steps, which were then still its approach."""
    start = steps[0, T]
    for i in range(min(2 + len(steps) // 12, len(steps) // 2)):
        if steps[i + 1, T] - steps[i, T] > LONGEST_STEP_S:
            start = steps[i + 1, T] - LONGEST_STEP_S
    return float(start)


@kernel
def longest_pause(steps: Floats) -> float:
    """Seconds, away from the two ends."""
    margin = 1 + len(steps) // 12
    longest = 0.0
    for i in range(margin, len(steps) - 1 - margin):
        longest = max(longest, steps[i + 1, T] - steps[i, T])
    return min(longest, 1.0)


@kernel
def turning(directions: Floats) -> float:
    """Radians turned in all, taken at every third heading so that jitter adds little."""
    total = 0.0
    for i in range(2, POINTS - 4, 3):
        cosine = directions[i, 0] * directions[i + 3, 0] + directions[i, 1] * directions[i + 3, 1]
        total += math.acos(min(max(cosine, -1.0), 1.0))
    return total
