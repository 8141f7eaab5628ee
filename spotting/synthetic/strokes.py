"""Synthetic takes, from strokes written as text.

A stroke is "x,y" points on a grid 100 high, with y downwards. It curves smoothly through them, except
at a point marked "!", which is a corner.
"""

import numpy as np

from spotting.arrays import Floats
from spotting.polyline import points_at, travel_along
from spotting.track import Track

FPS = 30


def curve(stroke: str) -> Floats:
    """Return closely spaced points along a stroke, centred, in units of the grid's height."""
    runs: list[list[list[float]]] = [[]]  # the points from each corner to the next
    for word in stroke.split():
        point = [float(value) / 100 for value in word.removesuffix("!").split(",")]
        runs[-1].append(point)
        if word.endswith("!"):
            runs.append([point])
    points = np.vstack([_spline(np.array(run)) for run in runs if len(run) > 1])
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    return np.asarray(points - centre)


def _spline(knots: Floats) -> Floats:
    """Return points on the Catmull-Rom spline through the knots."""
    slopes = np.gradient(knots, axis=0)
    # Each piece is a cubic in u, from knot a with slope da to knot b with slope db.
    u = np.linspace(0, 1, 20)[None, :, None]
    a = knots[:-1, None]
    b = knots[1:, None]
    da = slopes[:-1, None]
    db = slopes[1:, None]
    points = a + u * (da + u * (3 * (b - a) - 2 * da - db + u * (2 * (a - b) + da + db)))
    return np.asarray(points.reshape(-1, 2))


def drawn(points: Floats, speed: float, ease: float = 1.0, fps: float = FPS) -> Track:
    """Return the track of a hand that follows the points at a mean `speed`, in frame heights a second.

    With `ease` 1 it slows down for bends and at both ends, as people do; with 0 it doesn't.
    """
    length = travel_along(points)[-1]

    # The path is cut into 100 equal steps, and each takes the longer, the more the path bends near it.
    even_shares = np.linspace(0, 1, 101)
    even_points = points_at(points, even_shares)
    heading = np.unwrap(np.arctan2(*np.diff(even_points, axis=0).T))
    bend = np.abs(np.gradient(heading))
    bend[[0, -1]] += 2  # the two ends count as sharp bends
    slowness = 1 + ease * 1.5 * np.convolve(bend, np.hanning(9), mode="same") ** 0.7
    arrival_times = np.append(0, slowness.cumsum()) / slowness.sum() * length / speed

    t = np.arange(np.ceil(arrival_times[-1] * fps) + 1) / fps
    shares = np.interp(t, arrival_times, even_shares)
    return Track.through(t, points_at(points, shares))
