"""Gives each hand in a stream a seat, so that what follows one hand can follow several.

A tracker gives a hand a new number whenever it has been away. It then gets the free seat that is nearest, which as a
rule was its own. So a stream that never has two hands in one frame needs only one seat.
"""

import math
from collections.abc import Sequence

from spotting.errors import InputError
from spotting.motion.paths import MAX_GAP_S
from spotting.track import MAX_HANDS, Sample, Track, by_frame


class Seats:
    def __init__(self) -> None:
        self.last: list[Sample] = []  # for each seat, the last sample of its hand
        self._has_had_several = False

    def of(self, frame: Sequence[Sample]) -> dict[int, Sample]:
        """A frame's hands, by seat."""
        hands = [sample for sample in frame if sample.seen]
        if len(hands) == len(self.last) == 1 and hands[0].hand == self.last[0].hand:
            self.last[0] = hands[0]
            return {0: hands[0]}
        if len(hands) > MAX_HANDS:
            raise InputError(f"the frame at t = {hands[0].t:g} has more than the limit of {MAX_HANDS} hands")
        # A frame may also come a hand at a time.
        self._has_had_several |= len(hands) > 1 or any(
            hand.t == last.t and hand.hand != last.hand for hand in hands for last in self.last
        )
        known = {last.hand: seat for seat, last in enumerate(self.last)}
        seated = {known[hand.hand]: hand for hand in hands if hand.hand in known}
        for hand in hands:
            if hand.hand not in known:
                seat = self._free_seat(hand, taken=set(seated))
                seated[seat] = hand
                self.last[seat : seat + 1] = [hand]
        for seat, hand in seated.items():
            self.last[seat] = hand
        return seated

    def _free_seat(self, hand: Sample, taken: set[int]) -> int:
        unused = [seat for seat in range(len(self.last)) if seat not in taken]
        free = [seat for seat in unused if not self._has_had_several or hand.t - self.last[seat].t > MAX_GAP_S]
        if not free and len(self.last) < MAX_HANDS:
            return len(self.last)
        return min(free or unused, key=lambda seat: math.hypot(hand.x - self.last[seat].x, hand.y - self.last[seat].y))


def each_hand(track: Track) -> list[Track]:
    """A track of one hand for each seat, with a blank for every frame in which it has none."""
    if not track.has_several_hands:
        return [track]
    seats = Seats()
    frames = [(frame[0].t, seats.of(frame)) for frame in by_frame(track)]
    return [Track.of(seated.get(seat) or Sample(t) for t, seated in frames) for seat in range(len(seats.last))]
