"""Joins the finders of the three kinds, and the one decision among them, into a spotter."""

import functools
import math
from collections.abc import Mapping, Sequence

from spotting.motion.hands import Frames, HandFramer
from spotting.spotters.base import Detection, PathSpotter, Settings
from spotting.spotters.shape.bustle import Bustle
from spotting.spotters.shape.decide import Decider
from spotting.spotters.shape.finder import Contender, Finder, Lesson
from spotting.spotters.shape.latch import Latch
from spotting.spotters.shape.motions import finder as motions
from spotting.spotters.shape.poses import finder as poses
from spotting.spotters.shape.recent import Recent, taught_low
from spotting.spotters.shape.score import Perceptron
from spotting.spotters.shape.strokes import finder as strokes
from spotting.spotters.shape.strokes.timing import LONGEST_STEP_S
from spotting.spotters.shape.waits import learn_waits
from spotting.spotters.snapshot import Fate, Legend, Snapshot
from spotting.track import Sample
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.corrections import standing_negatives
from spotting.vocabulary.kinds import read_gestures

THRESHOLD = -1.0  # log odds
FITTED_GESTURES = 16  # the score knows vocabularies up to this size; in a larger one, each gesture is less likely
SENSITIVITY_RANGE = 4.0  # how far the ends of the sensitivity scale move the threshold
SHOWN_PREFIX = -2.5  # the log odds from which a prefix is shown as progress
SETTLING = 0.3  # of a stroke's speed
MISSED_AFTER_S = 0.6  # without a better match


def fitted() -> dict[str, Perceptron]:
    return strokes.fitted() | motions.fitted() | poses.fitted()


class ShapeSpotter(PathSpotter):
    def __init__(
        self, vocabulary: Vocabulary, settings: Settings, weights: Mapping[str, Perceptron] | None = None
    ) -> None:
        crowding = math.log(max(len(vocabulary.gestures) / FITTED_GESTURES, 1))
        self._threshold = THRESHOLD + crowding - SENSITIVITY_RANGE * settings.sensitivity
        # Log odds that a gesture's own sensitivity adds. Its trace has them, so that one threshold is shown for all.
        self._bonus = {name: SENSITIVITY_RANGE * vocabulary.sensitivities.get(name, 0) for name in vocabulary.gestures}
        readings, weights = read_gestures(vocabulary), weights or fitted()
        thresholds = {name: self._threshold - self._bonus[name] for name in readings}
        lesson = Lesson(readings, standing_negatives(vocabulary), thresholds)
        self._strokes = strokes.StrokeFinder(lesson, weights)
        self._motions = motions.MotionFinder(lesson, weights, self._strokes.end_row)
        self._poses = poses.PoseFinder(lesson, weights, self._motions.end_row)
        self._finders = self._strokes, self._motions, self._poses
        models = [model for finder in self._finders for model in finder.models]
        waits = learn_waits(readings, self._motions, self._poses)
        lists = {inner: [wait.outer for wait in some] for inner, some in waits.items()}
        held = [name for name, reading in readings.items() if reading.kind == "pose"]
        self.legend = Legend(models, (0, 7), "log odds", (-12, 14), fires_above=True, supergestures=lists, poses=held)
        waves = {name for name, reading in readings.items() if reading.waves}
        self._new_decider = functools.partial(Decider, vocabulary.pairs, waits, waves)
        self._begin_stream()
        self._low = taught_low(vocabulary)
        self._watches_hand = any(take.frames for reading in readings.values() for take in reading.takes.values())
        self._nearest: Contender | None = None  # the best match lately that scored too low
        self._missed: Contender | None = None

    def update(self, sample: Sample) -> list[Detection]:
        detections = super().update(sample)
        self._latch.watch(sample)
        return detections

    def flush(self) -> list[Detection]:
        detections = super().flush()
        self._begin_stream()
        return detections

    def snapshot(self) -> Snapshot:
        prefixes = self._strokes.prefixes.likeliest_first
        shown = [p for p in prefixes if p.odds + self._bonus[p.gesture] > SHOWN_PREFIX]
        shown = [p for p in shown if self._now - p.end < p.patience]
        traces = [
            (odds + self._bonus[name], name, finder) for finder in self._finders for name, odds in finder.traces.items()
        ]
        traces.sort(key=lambda trace: trace[0])
        return Snapshot(
            columns=[c for finder in self._finders for c in finder.columns(self._last.x, self._last.y)]
            if self._last
            else [],
            progress={prefix.gesture: prefix.fraction for prefix in reversed(shown)} | self._poses.progress,
            leader=shown[0].take if shown else self._leader(traces),
            traces={name: odds for odds, name, _ in traces},
            threshold=self._threshold,
            waiting=self._decider.waiting,
            dropped=self._decider.dropped,
            pruned=sum(finder.pruned for finder in self._finders)
            / max(sum(finder.cells for finder in self._finders), 1),
            near_miss=f"nearly “{self._missed.gesture}”: {self._missed.why_not()}" if self._missed else "",
        )

    def _leader(self, traces: Sequence[tuple[float, str, Finder]]) -> int | None:
        """The first model of the likeliest pose or motion."""
        for odds, name, finder in traces[-1:]:
            if odds > SHOWN_PREFIX and finder is not self._strokes:
                before = self._finders[: self._finders.index(finder)]
                return sum(len(other.names) for other in before) + finder.names.index(name)
        return None

    def _clear_news(self) -> None:
        self._missed, self._decider.dropped = None, []
        for finder in self._finders:
            finder.clear()

    def _begin_stream(self) -> None:
        self._decider, self._explained = self._new_decider(), -math.inf
        self._latch = Latch()
        for finder in self._finders:
            finder.bustle = Bustle()

    def _begin_path(self, first: Sample) -> None:
        self._recent = Recent(first, self._low)
        self._latch.begin_path(first)
        self._framer: HandFramer | None = None
        self._strokes.begin(first)
        self._motions.begin()
        self._poses.begin()

    def _follow(self, sample: Sample) -> list[Detection]:
        if sample.seen:
            self._recent.add(sample)
        if self._strokes.names:
            self._strokes.follow(sample, self._explained)
        if sample.landmarks is not None and self._watches_hand:
            self._framer = self._framer or HandFramer(sample)
            for frames in self._framer.advance(sample.t, sample.landmarks):
                self._follow_hand(frames)
        return self._decide(sample.t)

    def _follow_hand(self, frames: Frames) -> None:
        self._recent.note_travel(frames)
        if self._motions.names:
            self._motions.follow(frames, self._explained)
        if self._poses.names:
            self._latch.follow(frames)
            self._poses.follow(frames, self._explained)

    def _end_path(self) -> list[Detection]:
        if self._framer and self._motions.names:
            self._motions.end(self._framer.frames)
        detections = self._decide(math.inf)
        self._strokes.prefixes.likeliest_first, self._poses.progress = [], {}
        return detections

    def _decide(self, now: float) -> list[Detection]:
        frames = self._framer.frames if self._framer else None
        self._strokes.ripen(now, frames)
        for finder in self._finders:
            while finder.contenders:
                self._offer(finder.contenders.pop(0))
        due = []
        for contender in self._decider.due(now, self._strokes.prefixes.likeliest_first, self._recent):
            if self._is_let_go(contender):
                due.append(contender)
                self._explained = contender.end
                if frames and self._poses.names:
                    self._latch.keep(contender, frames)
        if self._nearest and now - self._nearest.end > MISSED_AFTER_S:
            if not self._is_part_of_more(self._nearest):
                self._missed = self._nearest
            self._nearest = None
        return list(map(self._detection, due))

    def _detection(self, due: Contender) -> Detection:
        """A stroke's last step is made while the hand is still settling, as its first is after it has set off."""
        settles = due.kind == "stroke" and self._recent.moved_at(SETTLING * due.speed) < due.end + LONGEST_STEP_S / 2
        end = min(due.end + LONGEST_STEP_S, max(self._recent.seen_at, due.end)) if settles else due.end
        return Detection(due.gesture, due.start, end, self._now, 1 / (1 + math.exp(-due.odds)))

    def _offer(self, contender: Contender) -> None:
        if contender.kind == "pose" and self._latch.holding(contender):
            return
        self._decider.offer(contender)
        if contender.margin <= 0 and (not self._nearest or contender.margin > self._nearest.margin):
            self._nearest = contender

    def _is_let_go(self, contender: Contender) -> bool:
        """A pose may have been waiting behind the motion that made it."""
        after = self._latch.holding(contender) if contender.kind == "pose" else None
        if after:
            self._decider.dropped.append(contender.because(Fate.NOT_LET_GO, after))
        return not after

    def _is_part_of_more(self, miss: Contender) -> bool:
        gone_on = miss.end + MISSED_AFTER_S / 2
        under_way = any(p.start < miss.start and p.end > gone_on for p in self._strokes.prefixes.likeliest_first)
        return under_way or miss.start < self._explained or self._decider.explains(miss)
