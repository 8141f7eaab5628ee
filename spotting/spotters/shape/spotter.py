"""Joins the two finders, and the one decision among their matches, into a spotter."""

import math
from collections.abc import Mapping
from dataclasses import replace

from spotting.motion.hands import Frames, HandFramer
from spotting.spotters.base import Detection, PathSpotter, Settings
from spotting.spotters.shape.decide import Decider, Gestures
from spotting.spotters.shape.finder import Contender, Finder, Lesson, Prefix
from spotting.spotters.shape.latch import Latch
from spotting.spotters.shape.learned.finder import LearnedFinder
from spotting.spotters.shape.learned.network import Weights, shipped_weights
from spotting.spotters.shape.recent import Recent, taught_low
from spotting.spotters.shape.strokes.finder import StrokeFinder, fitted
from spotting.spotters.shape.strokes.nesting import find_parts
from spotting.spotters.shape.strokes.score import Perceptron
from spotting.spotters.shape.strokes.timing import LONGEST_STEP_S
from spotting.spotters.snapshot import Fate, Legend, Snapshot
from spotting.track import Sample
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.corrections import standing_negatives
from spotting.vocabulary.kinds import read_gestures
from spotting.vocabulary.supergestures import as_lists, combine

THRESHOLD = -1.0  # log odds
FITTED_GESTURES = 16  # the scores know vocabularies up to this size; in a larger one, each gesture is less likely
SENSITIVITY_RANGE = 4.0  # how far the ends of the sensitivity scale move the threshold
TRACE_RANGE = -12, 14  # that is shown, from the threshold
SHOWN_PREFIX = -2.5  # the log odds from which a prefix is shown as progress
SETTLING = 0.3  # of a stroke's speed
SLOW_STROKE_S = 2.5  # from which a stroke's parts wait for as long as the hand moves on
SHOWN_FOR_S = 1.5  # the table of a gesture that has been reported
MISSED_AFTER_S = 0.6  # without a better match


class ShapeSpotter(PathSpotter):
    def __init__(
        self,
        vocabulary: Vocabulary,
        settings: Settings,
        perceptrons: Mapping[str, Perceptron] | None = None,
        weights: Weights | None = None,
    ) -> None:
        """The strokes' perceptrons and the learned matcher's weights are the shipped ones, unless given."""
        crowding = math.log(max(len(vocabulary.gestures) / FITTED_GESTURES, 1))
        self._threshold = THRESHOLD + crowding - SENSITIVITY_RANGE * settings.sensitivity
        # Log odds that a gesture's own sensitivity adds. Its trace has them, so that one threshold is shown for all.
        self._bonus = {name: SENSITIVITY_RANGE * vocabulary.sensitivities.get(name, 0) for name in vocabulary.gestures}
        readings = read_gestures(vocabulary)
        thresholds = {name: self._threshold - self._bonus[name] for name in readings}
        lesson = Lesson(readings, standing_negatives(vocabulary), thresholds)
        self._strokes = strokes = StrokeFinder(lesson, perceptrons or fitted())
        self._learned = LearnedFinder.of(lesson, weights or shipped_weights(), len(strokes.models), strokes.end_row)
        self._finders: list[Finder] = [strokes, self._learned] if self._learned else [strokes]
        nested = [*find_parts(readings), *(self._learned.nested if self._learned else ())]
        lists = as_lists(combine(nested, vocabulary.pairs))
        self.legend = Legend(
            [model for finder in self._finders for model in finder.models],
            shades=(0.05, 0.75),
            trace="log odds",
            trace_range=TRACE_RANGE,
            fires_above=True,
            cost="unlikeness",
            blank="",
            supergestures=lists,
            poses=[name for name, reading in readings.items() if reading.kind == "pose"],
            paired=self._learned.paired if self._learned else [],
        )
        seconds = {
            name: max(take.track.duration for take in reading.takes.values())
            for name, reading in readings.items()
            if reading.kind == "stroke" and any(take.frames for take in reading.takes.values())
        }
        drawn = {name: duration for name, duration in seconds.items() if duration > SLOW_STROKE_S}
        waves = {name for name, reading in readings.items() if reading.waves}
        self._gestures = Gestures(lists, vocabulary.pairs, waves, set(self.legend.paired), drawn)
        self._begin_stream()
        self._low = taught_low(vocabulary)
        self._watches_hand = any(take.frames for reading in readings.values() for take in reading.takes.values())
        self._nearest: Contender | None = None  # the best match lately that scored too low
        self._missed: Contender | None = None
        self._fired: dict[str, int] = {}

    def update(self, sample: Sample) -> list[Detection]:
        detections = super().update(sample)
        self._latch.watch(sample)
        return detections

    def flush(self) -> list[Detection]:
        detections = super().flush()
        self._begin_stream()
        return detections

    def snapshot(self) -> Snapshot:
        floor = self._threshold + TRACE_RANGE[0]
        traces = dict.fromkeys(self._bonus, floor)
        learned = self._learned.traces() if self._learned else {}
        for name, odds in [*self._strokes.traces(self._now).items(), *learned.items()]:
            traces[name] = max(traces[name], odds + self._bonus[name])
        prefixes = [
            prefix for prefix in self._strokes.prefixes.likeliest_first if self._now - prefix.end < prefix.patience
        ]
        if self._learned and (prefix := self._learned.leading_prefix()):
            prefixes.append(prefix)
        shown = [prefix for prefix in prefixes if prefix.odds + self._bonus[prefix.gesture] > SHOWN_PREFIX]
        matches = {model: match for finder in self._finders for model, match in finder.matches.items()}
        near = [model for model, match in matches.items() if match.odds > SHOWN_PREFIX]
        best = max(near, key=lambda model: matches[model].odds, default=None)
        return Snapshot(
            columns=[c for finder in self._finders for c in finder.columns(self._last.x, self._last.y)]
            if self._last
            else [],
            progress={prefix.gesture: prefix.fraction for prefix in reversed(shown)},
            leader=self._leader(best, shown),
            traces=traces,
            threshold=self._threshold,
            waiting=self._decider.waiting,
            dropped=self._decider.dropped,
            pruned=self._strokes.pruned / max(self._strokes.cells, 1),
            near_miss=f"nearly “{self._missed.gesture}”: {self._missed.why_not()}" if self._missed else "",
            matches=matches,
            fired=self._fired,
        )

    def _leader(self, best: int | None, shown: list[Prefix]) -> int | None:
        """What has just been reported stays on show for a while."""
        if self._reported and self._now - self._reported.end < SHOWN_FOR_S:
            return self._reported.model
        return shown[0].model if shown else best

    @property
    def _explained(self) -> float:
        """When the last reported gesture ended."""
        return self._reported.end if self._reported else -math.inf

    def _clear_news(self) -> None:
        self._missed = None
        self._decider.dropped = []
        self._fired = {}
        for finder in self._finders:
            finder.clear()

    def _begin_stream(self) -> None:
        self._decider = Decider(self._gestures)
        self._reported: Contender | None = None
        self._latch = Latch()
        self._strokes.begin_stream()
        if self._learned:
            self._learned.begin_stream()

    def _begin_path(self, first: Sample) -> None:
        self._recent = Recent(first, self._low)
        self._latch.begin_path(first)
        self._framer: HandFramer | None = None
        self._strokes.begin(first)

    def _follow(self, sample: Sample) -> list[Detection]:
        if sample.seen:
            self._recent.add(sample)
        if self._strokes.names:
            self._strokes.follow(sample, self._explained)
        if sample.landmarks is not None and self._watches_hand:
            self._framer = self._framer or HandFramer(sample)
            for frames in self._framer.advance(sample.t, sample.landmarks):
                self._latch.follow(frames)
            if self._learned:
                self._learned.follow(sample, self.partner)
        return self._decide(sample.t)

    def _end_path(self) -> list[Detection]:
        if self._learned:
            self._learned.end_path()
        detections = self._decide(math.inf)
        self._strokes.prefixes.likeliest_first = []
        return detections

    def _decide(self, now: float) -> list[Detection]:
        frames = self._framer.frames if self._framer else None
        self._strokes.ripen(now, frames, self._learned.lately if self._learned else None)
        for finder in self._finders:
            while finder.contenders:
                self._offer(finder.contenders.pop(0), frames)
        prefixes = self._strokes.prefixes.likeliest_first
        if self._learned:
            prefixes = prefixes + list(filter(None, map(self._learned.prefix, self._decider.awaited())))
        due = []
        for contender in self._decider.due(now, prefixes, self._recent):
            if self._is_let_go(contender):
                due.append(contender)
                self._reported = contender
                self._fired[contender.gesture] = contender.model
                if frames and self.legend.poses:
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
        score = 1 / (1 + math.exp(-due.odds))
        return Detection(due.gesture, due.start, end, self._now, score, side="both" if due.is_paired else None)

    def _offer(self, contender: Contender, frames: Frames | None) -> None:
        if contender.kind == "motion" and not contender.simple:  # it may be a bent stroke, which needs its hand
            doubt = self._strokes.doubt_of_look(contender, frames)
            contender = replace(contender, odds=contender.odds - doubt, margin=contender.margin - doubt)
        if contender.kind == "pose" and self._latch.holding(contender):
            return
        if contender.kind == "stroke" and self._recent.is_raised_into(contender):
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
