"""Joins the stages for motions."""

import functools
import math
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from spotting.arrays import Floats
from spotting.motion.forms import straightness
from spotting.motion.hands import PLACE, TIPS, Frames, fingertip
from spotting.motion.shortlist import Shortlist
from spotting.spotters.shape.finder import NEAR, STRAIGHT, Contender, Finder, Lesson
from spotting.spotters.shape.looks import Looks
from spotting.spotters.shape.motions.explain import explain
from spotting.spotters.shape.motions.matcher import Matcher, Matches, matches_in
from spotting.spotters.shape.motions.measure import LOOK_AHEAD, MEASURES
from spotting.spotters.shape.motions.templates import make_templates, stretches
from spotting.spotters.shape.score import Perceptron, read_weights
from spotting.track import USUAL_PALM, Track
from spotting.vocabulary.supergestures import Match

WEIGHTS = Path(__file__).with_name("weights.json")
LEAST_REFUSED = -5.0  # log odds, from which a match within a negative example is remembered
SLACK = 1.2  # a match may be this many times as far from such a one as from its take, and still be refused


@functools.cache
def fitted() -> dict[str, Perceptron]:
    return read_weights(WEIGHTS, MEASURES)


class MotionFinder(Finder):
    def __init__(self, lesson: Lesson, weights: Mapping[str, Perceptron], first_row: int) -> None:
        some, gestures = stretches(lesson.readings), list(lesson.readings)
        self._templates, self._score = make_templates(some), weights["motion"]
        names = [gestures[stretch.gesture] for stretch in some]
        super().__init__(names, [stretch.label for stretch in some], fingertip(self._templates.points), first_row)
        self._thresholds = np.array([lesson.thresholds[name] for name in names], float)
        self._looks = {name: Looks(one) for name, one in lesson.readings.items() if one.kind == "stroke"}
        drawn = np.array([name in self._looks for name in names], bool)
        self._curves = drawn & (straightness(fingertip(self._templates.points)) < STRAIGHT)
        self._shortlist = Shortlist(list(self._templates.points), anchored=False)
        self._refused: dict[str, list[Floats]] = {}
        for negative in lesson.negatives if names else []:
            for matches in matches_in(negative, self._templates):
                for row in np.flatnonzero(self._score(matches.measures) > LEAST_REFUSED):
                    self._refused.setdefault(names[matches.takes[row]], []).append(matches.courses[row])

    def begin(self) -> None:
        self._matcher = Matcher(self._templates, self.bustle)

    def follow(self, frames: Frames, explained: float) -> None:
        self._matcher.explained = explained
        if self._matcher.extend(frames):
            self._add_column(frames.t[-1], self._matcher.before, self._matcher.cost)
        self._offer(self._matcher.matches(frames))

    def end(self, frames: Frames) -> None:
        for look_ahead in reversed(range(LOOK_AHEAD)):
            self._offer(self._matcher.matches(frames, look_ahead))

    def matches_in(self, take: Track, frames: Frames) -> Iterator[Match]:
        """Those that would fire."""
        gestures = self._templates.gesture
        chosen = np.flatnonzero(np.isin(gestures, gestures[self._shortlist.inside(frames.values)]))
        for matches in matches_in(take, self._templates.only(chosen)):
            takes, odds = chosen[matches.takes], self._score(matches.measures)
            for row in np.flatnonzero(odds > self._thresholds[takes]):
                yield self.names[takes[row]], matches.spans[row, 0], matches.spans[row, 1], -odds[row]

    def _offer(self, matches: Matches | None) -> None:
        if not matches:
            return
        odds = self._score(matches.measures)
        for row in np.flatnonzero(odds > self._thresholds[matches.takes] - NEAR).tolist():
            if self._curves[matches.takes[row]]:
                odds[row] -= self._looks[self.names[matches.takes[row]]].doubt(matches.courses[row])
            self.contenders.append(self._contender(matches, row, odds[row]))
        self._trace(matches.takes, odds)

    def _contender(self, matches: Matches, row: int, odds: float) -> Contender:
        take, points, (start, end) = matches.takes[row], matches.courses[row], matches.spans[row].tolist()
        margin, tip, travel = odds - self._thresholds[take], fingertip(points), _length(points)
        # Its chord and speed are the fingertip's, as a stroke's are, but only so far as that is what moves.
        tip_travel = max(_length(tip), 0.7 * travel)
        return Contender(
            *(self.names[take], start, end, "motion", odds, margin),
            why_not=functools.partial(explain, self._score, matches.measures[row]),
            refused=margin > 0 and self._refuses(take, points),
            length=USUAL_PALM * travel,
            chord=tuple(((tip[-1] - tip[0]) / tip_travel).tolist()),
            change=points[-1] - points[0],
            speed=USUAL_PALM * math.exp(matches.measures["pace"][row]) * tip_travel / travel,
        )

    def _refuses(self, take: int, points: Floats) -> bool:
        refused = self._refused.get(self.names[take], [])
        to_take = _distance(points, self._templates.points[take]) if refused else 0
        return any(_distance(points, other) < SLACK * to_take for other in refused)


def _length(points: Floats) -> float:
    return float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())


def _distance(a: Floats, b: Floats) -> float:
    """Of two courses, wherever they were made."""
    apart = a - b
    apart[:, PLACE:TIPS] -= apart[:, PLACE:TIPS].mean(axis=0)
    return float(np.linalg.norm(apart))
