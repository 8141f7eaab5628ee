"""Hands any camera's detections to the dispatcher, and follows the poses that are held."""

import math
import secrets
import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from spotting.motion.people import People
from spotting.spotters.base import Detection
from spotting.track import Sample
from webapp.actions.action import Hold
from webapp.live.dispatcher import FRESH_S, Dispatcher, Firing
from webapp.live.holding import Holding, Knob
from webapp.live.lane import WARM_UP_S
from webapp.live.outside import Person


class Trigger:
    def __init__(self, dispatcher: Dispatcher, user_id: int) -> None:
        self.keys = True
        self.people = People()
        self._dispatcher = dispatcher
        self._user_id = user_id
        self._camera = secrets.token_hex(8)
        self._vocabulary = ""
        self._holds: Mapping[str, set[Hold]] = {}
        self._holdings: dict[int, Holding] = {}  # by hand
        self._knobs: defaultdict[tuple[str, Hold], Knob] = defaultdict(Knob)
        self._stopped = threading.Event()
        self._meant_since = math.inf  # a gesture counts if its middle is later
        self._busy_until: dict[int, float] = {}  # likewise, by hand
        self._fired_until: dict[int, float] = {}
        self._fed_at = -math.inf

    def aim(self, vocabulary: str, holds: Mapping[str, set[Hold]]) -> None:
        """At the bindings of the vocabulary with this key. Its new spotter may find each hand's last gesture again."""
        if vocabulary != self._vocabulary:
            self._knobs.clear()
            self._holdings.clear()
        self._holdings = {
            hand: one for hand, one in self._holdings.items() if one.holds == holds.get(one.found.gesture)
        }
        self._vocabulary = vocabulary
        self._holds = holds
        for hand, end in self._fired_until.items():
            self._busy_until[hand] = max(self._busy_until.get(hand, end), end)
        self._dispatcher.look_up_hosts(self._user_id, vocabulary)

    def feed(
        self, frame: Sequence[Sample], acts: bool, found: Iterable[Detection], is_frozen: bool = False
    ) -> list[Detection]:
        """Those that fire: all but what was made while teaching, before the camera was cut off, or at a dial."""
        now, hands = frame[0].t, {int(sample.hand): sample for sample in frame if sample.seen}
        self.people.update(frame)
        if not acts:
            self._meant_since = math.inf
            self._holdings.clear()
        elif self._meant_since == math.inf or now - self._fed_at > FRESH_S:
            self._meant_since = now
        self._fed_at = now
        for hand, holding in list(self._holdings.items()):
            self._follow(holding, hands.get(hand) or Sample(now), is_frozen)
        meant = list(filter(self._is_meant, found))
        for detection in meant:
            self._note(detection, hands.get(detection.hand))
            self._fire(detection)
        return meant

    def is_woken(self, hand: int) -> bool:
        return self._dispatcher.is_woken(self._user_id, self._person_of(hand))

    def stop(self) -> None:
        """What hasn't been sent yet is dropped. Time may start anew."""
        self._stopped.set()
        self._stopped = threading.Event()
        self._camera, self.people = secrets.token_hex(8), People()
        self._holdings, self._busy_until, self._fired_until = {}, {}, {}
        self._meant_since = math.inf
        self._fed_at = -math.inf

    def _is_meant(self, found: Detection) -> bool:
        return (found.start + found.end) / 2 > max(self._meant_since, self._busy_until.get(found.hand, -math.inf))

    def _note(self, found: Detection, sample: Sample | None) -> None:
        self._fired_until = {hand: end for hand, end in self._fired_until.items() if found.end - end < WARM_UP_S}
        self._busy_until = {hand: end for hand, end in self._busy_until.items() if found.end - end < WARM_UP_S}
        self._fired_until[found.hand] = found.end
        self._holdings.pop(found.hand, None)
        if found.gesture in self._holds and sample and sample.landmarks is not None:
            self._holdings[found.hand] = Holding(found, sample.t, sample.landmarks, self._holds[found.gesture])

    def _follow(self, holding: Holding, sample: Sample, is_frozen: bool) -> None:
        for hold, moved in holding.follow(sample, is_frozen):
            self._fire(holding.found, hold, moved)
        if holding.is_dial:
            self._busy_until[holding.found.hand] = sample.t
        if holding.is_over:
            del self._holdings[holding.found.hand]

    def _person_of(self, hand: int) -> Person:
        return Person(self._camera, self.people.person_of(hand))

    def _fire(self, found: Detection, hold: Hold | None = None, moved: float = 0) -> None:
        firing = Firing(
            user_id=self._user_id,
            vocabulary=self._vocabulary,
            found=found,
            person=self._person_of(found.hand),
            stopped=self._stopped,
            keys=self.keys,
            seen_at=self._dispatcher.clock(),
            hold=hold,
            knob=self._knobs[found.gesture, hold] if hold and hold.dial else None,
            moved=moved,
        )
        self._dispatcher.fire(firing)
