"""Lays one outline on another."""

import math

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel, norm
from spotting.motion.align import best_path
from spotting.motion.outline import POINTS

STIFFNESS = 0.08  # pulls the fitted stretch towards none, which also keeps it defined for straight strokes


@kernel
def partners(table: Floats) -> Ints:
    """For each point of the first outline, the middle one of the points that it is warped to."""
    total = np.zeros(POINTS, np.int64)
    count = np.zeros(POINTS, np.int64)
    for i, j in best_path(table):
        total[i] += j
        count[i] += 1
    return total // count


@kernel
def stretched(a: Floats, b: Floats, partner: Ints) -> tuple[Floats, float, float]:
    """`a` after the affine map that best lays it on `b`, and that map's rotation and distortion.

    People slant, widen and narrow a gesture far more than they change its form.
    """
    xx = yy = ux = vy = STIFFNESS
    xy = uy = vx = u_mean = v_mean = 0.0
    for i in range(POINTS):
        x = a[i, 0]
        y = a[i, 1]
        u = b[partner[i], 0] / POINTS
        v = b[partner[i], 1] / POINTS
        xx = xx + x * x / POINTS
        xy = xy + x * y / POINTS
        yy = yy + y * y / POINTS
        ux = ux + u * x
        uy = uy + u * y
        vx = vx + v * x
        vy = vy + v * y
        u_mean = u_mean + u
        v_mean = v_mean + v
    determinant = xx * yy - xy * xy
    p = (ux * yy - uy * xy) / determinant
    q = (uy * xx - ux * xy) / determinant
    r = (vx * yy - vy * xy) / determinant
    s = (vy * xx - vx * xy) / determinant
    result = np.empty((POINTS, 2))
    for i in range(POINTS):
        result[i, 0] = p * a[i, 0] + q * a[i, 1] + u_mean
        result[i, 1] = r * a[i, 0] + s * a[i, 1] + v_mean
    return result, abs(math.atan2(r - q, p + s)), norm(p - s, q + r) / 2
