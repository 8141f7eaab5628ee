"""Says which few paths may lie inside another, so that a large vocabulary needn't try every pair."""

import itertools
from collections.abc import Sequence

import numpy as np

from spotting.arrays import Floats, Ints, Singles
from spotting.kernels import one_thread
from spotting.polyline import points_at

FEW = 32  # with up to this many inner paths, every one is tried
KEPT = 24  # with more, only this many of the nearest are
POINTS = 6  # a path, or a part of one, is compared by this many evenly spaced points
CUTS = 8  # an outer path is cut into this many equal pieces, and each run of pieces may be an inner path
# For each such run, where its points lie, as shares of the outer path's length.
PART_SHARES = np.array(
    [np.linspace(start, end, POINTS) for start, end in itertools.combinations(np.linspace(0, 1, CUTS + 1), 2)]
)


class Shortlist:
    """Picks, from a fixed list of inner paths, those that are most like some part of an outer path.

    Paths are (n, axes). Unless they are `anchored`, their place and size don't matter.
    """

    def __init__(self, inners: Sequence[Floats], anchored: bool) -> None:
        self._anchored = anchored
        self._count = len(inners)
        if self._count > FEW:
            whole_path = np.linspace(0, 1, POINTS)[None]
            self._inners = np.vstack([self._outlines(path, whole_path) for path in inners])
            self._inner_squares = (self._inners**2).sum(axis=1)

    def inside(self, outer: Floats) -> Ints:
        """Return the indices of the inner paths that are nearest to any part of `outer`, in ascending order."""
        if self._count <= FEW:
            return np.arange(self._count)
        parts = self._outlines(outer, PART_SHARES)
        # |part − inner|² = |part|² − 2 part·inner + |inner|², whose last term is the same for every part.
        with one_thread():
            first_terms = (parts**2).sum(axis=1)[:, None] - 2 * parts @ self._inners.T
        squared_distances = first_terms.min(axis=0) + self._inner_squares
        nearest = squared_distances.argpartition(KEPT)[:KEPT]
        return np.asarray(np.sort(nearest))

    def _outlines(self, path: Floats, shares: Floats) -> Singles:
        """Return, for each row of `shares` of the path's length, the path's points there as one flat row."""
        points = points_at(path, shares)
        if not self._anchored:
            points -= points.mean(axis=1, keepdims=True)
            points /= np.linalg.norm(points, axis=(1, 2), keepdims=True) + 1e-9
        return points.reshape(len(shares), -1).astype(np.float32)
