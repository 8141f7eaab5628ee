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
from spotting.vocabulary.kinds import for_single_point_method
from spotting.vocabulary.supergestures import as_lists, combine

SENSITIVITY_FACTOR = 2.0  # the factor by which the ends of the sensitivity scale change the threshold
# Less progress than this isn't shown, since a resting hand matches the first few frames of whatever starts there.
MIN_SHOWN_PROGRESS = 0.25
# For each step of section 3.3, the fate of the path that loses there and the explanation that users see.
DEFEATS = {
    STEP_2: (Fate.LOSES, "step 2, a supergesture fires too"),
    STEP_3: (Fate.LOSES, "step 3, which fires at a lower cost"),
    STEP_4A: (Fate.REPLACED, "step 4a, a supergesture"),
    STEP_4B: (Fate.LOSES, "step 4b, a supergesture is a candidate already"),
    STEP_4C: (Fate.REPLACED, "step 4c, a lower cost"),
    STEP_4D: (Fate.LOSES, "step 4d, a candidate with a lower cost"),
}


class CdpSpotter(PathSpotter):
    """Spots gestures by continuous DP. `CdppSettings` add pruning, and `CdppsSettings` subgesture reasoning too."""

    def __init__(self, vocabulary: Vocabulary, settings: CdpSettings) -> None:
        vocabulary, unused = for_single_point_method(vocabulary)
        pruning = settings if isinstance(settings, CdppSettings) else None
        self._names = list(vocabulary.gestures)
        self._models = make_models(vocabulary, pruning)
        self._direction_frames = pruning.direction_frames if pruning else 1
        self._threshold = settings.threshold * SENSITIVITY_FACTOR**settings.sensitivity

        lengths = np.diff(self._models.offsets)
        median_length = float(np.median(lengths)) if self._names else 1
        numbers = {name: number for number, name in enumerate(self._names)}
        gestures = np.array([numbers[model.gesture] for model in self._models.described], np.int64)
        gesture_sensitivities = np.array([vocabulary.sensitivities.get(name, 0.0) for name in self._names])
        gesture_factors = SENSITIVITY_FACTOR**gesture_sensitivities
        counted_lengths = lengths if settings.by_length else median_length
        limits = self._threshold * gesture_factors[gestures] * counted_lengths
        self._table = make_table(self._models, gestures, limits, pruned=bool(pruning))

        self._relations = no_relations(len(self._names))
        lists = None
        parts = {}
        if isinstance(settings, CdppsSettings):
            parts = learn_lists(vocabulary, self._models, self._table, self._direction_frames)
            pairs = combine(parts, vocabulary.pairs)
            measured = settings.containment == "measured"
            self._relations = make_relations(self._names, pairs, vocabulary.pairs, measured, self._threshold)
            lists = as_lists(pairs)
        self._rules = Rules(
            settled=settings.report == "settled",
            all_active=settings.active == "all",
            time_out=float(settings.time_out),
            keep_later=settings.keep_later,
        )
        self._listed: list[CompletePath] = []  # the paper's list of candidates
        self._clear_last_update()
        self._live_cells = 0
        self._cells = 0
        self.legend = Legend(
            self._models.described,
            shades=(0, self._threshold * median_length),
            trace="cost for each model frame",
            trace_range=(-self._threshold, 2 * self._threshold),
            fires_above=False,
            anchored=True,
            unused=unused,
            supergestures=lists,
            parts=parts,
        )

    def spot_whole_track(self, track: Track) -> Iterator[Detection] | None:
        """Return a whole track's detections, or None in the middle of a stream or if the track isn't orderly.

        Python costs more for a sample than the pruned tables do, so the track goes to the kernel a path at a time.
        """
        return self._spot_path_by_path(track) if self._flushed and is_orderly(track) else None

    def _spot_path_by_path(self, track: Track) -> Iterator[Detection]:
        unbroken = paths(track)
        for path, following in zip_longest(unbroken, unbroken[1:]):
            for found, frame_time in self._advance(frames_of(path, self._direction_frames)):
                # Sample by sample, it would have been reported with the sample that completes that frame.
                sample_time = float(path.t[np.searchsorted(path.t, frame_time)])
                yield self._report(found, sample_time)
            self._now = ended_at(path, track, following)
            yield from self._end_path()
        self._clear_last_update()

    def snapshot(self) -> Snapshot:
        table = self._table
        progress = self._model_progress()
        last_rows = table.offsets[1:] - 1
        costs = self._threshold * table.cost[last_rows] / table.limits
        # Both lists of models end with the best, so that it is the one that stays in a dict by gesture.
        under_way = [model for model in progress.argsort().tolist() if progress[model] > MIN_SHOWN_PROGRESS]
        complete = [model for model in (-costs).argsort() if costs[model] < np.inf]
        latest_defeats = {(defeat.loser.gesture, defeat.step): defeat for defeat in self._defeats}
        return Snapshot(
            columns=[self._column(frame, before, after) for frame, before, after in self._new_columns],
            progress={self._names[table.gestures[model]]: float(progress[model]) for model in under_way},
            leader=under_way[-1] if under_way else None,
            traces={self._names[table.gestures[model]]: float(costs[model]) for model in complete},
            threshold=self._threshold,
            waiting=self._waiting(),
            dropped=[self._defeated(defeat) for defeat in latest_defeats.values()],
            fired=self._fired,
            pruned=1 - self._live_cells / self._cells if self._cells else 0,
        )

    def _model_progress(self) -> Floats:
        """Return for each model the largest share of it that a path has covered within that share of its cost limit."""
        table = self._table
        first_rows = table.offsets[:-1]
        lengths = np.diff(table.offsets)
        shares = (np.arange(len(table.rows)) + 1 - first_rows[table.models]) / lengths[table.models]
        is_within_limit = table.cost < shares * table.limits[table.models]
        return np.maximum.reduceat(np.where(is_within_limit, shares, 0.0), first_rows)

    def _clear_last_update(self) -> None:
        self._new_columns: list[tuple[Frame, Floats, Floats]] = []  # each frame, with the costs before and after it
        self._defeats: list[Defeat] = []
        self._fired: dict[str, int] = {}

    def _begin_path(self, first: Sample) -> None:
        self._framer = Framer(first, self._direction_frames)

    def _follow(self, sample: Sample) -> list[Detection]:
        if not sample.seen:
            return []
        detections = []
        for frame in self._framer.advance(sample):
            before = self._table.cost.copy()
            for found, _ in self._advance(np.array([frame], FRAME_FIELDS)):
                detections.append(self._report(found, self._now))
            self._new_columns.append((frame, before, self._table.cost.copy()))
        return detections

    def _end_path(self) -> list[Detection]:
        reset(self._table, math.inf)
        spotted = self._listed if self._rules.keep_later else self._listed[:1]
        self._listed = []
        return [self._report(found, self._now) for found in spotted]

    def _advance(self, frames: Records) -> list[tuple[CompletePath, float]]:
        """Run the kernel on these frames, and return each spotted path with the time of the frame that freed it."""
        listed = np.array(self._listed, float).reshape(-1, len(CompletePath._fields))
        outcome = follow(self._table, self._relations, self._rules, listed, frames)
        self._listed = outcome.listed
        self._defeats += outcome.defeats
        self._live_cells += outcome.live_cells
        self._cells += len(frames) * len(self._models.rows)
        return outcome.spotted

    def _report(self, path: CompletePath, at: float) -> Detection:
        """Return the detection for a spotted path, and note its model for the snapshot."""
        gesture = self._names[path.gesture]
        self._fired[gesture] = path.model
        return Detection(gesture, path.start, path.end, at, score=1 - path.cost / 2)

    def _candidate(self, path: CompletePath, fate: Fate, other_gesture: int, rule: str = "") -> Candidate:
        span = Span(self._names[path.gesture], path.start, path.end)
        return span.because(fate, self._names[other_gesture], rule)

    def _waiting(self) -> list[Candidate]:
        """Return the listed candidates, each with the reason why it hasn't been reported yet."""
        if not self._listed:
            return []
        first, *later = self._listed
        rule, awaited_gesture = held_by(first, first.end, self._table, self._relations, self._rules)
        if rule == RULE_1:
            fate = Fate.SUPERGESTURE
        elif awaited_gesture == first.gesture:
            fate = Fate.BETTER_END
        else:
            fate = Fate.ACTIVE_PATH
        queued = [self._candidate(path, Fate.QUEUED, first.gesture) for path in later]
        return [self._candidate(first, fate, awaited_gesture, f"rule {rule}"), *queued]

    def _defeated(self, defeat: Defeat) -> Candidate:
        fate, explanation = DEFEATS[defeat.step]
        return self._candidate(defeat.loser, fate, defeat.winner.gesture, explanation)

    def _column(self, frame: Frame, before: Floats, cost: Floats) -> Column:
        rows = self._models.rows
        back = predecessors(before, cost, self._models.offsets[:-1], rows["stay"], rows["climb"])
        return Column(frame.t, frame.x, frame.y, cost.astype(np.float32), back)
