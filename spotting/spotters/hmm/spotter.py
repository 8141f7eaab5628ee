"""`hmm`: the quantiser, the network and the end-point detector of the paper's Figure 5."""

import math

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
from spotting.vocabulary.kinds import by_one_point

DURATIONS = (0.55, 2.0)  # of the takes' median, that are accepted
LONGEST_CODE_S = 0.2  # a code that took longer began with a rest
FULL_SLOWING = 4.5  # times as slow as within the gesture
SENSITIVITY_RANGE = 8.0  # how far the ends of the sensitivity scale move the lead that is needed
SHOWN_LEAD = 2.0  # from which a path is shown as progress


class HmmSpotter(PathSpotter):
    def __init__(self, vocabulary: Vocabulary, settings: HmmSettings) -> None:
        self._settings = settings
        (vocabulary, unused) = by_one_point(vocabulary)
        self._step = step_length(vocabulary, settings.step)
        groups = [
            (gesture, form)
            for gesture, takes in vocabulary.gestures.items()
            for form in (forms(takes) if settings.forms else [takes])
        ]
        self._names = [gesture for gesture, _ in groups]
        takes = [list(form.values()) for _, form in groups]
        models = [train(form, self._step, settings) for form in takes]
        self._network = make_network(models, settings.p_tm, settings.feedback)

        # Taken at the usual p(TM), or the lead that is needed would move with it and cancel it.
        usual = make_network(models, USUAL_P_TM, feedback=False)
        rivals = likeliest_states(usual)
        own = []
        self._lengths = []
        for k, form in enumerate(takes):
            alone = one_model(usual, k, rivals)
            sequences = [codes_of(take, self._step) for take in form]
            own.append(np.median([own_lead(alone, codes) for codes in sequences]))
            self._lengths.append(float(np.median([len(codes) for codes in sequences])))
        sensitivity = settings.sensitivity + np.array([vocabulary.sensitivities.get(name, 0) for name in self._names])
        self._needed = settings.lead_share * np.array(own) - settings.lead_slack - SENSITIVITY_RANGE * sensitivity
        self._durations = [float(np.median([take.seen().duration for take in form])) for form in takes]

        offsets = self._network.offsets.tolist()
        described = [
            Model(gesture, ", ".join(form), _places(takes[k][0], len(models[k].moves)), slice(*offsets[k : k + 2]))
            for k, (gesture, form) in enumerate(groups)
        ]
        self.legend = Legend(
            described,
            (-15, 25),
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
        self._ending: list[tuple[int, float, float]] = []  # the models that lead at the last code; since when, by what
        self._moved_at = self._code_s = self._likelihood = 0.0

    def snapshot(self) -> Snapshot:
        scores = self._trellis.gesture
        margins = self._leads() - self._needed
        ahead = np.flatnonzero(scores > SHOWN_LEAD)
        ahead = ahead[scores[ahead].argsort()]
        models = np.searchsorted(self._network.offsets, ahead, side="right") - 1
        shares = (ahead + 1 - self._network.offsets[models]) / np.diff(self._network.offsets)[models]
        return Snapshot(
            columns=self._columns,
            progress={self._names[k]: share for k, share in zip(models, shares.tolist(), strict=True)},
            leader=int(models[-1]) if len(models) else None,
            traces={self._names[k]: self._likelihood + margins[k] for k in margins.argsort() if margins[k] > -np.inf},
            threshold=self._likelihood,
            waiting=self._detector.waiting,
            dropped=self._detector.dropped,
            fired=self._fired,
        )

    def _clear_news(self) -> None:
        self._columns = []
        self._detector.dropped = []
        self._fired = {}

    def _begin_path(self, first: Sample) -> None:
        self._quantiser = Quantiser(self._step, first)
        self._moved_at = first.t

    def _follow(self, sample: Sample) -> list[Detection]:
        codes = self._quantiser.advance(sample) if sample.seen and self._names else []
        detections = [found for t, code in codes for found in self._advance(t, code, sample)]
        if sample.t - self._moved_at >= self._settings.still:
            detections += self._offer(math.inf)
        return detections + self._report(self._detector.due(sample.t, self._moved_at))

    def _end_path(self) -> list[Detection]:
        detections = self._offer(math.inf) + self._report(self._detector.due(math.inf, self._moved_at))
        self._trellis = empty_trellis(self._network)
        self._likelihood = 0.0
        return detections

    def _leads(self) -> Floats:
        return leads(self._network, self._trellis, self._settings.pay_p_tm)

    def _advance(self, t: float, code: int, sample: Sample) -> list[Detection]:
        detections = self._offer(t - self._moved_at)
        trellis = self._trellis
        self._likelihood += advance(self._network, trellis, code, max(self._moved_at, t - LONGEST_CODE_S))
        self._moved_at, self._code_s = t, t - self._moved_at
        self._columns.append(Column(t, sample.x, sample.y, -trellis.gesture.astype(np.float32), trellis.back.copy()))
        lead = self._leads()
        starts = trellis.start[self._network.offsets[1:] - 1]
        self._ending = [(k, float(starts[k]), float(lead[k])) for k in np.flatnonzero(lead > self._needed).tolist()]
        return detections

    def _offer(self, next_code_s: float) -> list[Detection]:
        """The best candidate end point of the last code, once it is known whether the hand has slowed there."""
        ending = self._ending
        self._ending = []
        points = []
        for k, start, lead in ending:
            duration = max(self._moved_at - start, 1e-3)
            slower = max(self._code_s, next_code_s) / (duration / self._lengths[k])
            lead -= self._settings.slowing * (1 - math.log(min(max(slower, 1), FULL_SLOWING), FULL_SLOWING))
            score = 0.5 + math.tanh((lead - self._needed[k]) / SENSITIVITY_RANGE) / 2
            point = EndPoint(self._names[k], start, self._moved_at, lead, score, k)
            if failure := self._failed_check(point, duration / self._durations[k]):
                self._detector.dropped.append(failure)
            else:
                points.append(point)
        if not points:
            return []
        best = max(points, key=lambda point: point.lead)
        losers = [point for point in points if point.gesture != best.gesture]
        self._detector.dropped += [point.because(Fate.LOSES, best.gesture, "a larger lead") for point in losers]
        return self._report(self._detector.offer(best))

    def _failed_check(self, point: EndPoint, slowness: float) -> Candidate | None:
        """Why an end point doesn't count, though its trace has passed the threshold."""
        if point.lead <= self._needed[point.model]:
            return point.because(Fate.NOT_SLOWING, rule="the check of slowing")
        if self._settings.check_duration and not DURATIONS[0] < slowness < DURATIONS[1]:
            return point.because(Fate.TOO_QUICK if slowness < 1 else Fate.TOO_SLOW, rule="the check of duration")
        return None

    def _report(self, points: list[EndPoint]) -> list[Detection]:
        for point in points:  # its motion is used up
            self._fired[point.gesture] = point.model
            self._trellis.gesture[self._trellis.start < (point.start + point.end) / 2] = -np.inf
        return [Detection(point.gesture, point.start, point.end, self._now, point.score) for point in points]


def own_lead(network: SpottingNetwork, codes: Ints) -> float:
    """The first model's largest lead over the threshold model on one of its own takes, or 0 if it has none."""
    trellis = empty_trellis(network)
    best = 0.0
    for code in codes.tolist():
        advance(network, trellis, code, 0.0)
        best = max(best, trellis.gesture[network.offsets[1] - 1] - math.log(USUAL_P_TM))
    return best


def _places(take: Track, states: int) -> Floats:
    """Roughly where on a take each state lies."""
    points = places(steps_of(take, 0.005))
    return np.asarray(points[((np.arange(states) + 0.5) * len(points) / states).astype(int)])
