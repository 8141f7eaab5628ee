"""Joins the stages for strokes, and turns their matches into scored ones for the decider."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from spotting.arrays import Floats, Records
from spotting.motion.forms import STRAIGHT, straightness
from spotting.motion.hands import Frames
from spotting.motion.outline import POINTS
from spotting.spotters.shape.finder import NEAR_MISS_RANGE, Finder, PreparedVocabulary, ScoredMatch
from spotting.spotters.shape.strokes.background import BackgroundMotion
from spotting.spotters.shape.strokes.explain import explain
from spotting.spotters.shape.strokes.looks import TaughtLooks
from spotting.spotters.shape.strokes.matcher import StrokeMatcher, StrokeMatches
from spotting.spotters.shape.strokes.measure import LOOK_AHEAD_S, MEASURES
from spotting.spotters.shape.strokes.negatives import Negatives
from spotting.spotters.shape.strokes.prefixes import Prefixes
from spotting.spotters.shape.strokes.score import Perceptron, read_weights
from spotting.spotters.shape.strokes.templates import WHOLE, make_templates
from spotting.spotters.shape.strokes.timing import STEP
from spotting.spotters.snapshot import Span
from spotting.track import Sample
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.kinds import GestureReading

WEIGHTS = Path(__file__).with_name("weights.json")
OTHER_START_PENALTY = 1.5  # log odds by which a loop must match better if it is begun elsewhere than taught
SMALLEST_USUAL_SIZE = 0.45  # as a share of the taught size; a smaller match amid other motion is marked down
SMALL_MATCH_PENALTY = 3.0  # log odds, for each unit of the log ratio by which it is smaller still
AGREEING_SCORES = (0.65, 0.85)  # the learned matcher's scores between which its bonus rises from nothing to all
AGREEMENT_BONUS = 3.0  # the most log odds that a stroke gains if the learned matcher finds it too
TRACE_FADING = 8.0  # log odds a second
SWIPE_PENALTY = 2.0  # log odds; a swipe's path says little, and the learned matcher sees the whole hand
SWIPE_S = 1.2  # a straight stroke that is taught in less time is a swipe
OUTLINE_SHARES = np.linspace(0, 1, POINTS)  # of a stretch's length, at which its outline has its points
MIDDLE_HALF = np.array([0.25, 0.75])  # of a stretch, in which its speed is measured


@functools.cache
def fitted() -> dict[str, Perceptron]:
    """Return the shipped perceptrons: `whole` says whether a match is the gesture, `prefix` whether it is under way."""
    return read_weights(WEIGHTS, MEASURES)


def strokes_of(readings: Mapping[str, GestureReading]) -> Vocabulary:
    """Return the takes that are looked for as strokes. A wave's take gives three legs, begun from either side."""
    gestures = {}
    for gesture, reading in readings.items():
        takes = {}
        for name, take in reading.takes.items():
            if not take.drawn:
                continue
            for n, (start, end) in enumerate(take.match_spans()):
                label = f"{name}, from the other side" if n else name
                takes[label] = take.track.between(start, end)
        if takes:
            gestures[gesture] = takes
    return Vocabulary(gestures)


class StrokeFinder(Finder):
    """Finds what a fingertip draws, by comparing the outline of its path with those of the takes."""

    def __init__(self, prepared: PreparedVocabulary, perceptrons: Mapping[str, Perceptron]) -> None:
        vocabulary = strokes_of(prepared.readings)
        self._whole_perceptron = perceptrons["whole"]
        takes = vocabulary.takes()
        self._templates = make_templates(vocabulary)
        sources = [takes[source] for source in self._templates.source]
        names = [gesture for gesture, _, _ in sources]
        labels = [take_name for _, take_name, _ in sources]
        begun_elsewhere = slice(len(takes), None)  # the templates that are made from loops
        labels[begun_elsewhere] = [f"{label}, begun elsewhere" for label in labels[begun_elsewhere]]
        super().__init__(names, labels, self._templates.points[:, WHOLE], first_model=0, first_row=0)
        self._thresholds = np.array([prepared.thresholds[name] for name in names], float)
        self._thresholds[begun_elsewhere] += OTHER_START_PENALTY
        self._negatives = Negatives(prepared.negatives, self._templates, self._whole_perceptron)
        self._looks = {name: TaughtLooks(prepared.readings[name]) for name in vocabulary.gestures}
        is_quick = self._templates.clocks[:, WHOLE, -1] < SWIPE_S
        self._is_swipe = is_quick & (straightness(self._templates.points[:, WHOLE]) > STRAIGHT)
        self.prefixes = Prefixes(self._templates, names, perceptrons["prefix"])
        # How many cells the DP in `propose` has had, and how many of them it has pruned.
        self.all_cells = 0
        self.pruned_cells = 0
        self.begin_stream()

    def begin_stream(self) -> None:
        self._background = BackgroundMotion()
        self._latest_odds: dict[str, tuple[float, float]] = {}  # each gesture's, with their time

    def begin_path(self, first: Sample) -> None:
        self._matcher = StrokeMatcher(self._templates, first, self._background)

    def follow(self, sample: Sample, reported_until: float) -> None:
        """Take the path's next sample. `reported_until` is the time at which the last reported gesture ended."""
        self._matcher.reported_until = reported_until
        if prefixes := self._matcher.advance(sample):
            self.prefixes.update(prefixes)
        if self._matcher.new_steps:
            self.steps += self._matcher.new_steps
            self.all_cells += self._matcher.cost.size
            self.pruned_cells += int(np.count_nonzero(self._matcher.cost == np.inf))

    def traces(self, now: float) -> dict[str, float]:
        """Return each stroke's log odds for display. It has them only where a match ends, and from there they fade."""
        return {name: odds - TRACE_FADING * (now - t) for name, (odds, t) in self._latest_odds.items()}

    def _cosines(self, step: Floats) -> Floats:
        return self._templates.directions @ step

    def score_ready_matches(
        self, now: float, frames: Frames | None, learned_score: Callable[[str], float] | None
    ) -> None:
        """Score the matches whose ends are far enough behind, and add the good ones to `scored_matches`.

        `learned_score` gives a gesture's recent score in the learned matcher.
        """
        for matches in self._matcher.pop_ready(now):
            takes = matches.found["take"]
            path_odds = self._whole_perceptron(matches.measures) - _small_match_penalty(matches.measures)
            odds = path_odds.copy()
            for row in np.flatnonzero(path_odds > self._thresholds[takes] - NEAR_MISS_RANGE).tolist():
                penalty = self._hand_penalty(matches, row, frames)
                odds[row] -= penalty
                if learned_score and penalty < SWIPE_PENALTY:
                    score = learned_score(self.names[takes[row]])
                    odds[row] += np.interp(score, AGREEING_SCORES, (0, AGREEMENT_BONUS))
                self.scored_matches.append(self._scored_match(matches, row, odds[row], path_odds[row]))
            for row in odds.argsort().tolist():  # a gesture's best comes last, and so is the one that stays
                self._latest_odds[self.names[takes[row]]] = float(odds[row]), matches.end + LOOK_AHEAD_S

    def look_penalty(self, span: Span, frames: Frames | None) -> float:
        """Return the log odds against a stroke, if the hand looked unlike its takes' during the span."""
        if not frames or span.gesture not in self._looks or frames.t[-1] < span.start:
            return 0
        first, last = np.searchsorted(frames.t, [span.start, span.end])
        return self._looks[span.gesture].penalty(frames.values[first : last + 1])

    def _hand_penalty(self, matches: StrokeMatches, row: int, frames: Frames | None) -> float:
        """Return the log odds that a match loses where there are landmarks: for its look, and for being a swipe."""
        take = matches.found["take"][row]
        gesture = self.names[take]
        penalty = self.look_penalty(Span(gesture, matches.starts[row], matches.end), frames)
        if frames and self._is_swipe[take] and self._looks[gesture].of_takes:
            penalty += SWIPE_PENALTY
        return penalty

    def _scored_match(self, matches: StrokeMatches, row: int, odds: float, path_odds: float) -> ScoredMatch:
        """Describe one match for the decider, and note it for the snapshot. `path_odds` are by its path alone."""
        take = matches.found["take"][row]
        stretch = matches.stretch(row)
        length = STEP * (len(stretch) - 1)
        margin = odds - self._thresholds[take]
        across = float(stretch["x"][-1] - stretch["x"][0]) / length
        down = float(stretch["y"][-1] - stretch["y"][0]) / length

        def why_not() -> str:
            if path_odds <= self._thresholds[take]:
                return explain(self._whole_perceptron, matches.measures[row])
            return "the fingers or the wrist differed"

        self._note_match(int(take), _times_along(stretch, OUTLINE_SHARES), odds)
        middle_start, middle_end = _times_along(stretch, MIDDLE_HALF)
        return ScoredMatch(
            gesture=self.names[take],
            start=float(matches.starts[row]),
            end=matches.end,
            model=int(take),
            kind="stroke",
            odds=odds,
            margin=margin,
            why_not=why_not,
            refused=margin > 0 and self._negatives.refuses(matches, row, path_odds),
            length=length,
            chord=(across, down),
            speed=length / 2 / max(middle_end - middle_start, 0.02),
        )


def _times_along(stretch: Records, shares: Floats) -> Floats:
    """Return the times at which the hand had covered these shares of the stretch."""
    return np.asarray(np.interp(shares * (len(stretch) - 1), np.arange(len(stretch)), stretch["t"]))


def _small_match_penalty(measures: Records) -> Floats:
    """Return the log odds against each match that is far smaller than taught, in the thick of other motion.

    A restless hand passes through small shapes of every kind, more often than the fit's recordings can show.
    """
    shrunk = np.maximum(np.log(SMALLEST_USUAL_SIZE) - measures["size"], 0)
    return np.asarray(SMALL_MATCH_PENALTY * shrunk * np.minimum(measures["busy_4s"], 1.5))
