"""Decides which of a camera's detections fire. Any source of frames can feed it."""

import math
import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping

from spotting.spotters.base import Detection
from spotting.track import Sample
from webapp.actions.action import Hold
from webapp.live.dispatcher import Dispatcher, Firing
from webapp.live.holding import Holding, Knob


class Trigger:
    def __init__(self, dispatcher: Dispatcher, user_id: int) -> None:
        self.keys = True
        self._dispatcher, self._user_id = dispatcher, user_id
        self._vocabulary = ""
        self._holds: Mapping[str, set[Hold]] = {}
        self._holding: Holding | None = None
        self._knobs: defaultdict[tuple[str, Hold], Knob] = defaultdict(Knob)
        self._stopped = threading.Event()
        self._since = math.inf  # from when every frame has been allowed to act, and nothing has fired

    def aim(self, vocabulary: str, holds: Mapping[str, set[Hold]]) -> None:
        """At the bindings of the vocabulary that has this key."""
        if vocabulary != self._vocabulary:
            self._knobs.clear()
        self._vocabulary, self._holds, self._holding = vocabulary, holds, None

    def feed(self, sample: Sample, acts: bool, detections: Iterable[Detection]) -> list[Detection]:
        """Those that fire: not what is drawn while teaching, nor what a new spotter finds again after an edit."""
        self._since, fired = min(self._since, sample.t) if acts else math.inf, []
        if self._holding and (not acts or self._holding.is_over):
            self._holding = None
        if self._holding:
            self._follow(self._holding, sample)
        for found in detections:
            if (found.start + found.end) / 2 > self._since:
                self._since, self._holding = found.end, self._hold(found, sample)
                fired.append(found)
                self._fire(found)
        return fired

    def stop(self) -> None:
        """What hasn't been sent yet is dropped. Time may start anew."""
        self._stopped.set()
        self._stopped, self._since, self._holding = threading.Event(), math.inf, None

    def _hold(self, found: Detection, sample: Sample) -> Holding | None:
        if found.gesture not in self._holds or sample.landmarks is None:
            return None
        knobs = {hold: self._knobs[found.gesture, hold] if hold.dial else None for hold in self._holds[found.gesture]}
        return Holding(found, sample, sample.landmarks, knobs)

    def _follow(self, holding: Holding, sample: Sample) -> None:
        for hold, value in holding.follow(sample):
            self._fire(holding.found, hold, value)
        if holding.is_dial:  # a hand that works a dial makes no other gesture
            self._since = sample.t

    def _fire(self, found: Detection, hold: Hold | None = None, value: float | None = None) -> None:
        camera = self._stopped, self.keys, self._dispatcher.clock()
        self._dispatcher.fire(Firing(self._user_id, self._vocabulary, found.gesture, found.score, *camera, hold, value))
