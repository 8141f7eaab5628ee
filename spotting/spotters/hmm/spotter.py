"""`hmm`: the quantiser, the network and the end-point detector of the paper's Figure 5."""

import math
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.motion.forms import forms
from spotting.motion.steps import places, steps_of
from spotting.spotters.base import Detection, PathSpotter
from spotting.spotters.hmm.codes import Quantiser, codes_of, step_length
from spotting.spotters.hmm.endpoints import EndPoint, EndPointDetector
from spotting.spotters.hmm.models import train
from spotting.spotters.hmm.network import (
    SpottingNetwork,
    advance,
    empty_trellis,
    leads,
    likeliest_states,
    make_network,
    one_model,
)
from spotting.spotters.hmm.settings import USUAL_P_TM, HmmSettings
from spotting.spotters.snapshot import Candidate, Column, Fate, Legend, Model, Snapshot
from spotting.track import Sample, Track
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.kinds import for_single_point_method

# A gesture is accepted if its duration lies between these multiples of its takes' median.
MIN_DURATION_RATIO = 0.55
MAX_DURATION_RATIO = 2.0
LONGEST_CODE_S = 0.2  # a code that took longer began with a rest
FULL_SLOWING = 4.5  # a gesture loses no lead if the hand is so many times as slow at its end as within it
SENSITIVITY_RANGE = 8.0  # how far the ends of the sensitivity scale move the lead that is needed
MIN_SHOWN_LEAD = 2.0  # a path is shown as progress once it leads the threshold model by more than this


class LeadingModel(NamedTuple):
    """A model that has the lead that it needs at the latest code, and so may end there."""

    model: int
    start: float  # the time at which its path began
    lead: float


class HmmSpotter(PathSpotter):
    """Spots gestures whose models beat the threshold model. Each form of a gesture has a model."""

    def __init__(self, vocabulary: Vocabulary, settings: HmmSettings) -> None:
        self._settings = settings
        vocabulary, unused = for_single_point_method(vocabulary)
        self._step = step_length(vocabulary, settings.step)

        # These lists have an entry for each model.
        self._names: list[str] = []  # of its gesture
        labels = []
        model_takes = []
        for gesture, gesture_takes in vocabulary.gestures.items():
            gesture_forms = forms(gesture_takes) if settings.forms else [gesture_takes]
            for form in gesture_forms:
                self._names.append(gesture)
                labels.append(", ".join(form))
                model_takes.append(list(form.values()))
        models = [train(takes, self._step, settings) for takes in model_takes]
        self._network = make_network(models, settings.p_tm, settings.feedback)

        # The takes' own leads are measured at the usual p(TM), or the lead needed would move with p(TM) and cancel it.
        usual_network = make_network(models, USUAL_P_TM, feedback=False)
        rivals = likeliest_states(usual_network)
        own_leads = []
        self._median_code_counts = []
        for model, takes in enumerate(model_takes):
            alone = one_model(usual_network, model, rivals)
            sequences = [codes_of(take, self._step) for take in takes]
            own_leads.append(np.median([own_lead(alone, codes) for codes in sequences]))
            self._median_code_counts.append(float(np.median([len(codes) for codes in sequences])))
        sensitivity = settings.sensitivity + np.array([vocabulary.sensitivities.get(name, 0) for name in self._names])
        # The lead above which each model fires.
        self._needed = settings.lead_share * np.array(own_leads) - settings.lead_slack - SENSITIVITY_RANGE * sensitivity
        self._median_durations = [float(np.median([take.seen().duration for take in takes])) for takes in model_takes]

        offsets = self._network.offsets.tolist()
        described = []
        for model, takes in enumerate(model_takes):
            points = _state_places(takes[0], states=len(models[model].moves))
            rows = slice(offsets[model], offsets[model + 1])
            described.append(Model(self._names[model], labels[model], points, rows))
        self.legend = Legend(
            described,
            shades=(-15, 25),
            trace="log likelihood, less the lead needed",
            trace_range=(-45, 20),
            fires_above=True,
            rows="states",
            cost="log likelihood behind the threshold model",
            blank="not reached",
            unused=unused,
        )
        self._detector = EndPointDetector(settings)
        self._trellis = empty_trellis(self._network)
        self._columns: list[Column] = []
        self._fired: dict[str, int] = {}
        self._leading: list[LeadingModel] = []
        self._moved_at = 0.0  # the time of the latest code
        self._last_code_s = 0.0  # how long the latest code took
        self._likelihood = 0.0  # the threshold model's log likelihood of the path so far

    def snapshot(self) -> Snapshot:
        offsets = self._network.offsets
        scores = self._trellis.gesture
        margins = self._leads() - self._needed
        # States and models are sorted with the best last, so that it is the one that stays in a dict by gesture.
        states = np.flatnonzero(scores > MIN_SHOWN_LEAD)
        states = states[scores[states].argsort()]
        models = np.searchsorted(offsets, states, side="right") - 1
        shares = (states + 1 - offsets[models]) / np.diff(offsets)[models]
        complete = [model for model in margins.argsort() if margins[model] > -np.inf]
        return Snapshot(
            columns=self._columns,
            progress={self._names[model]: share for model, share in zip(models, shares.tolist(), strict=True)},
            leader=int(models[-1]) if len(models) else None,
            traces={self._names[model]: self._likelihood + margins[model] for model in complete},
            threshold=self._likelihood,
            waiting=self._detector.waiting,
            dropped=self._detector.dropped,
            fired=self._fired,
        )

    def _clear_last_update(self) -> None:
        self._columns = []
        self._detector.dropped = []
        self._fired = {}

    def _begin_path(self, first: Sample) -> None:
        self._quantiser = Quantiser(self._step, first)
        self._moved_at = first.t

    def _follow(self, sample: Sample) -> list[Detection]:
        detections = []
        if sample.seen and self._names:
            for t, code in self._quantiser.advance(sample):
                detections += self._advance(t, code, sample)
        if sample.t - self._moved_at >= self._settings.still:
            detections += self._offer_end_point(next_code_s=math.inf)
        return detections + self._report(self._detector.due(sample.t, self._moved_at))

    def _end_path(self) -> list[Detection]:
        detections = self._offer_end_point(next_code_s=math.inf)
        detections += self._report(self._detector.due(math.inf, self._moved_at))
        self._trellis = empty_trellis(self._network)
        self._likelihood = 0.0
        return detections

    def _leads(self) -> Floats:
        return leads(self._network, self._trellis, self._settings.pay_p_tm)

    def _advance(self, t: float, code: int, sample: Sample) -> list[Detection]:
        """Take the code of a move that ended at `t`, and return the gestures that are decided by it."""
        code_s = t - self._moved_at
        detections = self._offer_end_point(next_code_s=code_s)
        trellis = self._trellis
        began = max(self._moved_at, t - LONGEST_CODE_S)
        self._likelihood += advance(self._network, trellis, code, began)
        self._moved_at = t
        self._last_code_s = code_s
        self._columns.append(Column(t, sample.x, sample.y, -trellis.gesture.astype(np.float32), trellis.back.copy()))
        model_leads = self._leads()
        starts = trellis.start[self._network.offsets[1:] - 1]
        self._leading = [
            LeadingModel(model, float(starts[model]), float(model_leads[model]))
            for model in np.flatnonzero(model_leads > self._needed).tolist()
        ]
        return detections

    def _offer_end_point(self, next_code_s: float) -> list[Detection]:
        """Give the detector the best candidate end point at the latest code, and return what it then reports.

        This has to wait for `next_code_s`, the time that the next code takes, which shows whether the hand has slowed.
        """
        leading = self._leading
        self._leading = []
        points = []
        for model, start, full_lead in leading:
            duration = max(self._moved_at - start, 1e-3)
            lead = full_lead - self._slowing_penalty(model, duration, next_code_s)
            score = 0.5 + math.tanh((lead - self._needed[model]) / SENSITIVITY_RANGE) / 2
            point = EndPoint(self._names[model], start, self._moved_at, lead, score, model)
            if failure := self._failed_check(point, duration / self._median_durations[model]):
                self._detector.dropped.append(failure)
            else:
                points.append(point)
        if not points:
            return []
        best = max(points, key=lambda point: point.lead)
        losers = [point for point in points if point.gesture != best.gesture]
        self._detector.dropped += [point.because(Fate.LOSES, best.gesture, "a larger lead") for point in losers]
        return self._report(self._detector.offer(best))

    def _slowing_penalty(self, model: int, duration: float, next_code_s: float) -> float:
        """Return the lead that a gesture loses: all of `slowing` if the hand keeps its pace, none at FULL_SLOWING."""
        usual_code_s = duration / self._median_code_counts[model]
        times_as_slow = max(self._last_code_s, next_code_s) / usual_code_s
        times_as_slow = min(max(times_as_slow, 1), FULL_SLOWING)
        return self._settings.slowing * (1 - math.log(times_as_slow, FULL_SLOWING))

    def _failed_check(self, point: EndPoint, duration_ratio: float) -> Candidate | None:
        """Return why an end point doesn't count although its trace has passed the threshold, or None if it counts."""
        if point.lead <= self._needed[point.model]:
            return point.because(Fate.NOT_SLOWING, rule="the check of slowing")
        if self._settings.check_duration and not MIN_DURATION_RATIO < duration_ratio < MAX_DURATION_RATIO:
            fate = Fate.TOO_QUICK if duration_ratio < 1 else Fate.TOO_SLOW
            return point.because(fate, rule="the check of duration")
        return None

    def _report(self, points: list[EndPoint]) -> list[Detection]:
        """Return the detections for these end points.

        The paths that started before a gesture's middle are dropped, or the same motion would fire again.
        """
        for point in points:
            self._fired[point.gesture] = point.model
            middle = (point.start + point.end) / 2
            self._trellis.gesture[self._trellis.start < middle] = -np.inf
        return [Detection(point.gesture, point.start, point.end, self._now, point.score) for point in points]


def own_lead(network: SpottingNetwork, codes: Ints) -> float:
    """Return the first model's largest lead over the threshold model on one of its own takes, or 0 if it has none."""
    trellis = empty_trellis(network)
    last_state = network.offsets[1] - 1
    best = 0.0
    for code in codes.tolist():
        advance(network, trellis, code, 0.0)
        best = max(best, trellis.gesture[last_state] - math.log(USUAL_P_TM))
    return best


def _state_places(take: Track, states: int) -> Floats:
    """Return roughly where on a take each state lies: in the middle of its equal share of the way."""
    points = places(steps_of(take, 0.005))
    middles = (np.arange(states) + 0.5) * len(points) / states
    return np.asarray(points[middles.astype(int)])
