"""`cdp`, `cdpp` and `cdpps`, which differ only in their settings' class."""

from collections.abc import Iterator

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.cdp.candidates import Candidates, Firing
from spotting.cdp.models import Models, make_models
from spotting.cdp.settings import CdppSettings, CdppsSettings, CdpSettings
from spotting.cdp.sparse import CLIMB, STAY
from spotting.cdp.table import Table
from spotting.frames import Frame, Framer
from spotting.spotter import Column, Detection, Legend, Snapshot
from spotting.steps import breaks
from spotting.supergestures import as_lists, combine
from spotting.track import Sample
from spotting.vocabulary import Pair, Vocabulary
from spotting.warping import predecessors

SENSITIVITY_FACTOR = 2.0  # by which the ends of the sensitivity scale change the threshold
PROPER_PART = 0.65  # of a supergesture's length; a gesture that fires on more of it is only similar
SHOWN_PROGRESS = 0.25  # a resting hand matches the first few frames of whatever starts there

Sparse = tuple[Ints, Floats]  # a column's live rows and their costs


class CdpSpotter:
    def __init__(self, vocabulary: Vocabulary, settings: CdpSettings) -> None:
        pruning = settings if isinstance(settings, CdppSettings) else None
        self._models = make_models(vocabulary, pruning)
        self._names = [model.gesture for model in self._models.described]
        self._threshold = settings.threshold * SENSITIVITY_FACTOR**settings.sensitivity
        own = np.array([vocabulary.sensitivities.get(name, 0) for name in self._names])
        self._thresholds = self._threshold * SENSITIVITY_FACTOR**own
        pairs: set[Pair] = set()
        if isinstance(settings, CdppsSettings):
            pairs = combine(learn_pairs(self._models, self._thresholds), vocabulary.pairs)
        self._candidates = Candidates(pairs, settings)
        self._table = Table(self._models, pruned=bool(pruning))
        self._survey = self._table.survey(self._thresholds)
        self._framer: Framer | None = None
        self._added: list[tuple[Frame, Sparse, Sparse]] = []
        self._now = 0.0
        self._live_cells = self._cells = 0
        worst = 2 * self._threshold * float(np.median(np.diff(self._models.offsets))) if self._names else 1
        self.legend = Legend(
            self._models.described,
            shades=(0, worst),
            trace="cost for each model frame",
            trace_range=(-self._threshold, 2 * self._threshold),
            fires_above=False,
            anchored=True,
            supergestures=as_lists(pairs) if isinstance(settings, CdppsSettings) else None,
        )

    def update(self, sample: Sample) -> list[Detection]:
        self._now, self._added, self._candidates.dropped = sample.t, [], []
        detections = self.flush() if self._framer and breaks(self._framer.sample, sample) else []
        if sample.seen:
            self._framer = self._framer or Framer(sample)
            for frame in self._framer.advance(sample):
                detections += self._advance(frame)
        return detections

    def flush(self) -> list[Detection]:
        self._framer = None
        self._table.reset()
        self._survey = self._table.survey(self._thresholds)
        return self._spot()

    def snapshot(self) -> Snapshot:
        cost, _, _, progress = self._survey
        under_way = [k for k in progress.argsort().tolist() if progress[k] > SHOWN_PROGRESS]
        return Snapshot(
            columns=[self._column(*added) for added in self._added],
            progress={self._names[k]: float(progress[k]) for k in under_way},
            leader=under_way[-1] if under_way else None,
            traces={self._names[k]: float(cost[k]) for k in (-cost).argsort() if cost[k] < np.inf},
            threshold=self._threshold,
            waiting=self._candidates.waiting,
            dropped=self._candidates.dropped,
            pruned=1 - self._live_cells / self._cells if self._cells else 0,
        )

    def _advance(self, frame: Frame) -> list[Detection]:
        before = self._table.live, self._table.costs
        self._table.advance(frame)
        self._added.append((frame, before, (self._table.live, self._table.costs)))
        self._live_cells += len(self._table.live)
        self._cells += len(self._models.rows)
        cost, start, _, _ = self._survey = self._table.survey(self._thresholds)
        self._candidates.update(
            [
                Firing(self._names[k], float(start[k]), frame.t, float(cost[k] / self._thresholds[k]))
                for k in (cost < self._thresholds).nonzero()[0]
                if start[k] < frame.t  # a small model can lie wholly within reach of one frame
            ]
        )
        return self._spot()

    def _active(self, started_by: float, share: float) -> list[str]:
        earliest = self._table.survey(share * self._thresholds).earliest
        return [self._names[k] for k in (earliest <= started_by).nonzero()[0]]

    def _spot(self) -> list[Detection]:
        spotted = self._candidates.spot(self._now, self._active)
        if spotted:
            self._table.reset(started_by=spotted[-1].end)
        return [Detection(c.gesture, c.start, c.end, self._now, 1 - c.cost / 2) for c in spotted]

    def _column(self, frame: Frame, *columns: Sparse) -> Column:
        rows = self._models.rows
        before, cost = dense = np.full((2, len(rows)), np.inf)
        for cells, (live, costs) in zip(dense, columns, strict=True):
            cells[live] = costs
        back = predecessors(before, cost, self._models.offsets[:-1], rows[:, STAY], rows[:, CLIMB])
        return Column(frame.t, frame.x, frame.y, cost.astype(np.float32), back)


def learn_pairs(models: Models, thresholds: Floats) -> Iterator[Pair]:
    """A gesture is a subgesture of another if it fires on a proper part of one of that gesture's takes."""
    table = Table(models, pruned=True)
    for outer, frames in zip(models.described, models.frames, strict=True):
        table.reset()
        travel = np.linalg.norm(np.diff(frames[:, 1:3], axis=0, prepend=frames[:1, 1:3]), axis=1).cumsum()
        fired = np.zeros(len(thresholds), bool)
        for frame, so_far in zip(frames.tolist(), travel, strict=True):
            table.advance(Frame(*frame))
            cost, start, _, _ = table.survey(thresholds)
            fired |= (cost < thresholds) & (so_far - np.interp(start, frames[:, 0], travel) < PROPER_PART * travel[-1])
        inner = {models.described[k].gesture for k in fired.nonzero()[0]} - {outer.gesture}
        yield from ((gesture, outer.gesture) for gesture in inner)
