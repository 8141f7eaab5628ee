"""Lets a method that follows one hand spot the gestures of all, by giving each hand a spotter of its own."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from spotting.errors import InputError
from spotting.motion.acting import Busiest
from spotting.motion.paths import MAX_GAP_S
from spotting.motion.people import are_one_persons
from spotting.motion.seats import Seats
from spotting.spotters.base import Detection, HandSpotter, PathSpotter
from spotting.spotters.sides import Prototypes
from spotting.spotters.snapshot import Snapshot
from spotting.track import SIDES, Sample, Side, Track, by_frame, checked
from spotting.vocabulary import Vocabulary

AT_ONCE_S = 0.4  # within which a person's two hands make a gesture together
REMEMBERED = 16  # detections
REPLAYED = 150  # samples of a hand that turns out to be of the other side
LATEST_S = 2.0  # after its start, until which such a hand's gesture is still reported


class Follower:
    """One seat's spotter."""

    def __init__(self, spotter: HandSpotter, side: Side | None) -> None:
        self.spotter = spotter
        self.side = side  # that its spotter is for
        self.hands: deque[Sample] = deque(maxlen=2)  # the last samples of its last hand, and of the one before
        self.recent: deque[Sample] = deque(maxlen=REPLAYED)

    def update(self, sample: Sample) -> list[tuple[Detection, Sample]]:
        self.recent.append(sample)
        if sample.seen and self.hands and self.hands[-1].hand == sample.hand:
            self.hands[-1] = sample
        elif sample.seen:
            self.hands.append(sample)
        return self.stamped(self.spotter.update(sample))

    def stamped(self, detections: list[Detection]) -> list[tuple[Detection, Sample]]:
        """Each with its hand. A path's last gesture may be reported when the next hand has come."""
        stamped = []
        for found in detections:
            hand = next(
                (hand for hand in self.hands if found.start <= hand.t), self.hands[-1] if self.hands else Sample(0)
            )
            stamped.append((replace(found, hand=int(hand.hand), side=found.side or hand.side), hand))
        return stamped


class EveryHand:
    def __init__(self, vocabulary: Vocabulary, make: Callable[[Vocabulary], HandSpotter]) -> None:
        self._prototypes = Prototypes(vocabulary, make)
        self.legend = self._prototypes.legend
        self._followers = [Follower(self._prototypes.copy(None), None)]  # by seat
        self._pinned: float | None = None
        self._pinned_seat: int | None = None
        self._begin_stream()

    def update(self, hands: Sample | Sequence[Sample]) -> list[Detection]:
        frame = _checked_frame(hands)
        seated = self._seats.of(frame)
        found = []
        for seat, sample in seated.items():
            found += self._make_ready(seat, sample)
        for seat, follower in enumerate(self._followers[: max(len(self._seats.last), 1)]):
            sample = seated.get(seat) or (Sample(frame[0].t) if seated else frame[0])
            if self.legend.paired and isinstance(follower.spotter, PathSpotter):
                follower.spotter.partner = self._partner_of(sample)
            found += follower.update(sample)
        if len(self._seats.last) > 1:
            self._busiest.of(frame)
            self._shown = self._seat_to_show()
        return self._once_each(found)

    def flush(self) -> list[Detection]:
        found = [pair for follower in self._followers for pair in follower.stamped(follower.spotter.flush())]
        detections = self._once_each(found)
        self._begin_stream()
        return detections

    def spot(self, samples: Iterable[Sample]) -> Iterator[Detection]:
        if isinstance(samples, Track) and (quickly := self._at_once(samples)) is not None:
            seen = samples.seen()
            yield from (_stamped_from(seen, found) for found in quickly)
            return
        for frame in by_frame(samples):
            yield from self.update(frame)
        yield from self.flush()

    def snapshot(self) -> Snapshot:
        follower = self._followers[self._shown]
        snapshot = self._prototypes.in_whole_legend(follower.spotter.snapshot(), follower.side)
        return replace(snapshot, hand=int(follower.hands[-1].hand) if follower.hands else None)

    def pin(self, hand: float | None) -> None:
        self._pinned = hand
        self._pinned_seat = None
        self._shown = self._seat_to_show()

    def _begin_stream(self) -> None:
        self._seats = Seats()
        self._busiest = Busiest()
        self._shown = 0
        self._pinned_seat = None
        self._reported: deque[tuple[Detection, Sample]] = deque(maxlen=REMEMBERED)
        for follower in self._followers:
            follower.hands.clear()
            follower.recent.clear()

    def _at_once(self, track: Track) -> Iterator[Detection] | None:
        first = self._followers[0].spotter
        is_simple = not (track.has_several_hands or self._prototypes.has_sides or self._seats.last)
        return first.spot_at_once(track) if is_simple and isinstance(first, PathSpotter) else None

    def _make_ready(self, seat: int, hand: Sample) -> list[tuple[Detection, Sample]]:
        """Give the seat a spotter for this hand's side. Returns what is found in changing over."""
        side = hand.side if self._prototypes.has_sides else None
        while len(self._followers) <= seat:
            self._followers.append(Follower(self._prototypes.copy(side), side))
        follower = self._followers[seat]
        if follower.side == side:
            return []
        self._followers[seat] = successor = Follower(self._prototypes.copy(side), side)
        if not follower.hands or follower.hands[-1].hand != hand.hand:
            return follower.stamped(follower.spotter.flush())
        # The tracker has changed its mind. What is under way goes on, and what has been reported is not again.
        past = [sample._replace(side=side) for sample in follower.recent if sample.seen and sample.hand == hand.hand]
        done = max((found.at for found, _ in self._reported if found.hand == hand.hand), default=-math.inf)
        found = [pair for sample in past for pair in successor.update(sample)]
        return [(replace(one, at=hand.t), last) for one, last in found if one.start > max(done, hand.t - LATEST_S)]

    def _partner_of(self, hand: Sample) -> Sample | None:
        """The nearest that may be the same person's. One that has just been lost is taken to be where it was."""
        others = [last for last in self._seats.last if last.hand != hand.hand and hand.t - last.t < MAX_GAP_S]
        others = [other for other in others if hand.seen and are_one_persons(hand, other)]
        return min(others, key=lambda other: math.hypot(other.x - hand.x, other.y - hand.y), default=None)

    def _seat_to_show(self) -> int:
        """A pin stays with the seat, so that it outlasts the hand's leaving the picture for a while."""
        numbers = [last.hand for last in self._seats.last]
        if self._pinned in numbers:
            self._pinned_seat = numbers.index(self._pinned)
        if self._pinned_seat is not None:
            return self._pinned_seat
        return numbers.index(self._busiest.number) if self._busiest.number in numbers else self._shown

    def _once_each(self, found: list[tuple[Detection, Sample]]) -> list[Detection]:
        """The same gesture from both of a person's hands at once is one event, and so is a gesture of two hands."""
        detections = []
        for detection, hand in sorted(found, key=lambda pair: pair[0].side != "both"):
            if not any(_is_twin(detection, hand, *reported) for reported in self._reported):
                self._reported.append((detection, hand))
                detections.append(detection)
        return detections


def _checked_frame(hands: Sample | Sequence[Sample]) -> Sequence[Sample]:
    if isinstance(hands, Sample) or not isinstance(hands, list | tuple):
        return [checked(hands)]  # type: ignore[arg-type]
    frame = list(map(checked, hands))
    numbers = [sample.hand for sample in frame if sample.seen]
    if len({sample.t for sample in frame}) != 1 or len(set(numbers)) < len(numbers):
        raise InputError("a frame's samples need one time, and each its own hand; without a hand, give Sample(t)")
    return frame


def _is_twin(found: Detection, hand: Sample, earlier: Detection, other_hand: Sample) -> bool:
    if earlier.side == "both" and found.hand != earlier.hand and (found.start + found.end) / 2 < earlier.at:
        return are_one_persons(hand, other_hand)
    if found.gesture != earlier.gesture or found.hand == earlier.hand or found.start > earlier.end:
        return False
    return abs(found.start - earlier.start) < AT_ONCE_S + (found.end - found.start) / 2 and are_one_persons(
        hand, other_hand
    )


def _stamped_from(seen: Track, found: Detection) -> Detection:
    """With the hand that made it, in a track of one hand at a time."""
    row = max(int(np.searchsorted(seen.t, found.end, side="right")) - 1, 0)
    return replace(found, hand=int(seen.hand[row]), side=None if seen.sides is None else SIDES[seen.sides[row]])
