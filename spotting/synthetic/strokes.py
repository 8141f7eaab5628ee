"""Synthetic takes, from strokes written as text.

A stroke is "x,y" points on a grid 100 high, with y downwards. It curves smoothly through them, except
at a point marked "!", which is a corner.
"""

import numpy as np

from spotting.arrays import Floats
from spotting.track import Track

FPS = 30


def curve(stroke: str) -> Floats:
    """Closely spaced points along a stroke, centred, in units of the grid's height."""
    runs: list[list[list[float]]] = [[]]
    for word in stroke.split():
        point = [float(value) / 100 for value in word.removesuffix("!").split(",")]
        runs[-1].append(point)
        if word.endswith("!"):
            runs.append([point])
    points = np.vstack([_spline(np.array(run)) for run in runs if len(run) > 1])
    return np.asarray(points - (points.min(axis=0) + points.max(axis=0)) / 2)


def _spline(knots: Floats) -> Floats:
    """The Catmull-Rom spline through the knots."""
    slopes = np.gradient(knots, axis=0)
    u = np.linspace(0, 1, 20)[None, :, None]
    a = knots[:-1, None]
    b = knots[1:, None]
    da = slopes[:-1, None]
    db = slopes[1:, None]
    points = a + u * (da + u * (3 * (b - a) - 2 * da - db + u * (2 * (a - b) + da + db)))
    return np.asarray(points.reshape(-1, 2))


def drawn(points: Floats, speed: float, ease: float = 1.0, fps: float = FPS) -> Track:
    """A hand that follows the points at a mean `speed`, in frame heights a second.

    With `ease` 1 it slows down for bends and at both ends, as people do; with 0 it doesn't.
    """
    along = np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())
    even = _resampled(np.linspace(0, along[-1], 101), along, points)
    heading = np.unwrap(np.arctan2(*np.diff(even, axis=0).T))
    bend = np.abs(np.gradient(heading))
    bend[[0, -1]] += 2
    slowness = 1 + ease * 1.5 * np.convolve(bend, np.hanning(9), mode="same") ** 0.7
    times = np.append(0, slowness.cumsum()) / slowness.sum() * along[-1] / speed
    t = np.arange(np.ceil(times[-1] * fps) + 1) / fps
    return Track.through(t, _resampled(np.interp(t, times, np.linspace(0, along[-1], 101)), along, points))


def _resampled(at: Floats, along: Floats, points: Floats) -> Floats:
    return np.column_stack([np.interp(at, along, axis) for axis in points.T])
