"""Hands any camera's detections to the dispatcher, once their sequences are decided, and follows the held poses."""

import math
import secrets
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from spotting.motion.people import People
from spotting.spotters.base import Detection
from spotting.track import Sample
from webapp.actions.holds import Hold, Turning
from webapp.actions.permissions import PERMISSIONS
from webapp.live.dispatcher import Dispatcher
from webapp.live.firing import BROWSER, CENTRE, FRESH_S, Firing, Knob, Sighting, Source
from webapp.live.hands import USUAL_WIDTH, hand_of, share_of_picture
from webapp.live.holding import Due, Holding
from webapp.live.lane import WARM_UP_S
from webapp.live.outside import Person
from webapp.live.sequences import Group, Names, Sequencer, names_of
from webapp.live.wiring import Wiring


class Trigger:
    def __init__(self, dispatcher: Dispatcher, user_id: int, camera_name: str = BROWSER) -> None:
        self.camera_name = camera_name
        self.permissions = PERMISSIONS
        self.width = USUAL_WIDTH  # of the picture, in frame heights
        self._dispatcher = dispatcher
        self._user_id = user_id
        self._wiring = Wiring()
        self._knobs: defaultdict[tuple[Names, Hold], Knob] = defaultdict(Knob)
        self._start()

    def _start(self) -> None:
        self.people = People()
        self._stopped = threading.Event()
        self._camera = secrets.token_hex(8)
        self._holdings: dict[int, Holding] = {}  # by hand
        self._sequencers: defaultdict[int, Sequencer] = defaultdict(Sequencer)  # by person
        self._meant_since = math.inf  # a gesture counts if its middle is later
        self._busy_until: dict[int, float] = {}  # likewise, by hand
        self._fired_until: dict[int, float] = {}
        self._fed_at = -math.inf
        self._had_hands = False

    def aim(self, wiring: Wiring) -> None:
        """At a vocabulary's bindings. Its new spotter may find each hand's last gesture again."""
        if wiring.vocabulary != self._wiring.vocabulary:
            self._knobs.clear()
            self._forget_what_is_under_way()
        self._wiring = wiring
        for holding in self._holdings.values():
            if holding.holds != wiring.holds.get(names_of(holding.group)):
                holding.serve(holding.group, set())
        for hand, end in self._fired_until.items():
            self._note_busy(hand, end)
        self.prepare()

    def prepare(self) -> None:
        """Have the dispatcher get ready for the receivers as they now are."""
        self._dispatcher.prepare(self._source())

    def feed(
        self, frame: Sequence[Sample], acts: bool, found: Iterable[Detection], is_frozen: bool = False
    ) -> list[Detection]:
        """Those that fire: all but what was made while teaching, before the camera was cut off, or at a dial."""
        now = frame[0].t
        hands = {int(sample.hand): sample for sample in frame if sample.seen}
        self.people.update(frame)
        if not acts:
            self._meant_since = math.inf
            self._forget_what_is_under_way()
        elif self._meant_since == math.inf or now - self._fed_at > FRESH_S:
            self._meant_since = now
            self._sequencers.clear()
        self._fed_at = now
        for number, holding in list(self._holdings.items()):
            self._follow(holding, hands.get(number) or Sample(now), self._partner_of(number, hands), is_frozen)
        meant = list(filter(self._is_meant, found))
        for detection in meant:
            self._sight(detection, hands.get(detection.hand))
        self._fire_what_is_decided(now)
        if acts and not is_frozen:
            self._show(hands)
        return meant

    def is_woken(self, hand: int) -> bool:
        return self._dispatcher.is_woken(self._user_id, self._person_of(hand))

    def stop(self) -> None:
        """What hasn't been sent yet is dropped. Time may start anew."""
        self._stopped.set()
        self._start()

    def _forget_what_is_under_way(self) -> None:
        self._holdings.clear()
        self._sequencers.clear()

    def _is_meant(self, found: Detection) -> bool:
        return (found.start + found.end) / 2 > max(self._meant_since, self._busy_until.get(found.hand, -math.inf))

    def _note_busy(self, hand: int, until: float) -> None:
        self._busy_until[hand] = max(self._busy_until.get(hand, until), until)

    def _sight(self, found: Detection, hand: Sample | None) -> None:
        """Listeners hear of a gesture at once, though its bindings may have to wait for the rest of a sequence."""
        self._fired_until = {number: end for number, end in self._fired_until.items() if found.end - end < WARM_UP_S}
        self._busy_until = {number: end for number, end in self._busy_until.items() if found.end - end < WARM_UP_S}
        self._fired_until[found.hand] = found.end
        sighting = Sighting(found)
        if holding := self._holdings.get(found.hand):
            self._interrupt(holding, found)
        if found.gesture in self._wiring.poses and hand and hand.landmarks is not None:
            holding = self._holdings.setdefault(found.hand, Holding(sighting, hand.t, hand.landmarks))
            self._tell_release(holding)
            holding.take_hold(hand.t, hand.landmarks)
        self._dispatcher.tell(self._firing((sighting,)), "gesture")
        self._sequencers[self.people.person_of(found.hand)].waiting.append(sighting)

    def _interrupt(self, holding: Holding, found: Detection) -> None:
        """Another gesture ends a hold. But a pointer goes on after a click, until the hand takes another pose."""
        if found.gesture in self._wiring.clicking:
            self._fire_held(holding, holding.go_back(found.start))
        is_other_pose = found.gesture in self._wiring.poses and found.gesture != holding.sighting.found.gesture
        if is_other_pose or not holding.moves_pointer:
            self._let_go(holding)

    def _fire_what_is_decided(self, now: float) -> None:
        for person, sequencer in list(self._sequencers.items()):
            for group in sequencer.due(now, self._wiring.sequences):
                self._dispatcher.fire(self._firing(group))
                holding = self._holdings.get(group[-1].found.hand)
                if holding and holding.sighting is group[-1]:
                    holding.serve(group, self._wiring.holds.get(names_of(group), set()))
            if not sequencer.waiting:
                del self._sequencers[person]

    def _follow(self, holding: Holding, hand: Sample, partner: Sample | None, is_frozen: bool) -> None:
        self._fire_held(holding, holding.follow(hand, partner, is_frozen))
        self._note_busy(holding.sighting.found.hand, holding.busy_until)
        if not holding.is_in_pose:
            self._tell_release(holding)
        if holding.is_over:
            self._let_go(holding)

    def _let_go(self, holding: Holding) -> None:
        self._fire_held(holding, holding.let_go())
        self._tell_release(holding)
        del self._holdings[holding.sighting.found.hand]

    def _tell_release(self, holding: Holding) -> None:
        if holding.owes_release:
            holding.owes_release = False
            self._dispatcher.tell(self._firing((holding.sighting,)), "release")

    def _fire_held(self, holding: Holding, due: Iterable[Due]) -> None:
        """Of several hands that hold one pose, only the first works its bindings."""
        names = names_of(holding.group)
        is_first = holding is next(one for one in self._holdings.values() if names_of(one.group) == names)
        for hold, moved, step in [one for one in due if is_first]:
            knob = self._knobs[names, hold] if isinstance(hold, Turning) else None
            self._dispatcher.fire(replace(self._firing(holding.group), hold=hold, knob=knob, moved=moved, step=step))

    def _show(self, hands: dict[int, Sample]) -> None:
        """An empty frame is shown once."""
        if (hands or self._had_hands) and self._dispatcher.wants_hands(self._user_id):
            shown = [(self._person_of(number), hand_of(hand, self.width)) for number, hand in hands.items()]
            self._dispatcher.show_hands(self._source(), shown)
        self._had_hands = bool(hands)

    def _firing(self, group: Group) -> Firing:
        hand = group[-1].found.hand
        return Firing(self._source(), self._person_of(hand), self._dispatcher.clock(), group, self._place_of(hand))

    def _source(self) -> Source:
        return Source(
            self._user_id,
            self._wiring.vocabulary,
            self._camera,
            self._stopped,
            self.permissions,
            self._wiring.unsaved_name,
            self.camera_name,
        )

    def _person_of(self, hand: int) -> Person:
        return Person(self._camera, self.people.person_of(hand))

    def _partner_of(self, hand: int, hands: dict[int, Sample]) -> Sample | None:
        person = self.people.person_of(hand)
        return next((other for n, other in hands.items() if n != hand and self.people.person_of(n) == person), None)

    def _place_of(self, hand: int) -> complex:
        last = self.people.last_seen(hand)
        return share_of_picture(last, self.width) if last else CENTRE
