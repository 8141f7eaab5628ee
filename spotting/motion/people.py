"""Tells which hands are one person's, from their sides, sizes and places. Lengths are in palm lengths."""

import itertools
import math
from collections.abc import Sequence

from spotting.track import SIDE_CODES, Sample

LIKE_SIZED = 1.6  # the ratio within which two hands are about as far from the camera
OUTSTRETCHED = 2.5  # and that within which one may be the other's own, held out towards it
# how far a right hand may be left of its left, right of it, and above or below
CROSSED = 2.5
SPREAD = 9.0
ABOVE = 7.0
SHOULDER = 1.5  # from a raised hand to the middle of its body, as a rule
# within which a body is the same one, and how much further it may be each second
SAME_PLACE = 3.5
WANDERING = 0.3
FORGOTTEN_AFTER_S = 3600.0  # the longest wake
IN_VIEW_S = 0.5  # for which a hand that is lost is taken to be still there
NEAREST_FOR_S = 2.0  # likewise, for being the nearest to the camera
MOST_KNOWN = 64  # hands


def are_one_persons(one: Sample, other: Sample) -> bool:
    """Whether two hands that are seen together may be. Without their sizes, nothing can be told."""
    if (one.side and one.side == other.side) or not _are_like_sized(one, other):
        return False
    palm = (one.size + other.size) / 2
    across, down = (a - b for a, b in zip(_palm_of(one), _palm_of(other), strict=True))
    way = SIDE_CODES[one.side] or -SIDE_CODES[other.side] or math.copysign(1, across)
    return -CROSSED < way * across / palm < SPREAD and abs(down) / palm < ABOVE


class People:
    """Numbers the people in a stream. Someone keeps their number while their hands come and go."""

    def __init__(self) -> None:
        self._people: dict[float, int] = {}  # by the hand's number
        self._last: dict[float, Sample] = {}  # likewise, the latest last
        self._numbers = itertools.count(1)

    def update(self, frame: Sequence[Sample]) -> None:
        hands = [sample for sample in frame if sample.seen]
        for hand in hands:
            if hand.hand in self._last and hand.side != self._last[hand.hand].side:  # its first reading has erred
                del self._last[hand.hand], self._people[hand.hand]
        for hand in sorted(hands, key=lambda hand: hand.hand not in self._people):
            if hand.hand not in self._people:
                self._people[hand.hand] = self._whose(hand) or next(self._numbers)
            self._last.pop(hand.hand, None)
            self._last[hand.hand] = hand
        while len(self._last) > MOST_KNOWN:
            oldest = next(iter(self._last))
            del self._last[oldest], self._people[oldest]

    def person_of(self, hand: float) -> int:
        """0 for a hand that hasn't been seen."""
        return self._people.get(hand, 0)

    def last_seen(self, hand: float) -> Sample | None:
        return self._last.get(hand)

    def is_far_behind(self, hand: float, now: float) -> bool:
        """Whether someone else is much nearer to the camera."""
        if not (own := self._last.get(hand)):
            return False
        others = [last for last in self._last.values() if self._people[last.hand] != self.person_of(hand)]
        return any(now - other.t < NEAREST_FOR_S and _is_much_nearer(other, own) for other in others)

    def _whose(self, hand: Sample) -> int | None:
        """Of those who could have it, the person who is nearest."""
        if not hand.size > 0:
            return next(reversed(self._people.values()), None)  # a mouse or a glove has one user
        distances = {}
        for person in set(self._people.values()):
            own = [last for last in self._last.values() if self._people[last.hand] == person]
            in_view = [last for last in own if hand.t - last.t < IN_VIEW_S and not _may_be(hand, last)]
            away_s = hand.t - own[-1].t
            distance = abs(_body_of(hand) - _body_of(own[-1])) / hand.size
            if in_view:
                fits = len(in_view) == 1 and are_one_persons(hand, in_view[0])
            else:
                is_near = distance < SAME_PLACE + WANDERING * away_s
                fits = is_near and _are_like_sized(hand, own[-1]) and away_s < FORGOTTEN_AFTER_S
            if fits:
                distances[person] = distance
        return min(distances, key=distances.__getitem__, default=None)


def _may_be(hand: Sample, lost: Sample) -> bool:
    """Whether it is that one, found again under a new number."""
    return lost.t < hand.t and lost.side == hand.side and math.dist(_palm_of(hand), _palm_of(lost)) < 2 * hand.size


def _is_much_nearer(other: Sample, hand: Sample) -> bool:
    may_be_own = SIDE_CODES[other.side] * SIDE_CODES[hand.side] < 0
    return other.size > (OUTSTRETCHED if may_be_own else LIKE_SIZED) * hand.size


def _are_like_sized(one: Sample, other: Sample) -> bool:
    return 1 / LIKE_SIZED < one.size / other.size < LIKE_SIZED


def _palm_of(hand: Sample) -> tuple[float, float]:
    """Where its middle finger begins, or else the point that is followed."""
    return (hand.x, hand.y) if hand.landmarks is None else (float(hand.landmarks[9, 0]), float(hand.landmarks[9, 1]))


def _body_of(hand: Sample) -> float:
    return _palm_of(hand)[0] - SIDE_CODES[hand.side] * SHOULDER * hand.size
