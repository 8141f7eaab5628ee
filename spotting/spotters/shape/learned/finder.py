"""Joins the stages of the learned matcher, and turns its matches into scored ones for the decider."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spotting.arrays import Ints, Singles
from spotting.kernels import one_thread
from spotting.motion.hands import FRAME_S
from spotting.polyline import travel_along
from spotting.spotters.shape.finder import NEAR_MISS_RANGE, Finder, Prefix, PreparedVocabulary, ScoredMatch
from spotting.spotters.shape.learned.examples import LabelledExample, encoded, examples_of, unambiguous
from spotting.spotters.shape.learned.explain import explain
from spotting.spotters.shape.learned.features import DISTANCES, FINGERTIP_XY, NORMAL, SHAPE
from spotting.spotters.shape.learned.frames import Resampler, blank_frames, is_seen
from spotting.spotters.shape.learned.matcher import LearnedMatcher, LearnedMatches, TemplateIndex
from spotting.spotters.shape.learned.measure import LOOK_AHEAD, LOOK_BACK_1S, OLDEST, RECENT_FRAMES
from spotting.spotters.shape.learned.negatives import is_refused, negative_examples
from spotting.spotters.shape.learned.nesting import nested_gestures
from spotting.spotters.shape.learned.network import Weights, rough_odds
from spotting.spotters.shape.learned.penalties import penalised
from spotting.spotters.shape.learned.table import RING_FRAMES, ROWS, trace_back
from spotting.spotters.shape.learned.templates import POSE_FRAMES, LearnedTemplates, concatenate_templates
from spotting.spotters.snapshot import Shared
from spotting.track import USUAL_PALM, Sample
from spotting.vocabulary import Pair

FEWEST_BLANKS = 12  # blank frames between two paths, however soon the hand is back
MOST_BLANKS = 30  # blank frames between two paths, however long the hand is away
UNVERIFIED_PENALTY = 5.0  # log odds that a trace lacks while its gesture is too unlikely to be verified
EARLIEST_PREFIX = 4  # the first row at which a prefix may end
PREFIX_PENALTY = 6.0  # log odds that a prefix lacks, since a few rows match more easily than all
HELD_S = 0.13  # for how long a pose must go on matching
DOUBTFUL_HELD_S = 0.2  # for how much longer, if it barely passes
QUICK_POSE_MARGIN = 4.0  # log odds above its threshold from which a pose needs none of that extra time
SAME_HOLD_S = 0.15  # while a pose is held, its matches follow each other within this time
HANGING_DROOP = 0.35  # the `_droop` from which a hand hangs at rest
EXTRA_DROOP = 0.25  # by how much its droop must also exceed the take's


class Hold(NamedTuple):
    """The times between which a pose has gone on matching."""

    since: float
    until: float


class EncodedVocabulary(Shared):
    """What the learned finder derives from a vocabulary. Its lists have an item for each template of a take."""

    def __init__(self, prepared: PreparedVocabulary, weights: Weights, labelled: Sequence[LabelledExample]) -> None:
        examples = [example for _, example in labelled]
        templates = encoded(weights, examples, max(example.hands for example in examples))
        kept = np.flatnonzero(unambiguous(examples, templates)).tolist()
        gestures = list(prepared.readings)
        self.labels = [labelled[n].label for n in kept]
        self.examples = [examples[n] for n in kept]
        self.names = [gestures[example.gesture] for example in self.examples]
        self.thresholds = np.array([prepared.thresholds[name] for name in self.names])
        self.search = TemplateIndex(weights, LearnedTemplates._make(field[kept] for field in templates))
        self.nested_pairs = {
            (gestures[inner], gestures[outer]) for inner, outer in nested_gestures(self.examples, self.search)
        }
        if negatives := negative_examples(prepared.negatives, self.search):  # their templates follow the takes'
            rivals = encoded(weights, negatives, self.search.hands)
            self.search = TemplateIndex(weights, concatenate_templates([self.search.templates, rivals]))
        self.takes_by_gesture: dict[str, list[int]] = {}
        for take, name in enumerate(self.names):
            self.takes_by_gesture.setdefault(name, []).append(take)
        self.first_takes = np.array([takes[0] for takes in self.takes_by_gesture.values()])


class LearnedFinder(Finder):
    """Finds poses and motions with the learned matcher.

    It lasts for a stream, since what the hand did before it was lost bears on what it does next.
    """

    def __init__(self, vocabulary: EncodedVocabulary, first_model: int, first_row: int) -> None:
        self._vocabulary = vocabulary
        templates = vocabulary.search.templates
        tips = templates.trail["path"][: len(vocabulary.names), :, 0, FINGERTIP_XY]
        super().__init__(vocabulary.names, vocabulary.labels, tips, first_model, first_row)
        self.nested_pairs: set[Pair] = vocabulary.nested_pairs
        paired = [name for take, name in enumerate(self.names) if templates.is_paired[take]]
        self.paired = list(dict.fromkeys(paired))  # the gestures of two hands, each once
        self.begin_stream()

    @classmethod
    def of(
        cls, prepared: PreparedVocabulary, weights: Weights, first_model: int, first_row: int
    ) -> "LearnedFinder | None":
        """Return a finder for the vocabulary, or None if no take gives an example, as when none has landmarks."""
        labelled = examples_of(prepared.readings)
        with one_thread():
            if not labelled:
                return None
            return cls(EncodedVocabulary(prepared, weights, labelled), first_model, first_row)

    def begin_stream(self) -> None:
        self._matcher = LearnedMatcher(self._vocabulary.search)
        # The frames and their times are ring buffers, as the matcher's arrays are.
        self._frames = blank_frames(RING_FRAMES, self._vocabulary.search.hands)
        self._times = np.zeros(RING_FRAMES)
        self._path_start = 0.0  # the time of the present path's first sample
        self._resampler: Resampler | None = None  # None between two paths
        self._verified_odds: dict[str, float] = {}  # of the gestures that were verified at the latest frame
        self._holds: dict[str, Hold] = {}

    def follow(self, sample: Sample, partner: Sample | None) -> None:
        """Take the next sample that has landmarks, and the same person's other hand if it is seen."""
        [hands] = blank_frames(1, self._vocabulary.search.hands)
        hands[0] = sample.landmarks
        if partner and partner.landmarks is not None:
            hands[1:] = partner.landmarks
        if not self._resampler:
            if self._matcher.count:  # a path came before, at whose end the fewest blanks were added
                frames_away = round((sample.t - self._times[self._latest_frame % RING_FRAMES]) / FRAME_S)
                self._add_blanks(min(frames_away, MOST_BLANKS) - FEWEST_BLANKS, sample.t)
            self._resampler = Resampler(sample.t, hands)
            self._path_start = sample.t
        if made := self._resampler.advance(sample.t, hands):
            times, frames = zip(*made, strict=True)
            gains = self._add_frames(times, np.array(frames))
            self.steps.extend(zip(times, gains, strict=True))

    def end_path(self) -> None:
        """Add blank frames, which part this path from the next and let its last matches be verified."""
        if self._resampler:
            self._add_blanks(FEWEST_BLANKS, self._times[self._latest_frame % RING_FRAMES])
        self._resampler = None

    def prefix(self, gesture: str) -> Prefix | None:
        """Return the best match of a gesture's beginning that ends at the latest frame."""
        if not self._resampler or gesture not in self._vocabulary.takes_by_gesture:
            return None
        table = self._matcher.table
        takes = self._vocabulary.takes_by_gesture[gesture]
        rows = slice(EARLIEST_PREFIX, ROWS - 1)
        column = table.cells[self._latest_frame % len(table.cells)]
        scores = column[rows, takes] / self._vocabulary.search.share_totals[rows, takes]  # as if each were a whole take
        best_row, best_take = np.unravel_index(scores.argmax(), scores.shape)
        take = takes[best_take]
        [path] = trace_back(table, np.array([take]), np.array([self._latest_frame]), EARLIEST_PREFIX + int(best_row))
        start, end = self._times[path[[0, -1]] % RING_FRAMES].tolist()
        odds = float(rough_odds(scores[best_row, best_take])) - PREFIX_PENALTY
        return Prefix(gesture, self.first_model + take, start, len(path) / ROWS, odds, end, patience=math.inf)

    def recent_score(self, gesture: str) -> float:
        """Return a gesture's best score in the table among the latest frames, or 0 if it has no templates."""
        frames = np.arange(self._matcher.count - RECENT_FRAMES, self._matcher.count) % RING_FRAMES
        takes = self._vocabulary.takes_by_gesture.get(gesture, [])
        return float(self._matcher.table.scores[frames][:, takes].max(initial=0))

    def leading_prefix(self) -> Prefix | None:
        """Return the prefix of the gesture that is likeliest to be under way."""
        scores = self._matcher.table.prefixes[self._latest_frame % RING_FRAMES, : len(self.names)]
        return self.prefix(self.names[int(scores.argmax())])

    def traces(self) -> Mapping[str, float]:
        """Return each gesture's log odds for display: the verifier's if it has them, or else a guess from the table."""
        if not self._resampler:
            return {}
        scores = self._matcher.table.scores[(self._latest_frame - LOOK_AHEAD) % RING_FRAMES, : len(self.names)]
        best_of_gestures = np.maximum.reduceat(scores, self._vocabulary.first_takes)
        odds = rough_odds(best_of_gestures) - UNVERIFIED_PENALTY
        return dict(zip(self._vocabulary.takes_by_gesture, odds.tolist(), strict=True)) | self._verified_odds

    @property
    def _latest_frame(self) -> int:
        """Return the number of the latest frame, counted from the stream's start."""
        return self._matcher.count - 1

    def _cosines(self, step: Singles) -> Singles:
        shares = self._vocabulary.search.templates.shares.sum(axis=2)
        return np.asarray((step.T / shares)[: len(self.names)])

    def _add_blanks(self, count: int, t: float) -> None:
        if count > 0:
            self._add_frames([t] * count, blank_frames(count, self._vocabulary.search.hands))

    def _add_frames(self, times: Sequence[float], frames: Singles) -> Singles:
        """Give frames to the matcher, and offer the matches that it then verifies. Return the rows' gains."""
        places = np.arange(self._matcher.count, self._matcher.count + len(frames)) % RING_FRAMES
        self._times[places] = times
        self._frames[places] = frames
        with one_thread():
            gains = self._matcher.extend(frames)
            matches = self._matcher.newest(len(frames))
        self._verified_odds = {}
        if matches:
            matches = penalised(matches, self._vocabulary.search.templates)
            for row, (take, odds) in enumerate(zip(matches.takes.tolist(), matches.odds.tolist(), strict=True)):
                self._verified_odds[self.names[take]] = odds
                if odds > self._vocabulary.thresholds[take] - NEAR_MISS_RANGE:
                    self._offer(matches, row)
        return gains

    def _offer(self, matches: LearnedMatches, row: int) -> None:
        """Add one match to `scored_matches`, unless it is a pose that isn't held yet, or has no time or no hand."""
        take = int(matches.takes[row])
        path = matches.paths[row]
        odds = float(matches.odds[row])
        name = self.names[take]
        example = self._vocabulary.examples[take]
        times = self._times[path % RING_FRAMES]
        margin = odds - self._vocabulary.thresholds[take]
        start = float(times[0])
        end = float(times[-1])
        if example.is_pose and margin > 0:
            hold = self._extend_hold(name, end)
            if self._hangs(take, int(path[-1])) or not _is_long_enough(hold, margin):
                return
            # No hold begins before its hand has come, or one that meets the camera's first frame would not be meant.
            start = min(start, max(hold.since - POSE_FRAMES * FRAME_S / 2, self._path_start))
        # `explain` needs the match's frames, with some before and after.
        first = max(path[0] - LOOK_BACK_1S, path[-1] - OLDEST, 0)
        frames = self._frames[np.arange(first, path[-1] + LOOK_AHEAD + 1) % RING_FRAMES]
        path_in_frames = path - first
        if start == end or not is_seen(frames[path_in_frames, 0]).any():
            return
        self._note_match(take, times, odds)
        match = ScoredMatch(
            gesture=name,
            start=start,
            end=end,
            model=self.first_model + take,
            kind="pose" if example.is_pose else "motion",
            odds=odds,
            margin=margin,
            why_not=functools.partial(explain, self._vocabulary.search, take, example, frames, path_in_frames),
            refused=margin > 0 and is_refused(self._matcher, matches, row),
            is_paired=example.hands > 1,
        )
        self.scored_matches.append(match if example.is_pose or margin <= 0 else self._with_motion(match, path))

    def _extend_hold(self, pose: str, now: float) -> Hold:
        """Note that a pose matches now, and return its hold. After a gap, a new one begins."""
        since, until = self._holds.get(pose, Hold(now, -math.inf))
        if now - until >= SAME_HOLD_S:
            since = now
        self._holds[pose] = Hold(since, now)
        return self._holds[pose]

    def _hangs(self, take: int, frame: int) -> bool:
        """Return whether the hand hangs down, and clearly more than in the take. It is then only at rest."""
        taught_droop = _droop(self._vocabulary.search.templates.looks[take, -1, 0])
        droop = _droop(self._matcher.features[frame % RING_FRAMES, 0])
        return droop > max(HANGING_DROOP, taught_droop + EXTRA_DROOP)

    def _with_motion(self, match: ScoredMatch, path: Ints) -> ScoredMatch:
        """Return a motion's match with its length, chord, change and speed.

        The chord and the speed are the fingertip's, as a stroke's are, but only so far as that is what moves.
        """
        tips = self._matcher.trail["path"][path % RING_FRAMES, 0, FINGERTIP_XY]
        fingers = self._matcher.features[path % RING_FRAMES, 0, DISTANCES:NORMAL] / 5
        states = np.hstack([tips, fingers])
        travel = travel_along(states) + 1e-6  # up to each row
        total_travel = travel[-1]
        tip_travel = max(travel_along(tips)[-1], 0.7 * total_travel)
        middle_start, middle_end = np.interp([total_travel / 4, 3 * total_travel / 4], travel, path * FRAME_S)
        across, down = (tips[-1] - tips[0]) / tip_travel
        return replace(
            match,
            length=USUAL_PALM * total_travel,
            chord=(across, down),
            change=states[-1] - states[0],
            speed=USUAL_PALM * tip_travel / 2 / max(middle_end - middle_start, FRAME_S),
        )


def _is_long_enough(hold: Hold, margin: float) -> bool:
    """Return whether a pose has matched for long enough to fire. The more doubtful it is, the longer that takes."""
    doubt = max(1 - margin / QUICK_POSE_MARGIN, 0)
    return hold.until - hold.since > HELD_S + DOUBTFUL_HELD_S * doubt


def _droop(features: Singles) -> float:
    """Return the downward share of the way from the wrist to the middle knuckle: 1 if the hand points straight down."""
    landmarks = features[SHAPE:DISTANCES].reshape(-1, 3)
    wrist_to_knuckle = landmarks[9] - landmarks[0]
    _, down, _ = wrist_to_knuckle
    return float(down / (np.linalg.norm(wrist_to_knuckle) + 1e-9))
