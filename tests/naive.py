"""Slow, plainly right twins of the kernels."""

import itertools
import math

import numpy as np


def direction_table(directions, steps, slack, mean_cost):
    """The whole table of shape's proposal, as {(row, column): (cost, cells on the path)}."""
    table = {}
    for j, step in enumerate(steps):
        for i, direction in enumerate(directions):
            before = [(0, 0)] if i == 0 else [table.get(cell) for cell in [(i - 1, j - 1), (i, j - 1), (i - 1, j)]]
            if before := [cell for cell in before if cell]:
                cost, length = min(before, key=lambda cell: cell[0])
                cost, length = cost + 1 - direction @ step, length + 1
                if cost <= slack + mean_cost * length:
                    table[i, j] = cost, length
    return table


def banded_dtw(a, b, band):
    table = {(-1, -1): 0}
    for i, j in itertools.product(range(len(a)), range(len(b))):
        if abs(i - j) <= band:
            before = min(table.get(cell, math.inf) for cell in [(i - 1, j - 1), (i, j - 1), (i - 1, j)])
            table[i, j] = before + math.dist(a[i], b[j])
    return table[len(a) - 1, len(b) - 1]


def outline(xy, count):
    points = np.column_stack([np.interp(np.linspace(0, len(xy) - 1, count), range(len(xy)), v) for v in xy.T])
    points -= points.mean(axis=0)
    radius = np.sqrt((points**2).sum(axis=1).mean())
    return points / radius, radius


def stretched(a, b, stiffness):
    """`a` under the affine map that best lays it on `b`, by ridge regression towards no change."""
    weight = math.sqrt(stiffness * len(a)) * np.eye(2)
    matrix = np.linalg.lstsq(np.vstack([a, weight]), np.vstack([b - b.mean(axis=0), weight]))[0]
    return a @ matrix + b.mean(axis=0)
