"""`cdp`, `cdpp` and `cdpps`, which differ only in their settings' class."""

import math
from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from spotting.arrays import Floats, Records
from spotting.motion.paths import ended_at, paths
from spotting.motion.resample import FRAME_FIELDS, Frame, Framer, frames_of
from spotting.spotters.base import Detection, PathSpotter
from spotting.spotters.cdp.candidates import (
    RULE_1,
    STEP_2,
    STEP_3,
    STEP_4A,
    STEP_4B,
    STEP_4C,
    STEP_4D,
    Defeat,
    Rules,
    follow,
    held_by,
)
from spotting.spotters.cdp.models import make_models
from spotting.spotters.cdp.relations import learn_lists, make_relations, no_relations
from spotting.spotters.cdp.settings import CdppSettings, CdppsSettings, CdpSettings
from spotting.spotters.cdp.table import CompletePath, make_table, reset
from spotting.spotters.snapshot import Candidate, Column, Fate, Legend, Snapshot, Span, predecessors
from spotting.track import Sample, Track, is_orderly
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.kinds import by_one_point
from spotting.vocabulary.supergestures import as_lists

SENSITIVITY_FACTOR = 2.0  # by which the ends of the sensitivity scale change the threshold
SHOWN_PROGRESS = 0.25  # a resting hand matches the first few frames of whatever starts there
DEFEATS = {
    STEP_2: (Fate.LOSES, "step 2, a supergesture fires too"),
    STEP_3: (Fate.LOSES, "step 3, which fires at a lower cost"),
    STEP_4A: (Fate.REPLACED, "step 4a, a supergesture"),
    STEP_4B: (Fate.LOSES, "step 4b, a supergesture is a candidate already"),
    STEP_4C: (Fate.REPLACED, "step 4c, a lower cost"),
    STEP_4D: (Fate.LOSES, "step 4d, a candidate with a lower cost"),
}


class CdpSpotter(PathSpotter):
    def __init__(self, vocabulary: Vocabulary, settings: CdpSettings) -> None:
        vocabulary, unused = by_one_point(vocabulary)
        pruning = settings if isinstance(settings, CdppSettings) else None
        self._names = list(vocabulary.gestures)
        self._models = make_models(vocabulary, pruning)
        self._direction_frames = pruning.direction_frames if pruning else 1
        self._threshold = settings.threshold * SENSITIVITY_FACTOR**settings.sensitivity

        lengths = np.diff(self._models.offsets)
        usual = float(np.median(lengths)) if self._names else 1
        numbers = {name: n for n, name in enumerate(self._names)}
        gestures = np.array([numbers[model.gesture] for model in self._models.described], np.int64)
        own = SENSITIVITY_FACTOR ** np.array([vocabulary.sensitivities.get(name, 0.0) for name in self._names])
        limits = self._threshold * own[gestures] * (lengths if settings.by_length else usual)
        self._table = make_table(self._models, gestures, limits, pruned=bool(pruning))

        self._relations = no_relations(len(self._names))
        lists = None
        if isinstance(settings, CdppsSettings):
            pairs = learn_lists(vocabulary, self._models, self._table, self._direction_frames)
            measured = settings.containment == "measured"
            self._relations = make_relations(self._names, pairs, vocabulary.pairs, measured, self._threshold)
            lists = as_lists(pairs)
        self._rules = Rules(
            settings.report == "settled", settings.active == "all", float(settings.time_out), settings.keep_later
        )
        self._listed: list[CompletePath] = []
        self._clear_news()
        self._live_cells = self._cells = 0
        self.legend = Legend(
            self._models.described,
            shades=(0, self._threshold * usual),
            trace="cost for each model frame",
            trace_range=(-self._threshold, 2 * self._threshold),
            fires_above=False,
            anchored=True,
            unused=unused,
            supergestures=lists,
        )

    def spot_at_once(self, track: Track) -> Iterator[Detection] | None:
        """Python costs more for a sample than the pruned tables do, so a track goes to the kernel a path at a time."""
        return self._path_by_path(track) if self._flushed and is_orderly(track) else None

    def _path_by_path(self, samples: Track) -> Iterator[Detection]:
        unbroken = paths(samples)
        for path, following in zip_longest(unbroken, unbroken[1:]):
            for found, t in self._advance(frames_of(path, self._direction_frames)):
                yield self._detection(found, float(path.t[np.searchsorted(path.t, t)]))
            self._now = ended_at(path, samples, following)
            yield from self._end_path()
        self._clear_news()

    def snapshot(self) -> Snapshot:
        table = self._table
        firsts = table.offsets[:-1]
        lengths = np.diff(table.offsets)
        costs = self._threshold * table.cost[table.offsets[1:] - 1] / table.limits
        shares = (np.arange(len(table.rows)) + 1 - firsts[table.models]) / lengths[table.models]
        progress = np.maximum.reduceat(shares * (table.cost < shares * table.limits[table.models]), firsts)
        under_way = [k for k in progress.argsort().tolist() if progress[k] > SHOWN_PROGRESS]
        return Snapshot(
            columns=[self._column(*added) for added in self._added],
            progress={self._names[table.gestures[k]]: float(progress[k]) for k in under_way},
            leader=under_way[-1] if under_way else None,
            traces={self._names[table.gestures[k]]: float(costs[k]) for k in (-costs).argsort() if costs[k] < np.inf},
            threshold=self._threshold,
            waiting=self._waiting(),
            dropped=list({(one.loser.gesture, one.step): self._defeated(one) for one in self._defeats}.values()),
            fired=self._fired,
            pruned=1 - self._live_cells / self._cells if self._cells else 0,
        )

    def _clear_news(self) -> None:
        self._added: list[tuple[Frame, Floats, Floats]] = []
        self._defeats: list[Defeat] = []
        self._fired: dict[str, int] = {}

    def _begin_path(self, first: Sample) -> None:
        self._framer = Framer(first, self._direction_frames)

    def _follow(self, sample: Sample) -> list[Detection]:
        detections = []
        for frame in self._framer.advance(sample) if sample.seen else []:
            before = self._table.cost.copy()
            detections += [
                self._detection(found, self._now) for found, _ in self._advance(np.array([frame], FRAME_FIELDS))
            ]
            self._added.append((frame, before, self._table.cost.copy()))
        return detections

    def _end_path(self) -> list[Detection]:
        reset(self._table, math.inf)
        spotted = self._listed if self._rules.keep_later else self._listed[:1]
        self._listed = []
        return [self._detection(found, self._now) for found in spotted]

    def _advance(self, frames: Records) -> list[tuple[CompletePath, float]]:
        listed = np.array(self._listed, float).reshape(-1, len(CompletePath._fields))
        self._listed, spotted, defeats, live = follow(self._table, self._relations, self._rules, listed, frames)
        self._defeats += defeats
        self._live_cells += live
        self._cells += len(frames) * len(self._models.rows)
        return spotted

    def _detection(self, path: CompletePath, at: float) -> Detection:
        self._fired[self._names[path.gesture]] = path.model
        return Detection(self._names[path.gesture], path.start, path.end, at, 1 - path.cost / 2)

    def _because(self, path: CompletePath, fate: Fate, other: int, where: str = "") -> Candidate:
        return Span(self._names[path.gesture], path.start, path.end).because(fate, self._names[other], where)

    def _waiting(self) -> list[Candidate]:
        if not self._listed:
            return []
        first, *later = self._listed
        rule, other = held_by(first, first.end, self._table, self._relations, self._rules)
        fate = Fate.SUPERGESTURE if rule == RULE_1 else Fate.BETTER_END if other == first.gesture else Fate.ACTIVE_PATH
        queued = [self._because(path, Fate.QUEUED, first.gesture) for path in later]
        return [self._because(first, fate, other, f"rule {rule}"), *queued]

    def _defeated(self, defeat: Defeat) -> Candidate:
        fate, step = DEFEATS[defeat.step]
        return self._because(defeat.loser, fate, defeat.winner.gesture, step)

    def _column(self, frame: Frame, before: Floats, cost: Floats) -> Column:
        rows = self._models.rows
        back = predecessors(before, cost, self._models.offsets[:-1], rows["stay"], rows["climb"])
        return Column(frame.t, frame.x, frame.y, cost.astype(np.float32), back)
