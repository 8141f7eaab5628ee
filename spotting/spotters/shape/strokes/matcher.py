"""Keeps the recent path, and finds and measures the stretches of it that resemble a template."""

import bisect
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints, Records
from spotting.motion.outline import POINTS
from spotting.motion.paths import paths
from spotting.motion.steps import STEP_FIELDS, Stepper
from spotting.spotters.shape.strokes.background import BackgroundMotion
from spotting.spotters.shape.strokes.measure import LOOK_AHEAD_S, measure, measure_after
from spotting.spotters.shape.strokes.propose import advance, empty_column, proposals
from spotting.spotters.shape.strokes.search import LENGTHS, best_of, search
from spotting.spotters.shape.strokes.templates import FRACTIONS, WHOLE, StrokeTemplates
from spotting.spotters.shape.strokes.timing import STEP
from spotting.track import USUAL_PALM, Sample, Track

STEPS_KEPT = int(LENGTHS[-1]) + 200  # the longest match, and some of the motion before it
CELLS_KEPT = 1_000_000  # bounds the columns that are shown for one sample, which makes hundreds if it leaps
PART_ROWS = (FRACTIONS * (POINTS - 1)).round().astype(np.int64)  # the DP's row at which each fraction ends
# These two keep the cost of a frame from growing with the vocabulary.
MOST_SEARCHED = 40  # takes, for each fraction
MOST_MEASURED = np.array([3, 3, 4, 12])  # matches: short, middling and long prefixes, and whole gestures
SEARCH_EVERY_S = 0.02  # so that a pen that reports 240 times a second costs no more than a camera
REPORTED_AFTER_S = 0.25  # the usual time from a gesture's end until it is reported


@dataclass(frozen=True)
class StrokeMatches:
    """Stretches of the path that all end at one step. `found`, `starts` and `measures` have a row for each."""

    steps: Records  # the path up to that step
    found: Records  # take, part and length, as in `search.FOUND_FIELDS`
    starts: Floats  # seconds
    measures: Records

    @property
    def end(self) -> float:
        return float(self.steps["t"][-1])

    def only(self, rows: Ints) -> "StrokeMatches":
        # Indexing would copy records field by field, which takes several times as long.
        return StrokeMatches(self.steps, self.found.take(rows), self.starts[rows], self.measures.take(rows))

    def stretch(self, row: int) -> Records:
        """Return the steps that one match covers, with the point that it starts from."""
        return self.steps[-1 - self.found["length"][row] :]


class _Waiting(NamedTuple):
    """Whole matches that can't be scored until the hand has been watched for LOOK_AHEAD_S after their end."""

    total_steps: int  # how many the path had when they were found
    matches: StrokeMatches


class StrokeMatcher:
    """Finds the matches on one unbroken path, searching at most once in `every_s` seconds."""

    def __init__(
        self, templates: StrokeTemplates, first: Sample, background: BackgroundMotion, every_s: float = SEARCH_EVERY_S
    ) -> None:
        self._templates = templates
        self._background = background
        self._every_s = every_s
        self._directions = np.ascontiguousarray(templates.directions.transpose(1, 2, 0), np.float32)
        self._stepper = Stepper(STEP, first)
        self._steps = np.empty(2 * STEPS_KEPT, STEP_FIELDS)
        self._steps[0] = first.t, first.x, first.y, 0
        self._filled = 1  # rows of `_steps`
        self._total_steps = 1  # since the path began
        self._searched_steps = 1  # that total, at the last search
        self._searched_at = -math.inf
        self.cost, self._length = empty_column(POINTS, len(templates.gesture))
        self._waiting: deque[_Waiting] = deque()
        # The time and the direction of each step that the latest sample made.
        self.new_steps: deque[tuple[float, Floats]] = deque(maxlen=CELLS_KEPT // max(self.cost.size, 1) + 1)
        self.reported_until = -math.inf  # when the last reported gesture ended

    def advance(self, sample: Sample) -> StrokeMatches | None:
        """Extend the path. If it has moved and a search is due, return the prefixes that end where it now ends.

        Whole matches are kept for `pop_ready`.
        """
        self.new_steps.clear()
        made = self._stepper.advance(sample).tolist() if sample.seen else []
        for step in made:
            self._append(step)
        self._background.add(sample.t, len(made) * STEP / USUAL_PALM)
        if self._searched_steps == self._total_steps or sample.t - self._searched_at < self._every_s:
            return None
        self._searched_steps = self._total_steps
        self._searched_at = sample.t

        steps = self._steps[: self._filled]
        takes, parts = proposals(self.cost, self._length, PART_ROWS, MOST_SEARCHED)
        found, ranks = search(steps, self._templates, takes, parts)
        best = best_of(found, ranks, MOST_MEASURED)
        starts, measures = measure(steps, self._templates, best, self._background.speeds, self.reported_until)
        matches = StrokeMatches(steps, best, starts, measures)
        is_whole = best["part"] == WHOLE
        if is_whole.any():
            self._waiting.append(_Waiting(self._total_steps, matches.only(np.flatnonzero(is_whole))))
        return matches.only(np.flatnonzero(~is_whole))

    def pop_ready(self, now: float) -> list[StrokeMatches]:
        """Return, fully measured, the whole matches after whose end the hand has now been watched for long enough."""
        ready = []
        while self._waiting and self._waiting[0].matches.end + LOOK_AHEAD_S <= now:
            total_steps_then, matches = self._waiting.popleft()
            steps_since = self._total_steps - total_steps_then
            end = max(self._filled - 1 - steps_since, 0)
            lengths = matches.found["length"].copy()
            measure_after(self._steps[: self._filled], end, lengths, matches.starts, matches.measures)
            ready.append(matches)
        return ready

    def _append(self, step: tuple[float, ...]) -> None:
        """Add a step to the path, and a column to the DP."""
        if self._filled == len(self._steps):  # the latest steps go into a new array, since matches still use the old
            self._steps = np.concatenate([self._steps[-STEPS_KEPT:], np.empty(STEPS_KEPT, STEP_FIELDS)])
            self._filled = STEPS_KEPT
        _, x_before, y_before, _ = self._steps[self._filled - 1].tolist()
        t, x, y, _ = step
        self._steps[self._filled] = step
        self._filled += 1
        self._total_steps += 1
        direction = np.array([x - x_before, y - y_before]) / STEP
        advance(self._directions, direction, self.cost, self._length)
        self.new_steps.append((t, direction))


def _last_reported_end(ends: Sequence[float], now: float) -> float:
    """Return the end of the last gesture that would have been reported by now. `ends` are in order of time."""
    count = bisect.bisect_left(ends, now - REPORTED_AFTER_S)
    return ends[count - 1] if count else -math.inf


def stroke_matches_in(
    track: Track, templates: StrokeTemplates, every_s: float = SEARCH_EVERY_S, ends: Sequence[float] = ()
) -> tuple[list[StrokeMatches], list[StrokeMatches]]:
    """Return a track's whole matches and its prefixes, as if gestures with these `ends` had been reported."""
    wholes = []
    prefixes = []
    background = BackgroundMotion()
    for path in paths(track):
        matcher = StrokeMatcher(templates, next(iter(path)), background, every_s)
        for sample in path:
            matcher.reported_until = _last_reported_end(ends, sample.t)
            if found := matcher.advance(sample):
                prefixes.append(found)
            wholes += matcher.pop_ready(sample.t)
        wholes += matcher.pop_ready(math.inf)
    return wholes, prefixes
