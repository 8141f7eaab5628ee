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
from webapp.actions.holds import Hold, ValueDial
from webapp.actions.permissions import PERMISSIONS
from webapp.live.dispatcher import Dispatcher
from webapp.live.firing import BROWSER, CENTRE, MAX_EVENT_AGE_S, Firing, Knob, Sighting, Source
from webapp.live.hands import USUAL_WIDTH, describe_hand, position_in_picture
from webapp.live.holding import Due, HeldPose
from webapp.live.interfaces import Person
from webapp.live.lane import WARM_UP_S
from webapp.live.sequences import Group, Names, Sequencer, names_of
from webapp.live.wiring import Wiring

CAMERA_GAP_S = MAX_EVENT_AGE_S  # a gesture from before a longer gap in the frames is too old to fire


class Trigger:
    """Decides which of one camera's detections fire, and when. It runs on the camera's thread, without the database."""

    def __init__(self, dispatcher: Dispatcher, user_id: int, camera_name: str = BROWSER) -> None:
        self.camera_name = camera_name
        self.permissions = PERMISSIONS  # the most that it may use; the sender checks the user's own switches
        self.aspect_ratio = USUAL_WIDTH  # the picture's width over its height
        self._dispatcher = dispatcher
        self._user_id = user_id
        self._wiring = Wiring()
        self._knobs: defaultdict[tuple[Names, Hold], Knob] = defaultdict(Knob)
        self._reset()

    def _reset(self) -> None:
        self.people = People()
        self._stopped = threading.Event()
        self._camera = secrets.token_hex(8)  # tells this run of this camera from any other
        self._held_poses: dict[int, HeldPose] = {}  # by hand
        self._sequencers: defaultdict[int, Sequencer] = defaultdict(Sequencer)  # by person
        self._meant_since = math.inf  # a gesture counts only if its middle is later than this
        self._busy_until: dict[int, float] = {}  # by hand; a gesture's middle must be later than this too
        self._last_gesture_end: dict[int, float] = {}  # by hand
        self._fed_at = -math.inf  # the time of the latest frame
        self._had_hands = False

    def set_wiring(self, wiring: Wiring) -> None:
        """Fire these bindings from now on. Call it whenever the camera gets a new spotter."""
        if wiring.vocabulary != self._wiring.vocabulary:
            self._knobs.clear()
            self._forget_what_is_under_way()
        self._wiring = wiring
        for held in self._held_poses.values():
            if held.holds != wiring.holds.get(names_of(held.group)):  # its bindings have changed
                held.bind(held.group, set())
        # The new spotter is given the recent past, in which it may find each hand's last gesture again.
        for hand, end in self._last_gesture_end.items():
            self._note_busy(hand, end)
        self.prepare()

    def prepare(self) -> None:
        """Have the dispatcher get ready for the receivers as they now are."""
        self._dispatcher.prepare(self._source())

    def feed(
        self, frame: Sequence[Sample], may_fire: bool, found: Iterable[Detection], is_frozen: bool = False
    ) -> list[Detection]:
        """Take in one frame and its detections, hand the dispatcher what is due, and return the meant detections.

        A gesture is meant unless it was made while `may_fire` was false (as in teaching), before the camera was cut
        off, or by a hand that was busy with a dial, a drag or scrolling. While the picture `is_frozen`, held poses
        neither repeat nor move anything.
        """
        now = frame[0].t
        hands = {int(sample.hand): sample for sample in frame if sample.seen}
        self.people.update(frame)
        could_not_fire = self._meant_since == math.inf
        resumes_after_gap = now - self._fed_at > CAMERA_GAP_S
        if not may_fire:
            self._meant_since = math.inf
            self._forget_what_is_under_way()
        elif could_not_fire or resumes_after_gap:
            self._meant_since = now
            self._sequencers.clear()
        self._fed_at = now
        for number, held in list(self._held_poses.items()):
            hand = hands[number] if number in hands else Sample(now)  # a blank sample, if the hand is lost
            self._follow(held, hand, self._partner_of(number, hands), is_frozen)
        meant = [detection for detection in found if self._is_meant(detection)]
        for detection in meant:
            self._take_detection(detection, hands.get(detection.hand))
        self._fire_what_is_decided(now)
        if may_fire and not is_frozen:
            self._show_hands(hands)
        return meant

    def is_woken(self, hand: int) -> bool:
        return self._dispatcher.is_woken(self._user_id, self._person_of(hand))

    def stop(self) -> None:
        """Drop whatever hasn't been sent yet, and start afresh. Time may then start anew."""
        self._stopped.set()
        self._reset()

    def _forget_what_is_under_way(self) -> None:
        self._held_poses.clear()
        self._sequencers.clear()

    def _is_meant(self, found: Detection) -> bool:
        middle = (found.start + found.end) / 2
        busy_until = self._busy_until.get(found.hand, -math.inf)
        return middle > max(self._meant_since, busy_until)

    def _note_busy(self, hand: int, until: float) -> None:
        """Ignore this hand's gestures up to the time `until`."""
        self._busy_until[hand] = max(self._busy_until.get(hand, until), until)

    def _take_detection(self, found: Detection, hand: Sample | None) -> None:
        """Tell listeners of a gesture at once, start following it if it is a pose, and give it to the sequencer.

        Its bindings fire only once it is plain whether it begins a sequence.
        """
        self._last_gesture_end = _only_recent(self._last_gesture_end, found.end)
        self._busy_until = _only_recent(self._busy_until, found.end)
        self._last_gesture_end[found.hand] = found.end
        sighting = Sighting(found)
        if held := self._held_poses.get(found.hand):
            self._interrupt(held, found)
        if found.gesture in self._wiring.poses and hand and hand.landmarks is not None:
            held = self._held_poses.setdefault(found.hand, HeldPose(sighting, hand.t, hand.landmarks))
            self._tell_release(held)
            held.renew(hand.t, hand.landmarks)
        self._dispatcher.tell(self._firing((sighting,)), "gesture")
        person = self.people.person_of(found.hand)
        self._sequencers[person].waiting.append(sighting)

    def _interrupt(self, held: HeldPose, found: Detection) -> None:
        """End a hold because its hand has made another gesture.

        A hand that moves the pointer goes on after a click, until it takes another pose.
        """
        if found.gesture in self._wiring.clicking:
            self._fire_held(held, held.go_back(found.start))
        is_other_pose = found.gesture in self._wiring.poses and found.gesture != held.sighting.found.gesture
        if is_other_pose or not held.moves_pointer:
            self._let_go(held)

    def _fire_what_is_decided(self, now: float) -> None:
        """Fire the gestures and sequences that need wait no longer, and start the holds of a pose that ends one."""
        for person, sequencer in list(self._sequencers.items()):
            for group in sequencer.due(now, self._wiring.sequences):
                self._dispatcher.fire(self._firing(group))
                last = group[-1]
                held = self._held_poses.get(last.found.hand)
                if held and held.sighting is last:
                    held.bind(group, self._wiring.holds.get(names_of(group), set()))
            if not sequencer.waiting:
                del self._sequencers[person]

    def _follow(self, held: HeldPose, hand: Sample, partner: Sample | None, is_frozen: bool) -> None:
        self._fire_held(held, held.follow(hand, partner, is_frozen))
        self._note_busy(held.sighting.found.hand, held.busy_until)
        if not held.is_in_pose:
            self._tell_release(held)
        if held.is_over:
            self._let_go(held)

    def _let_go(self, held: HeldPose) -> None:
        self._fire_held(held, held.let_go())
        self._tell_release(held)
        del self._held_poses[held.sighting.found.hand]

    def _tell_release(self, held: HeldPose) -> None:
        """Tell listeners that the pose has ended, unless they have been told already."""
        if held.owes_release:
            held.owes_release = False
            self._dispatcher.tell(self._firing((held.sighting,)), "release")

    def _fire_held(self, held: HeldPose, due: Iterable[Due]) -> None:
        """Fire what a held pose has due. Of several hands that hold the same pose, only the first does."""
        names = names_of(held.group)
        first = next(other for other in self._held_poses.values() if names_of(other.group) == names)
        all_due = list(due)  # `HeldPose.follow` is a generator, and must run to its end for every hand
        if held is not first:
            return
        for hold, moved, step in all_due:
            knob = self._knobs[names, hold] if isinstance(hold, ValueDial) else None
            firing = replace(self._firing(held.group), hold=hold, knob=knob, moved=moved, step=step)
            self._dispatcher.fire(firing)

    def _show_hands(self, hands: dict[int, Sample]) -> None:
        """Pass the hands on, if any listener wants them. Of the frames without a hand, only the first is sent."""
        if (hands or self._had_hands) and self._dispatcher.wants_hands(self._user_id):
            shown = [
                (self._person_of(number), describe_hand(hand, self.aspect_ratio)) for number, hand in hands.items()
            ]
            self._dispatcher.show_hands(self._source(), shown)
        self._had_hands = bool(hands)

    def _firing(self, group: Group) -> Firing:
        hand = group[-1].found.hand
        return Firing(
            source=self._source(),
            person=self._person_of(hand),
            seen_at=self._dispatcher.clock(),
            sightings=group,
            place=self._place_of(hand),
        )

    def _source(self) -> Source:
        return Source(
            user_id=self._user_id,
            vocabulary=self._wiring.vocabulary,
            camera=self._camera,
            stopped=self._stopped,
            permissions=self.permissions,
            unsaved_name=self._wiring.unsaved_name,
            camera_name=self.camera_name,
        )

    def _person_of(self, hand: int) -> Person:
        return Person(self._camera, self.people.person_of(hand))

    def _partner_of(self, hand: int, hands: dict[int, Sample]) -> Sample | None:
        """Return the same person's other hand, if it is in this frame."""
        person = self.people.person_of(hand)
        for number, other in hands.items():
            if number != hand and self.people.person_of(number) == person:
                return other
        return None

    def _place_of(self, hand: int) -> complex:
        last = self.people.last_seen(hand)
        return position_in_picture(last, self.aspect_ratio) if last else CENTRE


def _only_recent(times: dict[int, float], now: float) -> dict[int, float]:
    """Return the hands' times without those that are older than the past that a new spotter is given."""
    return {hand: t for hand, t in times.items() if now - t < WARM_UP_S}
