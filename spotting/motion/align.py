"""Dynamic time warping, and the elastic comparison of two outlines."""

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel, norm
from spotting.motion.outline import POINTS, headings

BAND = 4  # how many points one outline may run ahead of the other


@kernel
def warp(a: Floats, b: Floats, band: int) -> Floats:
    """Return the table of cumulative costs for warping one sequence of (n, 2) points onto another.

    Only cells within `band` of the diagonal are filled. The table has a border row and column, so the cost up to
    a[i] and b[j] is at [i + 1, j + 1].
    """
    table = np.full((len(a) + 1, len(b) + 1), np.inf)
    table[0, 0] = 0
    for i in range(len(a)):
        for j in range(max(i - band, 0), min(i + band + 1, len(b))):
            distance = norm(a[i, 0] - b[j, 0], a[i, 1] - b[j, 1])
            table[i + 1, j + 1] = distance + min(table[i, j], table[i, j + 1], table[i + 1, j])
    return table


@kernel
def best_path(table: Floats) -> Ints:
    """Return the cheapest path through a table from `warp`, as the (i, j) of each pair of matched points, in order."""
    i = table.shape[0] - 1
    j = table.shape[1] - 1
    path = np.empty((i + j, 2), np.int64)
    first = i + j  # the path is traced backwards, so it is filled from its end
    while i > 0:
        first -= 1
        path[first, 0] = i - 1
        path[first, 1] = j - 1
        if table[i - 1, j - 1] <= min(table[i - 1, j], table[i, j - 1]):
            i -= 1
            j -= 1
        elif table[i - 1, j] <= table[i, j - 1]:
            i -= 1
        else:
            j -= 1
    return path[first:]


@kernel
def warped_distance(a: Floats, b: Floats) -> float:
    """Return the cost of warping one outline onto another, divided by the number of points."""
    return float(warp(a, b, BAND)[-1, -1] / POINTS)


@kernel
def outline_distance(a: Floats, b: Floats) -> float:
    """Return the warped distance between two outlines' positions, plus that between their directions."""
    return warped_distance(a, b) + warped_distance(headings(a), headings(b))
