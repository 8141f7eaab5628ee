"""Gives each hand in a stream a seat, a small lasting index, so that code for one hand can be run for each seat.

A tracker gives a hand a new number whenever it has been away. It then gets the free seat that is nearest, which as a
rule was its own. So a stream that never has two hands in one frame needs only one seat.
"""

import math
from collections.abc import Sequence

from spotting.errors import InputError
from spotting.motion.paths import MAX_GAP_S
from spotting.track import MAX_HANDS, Sample, Track, by_frame


class Seats:
    """Assigns the hands of one stream to seats, which are numbered from 0."""

    def __init__(self) -> None:
        self.last: list[Sample] = []  # for each seat, the last sample of its hand
        self._has_had_several = False

    def of(self, frame: Sequence[Sample]) -> dict[int, Sample]:
        """Take in the next frame, and return its hands by seat."""
        hands = [sample for sample in frame if sample.seen]
        is_same_lone_hand = len(hands) == len(self.last) == 1 and hands[0].hand == self.last[0].hand
        if is_same_lone_hand:
            self.last[0] = hands[0]
            return {0: hands[0]}
        if len(hands) > MAX_HANDS:
            raise InputError(f"the frame at t = {hands[0].t:g} has more than the limit of {MAX_HANDS} hands")
        if len(hands) > 1 or self._continues_last_frame(hands):
            self._has_had_several = True
        seat_by_number = {last.hand: seat for seat, last in enumerate(self.last)}
        seated = {seat_by_number[sample.hand]: sample for sample in hands if sample.hand in seat_by_number}
        for sample in hands:
            if sample.hand not in seat_by_number:
                seat = self._seat_for(sample, taken=set(seated))
                seated[seat] = sample
                if seat == len(self.last):
                    self.last.append(sample)
                else:
                    self.last[seat] = sample
        for seat, sample in seated.items():
            self.last[seat] = sample
        return seated

    def _continues_last_frame(self, hands: list[Sample]) -> bool:
        """Return whether another hand has been seen at the same time, since a frame may come one hand at a time."""
        return any(sample.t == last.t and sample.hand != last.hand for sample in hands for last in self.last)

    def _seat_for(self, hand: Sample, taken: set[int]) -> int:
        """Return the seat for a new hand: the nearest free one, or else a new one, or else the nearest not `taken`."""
        candidates = [seat for seat in range(len(self.last)) if seat not in taken]
        free = candidates
        if self._has_had_several:  # then a hand that has only just been lost may come back to its seat
            free = [seat for seat in candidates if hand.t - self.last[seat].t > MAX_GAP_S]
        if free:
            candidates = free
        elif len(self.last) < MAX_HANDS:
            return len(self.last)
        return min(candidates, key=lambda seat: math.hypot(hand.x - self.last[seat].x, hand.y - self.last[seat].y))


def split_by_hand(track: Track) -> list[Track]:
    """Split a track into one track for each seat, with a blank sample for every frame in which the seat is empty."""
    if not track.has_several_hands:
        return [track]
    seats = Seats()
    frames = [(frame[0].t, seats.of(frame)) for frame in by_frame(track)]
    tracks = []
    for seat in range(len(seats.last)):
        samples = (seated[seat] if seat in seated else Sample(t) for t, seated in frames)
        tracks.append(Track.of(samples))
    return tracks
