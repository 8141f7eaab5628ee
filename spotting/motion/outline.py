"""An outline is a stretch of path made comparable: a fixed number of points, centred, and of unit radius."""

import math

import numpy as np

from spotting.arrays import Floats, Records
from spotting.kernels import kernel, norm, subkernel

POINTS = 32


@kernel
def outline(steps: Records, points: Floats) -> float:
    """Fill `points`, (POINTS, 2), with the outline of the steps, and return their RMS radius."""
    last = len(steps) - 1
    mean_x = mean_y = mean_square = 0.0
    for i in range(POINTS):
        position = i * last / (POINTS - 1)  # in steps from the start
        below = min(int(position), last - 1)
        share = position - below
        x = steps[below].x + share * (steps[below + 1].x - steps[below].x) - steps[0].x
        y = steps[below].y + share * (steps[below + 1].y - steps[below].y) - steps[0].y
        points[i, 0] = x
        points[i, 1] = y
        mean_x += x / POINTS
        mean_y += y / POINTS
        mean_square += (x * x + y * y) / POINTS
    radius = math.sqrt(max(mean_square - mean_x**2 - mean_y**2, 1e-8))
    for i in range(POINTS):
        points[i, 0] = (points[i, 0] - mean_x) / radius
        points[i, 1] = (points[i, 1] - mean_y) / radius
    return radius


@subkernel
def headings(points: Floats) -> Floats:
    """Return the unit direction at each point of an outline."""
    result = np.empty((POINTS, 2))
    for i in range(POINTS):
        before = max(i - 1, 0)
        after = min(i + 1, POINTS - 1)
        dx = points[after, 0] - points[before, 0]
        dy = points[after, 1] - points[before, 1]
        length = norm(dx, dy) + 1e-9
        result[i, 0] = dx / length
        result[i, 1] = dy / length
    return result


@kernel
def turning(directions: Floats) -> float:
    """Return the radians that an outline turns through in all, from every third heading so that jitter adds little."""
    total = 0.0
    for i in range(2, POINTS - 4, 3):
        cosine = directions[i, 0] * directions[i + 3, 0] + directions[i, 1] * directions[i + 3, 1]
        total += math.acos(min(max(cosine, -1.0), 1.0))
    return total
