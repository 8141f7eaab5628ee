"""Joins the stages for poses."""

import functools
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spotting.arrays import Floats, Ints
from spotting.motion.hands import FACING, FEATURES, FRAME_S, Frames, hand_frames
from spotting.motion.holds import holds, look
from spotting.spotters.shape.finder import NEAR, Contender, Finder, Lesson
from spotting.spotters.shape.poses.explain import explain
from spotting.spotters.shape.poses.matcher import Matcher, Matches
from spotting.spotters.shape.poses.measure import FARTHEST, MEASURES, distance, distances
from spotting.spotters.shape.poses.templates import make_templates
from spotting.spotters.shape.score import Perceptron, read_weights

WEIGHTS = Path(__file__).with_name("weights.json")
HOLD_S = 0.48
ROWS = round(HOLD_S / FRAME_S)
DOUBT = 0.8  # log odds that a hold lacks at first, and gains as it doubles, so that a doubtful pose fires later
HANGING = 0.25  # the downward part of a hand's way from wrist to knuckles, weighted, from which it hangs
REFUSED_WITHIN = 0.4  # of a negative example's look


@functools.cache
def fitted() -> dict[str, Perceptron]:
    return read_weights(WEIGHTS, MEASURES)


class PoseFinder(Finder):
    """A pose's table is that of a model whose frames are all the same, and whose path never stays or climbs."""

    def __init__(self, lesson: Lesson, weights: Mapping[str, Perceptron], first_row: int) -> None:
        self._templates, labels = make_templates(lesson.readings)
        self._score, gestures = weights["pose"], list(lesson.readings)
        names = [gestures[gesture] for gesture in self._templates.gesture]
        super().__init__(names, labels, np.zeros((len(names), ROWS, 2)), first_row)
        self._thresholds = np.array([lesson.thresholds[name] for name in names], float)
        negatives = filter(None, map(hand_frames, lesson.negatives if names else []))
        refused = [look(frames, hold) for frames in negatives for hold in holds(frames)]
        self._refused = np.array(refused).reshape(-1, FEATURES)
        self.progress: dict[str, float] = {}

    def begin(self) -> None:
        self._matcher, self._cost = Matcher(self._templates, self.bustle), np.full((len(self.names), ROWS), np.inf)

    def follow(self, frames: Frames, explained: float) -> None:
        away = distances(frames.values[-1], self._templates.looks)
        before, away = self._cost, np.where(away < FARTHEST, away, np.inf)
        self._cost = np.column_stack([away, before[:, :-1] + away[:, None]])
        self._add_column(frames.t[-1], before, self._cost)
        self.progress = {}
        if matches := self._matcher.matches(frames, explained):
            self._offer(matches)

    def nearest(self, values: Floats) -> tuple[str, float]:
        """The pose that a frame is most like, and its distance."""
        away = distances(values, self._templates.looks)
        return self.names[int(away.argmin())], float(away.min())

    def _offer(self, matches: Matches) -> None:
        held = matches.end - matches.start
        odds = self._score(matches.measures) - DOUBT * min(max(2 - held / HOLD_S, 0), 1)
        self._trace(matches.takes, odds)
        if not len(odds) or matches.look[FACING + 1] > HANGING:
            return
        row = int((odds - self._thresholds[matches.takes]).argmax())
        take, margin = matches.takes[row], odds[row] - self._thresholds[matches.takes[row]]
        if margin > -1:
            self.progress = {self.names[take]: min(held / HOLD_S, 1)}
        if margin > -NEAR and held > HOLD_S - FRAME_S / 2:
            to_take = distance(matches.look, self._templates.looks[take])
            refused = bool((distances(matches.look, self._refused) < min(to_take, REFUSED_WITHIN)).any())
            why_not = functools.partial(explain, self._score, matches.measures[row])
            span = self.names[take], float(matches.start), float(matches.end)
            self.contenders.append(Contender(*span, "pose", odds[row], margin, why_not, refused))

    def _back(self, before: Floats, cost: Floats, first_rows: Ints) -> NDArray[np.int8]:
        return np.ones(len(cost), np.int8)
