"""Joins the stages of `shape` into a spotter."""

import math

import numpy as np

from spotting.motion.outline import POINTS
from spotting.spotters.base import Detection, PathSpotter, Settings
from spotting.spotters.shape.decide import Contender, Decider
from spotting.spotters.shape.explain import explain
from spotting.spotters.shape.matcher import Matcher, Matches
from spotting.spotters.shape.measure import Measures
from spotting.spotters.shape.negatives import Negatives
from spotting.spotters.shape.prefixes import Prefixes
from spotting.spotters.shape.score import Scorer, fitted, restlessness
from spotting.spotters.shape.templates import WHOLE, make_templates
from spotting.spotters.shape.timing import STEP
from spotting.spotters.snapshot import Column, Fate, Legend, Model, Snapshot, predecessors
from spotting.track import Sample
from spotting.vocabulary import Vocabulary

THRESHOLD = -1.0  # log odds
FITTED_GESTURES = 16  # the score knows vocabularies up to this size; in a larger one, each gesture is less likely
SENSITIVITY_RANGE = 4.0  # how far the ends of the sensitivity scale move the threshold
OTHER_START = 1.5  # how much better a loop must match if it is begun elsewhere than taught
SHOWN_PREFIX = -2.5  # the log odds from which a prefix is shown as progress
NEAR = 4.0  # how far below its threshold a near miss may be
MISSED_AFTER_S = 0.6  # without a better match


class ShapeSpotter(PathSpotter):
    def __init__(self, vocabulary: Vocabulary, settings: Settings, scorer: Scorer | None = None) -> None:
        self._pairs = vocabulary.pairs
        self._scorer = scorer or fitted()
        self._templates = make_templates(vocabulary)
        takes = vocabulary.takes()
        self._names = [takes[source][0] for source in self._templates.source]
        own = np.array([vocabulary.sensitivities.get(name, 0) for name in self._names])
        crowding = math.log(max(len(vocabulary.gestures) / FITTED_GESTURES, 1))
        self._threshold = THRESHOLD + crowding - SENSITIVITY_RANGE * settings.sensitivity
        self._thresholds = self._threshold - SENSITIVITY_RANGE * own
        self._thresholds[len(takes) :] += OTHER_START
        labels = [take for _, take, _ in takes]
        labels += [f"{labels[source]}, begun elsewhere" for source in self._templates.source[len(takes) :]]
        models = [
            Model(gesture, label, self._templates.points[n, WHOLE], slice(n * POINTS, (n + 1) * POINTS))
            for n, (gesture, label) in enumerate(zip(self._names, labels, strict=True))
        ]
        self.legend = Legend(models, shades=(0, 7), trace="log odds", trace_range=(-12, 14), fires_above=True)
        self._negatives = Negatives(vocabulary.negatives, self._templates, self._scorer.whole)
        self._prefixes = Prefixes(self._templates, self._names, self._scorer.prefix)
        self._decider = Decider(self._pairs)
        self._nearest: tuple[Contender, Measures] | None = None  # the best match lately that scored too low
        self._missed: tuple[Contender, Measures] | None = None
        self._traces: dict[str, float] = {}
        self._pruned_cells = self._cells = 0

    def flush(self) -> list[Detection]:
        detections = super().flush()
        self._decider = Decider(self._pairs)
        return detections

    def snapshot(self) -> Snapshot:
        prefixes = self._prefixes.likeliest_first
        shown = [p for p in prefixes if p.odds > SHOWN_PREFIX and self._now - p.end < p.patience]
        near_miss = ""
        if self._missed:
            near_miss = f"nearly “{self._missed[0].gesture}”: {explain(self._scorer.whole, self._missed[1])}"
        return Snapshot(
            columns=self._columns(self._last.x, self._last.y) if self._last else [],
            progress={prefix.gesture: prefix.fraction for prefix in reversed(shown)},
            leader=shown[0].take if shown else None,
            traces=self._traces,
            threshold=self._threshold,
            waiting=self._decider.waiting,
            dropped=self._decider.dropped,
            pruned=self._pruned_cells / max(self._cells, 1),
            near_miss=near_miss,
        )

    def _columns(self, x: float, y: float) -> list[Column]:
        first_rows = np.arange(len(self._names)) * POINTS
        return [
            Column(t, x, y, cost.ravel().astype(np.float32), predecessors(before.ravel(), cost.ravel(), first_rows))
            for t, before, cost, _ in self._matcher.columns
        ]

    def _clear_news(self) -> None:
        self._traces, self._missed, self._decider.dropped = {}, None, []

    def _begin_path(self, first: Sample) -> None:
        self._matcher = Matcher(self._templates, first)

    def _follow(self, sample: Sample) -> list[Detection]:
        if prefixes := self._matcher.advance(sample):
            self._prefixes.note(prefixes)
        for _, _, cost, pruned in self._matcher.columns:
            self._pruned_cells, self._cells = self._pruned_cells + pruned, self._cells + cost.size
        return self._decide(sample.t)

    def _end_path(self) -> list[Detection]:
        detections = self._decide(math.inf)
        self._prefixes.likeliest_first = []
        return detections

    def _decide(self, now: float) -> list[Detection]:
        for matches in self._matcher.ripe(now):
            self._offer(matches)
        due = self._decider.due(now, self._prefixes.likeliest_first)
        if due:
            self._matcher.explained = due[-1].end
        if self._nearest and now - self._nearest[0].end > MISSED_AFTER_S:
            if not self._is_part_of_more(self._nearest[0]):
                self._missed = self._nearest
            self._nearest = None
        return [Detection(c.gesture, c.start, c.end, self._now, 1 / (1 + math.exp(-c.odds))) for c in due]

    def _is_part_of_more(self, miss: Contender) -> bool:
        gone_on = miss.end + MISSED_AFTER_S / 2
        under_way = any(p.start < miss.start and p.end > gone_on for p in self._prefixes.likeliest_first)
        return under_way or self._decider.explains(miss)

    def _offer(self, matches: Matches) -> None:
        odds = self._scorer.whole(matches.measures) - restlessness(matches.measures)
        takes = matches.found["take"]
        margins = odds - self._thresholds[takes]
        for row in odds.argsort().tolist():
            self._traces[self._names[takes[row]]] = float(odds[row])
        for row in (margins > -NEAR).nonzero()[0].tolist():
            stretch = matches.stretch(row)
            length = STEP * (len(stretch) - 1)
            dx, dy = (float(stretch[axis][-1] - stretch[axis][0]) / length for axis in "xy")
            span = float(matches.starts[row]), matches.end
            contender = Contender(self._names[takes[row]], *span, odds[row], margins[row], length, (dx, dy))
            if contender.margin <= 0:
                if not self._nearest or contender.margin > self._nearest[0].margin:
                    self._nearest = contender, matches.measures[row]
            elif self._negatives.refuse(matches, row, contender.odds):
                self._decider.dropped.append(contender.because(Fate.NEGATIVE))
            else:
                self._decider.offer(contender)
