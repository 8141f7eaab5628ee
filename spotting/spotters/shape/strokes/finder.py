"""Joins the stages for strokes."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from spotting.arrays import Floats, Records
from spotting.motion.forms import straightness
from spotting.motion.hands import Frames
from spotting.motion.outline import POINTS
from spotting.spotters.shape.finder import NEAR, STRAIGHT, Contender, Finder, Lesson
from spotting.spotters.shape.strokes.bustle import Bustle
from spotting.spotters.shape.strokes.explain import explain
from spotting.spotters.shape.strokes.looks import Looks
from spotting.spotters.shape.strokes.matcher import Matcher, Matches
from spotting.spotters.shape.strokes.measure import LOOK_AHEAD_S, MEASURES
from spotting.spotters.shape.strokes.negatives import Negatives
from spotting.spotters.shape.strokes.prefixes import Prefixes
from spotting.spotters.shape.strokes.score import Perceptron, read_weights
from spotting.spotters.shape.strokes.templates import WHOLE, make_templates
from spotting.spotters.shape.strokes.timing import STEP
from spotting.spotters.snapshot import Span
from spotting.track import Sample
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.kinds import Reading

WEIGHTS = Path(__file__).with_name("weights.json")
OTHER_START = 1.5  # how much better a loop must match if it is begun elsewhere than taught
# of the taught size; log odds
SMALLEST_USUAL = 0.45
RESTLESS = 3.0
# between these scores, the learned matcher adds up to so many log odds
SECONDED = (0.65, 0.85)
MOST_SECONDED = 3.0
FADING = 8.0  # log odds a second

LEFT_TO_MOTIONS = 2.0  # log odds; a swipe's path says little, and the learned matcher sees the whole hand
SWIPE_S = 1.2  # a straight stroke that is taught in less time is one


@functools.cache
def fitted() -> dict[str, Perceptron]:
    """`whole` says whether this is the gesture, and `prefix` whether the gesture is under way."""
    return read_weights(WEIGHTS, MEASURES)


def strokes_of(readings: Mapping[str, Reading]) -> Vocabulary:
    """The takes that are looked for as strokes. Of a wave these are three legs, from either side."""
    gestures = {
        gesture: {
            name + ", from the other side" * n: take.track.between(*span)
            for name, take in reading.takes.items()
            if take.drawn
            for n, span in enumerate(take.bouts())
        }
        for gesture, reading in readings.items()
    }
    return Vocabulary({gesture: takes for gesture, takes in gestures.items() if takes})


class StrokeFinder(Finder):
    def __init__(self, lesson: Lesson, weights: Mapping[str, Perceptron]) -> None:
        vocabulary = strokes_of(lesson.readings)
        self._whole = weights["whole"]
        takes = vocabulary.takes()
        self._templates = make_templates(vocabulary)
        names, labels = ([takes[source][n] for source in self._templates.source] for n in (0, 1))
        labels[len(takes) :] = [f"{label}, begun elsewhere" for label in labels[len(takes) :]]
        super().__init__(names, labels, self._templates.points[:, WHOLE], first_model=0, first_row=0)
        self._thresholds = np.array([lesson.thresholds[name] for name in names], float)
        self._thresholds[len(takes) :] += OTHER_START
        self._negatives = Negatives(lesson.negatives, self._templates, self._whole)
        self._looks = {name: Looks(lesson.readings[name]) for name in vocabulary.gestures}
        quick = self._templates.clocks[:, WHOLE, -1] < SWIPE_S
        self._swipes = quick & (straightness(self._templates.points[:, WHOLE]) > STRAIGHT)
        self.prefixes = Prefixes(self._templates, names, weights["prefix"])
        self.cells = self.pruned = 0  # of the DP that proposes
        self.begin_stream()

    def begin_stream(self) -> None:
        self._bustle = Bustle()
        self._peaks: dict[str, tuple[float, float]] = {}  # each gesture's latest odds, and their time

    def begin(self, first: Sample) -> None:
        self._matcher = Matcher(self._templates, first, self._bustle)

    def follow(self, sample: Sample, explained: float) -> None:
        self._matcher.explained = explained
        if prefixes := self._matcher.advance(sample):
            self.prefixes.note(prefixes)
        if self._matcher.columns:
            self.steps += self._matcher.columns
            self.cells += self._matcher.cost.size
            self.pruned += int(np.count_nonzero(self._matcher.cost == np.inf))

    def traces(self, now: float) -> dict[str, float]:
        """A stroke has odds only where a match of it ends. From there they fade."""
        return {name: odds - FADING * (now - t) for name, (odds, t) in self._peaks.items()}

    def _cosines(self, step: Floats) -> Floats:
        return self._templates.directions[:, WHOLE] @ step

    def ripen(self, now: float, frames: Frames | None, learned: Callable[[str], float] | None) -> None:
        """Score the matches whose ends are far enough behind. `learned` gives a gesture's score in that matcher."""
        for matches in self._matcher.ripe(now):
            takes = matches.found["take"]
            own = self._whole(matches.measures) - restlessness(matches.measures)
            odds = own.copy()
            for row in np.flatnonzero(own > self._thresholds[takes] - NEAR).tolist():
                odds[row] -= (doubt := self._doubt(matches, row, frames))
                if learned and doubt < LEFT_TO_MOTIONS:
                    odds[row] += np.interp(learned(self.names[takes[row]]), SECONDED, (0, MOST_SECONDED))
                self.contenders.append(self._contender(matches, row, odds[row], own[row]))
            self._peaks |= {
                self.names[takes[row]]: (float(odds[row]), matches.end + LOOK_AHEAD_S)
                for row in odds.argsort().tolist()
            }

    def doubt_of_look(self, span: Span, frames: Frames | None) -> float:
        """Log odds against a stroke, if the hand looked unlike its takes'."""
        if not frames or span.gesture not in self._looks or frames.t[-1] < span.start:
            return 0
        first, last = np.searchsorted(frames.t, [span.start, span.end])
        return self._looks[span.gesture].doubt(frames.values[first : last + 1])

    def _doubt(self, matches: Matches, row: int, frames: Frames | None) -> float:
        take = matches.found["take"][row]
        is_left = frames and self._swipes[take] and self._looks[self.names[take]].known
        span = Span(self.names[take], matches.starts[row], matches.end)
        return self.doubt_of_look(span, frames) + LEFT_TO_MOTIONS * bool(is_left)

    def _contender(self, matches: Matches, row: int, odds: float, own: float) -> Contender:
        """`own` are its odds by its path alone."""
        take = matches.found["take"][row]
        stretch = matches.stretch(row)
        start = float(matches.starts[row])
        length = STEP * (len(stretch) - 1)
        margin = odds - self._thresholds[take]
        dx, dy = (float(stretch[axis][-1] - stretch[axis][0]) / length for axis in "xy")

        def why_not() -> str:
            by_path = own <= self._thresholds[take]
            return explain(self._whole, matches.measures[row]) if by_path else "the fingers or the wrist differed"

        self._note_match(
            int(take), np.interp(np.linspace(0, len(stretch) - 1, POINTS), range(len(stretch)), stretch["t"]), odds
        )
        refused = margin > 0 and self._negatives.refuse(matches, row, own)
        began, ended = np.percentile(stretch["t"], [25, 75])
        speed = length / 2 / max(ended - began, 0.02)
        return Contender(
            self.names[take],
            start,
            matches.end,
            int(take),
            "stroke",
            odds,
            margin,
            why_not,
            refused,
            length,
            (dx, dy),
            speed=speed,
        )


def restlessness(measures: Records) -> Floats:
    """Log odds against a match that is far smaller than taught, in the thick of other motion.

    A restless hand passes through small shapes of every kind, more often than the fit's recordings can show.
    """
    shrunk = np.maximum(np.log(SMALLEST_USUAL) - measures["size"], 0)
    return np.asarray(RESTLESS * shrunk * np.minimum(measures["busy_4s"], 1.5))
