"""Measures along a path that is given as (n, axes) points."""

import numpy as np

from spotting.arrays import Floats


def travel_along(points: Floats) -> Floats:
    """Return the length of the path from its start to each of its points."""
    return np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())


def points_at(points: Floats, shares: Floats, travel: Floats | None = None) -> Floats:
    """Return the places at these shares of the path's length. The shares may have any shape; the axes come last.

    `travel` is the length up to each point, if that is measured in another way than by `travel_along`.
    """
    if travel is None:
        travel = travel_along(points)
    return np.stack([np.interp(shares * travel[-1], travel, axis) for axis in points.T], axis=-1)
