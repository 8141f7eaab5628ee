"""Slow, plainly right twins of the kernels."""

import itertools
import math

import numpy as np

from spotting.landmarks import KNUCKLES
from spotting.motion import hands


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


def hand_features(points):
    """All but the palm's place."""
    size = np.linalg.norm(points[KNUCKLES] - points[0], axis=1).mean()
    palm = points[[0, *KNUCKLES]].mean(axis=0)
    tips = (np.array([points[4], points[8], points[[12, 16, 20]].mean(axis=0)]) - palm)[:, :2] / size
    shape = np.array([math.dist(points[a], points[b]) for a, b in hands.DISTANCES]) / size
    ways = points[[9, 17]] - points[[0, 5]]
    facing = ways / np.linalg.norm(ways, axis=1, keepdims=True) * [1, 1, hands.DEPTH_WEIGHT]
    weighted = [hands.TIPS_WEIGHT * tips, hands.SHAPE_WEIGHT * shape, hands.FACING_WEIGHT * facing]
    return np.concatenate(weighted, axis=None)


def masked_cdp(rows, frames):
    """Eq. 1 over the whole table of one model, with every cell that a classifier refuses made infinite."""
    cost, start = np.full((2, len(frames) + 1, len(rows)), np.inf)  # the last column stands before the first
    for j, (t, x, y, dx, dy) in enumerate(frames):
        for i, (mx, my, mdx, mdy, reach, least_cosine, most_cost, stay, climb) in enumerate(rows):
            distance = math.dist((x, y), (mx, my))
            ways = [(i - 1, j - 1, 0), (i, j - 1, stay), (i - 1, j, climb)]
            before = [(cost[b, a] + penalty, start[b, a]) for a, b, penalty in ways] if i else [(0, t)]
            best, began = min(before, key=lambda way: way[0])
            turned = (dx or dy) and mdx * dx + mdy * dy < least_cosine
            if distance <= reach and not turned and best + distance < most_cost:
                cost[j, i], start[j, i] = best + distance, began
    return cost[:-1], start[:-1]


def expected_counts(hmm, codes):
    """The E step, by listing every path."""
    transitions, emissions = np.zeros_like(hmm.transitions), np.zeros_like(hmm.emissions)
    for path in itertools.product(range(len(hmm.initial)), repeat=len(codes)):
        weight = hmm.initial[path[0]] * hmm.final[path[-1]]
        weight *= hmm.transitions[path[:-1], path[1:]].prod() * hmm.emissions[path, codes].prod()
        np.add.at(transitions, (path[:-1], path[1:]), weight)
        np.add.at(emissions, (path, codes), weight)
    total = emissions.sum() / len(codes)
    return transitions / total, emissions / total


def dense_network(network):
    """The spotting network as one matrix of transition weights: gesture states, then the threshold model's.

    The null state S is folded in, as the best way from each state through it.
    """
    states = network.offsets[-1]
    moves, weights = np.exp(network.moves), np.zeros((2 * states, 2 * states))
    from_start, to_start = np.zeros((2, 2 * states))
    from_start[network.offsets[:-1]] = math.exp(network.to_gesture)
    from_start[states:] = math.exp(network.to_threshold) / states
    to_start[states:] = 1
    for first, end in itertools.pairwise(network.offsets):
        to_start[end - 1] = moves[end - 1, 1] * network.feedback
        for i in range(first, end):
            for ahead in range(min(3, end - i)):
                weights[i, i + ahead] = moves[i, ahead]
    for i in range(states):
        weights[states + i, states:] = (1 - moves[i, 0]) / (states - 1)
        weights[states + i, states + i] = moves[i, 0]
    emissions = np.tile(np.exp(network.emissions.T), (2, 1))
    return from_start, np.maximum(weights, np.outer(to_start, from_start)), emissions
