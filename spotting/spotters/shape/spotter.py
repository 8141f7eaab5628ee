"""Joins the two finders, and the one decision among their matches, into a spotter."""

import math
from collections.abc import Mapping
from dataclasses import replace

from spotting.motion.hands import Frames, HandFramer
from spotting.spotters.base import Detection, PathSpotter, Settings
from spotting.spotters.shape.decide import Decider, GestureTraits
from spotting.spotters.shape.finder import Finder, Prefix, PreparedVocabulary, ScoredMatch
from spotting.spotters.shape.latch import Latch
from spotting.spotters.shape.learned.finder import LearnedFinder
from spotting.spotters.shape.learned.network import Weights, shipped_weights
from spotting.spotters.shape.recent import RecentMotion, taught_at_bottom
from spotting.spotters.shape.strokes.finder import StrokeFinder, fitted
from spotting.spotters.shape.strokes.nesting import find_parts
from spotting.spotters.shape.strokes.score import Perceptron
from spotting.spotters.shape.strokes.timing import LONGEST_STEP_S
from spotting.spotters.snapshot import Column, Fate, Legend, Match, Snapshot
from spotting.track import Sample
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.corrections import negatives_in_force
from spotting.vocabulary.kinds import GestureReading, read_gestures
from spotting.vocabulary.supergestures import as_lists, combine

THRESHOLD = -1.0  # log odds
FITTED_GESTURES = 16  # the scores know vocabularies up to this size; in a larger one, each gesture is less likely
SENSITIVITY_RANGE = 4.0  # how far the ends of the sensitivity scale move the threshold
LOWEST_TRACE = -12  # log odds from the threshold; the bottom of the range that is shown
HIGHEST_TRACE = 14  # the top of that range
LEAST_SHOWN_ODDS = -2.5  # the log odds from which a prefix is shown as progress, and a match may be the leader
SETTLING_SPEED = 0.3  # as a share of a stroke's speed; a slower hand is settling at its end
SLOW_STROKE_S = 2.5  # if a stroke takes longer, its parts wait for as long as the hand moves on
SHOWN_FOR_S = 1.5  # for how long the table of a reported gesture stays on show
MISSED_AFTER_S = 0.6  # a near miss is announced once this time has passed without a better one
OWN_POSE_BONUS = 2.0  # log odds for a motion after the pose that it begins with, which the verifier takes for a rival


class ShapeSpotter(PathSpotter):
    """Spots one hand's poses, motions and strokes, wherever in the picture they are made."""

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
        prepared = PreparedVocabulary(readings, negatives_in_force(vocabulary), thresholds)

        self._strokes = StrokeFinder(prepared, perceptrons or fitted())
        self._learned = LearnedFinder.of(
            prepared, weights or shipped_weights(), len(self._strokes.models), self._strokes.end_row
        )
        self._finders: list[Finder] = [self._strokes]
        parts = find_parts(readings)
        nested_pairs = list(parts)
        if self._learned:
            self._finders.append(self._learned)
            nested_pairs += self._learned.nested_pairs
        supergestures = as_lists(combine(nested_pairs, vocabulary.pairs))

        self.legend = Legend(
            [model for finder in self._finders for model in finder.models],
            shades=(0.05, 0.75),
            trace="log odds",
            trace_range=(LOWEST_TRACE, HIGHEST_TRACE),
            fires_above=True,
            cost="unlikeness",
            blank="",
            supergestures=supergestures,
            parts=parts,
            poses=[name for name, reading in readings.items() if reading.kind == "pose"],
            paired=self._learned.paired if self._learned else [],
        )
        self._traits = GestureTraits(
            supergestures,
            user_pairs=vocabulary.pairs,
            waves={name for name, reading in readings.items() if reading.waves},
            paired=set(self.legend.paired),
            slow_strokes=_slow_strokes(readings),
        )
        self._begin_stream()
        self._bottom_gestures = taught_at_bottom(vocabulary)
        self._uses_landmarks = any(map(_has_landmarks, readings.values()))
        self._best_miss: ScoredMatch | None = None  # the best match lately that scored too low
        self._announced_miss: ScoredMatch | None = None  # the near miss that the latest update announced
        self._fired: dict[str, int] = {}  # the model of each gesture that the latest update reported

    def update(self, sample: Sample) -> list[Detection]:
        detections = super().update(sample)
        self._latch.watch(sample)
        return detections

    def flush(self) -> list[Detection]:
        detections = super().flush()
        self._begin_stream()
        return detections

    def snapshot(self) -> Snapshot:
        traces = self._traces()
        prefixes = self._shown_prefixes()
        matches = {model: match for finder in self._finders for model, match in finder.best_matches.items()}
        miss = self._announced_miss
        return Snapshot(
            columns=self._columns(),
            progress={prefix.gesture: prefix.fraction for prefix in reversed(prefixes)},  # a gesture's first counts
            leader=self._leader(prefixes, matches),
            traces=traces,
            threshold=self._threshold,
            waiting=self._decider.waiting,
            dropped=self._decider.dropped,
            pruned=self._strokes.pruned_cells / max(self._strokes.all_cells, 1),
            near_miss=f"nearly “{miss.gesture}”: {miss.why_not()}" if miss else "",
            matches=matches,
            fired=self._fired,
        )

    def _traces(self) -> dict[str, float]:
        """Return each gesture's best log odds in either finder, with its bonus, and no lower than what is shown."""
        traces = dict.fromkeys(self._bonus, self._threshold + LOWEST_TRACE)
        learned = self._learned.traces() if self._learned else {}
        for name, odds in [*self._strokes.traces(self._now).items(), *learned.items()]:
            traces[name] = max(traces[name], odds + self._bonus[name])
        return traces

    def _shown_prefixes(self) -> list[Prefix]:
        """Return the prefixes worth showing: the strokes', likeliest first, and then the learned matcher's best."""
        prefixes = [
            prefix for prefix in self._strokes.prefixes.likeliest_first if self._now - prefix.end < prefix.patience
        ]
        leading = self._learned.leading_prefix() if self._learned else None
        if leading:
            prefixes.append(leading)
        return [prefix for prefix in prefixes if prefix.odds + self._bonus[prefix.gesture] > LEAST_SHOWN_ODDS]

    def _columns(self) -> list[Column]:
        if not self._last:
            return []
        return [column for finder in self._finders for column in finder.columns(self._last.x, self._last.y)]

    def _leader(self, prefixes: list[Prefix], matches: Mapping[int, Match]) -> int | None:
        """Return the model to show: one that has just been reported, or the first prefix's, or the best match's."""
        if self._last_reported and self._now - self._last_reported.end < SHOWN_FOR_S:
            return self._last_reported.model
        if prefixes:
            return prefixes[0].model
        likely = [model for model, match in matches.items() if match.odds > LEAST_SHOWN_ODDS]
        return max(likely, key=lambda model: matches[model].odds, default=None)

    @property
    def _reported_until(self) -> float:
        """Return the time at which the last reported gesture ended."""
        return self._last_reported.end if self._last_reported else -math.inf

    def _clear_last_update(self) -> None:
        self._announced_miss = None
        self._decider.dropped = []
        self._fired = {}
        for finder in self._finders:
            finder.clear()

    def _begin_stream(self) -> None:
        self._decider = Decider(self._traits)
        self._last_reported: ScoredMatch | None = None
        self._latch = Latch()
        self._strokes.begin_stream()
        if self._learned:
            self._learned.begin_stream()

    def _begin_path(self, first: Sample) -> None:
        self._recent = RecentMotion(first, self._bottom_gestures)
        self._latch.begin_path(first)
        self._framer: HandFramer | None = None
        self._strokes.begin_path(first)

    def _follow(self, sample: Sample) -> list[Detection]:
        if sample.seen:
            self._recent.add(sample)
        if self._strokes.names:
            self._strokes.follow(sample, self._reported_until)
        if sample.landmarks is not None and self._uses_landmarks:
            if not self._framer:
                self._framer = HandFramer(sample)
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
        """Offer the finders' new matches to the decider, and return what is due. `now` is infinite at a path's end."""
        frames = self._framer.frames if self._framer else None
        learned_score = self._learned.recent_score if self._learned else None
        self._strokes.score_ready_matches(now, frames, learned_score)
        for finder in self._finders:
            while finder.scored_matches:
                self._offer(finder.scored_matches.pop(0), frames)
        reported = []
        for match in self._decider.due(now, self._prefixes_to_wait_for(), self._recent):
            # The latch is asked again, since a pose may have been waiting behind the motion that made it.
            blocker = self._latch.blocking_gesture(match) if match.kind == "pose" else None
            if blocker:
                self._decider.dropped.append(match.because(Fate.NOT_LET_GO, blocker))
                continue
            reported.append(match)
            self._last_reported = match
            self._fired[match.gesture] = match.model
            if frames and self.legend.poses:
                self._latch.latch(match, frames)
        if self._best_miss and now - self._best_miss.end > MISSED_AFTER_S:
            if not self._is_part_of_another_gesture(self._best_miss):
                self._announced_miss = self._best_miss
            self._best_miss = None
        return [self._detection(match) for match in reported]

    def _prefixes_to_wait_for(self) -> list[Prefix]:
        """Return the strokes' prefixes, and the learned matcher's for the supergestures of what is pending."""
        stroke_prefixes = self._strokes.prefixes.likeliest_first
        if not self._learned:
            return stroke_prefixes
        learned_prefixes = map(self._learned.prefix, self._decider.awaited())
        return stroke_prefixes + [prefix for prefix in learned_prefixes if prefix]

    def _detection(self, match: ScoredMatch) -> Detection:
        end = match.end
        if match.kind == "stroke":
            # A stroke's last step is made while the hand is still settling, as its first is after it has set off.
            slowed_at = self._recent.last_moved_at(SETTLING_SPEED * match.speed)
            if slowed_at < match.end + LONGEST_STEP_S / 2:
                end = min(match.end + LONGEST_STEP_S, max(self._recent.last_seen_at, match.end))
        score = 1 / (1 + math.exp(-match.odds))
        return Detection(match.gesture, match.start, end, self._now, score, side="both" if match.is_paired else None)

    def _offer(self, match: ScoredMatch, frames: Frames | None) -> None:
        """Hand a match to the decider, unless it is a latched pose or the hand coming up. Keep the best near miss."""
        if match.kind == "motion" and not match.is_straight:  # it may be a bent stroke, which needs its takes' look
            penalty = self._strokes.look_penalty(match, frames)
            match = replace(match, odds=match.odds - penalty, margin=match.margin - penalty)
        if match.kind == "motion" and self._follows_own_pose(match):
            match = replace(match, odds=match.odds + OWN_POSE_BONUS, margin=match.margin + OWN_POSE_BONUS)
        if match.kind == "pose" and self._latch.blocking_gesture(match):
            return
        if match.kind == "stroke" and self._recent.is_raised_into(match):
            return
        self._decider.offer(match)
        if match.margin <= 0 and (not self._best_miss or match.margin > self._best_miss.margin):
            self._best_miss = match

    def _follows_own_pose(self, motion: ScoredMatch) -> bool:
        """Return whether the last reported gesture is the pose that this motion begins with, such as pointing."""
        last = self._last_reported
        return bool(last and last.kind == "pose" and motion.gesture in self._traits.supergestures.get(last.gesture, []))

    def _is_part_of_another_gesture(self, miss: ScoredMatch) -> bool:
        """Return whether a near miss belongs to a gesture that is under way, pending or reported."""
        well_after_miss = miss.end + MISSED_AFTER_S / 2
        is_under_way = any(
            prefix.start < miss.start and prefix.end > well_after_miss
            for prefix in self._strokes.prefixes.likeliest_first
        )
        return is_under_way or miss.start < self._reported_until or self._decider.explains(miss)


def _has_landmarks(reading: GestureReading) -> bool:
    return any(take.frames for take in reading.takes.values())


def _slow_strokes(readings: Mapping[str, GestureReading]) -> dict[str, float]:
    """Return the seconds of the longest take of each slow stroke that was taught before a camera."""
    slow = {}
    for name, reading in readings.items():
        if reading.kind == "stroke" and _has_landmarks(reading):
            seconds = max(take.track.duration for take in reading.takes.values())
            if seconds > SLOW_STROKE_S:
                slow[name] = seconds
    return slow
