"""The two columns that online CDP keeps of every model's table."""

from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel
from spotting.motion.resample import Frame
from spotting.spotters.cdp.dense import advance_dense
from spotting.spotters.cdp.models import Models
from spotting.spotters.cdp.sparse import advance_sparse


class Survey(NamedTuple):
    """For each model, what section 3.3 needs to know of the current column."""

    cost: Floats  # of its complete path, for each model frame; infinite if it has none
    start: Floats  # of that path
    earliest: Floats  # the start of its oldest path that can still end below the threshold, or infinity
    progress: Floats  # the share of its frames that a path has matched well enough to fire


class Table:
    def __init__(self, models: Models, pruned: bool) -> None:
        self._models, self._pruned = models, pruned
        cells = len(models.rows)
        self._xs, self._ys = models.rows["x"].copy(), models.rows["y"].copy()
        self._model_of = np.repeat(np.arange(len(models.described)), np.diff(models.offsets))
        self._column, self._spare = np.full((2, cells), np.inf), np.full((2, cells), np.inf)
        self._scratch = np.arange(cells + 1)
        self.live = self._scratch[: 0 if pruned else cells].copy()

    @property
    def costs(self) -> Floats:
        """Of the live cells."""
        return np.asarray(self._column[0][self.live])

    def advance(self, frame: Frame) -> None:
        rows, offsets = self._models.rows, self._models.offsets
        if self._pruned:
            before = np.append(self.live, len(rows))
            count = advance_sparse(rows, offsets, frame[:], self._column[0], self._column[1], before, self._scratch)
            self.live = self._scratch[:count].copy()
        else:
            advance_dense(self._xs, self._ys, offsets, frame.t, frame.x, frame.y, self._column, self._spare)
            self._column, self._spare = self._spare, self._column

    def survey(self, thresholds: Floats) -> Survey:
        return Survey(*_survey(self._column, self.live, self._model_of, self._models.offsets, thresholds))

    def reset(self, started_by: float = np.inf) -> None:
        """Forget the paths that started at or before a time."""
        forgotten = self._column[1][self.live] <= started_by
        self._column[0][self.live[forgotten]] = np.inf
        if self._pruned:
            self.live = self.live[~forgotten]


@kernel
def _survey(
    column: Floats, live: Ints, model_of: Ints, offsets: Ints, thresholds: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    models = len(thresholds)
    cost, start = np.full(models, np.inf), np.full(models, np.inf)
    earliest, progress = np.full(models, np.inf), np.zeros(models)
    for i in live:
        model = model_of[i]
        matched, length = i - offsets[model] + 1, offsets[model + 1] - offsets[model]
        if column[0, i] < thresholds[model] * length:
            earliest[model] = min(earliest[model], column[1, i])
        if column[0, i] < thresholds[model] * matched:
            progress[model] = matched / length
        if matched == length:
            cost[model], start[model] = column[0, i] / length, column[1, i]
    return cost, start, earliest, progress
