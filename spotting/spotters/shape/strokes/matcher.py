"""Keeps the recent path, and finds and measures the stretches of it that resemble a template."""

import bisect
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spotting.arrays import Floats, Ints, Records
from spotting.motion.outline import POINTS
from spotting.motion.paths import paths
from spotting.motion.steps import STEP_FIELDS, Stepper
from spotting.spotters.shape.strokes.bustle import Bustle
from spotting.spotters.shape.strokes.measure import LOOK_AHEAD_S, measure, measure_after
from spotting.spotters.shape.strokes.propose import advance, empty_column, proposals
from spotting.spotters.shape.strokes.search import LENGTHS, best_of, search
from spotting.spotters.shape.strokes.templates import FRACTIONS, WHOLE, Templates
from spotting.spotters.shape.strokes.timing import STEP
from spotting.track import USUAL_PALM, Sample, Track

STEPS_KEPT = int(LENGTHS[-1]) + 200
CELLS_KEPT = 1_000_000  # of the columns that one sample makes, which are hundreds if it leaps
PART_ROWS = (FRACTIONS * (POINTS - 1)).round().astype(np.int64)
# These two keep the cost of a frame from growing with the vocabulary.
MOST_SEARCHED = 40  # takes, for each fraction
MOST_MEASURED = np.array([3, 3, 4, 12])  # of short, middling and long prefixes, and of whole gestures
SEARCH_EVERY_S = 0.02  # a pen that reports 240 times a second costs no more than a camera
REPORTED_AFTER_S = 0.25  # a gesture's end, as a rule


@dataclass(frozen=True)
class Matches:
    """Stretches of the path that all end at one step. The arrays have a row for each."""

    steps: Records  # the path up to that step
    found: Records  # take, part and length
    starts: Floats  # seconds
    measures: Records

    @property
    def end(self) -> float:
        return float(self.steps["t"][-1])

    def only(self, rows: Ints) -> "Matches":
        return Matches(self.steps, self.found[rows], self.starts[rows], self.measures[rows])

    def stretch(self, row: int) -> Records:
        return self.steps[-1 - self.found["length"][row] :]


class Matcher:
    """Follows one unbroken path."""

    def __init__(self, templates: Templates, first: Sample, bustle: Bustle, every_s: float = SEARCH_EVERY_S) -> None:
        self._templates = templates
        self._bustle = bustle
        self._every_s = every_s
        self._directions = np.ascontiguousarray(templates.directions[:, WHOLE].transpose(1, 2, 0), np.float32)
        self._stepper = Stepper(STEP, first)
        self._steps = np.empty(2 * STEPS_KEPT, STEP_FIELDS)
        self._steps[0] = first.t, first.x, first.y, 0
        self._count = self._total = self._searched = 1
        self._searched_at = -math.inf
        self.cost, self._length = empty_column(POINTS, len(templates.gesture))
        self._ripening: deque[tuple[int, Matches]] = deque()
        # The time and the direction of each step that the latest sample made.
        self.columns: deque[tuple[float, Floats]] = deque(maxlen=CELLS_KEPT // max(self.cost.size, 1) + 1)
        self.explained = -math.inf  # when the last reported gesture ended

    def advance(self, sample: Sample) -> Matches | None:
        """Extend the path. If it has moved, return the prefixes that end where it now ends."""
        self.columns.clear()
        made = self._stepper.advance(sample).tolist() if sample.seen else []
        for step in made:
            self._append(step)
        self._bustle.add(sample.t, len(made) * STEP / USUAL_PALM)
        if self._searched == self._total or sample.t - self._searched_at < self._every_s:
            return None
        self._searched = self._total
        self._searched_at = sample.t
        steps = self._steps[: self._count]
        proposed = proposals(self.cost, self._length, PART_ROWS, MOST_SEARCHED)
        found = best_of(*search(steps, self._templates, *proposed), MOST_MEASURED)
        matches = Matches(steps, found, *measure(steps, self._templates, found, self._bustle.speeds, self.explained))
        whole = found["part"] == WHOLE
        if whole.any():
            self._ripening.append((self._total, matches.only(whole.nonzero()[0])))
        return matches.only((~whole).nonzero()[0])

    def ripe(self, now: float) -> list[Matches]:
        """The whole matches after whose end the hand has now been watched for long enough."""
        ripe = []
        while self._ripening and self._ripening[0][1].end + LOOK_AHEAD_S <= now:
            total, matches = self._ripening.popleft()
            end = max(self._count - 1 - (self._total - total), 0)
            lengths = matches.found["length"].copy()
            measure_after(self._steps[: self._count], end, lengths, matches.starts, matches.measures)
            ripe.append(matches)
        return ripe

    def _append(self, step: tuple[float, ...]) -> None:
        if self._count == len(self._steps):  # into a new array, since matches still look at the old one
            self._steps = np.concatenate([self._steps[-STEPS_KEPT:], np.empty(STEPS_KEPT, STEP_FIELDS)])
            self._count = STEPS_KEPT
        (_, x_before, y_before, _) = self._steps[self._count - 1].tolist()
        (t, x, y, _) = step
        self._steps[self._count] = step
        self._count += 1
        self._total += 1
        direction = np.array([x - x_before, y - y_before]) / STEP
        advance(self._directions, direction, self.cost, self._length)
        self.columns.append((t, direction))


def last_reported(ends: Sequence[float], now: float) -> float:
    """Of gestures' ends in order of time, the last that would have been reported by now."""
    count = bisect.bisect_left(ends, now - REPORTED_AFTER_S)
    return ends[count - 1] if count else -math.inf


def matches_in(
    track: Track, templates: Templates, every_s: float = SEARCH_EVERY_S, ends: Sequence[float] = ()
) -> tuple[list[Matches], list[Matches]]:
    """A track's whole matches and its prefixes, as if gestures with these `ends` had been reported."""
    wholes = []
    prefixes = []
    bustle = Bustle()
    for path in paths(track):
        matcher = Matcher(templates, next(iter(path)), bustle, every_s)
        for sample in path:
            matcher.explained = last_reported(ends, sample.t)
            if found := matcher.advance(sample):
                prefixes.append(found)
            wholes += matcher.ripe(sample.t)
        wholes += matcher.ripe(math.inf)
    return wholes, prefixes
