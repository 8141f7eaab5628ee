"""Lets a method that follows one hand spot the gestures of all, by giving each hand a spotter of its own."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spotting.errors import InputError
from spotting.motion.acting import BusiestHand
from spotting.motion.paths import MAX_GAP_S
from spotting.motion.people import may_be_same_person
from spotting.motion.seats import Seats
from spotting.spotters.base import Detection, HandSpotter, PathSpotter
from spotting.spotters.sides import Prototypes
from spotting.spotters.snapshot import Snapshot
from spotting.track import SIDES, Sample, Side, Track, by_frame, checked_sample
from spotting.vocabulary import Vocabulary

TOGETHER_S = 0.4  # the time within which a person's two hands make a gesture together
REMEMBERED_DETECTIONS = 16  # how many past detections a new one is compared with, to find duplicates
REPLAYED_SAMPLES = 150  # the most samples that are replayed when a hand turns out to be of the other side
MAX_REPLAYED_AGE_S = 2.0  # a gesture that such a replay finds is reported only if it started within this time


class HandDetection(NamedTuple):
    """A detection, and the latest sample of the hand that made it."""

    detection: Detection
    hand: Sample


class Follower:
    """The spotter of one seat (see `motion.seats`), with what it has lately been given."""

    def __init__(self, spotter: HandSpotter, side: Side | None) -> None:
        self.spotter = spotter
        self.side = side  # the side of hand that the spotter is for
        self.hands: deque[Sample] = deque(maxlen=2)  # the latest sample of the seat's previous and current hand
        self.recent: deque[Sample] = deque(maxlen=REPLAYED_SAMPLES)

    def update(self, sample: Sample) -> list[HandDetection]:
        self.recent.append(sample)
        if sample.seen:
            if self.hands and self.hands[-1].hand == sample.hand:
                self.hands[-1] = sample
            else:
                self.hands.append(sample)
        return self._with_hands(self.spotter.update(sample))

    def flush(self) -> list[HandDetection]:
        return self._with_hands(self.spotter.flush())

    def _with_hands(self, detections: list[Detection]) -> list[HandDetection]:
        """Give each detection the number and side of the hand that made it."""
        found = []
        for detection in detections:
            hand = self._hand_that_made(detection)
            stamped = replace(detection, hand=int(hand.hand), side=detection.side or hand.side)
            found.append(HandDetection(stamped, hand))
        return found

    def _hand_that_made(self, detection: Detection) -> Sample:
        """Return that hand's latest sample. A path's last gesture may be reported when the next hand has come."""
        for hand in self.hands:
            if detection.start <= hand.t:
                return hand
        return self.hands[-1] if self.hands else Sample(0)


class EveryHand:
    """A `Spotter` that runs a copy of a method's `HandSpotter` for each seat. `make` builds one from a vocabulary."""

    def __init__(self, vocabulary: Vocabulary, make: Callable[[Vocabulary], HandSpotter]) -> None:
        self._prototypes = Prototypes(vocabulary, make)
        self.legend = self._prototypes.legend
        self._followers = [Follower(self._prototypes.copy(None), None)]  # by seat
        self._pinned_hand: float | None = None
        self._pinned_seat: int | None = None
        self._begin_stream()

    def update(self, hands: Sample | Sequence[Sample]) -> list[Detection]:
        frame = _checked_frame(hands)
        seated = self._seats.of(frame)
        found = []
        for seat, sample in seated.items():
            found += self._prepare_seat(seat, sample)
        seats_in_use = max(len(self._seats.last), 1)
        for seat, follower in enumerate(self._followers[:seats_in_use]):
            if seat in seated:
                sample = seated[seat]
            elif seated:  # only other seats have a hand
                sample = Sample(frame[0].t)
            else:  # the frame's own sample has no hand
                sample = frame[0]
            if self.legend.paired and isinstance(follower.spotter, PathSpotter):
                follower.spotter.partner = self._partner_of(sample)
            found += follower.update(sample)
        if len(self._seats.last) > 1:
            self._busiest.of(frame)
            self._shown_seat = self._seat_to_show()
        return self._without_duplicates(found)

    def flush(self) -> list[Detection]:
        found = []
        for follower in self._followers:
            found += follower.flush()
        detections = self._without_duplicates(found)
        self._begin_stream()
        return detections

    def spot(self, samples: Iterable[Sample]) -> Iterator[Detection]:
        if isinstance(samples, Track):
            detections = self._spot_at_once(samples)
            if detections is not None:
                seen = samples.seen()
                for detection in detections:
                    yield _with_hand_from_track(seen, detection)
                return
        for frame in by_frame(samples):
            yield from self.update(frame)
        yield from self.flush()

    def snapshot(self) -> Snapshot:
        follower = self._followers[self._shown_seat]
        snapshot = self._prototypes.in_whole_legend(follower.spotter.snapshot(), follower.side)
        return replace(snapshot, hand=int(follower.hands[-1].hand) if follower.hands else None)

    def pin(self, hand: float | None) -> None:
        self._pinned_hand = hand
        self._pinned_seat = None
        self._shown_seat = self._seat_to_show()

    def _begin_stream(self) -> None:
        self._seats = Seats()
        self._busiest = BusiestHand()
        self._shown_seat = 0
        self._pinned_seat = None
        self._reported: deque[HandDetection] = deque(maxlen=REMEMBERED_DETECTIONS)
        for follower in self._followers:
            follower.hands.clear()
            follower.recent.clear()

    def _spot_at_once(self, track: Track) -> Iterator[Detection] | None:
        """Return a whole track's detections by the method's quicker way, or None if that can't be used."""
        spotter = self._followers[0].spotter
        is_mid_stream = bool(self._seats.last)
        if track.has_several_hands or self._prototypes.has_sides or is_mid_stream:
            return None
        return spotter.spot_whole_track(track) if isinstance(spotter, PathSpotter) else None

    def _prepare_seat(self, seat: int, hand: Sample) -> list[HandDetection]:
        """Give the seat a spotter for this hand's side, and return the gestures found in changing spotters."""
        side = hand.side if self._prototypes.has_sides else None
        while len(self._followers) <= seat:
            self._followers.append(Follower(self._prototypes.copy(side), side))
        previous = self._followers[seat]
        if previous.side == side:
            return []
        successor = Follower(self._prototypes.copy(side), side)
        self._followers[seat] = successor
        if not previous.hands or previous.hands[-1].hand != hand.hand:
            return previous.flush()
        # It is the same hand, and the tracker has changed its mind about the side.
        return self._replay(previous.recent, successor, hand)

    def _replay(self, samples: Iterable[Sample], follower: Follower, hand: Sample) -> list[HandDetection]:
        """Play a hand's recent samples to its new follower, so that a gesture under way goes on.

        Return the gestures found in them, except those that have been reported already or are too old.
        """
        found = []
        for sample in samples:
            if sample.seen and sample.hand == hand.hand:
                found += follower.update(sample._replace(side=follower.side))
        report_times = [detection.at for detection, _ in self._reported if detection.hand == hand.hand]
        last_reported_at = max(report_times, default=-math.inf)
        earliest_start = max(last_reported_at, hand.t - MAX_REPLAYED_AGE_S)
        return [
            HandDetection(replace(detection, at=hand.t), sample)
            for detection, sample in found
            if detection.start > earliest_start
        ]

    def _partner_of(self, hand: Sample) -> Sample | None:
        """Return the nearest other hand that may be the same person's, if there is one.

        A hand that has just been lost is taken to be where it was.
        """
        if not hand.seen:
            return None
        others = [last for last in self._seats.last if last.hand != hand.hand and hand.t - last.t < MAX_GAP_S]
        same_persons = [other for other in others if may_be_same_person(hand, other)]
        return min(same_persons, key=lambda other: math.hypot(other.x - hand.x, other.y - hand.y), default=None)

    def _seat_to_show(self) -> int:
        """Return the seat that snapshots should show: the pinned hand's, or else the busiest hand's.

        A pin stays with the seat, so that it outlasts the hand's leaving the picture for a while.
        """
        hand_numbers = [last.hand for last in self._seats.last]
        if self._pinned_hand in hand_numbers:
            self._pinned_seat = hand_numbers.index(self._pinned_hand)
        if self._pinned_seat is not None:
            return self._pinned_seat
        if self._busiest.number in hand_numbers:
            return hand_numbers.index(self._busiest.number)
        return self._shown_seat

    def _without_duplicates(self, found: list[HandDetection]) -> list[Detection]:
        """Return the detections that don't repeat an earlier one, and remember them.

        The same gesture from both of a person's hands at once is one event, and so is a gesture of two hands.
        """
        detections = []
        two_handed_first = sorted(found, key=lambda new: new.detection.side != "both")
        for new in two_handed_first:
            if not any(_is_duplicate(new, reported) for reported in self._reported):
                self._reported.append(new)
                detections.append(new.detection)
        return detections


def _checked_frame(hands: Sample | Sequence[Sample]) -> Sequence[Sample]:
    """Return one sample or several as a list, or raise InputError if they don't make one frame."""
    if isinstance(hands, Sample) or not isinstance(hands, list | tuple):
        return [checked_sample(hands)]  # type: ignore[arg-type]
    frame = list(map(checked_sample, hands))
    times = {sample.t for sample in frame}
    hand_numbers = [sample.hand for sample in frame if sample.seen]
    if len(times) != 1 or len(set(hand_numbers)) < len(hand_numbers):
        raise InputError("a frame's samples need one time, and each its own hand; without a hand, give Sample(t)")
    return frame


def _is_duplicate(new: HandDetection, reported: HandDetection) -> bool:
    """Return whether a new detection is only the other hand's part in an event that has been reported."""
    found = new.detection
    earlier = reported.detection
    if found.hand == earlier.hand:
        return False
    middle = (found.start + found.end) / 2
    if earlier.side == "both" and middle < earlier.at:
        return may_be_same_person(new.hand, reported.hand)
    if found.gesture != earlier.gesture or found.start > earlier.end:
        return False
    started_together = abs(found.start - earlier.start) < TOGETHER_S + (found.end - found.start) / 2
    return started_together and may_be_same_person(new.hand, reported.hand)


def _with_hand_from_track(seen: Track, detection: Detection) -> Detection:
    """Return the detection with the number and side of its hand, in a track that has one hand at a time."""
    row = max(int(np.searchsorted(seen.t, detection.end, side="right")) - 1, 0)
    side = None if seen.sides is None else SIDES[seen.sides[row]]
    return replace(detection, hand=int(seen.hand[row]), side=side)
