"""Elastic comparison of two outlines."""

import math

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel, norm
from spotting.shape.outline import POINTS, headings

BAND = 4  # how many points one outline may run ahead of the other
STIFFNESS = 0.08  # pulls the fitted stretch towards none, which also keeps it defined for straight strokes


@kernel
def warp(a: Floats, b: Floats) -> Floats:
    """The table of dynamic time warping within the band, with a border row and column."""
    table = np.full((POINTS + 1, POINTS + 1), np.inf)
    table[0, 0] = 0
    for i in range(POINTS):
        for j in range(max(i - BAND, 0), min(i + BAND + 1, POINTS)):
            distance = norm(a[i, 0] - b[j, 0], a[i, 1] - b[j, 1])
            table[i + 1, j + 1] = distance + min(table[i, j], table[i, j + 1], table[i + 1, j])
    return table


@kernel
def partners(table: Floats) -> Ints:
    """For each point of the first outline, the middle one of the points that it is warped to."""
    total, count = np.zeros(POINTS, np.int64), np.zeros(POINTS, np.int64)
    i = j = POINTS
    while i > 0:
        total[i - 1] += j - 1
        count[i - 1] += 1
        if table[i - 1, j - 1] <= min(table[i - 1, j], table[i, j - 1]):
            i, j = i - 1, j - 1
        elif table[i - 1, j] <= table[i, j - 1]:
            i -= 1
        else:
            j -= 1
    return total // count


@kernel
def stretched(a: Floats, b: Floats, partner: Ints) -> tuple[Floats, float, float]:
    """`a` after the affine map that best lays it on `b`, and that map's rotation and distortion.

    People slant, widen and narrow a gesture far more than they change its form.
    """
    xx = yy = ux = vy = STIFFNESS
    xy = uy = vx = u_mean = v_mean = 0.0
    for i in range(POINTS):
        x, y, u, v = a[i, 0], a[i, 1], b[partner[i], 0] / POINTS, b[partner[i], 1] / POINTS
        xx, xy, yy = xx + x * x / POINTS, xy + x * y / POINTS, yy + y * y / POINTS
        ux, uy, vx, vy = ux + u * x, uy + u * y, vx + v * x, vy + v * y
        u_mean, v_mean = u_mean + u, v_mean + v
    determinant = xx * yy - xy * xy
    p, q = (ux * yy - uy * xy) / determinant, (uy * xx - ux * xy) / determinant
    r, s = (vx * yy - vy * xy) / determinant, (vy * xx - vx * xy) / determinant
    result = np.empty((POINTS, 2))
    for i in range(POINTS):
        result[i, 0] = p * a[i, 0] + q * a[i, 1] + u_mean
        result[i, 1] = r * a[i, 0] + s * a[i, 1] + v_mean
    return result, abs(math.atan2(r - q, p + s)), norm(p - s, q + r) / 2


@kernel
def unlikeness(a: Floats, b: Floats) -> float:
    """The warped distance of two outlines' positions plus that of their directions, for each point."""
    return float(warp(a, b)[-1, -1] + warp(headings(a), headings(b))[-1, -1]) / POINTS
