"""Joins the stages of the learned matcher, and turns its matches into contenders."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from spotting.arrays import Ints, Singles
from spotting.kernels import one_thread
from spotting.motion.hands import FRAME_S
from spotting.spotters.shape.finder import NEAR, Contender, Finder, Lesson, Prefix
from spotting.spotters.shape.learned.doubts import doubted
from spotting.spotters.shape.learned.examples import encoded, examples_of, unambiguous
from spotting.spotters.shape.learned.explain import explain
from spotting.spotters.shape.learned.features import DISTANCES, NORMAL, SHAPE
from spotting.spotters.shape.learned.frames import Resampler, blank_frames, is_seen
from spotting.spotters.shape.learned.matcher import Matcher, Matches, Search
from spotting.spotters.shape.learned.measure import LATELY, LOOK_AHEAD, LOOK_BACK, OLDEST
from spotting.spotters.shape.learned.negatives import is_refused, refused_examples
from spotting.spotters.shape.learned.nesting import nested
from spotting.spotters.shape.learned.network import Weights, rough_odds
from spotting.spotters.shape.learned.table import KEPT, ROWS, paths_of
from spotting.spotters.shape.learned.templates import POSE_FRAMES, Example, Templates, joined
from spotting.spotters.snapshot import Shared
from spotting.track import USUAL_PALM, Sample
from spotting.vocabulary import Pair

PARTING = 12, 30  # blank frames between two paths: at least, and at most
UNVERIFIED = 5.0  # log odds that a trace lacks while its gesture is too unlikely to be verified
EARLIEST_PREFIX = 4  # rows
PREFIX_DOUBT = 6.0  # log odds that a prefix lacks, since a few rows match more easily than all
# for which a pose must match, and how much longer if it barely passes
HELD_S = 0.1
DOUBTED_S = 0.2
SURE_MARGIN = 4.0  # from which it isn't doubted
# the droop from which a hand hangs, if that is so much more than its take's
HANGING = 0.35
LOWER = 0.25
SAME_HOLD_S = 0.15  # within which a pose's matches follow each other while it is held


class Taught(Shared):
    """What is derived from a vocabulary."""

    def __init__(self, lesson: Lesson, weights: Weights, labelled: Sequence[tuple[str, Example]]) -> None:
        examples = [example for _, example in labelled]
        templates = encoded(weights, examples, max(example.frames.shape[1] for example in examples))
        kept = np.flatnonzero(unambiguous(examples, templates)).tolist()
        self.gestures = list(lesson.readings)
        self.labels = [labelled[n][0] for n in kept]
        self.examples = [examples[n] for n in kept]
        self.names = [self.gestures[example.gesture] for example in self.examples]
        self.thresholds = np.array([lesson.thresholds[name] for name in self.names])
        self.search = Search(weights, Templates._make(field[kept] for field in templates))
        self.nested = {(self.gestures[a], self.gestures[b]) for a, b in nested(self.examples, self.search)}
        if refused := refused_examples(lesson.negatives, self.search):
            rivals = encoded(weights, refused, self.search.hands)
            self.search = Search(weights, joined([self.search.templates, rivals]))
        self.takes: dict[str, list[int]] = {}
        for take, name in enumerate(self.names):
            self.takes.setdefault(name, []).append(take)
        self.firsts = np.array([takes[0] for takes in self.takes.values()])


class LearnedFinder(Finder):
    """It lasts for a stream, since what the hand did before it was lost bears on what it does next."""

    def __init__(self, taught: Taught, first_model: int, first_row: int) -> None:
        self._taught = taught
        templates = taught.search.templates
        tips = templates.trail["path"][: len(taught.names), :, 0, 2:]
        super().__init__(taught.names, taught.labels, tips, first_model, first_row)
        self.nested: set[Pair] = taught.nested
        self.paired = list({name: None for take, name in enumerate(self.names) if templates.is_paired[take]})
        self.begin_stream()

    @classmethod
    def of(cls, lesson: Lesson, weights: Weights, first_model: int, first_row: int) -> "LearnedFinder | None":
        """None if no take has landmarks."""
        labelled = examples_of(lesson.readings)
        with one_thread():
            return cls(Taught(lesson, weights, labelled), first_model, first_row) if labelled else None

    def begin_stream(self) -> None:
        self._matcher = Matcher(self._taught.search)
        self._frames = blank_frames(KEPT, self._taught.search.hands)  # a ring, as the matcher's are
        self._times = np.zeros(KEPT)
        self._resampler: Resampler | None = None
        self._verified: dict[str, float] = {}  # the odds at the latest frame
        self._holds: dict[str, tuple[float, float]] = {}  # since and until when each pose has matched

    def follow(self, sample: Sample, partner: Sample | None) -> None:
        hands = blank_frames(1, self._taught.search.hands)[0]
        hands[0] = sample.landmarks
        if partner and partner.landmarks is not None:
            hands[1:] = partner.landmarks
        if not self._resampler:
            away = round((sample.t - self._times[(self._matcher.count - 1) % KEPT]) / FRAME_S)
            self._add_blanks(min(away, PARTING[1]) - PARTING[0] if self._matcher.count else 0, sample.t)
            self._resampler = Resampler(sample.t, hands)
        if made := self._resampler.advance(sample.t, hands):
            times, frames = zip(*made, strict=True)
            gains = self._add(times, np.array(frames))
            self.steps += [(t, gain) for t, gain in zip(times, gains, strict=True)]

    def end_path(self) -> None:
        if self._resampler:
            self._add_blanks(PARTING[0], self._times[(self._matcher.count - 1) % KEPT])
        self._resampler = None

    def prefix(self, gesture: str) -> Prefix | None:
        """The best beginning of it that ends at the latest frame."""
        if not self._resampler or gesture not in self._taught.takes:
            return None
        table = self._matcher.table
        takes = self._taught.takes[gesture]
        now = self._matcher.count - 1
        rows = slice(EARLIEST_PREFIX, ROWS - 1)
        means = table.cells[now % len(table.cells), rows][:, takes] / self._taught.search.totals[rows, takes]
        row, nth = np.unravel_index(means.argmax(), means.shape)
        [path] = paths_of(table, np.array([takes[nth]]), np.array([now]), EARLIEST_PREFIX + int(row))
        start, end = self._times[path[[0, -1]] % KEPT].tolist()
        odds = float(rough_odds(means[row, nth])) - PREFIX_DOUBT
        return Prefix(gesture, self.first_model + takes[nth], start, len(path) / ROWS, odds, end, patience=math.inf)

    def lately(self, gesture: str) -> float:
        """Its best score in the table, among the latest frames."""
        frames = np.arange(self._matcher.count - LATELY, self._matcher.count) % KEPT
        return float(self._matcher.table.scores[frames][:, self._taught.takes.get(gesture, [])].max(initial=0))

    def leading_prefix(self) -> Prefix | None:
        prefixes = self._matcher.table.prefixes[(self._matcher.count - 1) % KEPT, : len(self.names)]
        return self.prefix(self.names[int(prefixes.argmax())])

    def traces(self) -> Mapping[str, float]:
        if not self._resampler:
            return {}
        scores = self._matcher.table.scores[(self._matcher.count - 1 - LOOK_AHEAD) % KEPT, : len(self.names)]
        odds = rough_odds(np.maximum.reduceat(scores, self._taught.firsts)) - UNVERIFIED
        return dict(zip(self._taught.takes, odds.tolist(), strict=True)) | self._verified

    def _cosines(self, step: Singles) -> Singles:
        shares = self._taught.search.templates.shares.sum(axis=2)
        return np.asarray((step.T / shares)[: len(self.names)])

    def _add_blanks(self, count: int, t: float) -> None:
        if count > 0:
            self._add([t] * count, blank_frames(count, self._taught.search.hands))

    def _add(self, times: Sequence[float], frames: Singles) -> Singles:
        places = np.arange(self._matcher.count, self._matcher.count + len(frames)) % KEPT
        self._times[places] = times
        self._frames[places] = frames
        with one_thread():
            gains = self._matcher.extend(frames)
            matches = self._matcher.newest(len(frames))
        self._verified = {}
        if matches:
            matches = doubted(matches, self._taught.search.templates)
            for row, (take, odds) in enumerate(zip(matches.takes.tolist(), matches.odds.tolist(), strict=True)):
                self._verified[self.names[take]] = odds
                if odds > self._taught.thresholds[take] - NEAR:
                    self._offer(matches, row)
        return gains

    def _offer(self, matches: Matches, row: int) -> None:
        take = int(matches.takes[row])
        path = matches.paths[row]
        odds = float(matches.odds[row])
        name = self.names[take]
        example = self._taught.examples[take]
        times = self._times[path % KEPT]
        margin = odds - self._taught.thresholds[take]
        start = float(times[0])
        end = float(times[-1])
        if example.is_pose and margin > 0:
            if not self._is_held(take, int(path[-1]), margin):
                return
            start = min(start, self._holds[name][0] - POSE_FRAMES * FRAME_S / 2)
        first = max(path[0] - LOOK_BACK[1], path[-1] - OLDEST, 0)
        frames = self._frames[np.arange(first, path[-1] + LOOK_AHEAD + 1) % KEPT]
        if start == end or not is_seen(frames[path - first, 0]).any():
            return
        self._note_match(take, times, odds)
        contender = Contender(
            name,
            start,
            end,
            self.first_model + take,
            "pose" if example.is_pose else "motion",
            odds,
            margin,
            why_not=functools.partial(explain, self._taught.search, take, example, frames, path - first),
            refused=margin > 0 and is_refused(self._matcher, matches, row),
            is_paired=example.frames.shape[1] > 1,
        )
        self.contenders.append(contender if example.is_pose or margin <= 0 else self._with_motion(contender, path))

    def _is_held(self, take: int, frame: int, margin: float) -> bool:
        """A pose must go on matching, the longer the more doubtful it is; and a hand that hangs is only at rest."""
        name = self.names[take]
        now = float(self._times[frame % KEPT])
        since, until = self._holds.get(name, (now, -math.inf))
        if now - until >= SAME_HOLD_S:
            since = now
        self._holds[name] = since, now
        taught = self._taught.search.templates.looks[take, -1, 0]
        hangs = _droop(self._matcher.features[frame % KEPT, 0]) > max(HANGING, _droop(taught) + LOWER)
        return not hangs and now - since > HELD_S + DOUBTED_S * max(1 - margin / SURE_MARGIN, 0)

    def _with_motion(self, contender: Contender, path: Ints) -> Contender:
        """Its chord and speed are the fingertip's, as a stroke's are, but only so far as that is what moves."""
        tips = self._matcher.trail["path"][path % KEPT, 0, 2:]
        looks = np.hstack([tips, self._matcher.features[path % KEPT, 0, DISTANCES:NORMAL] / 5])
        travel = np.append(0, np.linalg.norm(np.diff(looks, axis=0), axis=1).cumsum()) + 1e-6
        tip_travel = max(np.linalg.norm(np.diff(tips, axis=0), axis=1).sum(), 0.7 * travel[-1])
        began, ended = np.interp([travel[-1] / 4, 3 * travel[-1] / 4], travel, path * FRAME_S)
        across, down = (tips[-1] - tips[0]) / tip_travel
        return replace(
            contender,
            length=USUAL_PALM * travel[-1],
            chord=(across, down),
            change=looks[-1] - looks[0],
            speed=USUAL_PALM * tip_travel / 2 / max(ended - began, FRAME_S),
        )


def _droop(features: Singles) -> float:
    """The downward share of the way from the wrist to the middle knuckle."""
    shape = features[SHAPE:DISTANCES].reshape(-1, 3)
    way = shape[9] - shape[0]
    return float(way[1] / (np.linalg.norm(way) + 1e-9))
