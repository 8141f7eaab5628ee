"""Hands any camera's detections to the dispatcher, and follows the poses that are held."""

import math
import secrets
import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping

from spotting.spotters.base import Detection
from spotting.track import Sample
from webapp.actions.action import Hold
from webapp.live.dispatcher import FRESH_S, Dispatcher, Firing
from webapp.live.holding import Holding, Knob


class Trigger:
    def __init__(self, dispatcher: Dispatcher, user_id: int) -> None:
        self.keys = True
        self._dispatcher = dispatcher
        self._user_id = user_id
        self._camera = secrets.token_hex(8)
        self._vocabulary = ""
        self._holds: Mapping[str, set[Hold]] = {}
        self._holding: Holding | None = None
        self._knobs: defaultdict[tuple[str, Hold], Knob] = defaultdict(Knob)
        self._stopped = threading.Event()
        self._meant_since = math.inf  # a gesture counts if its middle is later
        self._fed_at = self._fired_until = -math.inf

    def aim(self, vocabulary: str, holds: Mapping[str, set[Hold]]) -> None:
        """At the bindings of the vocabulary with this key. Its new spotter may find the last gesture again."""
        if vocabulary != self._vocabulary:
            self._knobs.clear()
            self._holding = None
        elif self._holding and self._holding.holds != holds.get(self._holding.found.gesture):
            self._holding = None
        self._vocabulary = vocabulary
        self._holds = holds
        self._meant_since = max(self._meant_since, self._fired_until)
        self._dispatcher.look_up_hosts(self._user_id, vocabulary)

    def feed(self, sample: Sample, acts: bool, found: Iterable[Detection], is_frozen: bool = False) -> list[Detection]:
        """Those that fire: all but what was made while teaching, before the camera was cut off, or at a dial."""
        if not acts:
            self._meant_since = math.inf
            self._holding = None
        elif self._meant_since == math.inf or sample.t - self._fed_at > FRESH_S:
            self._meant_since = sample.t
        self._fed_at = sample.t
        if self._holding:
            self._follow(self._holding, sample, is_frozen)
        meant = [detection for detection in found if (detection.start + detection.end) / 2 > self._meant_since]
        for detection in meant:
            self._fired_until = detection.end
            self._holding = self._hold(detection, sample)
            self._fire(detection)
        return meant

    def stop(self) -> None:
        """What hasn't been sent yet is dropped. Time may start anew."""
        self._stopped.set()
        self._stopped = threading.Event()
        self._holding = None
        self._meant_since = math.inf
        self._fed_at = self._fired_until = -math.inf

    def _hold(self, found: Detection, sample: Sample) -> Holding | None:
        if found.gesture not in self._holds or sample.landmarks is None:
            return None
        return Holding(found, sample, sample.landmarks, self._holds[found.gesture])

    def _follow(self, holding: Holding, sample: Sample, is_frozen: bool) -> None:
        for hold, moved in holding.follow(sample, is_frozen):
            self._fire(holding.found, hold, moved)
        if holding.is_dial:
            self._meant_since = sample.t
        if holding.is_over:
            self._holding = None

    def _fire(self, found: Detection, hold: Hold | None = None, moved: float = 0) -> None:
        firing = Firing(
            user_id=self._user_id,
            vocabulary=self._vocabulary,
            gesture=found.gesture,
            score=found.score,
            camera=self._camera,
            stopped=self._stopped,
            keys=self.keys,
            seen_at=self._dispatcher.clock(),
            hold=hold,
            knob=self._knobs[found.gesture, hold] if hold and hold.dial else None,
            moved=moved,
        )
        self._dispatcher.fire(firing)
