"""Lays one outline on another, with the affine map that fits best."""

import math

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import norm, subkernel
from spotting.motion.align import best_path
from spotting.motion.outline import POINTS

STIFFNESS = 0.08  # pulls the fitted map towards the identity, which also keeps it defined for straight strokes


@subkernel
def partners(table: Floats) -> Ints:
    """Return each point's partner: the middle one of the second outline's points that `table` warps it to."""
    total = np.zeros(POINTS, np.int64)
    count = np.zeros(POINTS, np.int64)
    for i, j in best_path(table):
        total[i] += j
        count[i] += 1
    for i in range(POINTS):
        total[i] //= count[i]
    return total


@subkernel
def stretched(a: Floats, b: Floats, partner: Ints) -> tuple[Floats, float, float]:
    """Return `a` after the affine map that best lays it on `b`, and that map's rotation and distortion.

    People slant, widen and narrow a gesture far more than they change its form.
    """
    # Ridge regression of the partners (u, v) on the points (x, y), which are centred. First the means of products.
    xx = yy = ux = vy = STIFFNESS
    xy = uy = vx = u_mean = v_mean = 0.0
    for i in range(POINTS):
        x = a[i, 0]
        y = a[i, 1]
        u = b[partner[i], 0] / POINTS
        v = b[partner[i], 1] / POINTS
        xx += x * x / POINTS
        xy += x * y / POINTS
        yy += y * y / POINTS
        ux += u * x
        uy += u * y
        vx += v * x
        vy += v * y
        u_mean += u
        v_mean += v
    # The map is the matrix [[p, q], [r, s]].
    determinant = xx * yy - xy * xy
    p = (ux * yy - uy * xy) / determinant
    q = (uy * xx - ux * xy) / determinant
    r = (vx * yy - vy * xy) / determinant
    s = (vy * xx - vx * xy) / determinant
    result = np.empty((POINTS, 2))
    for i in range(POINTS):
        result[i, 0] = p * a[i, 0] + q * a[i, 1] + u_mean
        result[i, 1] = r * a[i, 0] + s * a[i, 1] + v_mean
    rotation = abs(math.atan2(r - q, p + s))
    distortion = norm(p - s, q + r) / 2
    return result, rotation, distortion
