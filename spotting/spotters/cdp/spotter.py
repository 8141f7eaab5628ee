"""`cdp`, `cdpp` and `cdpps`, which differ only in their settings' class."""

import functools
from collections.abc import Iterator

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.motion.resample import Frame, Framer, frames_of
from spotting.motion.shortlist import Shortlist
from spotting.motion.steps import places
from spotting.spotters.base import Detection, PathSpotter
from spotting.spotters.cdp.candidates import Candidates, CompletePath
from spotting.spotters.cdp.models import make_models
from spotting.spotters.cdp.settings import CdppSettings, CdppsSettings, CdpSettings
from spotting.spotters.cdp.table import Table
from spotting.spotters.snapshot import Column, Legend, Snapshot, predecessors
from spotting.track import Sample, Track
from spotting.vocabulary import Pair, Vocabulary
from spotting.vocabulary.kinds import by_one_point
from spotting.vocabulary.supergestures import Match, as_lists, combine, learn_parts

SENSITIVITY_FACTOR = 2.0  # by which the ends of the sensitivity scale change the threshold
PROPER_PART = 0.65  # of a supergesture's length; a gesture that fires on more of it is only similar
SHOWN_PROGRESS = 0.25  # a resting hand matches the first few frames of whatever starts there

Sparse = tuple[Ints, Floats]  # a column's live rows and their costs


class CdpSpotter(PathSpotter):
    def __init__(self, vocabulary: Vocabulary, settings: CdpSettings) -> None:
        vocabulary, unused = by_one_point(vocabulary)
        pruning = settings if isinstance(settings, CdppSettings) else None
        self._models = make_models(vocabulary, pruning)
        self._names = [model.gesture for model in self._models.described]
        self._threshold = settings.threshold * SENSITIVITY_FACTOR**settings.sensitivity
        own = np.array([vocabulary.sensitivities.get(name, 0) for name in self._names])
        self._thresholds = self._threshold * SENSITIVITY_FACTOR**own
        self._table = Table(self._models, pruned=bool(pruning))
        pairs: set[Pair] = set()
        if isinstance(settings, CdppsSettings):
            shortlist = Shortlist([model.points for model in self._models.described], anchored=True)
            parts = learn_parts(vocabulary, functools.partial(self._matches_in, shortlist), PROPER_PART)
            pairs = combine(parts, vocabulary.pairs)
        self._candidates = Candidates(pairs, settings)
        self._survey = self._table.survey(self._thresholds)
        self._added: list[tuple[Frame, Sparse, Sparse]] = []
        self._live_cells = self._cells = 0
        worst = 2 * self._threshold * float(np.median(np.diff(self._models.offsets))) if self._names else 1
        self.legend = Legend(
            self._models.described,
            shades=(0, worst),
            trace="cost for each model frame",
            trace_range=(-self._threshold, 2 * self._threshold),
            fires_above=False,
            anchored=True,
            lists_all=isinstance(settings, CdppsSettings),
            unused=unused,
            supergestures=as_lists(pairs) if isinstance(settings, CdppsSettings) else None,
        )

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

    def _clear_news(self) -> None:
        self._added, self._candidates.dropped = [], []

    def _begin_path(self, first: Sample) -> None:
        self._framer = Framer(first)

    def _follow(self, sample: Sample) -> list[Detection]:
        frames = self._framer.advance(sample) if sample.seen else []
        return [found for frame in frames for found in self._advance(frame)]

    def _end_path(self) -> list[Detection]:
        self._table.reset()
        self._survey = self._table.survey(self._thresholds)
        return self._spot()

    def _matches_in(self, shortlist: Shortlist, take: Track) -> Iterator[Match]:
        """Every firing of a model, before the candidates compete."""
        frames = frames_of(take)
        chosen = shortlist.inside(places(frames))
        table, thresholds = Table(self._models.only(chosen), pruned=True), self._thresholds[chosen]
        for frame in map(Frame._make, frames.tolist()):
            table.advance(frame)
            cost, start, _, _ = table.survey(thresholds)
            yield from ((self._names[chosen[k]], start[k], frame.t, cost[k]) for k in np.flatnonzero(cost < thresholds))

    def _advance(self, frame: Frame) -> list[Detection]:
        before = self._table.live, self._table.costs
        self._table.advance(frame)
        self._added.append((frame, before, (self._table.live, self._table.costs)))
        self._live_cells += len(self._table.live)
        self._cells += len(self._models.rows)
        cost, start, _, _ = self._survey = self._table.survey(self._thresholds)
        self._candidates.update(
            [
                CompletePath(self._names[k], float(start[k]), frame.t, float(cost[k] / self._thresholds[k]))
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
        back = predecessors(before, cost, self._models.offsets[:-1], rows["stay"], rows["climb"])
        return Column(frame.t, frame.x, frame.y, cost.astype(np.float32), back)
