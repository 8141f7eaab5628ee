"""A wave is motion with three or more legs to and fro, or round and round."""

import numpy as np

from spotting.arrays import Floats

LEGS = 3
LEAST_LEG = 0.35  # of the widest swing along the same line
RETRACED = 0.45  # of a leg: how near the hand comes back to where it last turned on that side
SLOWEST_LEG_S = 1.0
# ratios: of the path's axes, and of its shortest leg to its longest
FLAT = 0.4
EVEN = 0.55
LEAST_SHARE = 0.45  # of the path's length


def turns(t: Floats, path: Floats) -> list[int]:
    """The rows of an (n, 2) path at which its wave starts, turns and ends; none if it isn't mostly a wave."""
    travel = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    runs = [run for way in [(1, 0), (0, 1), (1, 1), (1, -1)] for run in _runs(t, path, _extremes(path @ way))]
    best = max((run for run in runs if len(run) > LEGS), key=lambda run: _swept(path, run), default=[])
    return best if best and travel[best[-1]] - travel[best[0]] > LEAST_SHARE * travel[-1] else []


def is_plain(path: Floats, rows: list[int]) -> bool:
    """Whether the path is flat, and little but even legs. Without the fingers to go by, a spiral or a 9 waves too."""
    legs = np.linalg.norm(np.diff(path[rows], axis=0), axis=1)
    wide, narrow = np.linalg.svd(path - path.mean(axis=0), compute_uv=False)
    return bool(narrow < FLAT * wide and legs.min() > EVEN * legs.max())


def _swept(path: Floats, run: list[int]) -> float:
    return float(np.linalg.norm(np.diff(path[run], axis=0), axis=1).sum())


def _runs(t: Floats, path: Floats, points: list[int]) -> list[list[int]]:
    """Of legs that each retrace the one before."""
    runs = [points[:2]]
    for a, b, c in zip(points, points[1:], points[2:], strict=False):
        leg = max(np.linalg.norm(path[b] - path[a]), np.linalg.norm(path[c] - path[b]))
        lively = min(t[b] - t[a], t[c] - t[b]) < SLOWEST_LEG_S
        if lively and np.linalg.norm(path[c] - path[a]) < RETRACED * leg:
            runs[-1].append(c)
        else:
            runs.append([b, c])
    return runs


def _extremes(along: Floats) -> list[int]:
    """The highs and lows in turn, without the small ones."""
    least = LEAST_LEG * np.ptp(along)
    found = list[int]()
    low = high = rising = 0
    for n, value in enumerate(along.tolist()):
        low = n if value < along[low] else low
        high = n if value > along[high] else high
        if rising <= 0 and value > along[low] + least:
            found = [*found, low]
            rising = 1
            high = n
        elif rising >= 0 and value < along[high] - least:
            found = [*found, high]
            rising = -1
            low = n
    return [*found, high if rising > 0 else low]
