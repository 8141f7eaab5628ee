"""Says which few paths may lie inside another, so that a large vocabulary needn't try every pair."""

import itertools
from collections.abc import Sequence

import numpy as np

from spotting.arrays import Floats, Ints, Singles
from spotting.kernels import one_thread

# of so few paths every one is tried, and of more, the nearest so many
FEW = 32
KEPT = 24
# that stand for a path; the equal parts of an outer one between which an inner one is looked for
POINTS = 6
CUTS = 8
SPANS = np.array([np.linspace(a, b, POINTS) for a, b in itertools.combinations(np.linspace(0, 1, CUTS + 1), 2)])


class Shortlist:
    """Paths are (n, axes). Unless they are `anchored`, their place and size don't matter."""

    def __init__(self, inners: Sequence[Floats], anchored: bool) -> None:
        self._anchored = anchored
        self._count = len(inners)
        if self._count > FEW:
            self._inners = np.vstack([self._outlines(path, np.linspace(0, 1, POINTS)[None]) for path in inners])
            self._squares = (self._inners**2).sum(axis=1)

    def inside(self, outer: Floats) -> Ints:
        """The numbers of the inner paths that are nearest to any part of this one, in their order."""
        if self._count <= FEW:
            return np.arange(self._count)
        parts = self._outlines(outer, SPANS)
        with one_thread():
            squares = (parts**2).sum(axis=1)[:, None] - 2 * parts @ self._inners.T
        return np.asarray(np.sort((squares.min(axis=0) + self._squares).argpartition(KEPT)[:KEPT]))

    def _outlines(self, path: Floats, shares: Floats) -> Singles:
        """A row for each row of shares of the path's length."""
        travel = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
        points = np.stack([np.interp(shares * travel[-1], travel, axis) for axis in path.T], axis=-1)
        if not self._anchored:
            points -= points.mean(axis=1, keepdims=True)
            points /= np.linalg.norm(points, axis=(1, 2), keepdims=True) + 1e-9
        return points.reshape(len(shares), -1).astype(np.float32)
