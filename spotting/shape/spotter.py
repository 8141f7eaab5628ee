"""Joins the stages of `shape` into a spotter."""

import math

import numpy as np

from spotting.shape.decide import Contender, Decider, Prefix
from spotting.shape.matcher import Matcher, Matches
from spotting.shape.outline import POINTS, STEP
from spotting.shape.score import Scorer, fitted
from spotting.shape.search import TAKE
from spotting.shape.templates import FRACTIONS, WHOLE, make_templates
from spotting.spotter import Column, Detection, Legend, Model, Settings, Snapshot
from spotting.steps import X, Y, breaks
from spotting.track import Sample
from spotting.vocabulary import Vocabulary
from spotting.warping import predecessors

THRESHOLD = -1.0  # log odds
SENSITIVITY_RANGE = 4.0  # how far the ends of the sensitivity scale move the threshold
LEAST_PREFIX = -6.0  # log odds below which a prefix is forgotten
SHOWN_PREFIX = -2.5  # and below which it isn't shown as progress
PREFIX_MEMORY_S = 0.1  # a prefix outlives its match, which flickers between one fraction and the next
PATIENCE_S = (0.3, 0.8)  # for a hand that is still in the middle of a gesture; the takes' pauses set it
SIMPLE_TURNING = 1.5  # radians


class ShapeSpotter:
    def __init__(self, vocabulary: Vocabulary, settings: Settings, scorer: Scorer | None = None) -> None:
        self._vocabulary = vocabulary
        self._scorer = scorer or fitted()
        self._templates = make_templates(vocabulary)
        self._names = [gesture for gesture, _, _ in vocabulary.takes()]
        own = np.array([vocabulary.sensitivities.get(name, 0) for name in self._names])
        self._threshold = THRESHOLD - SENSITIVITY_RANGE * settings.sensitivity
        self._thresholds = self._threshold - SENSITIVITY_RANGE * own
        self._patience = np.clip(1.5 * self._templates.pause, *PATIENCE_S).tolist()
        models = [
            Model(gesture, take, self._templates.points[n, WHOLE], slice(n * POINTS, (n + 1) * POINTS))
            for n, (gesture, take, _) in enumerate(vocabulary.takes())
        ]
        self.legend = Legend(models, shades=(0, 7), trace="log odds", trace_range=(-12, 14), fires_above=True)
        self._decider = Decider(vocabulary.pairs)
        self._matcher: Matcher | None = None
        self._prefixes: list[Prefix] = []
        self._recent: list[tuple[float, list[Prefix]]] = []
        self._traces: dict[str, float] = {}
        self._now = 0.0
        self._pruned_cells = self._cells = 0

    def update(self, sample: Sample) -> list[Detection]:
        self._now, self._traces, self._decider.dropped = sample.t, {}, []
        detections = self._end_path() if self._matcher and breaks(self._matcher.stepper.sample, sample) else []
        if self._matcher:
            if prefixes := self._matcher.advance(sample):
                self._note_prefixes(prefixes)
            for _, _, cost, pruned in self._matcher.columns:
                self._pruned_cells, self._cells = self._pruned_cells + pruned, self._cells + cost.size
        elif sample.seen and self._names:
            self._matcher = Matcher(self._templates, sample)
        return detections + self._decide(sample.t)

    def flush(self) -> list[Detection]:
        detections = self._end_path()
        self._decider = Decider(self._vocabulary.pairs)
        return detections

    def snapshot(self) -> Snapshot:
        live = [p for p in self._prefixes if p.odds > SHOWN_PREFIX and self._now < p.expires]
        return Snapshot(
            columns=self._columns(self._matcher) if self._matcher else [],
            progress={prefix.gesture: prefix.fraction for prefix in reversed(live)},
            leader=live[0].take if live else None,
            traces=self._traces,
            threshold=self._threshold,
            waiting=self._decider.waiting,
            dropped=self._decider.dropped,
            pruned=self._pruned_cells / max(self._cells, 1),
        )

    def _columns(self, matcher: Matcher) -> list[Column]:
        _, x, y, _, _ = matcher.stepper.sample
        first_rows = np.arange(len(self._names)) * POINTS
        return [
            Column(t, x, y, cost.ravel().astype(np.float32), predecessors(before.ravel(), cost.ravel(), first_rows))
            for t, before, cost, _ in matcher.columns
        ]

    def _end_path(self) -> list[Detection]:
        detections = self._decide(math.inf)
        self._matcher, self._prefixes, self._recent = None, [], []
        return detections

    def _note_prefixes(self, matches: Matches) -> None:
        odds = self._scorer.prefix(matches.measures)
        fresh = []
        for row in (odds > LEAST_PREFIX).nonzero()[0]:
            take, part, _ = matches.found[row].tolist()
            expires = matches.end + self._patience[take]
            fresh.append(Prefix(self._names[take], take, matches.starts[row], FRACTIONS[part], odds[row], expires))
        self._recent = [(t, old) for t, old in self._recent if t > matches.end - PREFIX_MEMORY_S]
        self._recent.append((matches.end, fresh))
        self._prefixes = sorted((p for _, some in self._recent for p in some), key=lambda p: -p.odds)

    def _decide(self, now: float) -> list[Detection]:
        if not self._matcher:
            return []
        for matches in self._matcher.ripe(now):
            self._offer(matches)
        due = self._decider.due(now, self._prefixes)
        if due:
            self._matcher.explained = due[-1].end
        return [Detection(c.gesture, c.start, c.end, self._now, 1 / (1 + math.exp(-c.odds))) for c in due]

    def _offer(self, matches: Matches) -> None:
        odds = self._scorer.whole(matches.measures)
        takes = matches.found[:, TAKE]
        margins = odds - self._thresholds[takes]
        for row in odds.argsort().tolist():
            self._traces[self._names[takes[row]]] = float(odds[row])
        for row in (margins > 0).nonzero()[0].tolist():
            stretch = matches.stretch(row)
            length = STEP * (len(stretch) - 1)
            dx, dy = ((stretch[-1] - stretch[0])[[X, Y]] / length).tolist()
            contender = Contender(
                gesture=self._names[takes[row]],
                start=float(matches.starts[row]),
                end=matches.end,
                odds=float(odds[row]),
                margin=float(margins[row]),
                length=length,
                simple=self._templates.turning[takes[row], WHOLE] < SIMPLE_TURNING,
                chord=(dx, dy),
            )
            self._decider.offer(contender)
