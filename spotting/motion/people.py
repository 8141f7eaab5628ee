"""Tells which hands are one person's, from their sides, sizes and places. Lengths are in palm lengths."""

import itertools
import math
from collections.abc import Sequence

from spotting.landmarks import MIDDLE_KNUCKLE
from spotting.track import SIDE_CODES, Sample

SIMILAR_SIZE_RATIO = 1.6  # two hands whose sizes are within this ratio are about as far from the camera
OUTSTRETCHED_RATIO = 2.5  # a hand held out towards the camera may look this much larger than its owner's other hand

# Where someone's right hand may be, as seen from their left hand.
MAX_CROSSING = 2.5  # to the left of it
MAX_SPREAD = 9.0  # to the right of it
MAX_HEIGHT_GAP = 7.0  # above or below it

HAND_TO_BODY = 1.5  # the usual distance sideways from a raised hand to the middle of its body
SAME_BODY_DISTANCE = 3.5  # a body within this distance of where one was last seen is the same one
WANDERING_SPEED = 0.3  # that distance grows by this much for each second in which the body wasn't seen
FORGOTTEN_AFTER_S = 3600.0  # the longest time for which a wake gesture can last
IN_VIEW_S = 0.5  # a lost hand is taken to be still there for this long
NEAREST_FOR_S = 2.0  # a lost hand still counts as nearer to the camera than others for this long
MAX_KNOWN_HANDS = 64


def may_be_same_person(one: Sample, other: Sample) -> bool:
    """Return whether two hands that are seen together may be one person's. Hands of unknown size never are."""
    are_of_same_side = one.side and one.side == other.side
    if are_of_same_side or not _have_similar_sizes(one, other):
        return False
    palm_length = (one.size + other.size) / 2
    one_x, one_y = _position(one)
    other_x, other_y = _position(other)
    across = one_x - other_x
    down = one_y - other_y
    # The sign is 1 if `one` is the right hand, and -1 if it is the left.
    sign: float
    if one.side:
        sign = SIDE_CODES[one.side]
    elif other.side:
        sign = -SIDE_CODES[other.side]
    else:
        sign = math.copysign(1, across)  # hands of unknown sides are taken not to be crossed
    spread = sign * across / palm_length
    return -MAX_CROSSING < spread < MAX_SPREAD and abs(down) / palm_length < MAX_HEIGHT_GAP


class People:
    """Numbers the people in a stream, from 1. Someone keeps their number while their hands come and go."""

    def __init__(self) -> None:
        # Both are keyed by the hand's number.
        self._owners: dict[float, int] = {}
        self._last_seen: dict[float, Sample] = {}  # in the order in which they were last seen
        self._person_numbers = itertools.count(1)

    def update(self, frame: Sequence[Sample]) -> None:
        """Take in the next frame, and give each new hand in it an owner."""
        samples = [sample for sample in frame if sample.seen]
        for sample in samples:
            last = self._last_seen.get(sample.hand)
            if last and sample.side != last.side:  # the owner was chosen from a side that was misread
                self._forget(sample.hand)
        # Known hands go first, so that new ones are compared with where those are now.
        for sample in sorted(samples, key=lambda sample: sample.hand not in self._owners):
            if sample.hand not in self._owners:
                owner = self._likeliest_owner(sample)
                self._owners[sample.hand] = next(self._person_numbers) if owner is None else owner
            self._last_seen.pop(sample.hand, None)  # so that it moves to the end
            self._last_seen[sample.hand] = sample
        while len(self._last_seen) > MAX_KNOWN_HANDS:
            oldest = next(iter(self._last_seen))
            self._forget(oldest)

    def person_of(self, hand: float) -> int:
        """Return the number of the hand's owner, or 0 for a hand that hasn't been seen."""
        return self._owners.get(hand, 0)

    def last_seen(self, hand: float) -> Sample | None:
        return self._last_seen.get(hand)

    def is_far_behind(self, hand: float, now: float) -> bool:
        """Return whether someone else's hand is much nearer to the camera than this one."""
        own = self._last_seen.get(hand)
        if not own:
            return False
        others = [last for last in self._last_seen.values() if self._owners[last.hand] != self.person_of(hand)]
        return any(now - other.t < NEAREST_FOR_S and _is_much_nearer(other, own) for other in others)

    def _forget(self, hand: float) -> None:
        del self._last_seen[hand]
        del self._owners[hand]

    def _likeliest_owner(self, hand: Sample) -> int | None:
        """Return the nearest of the known people to whom a new hand could belong, or None if there is nobody."""
        has_size = hand.size > 0  # an unknown size is NaN
        if not has_size:
            return next(reversed(self._owners.values()), None)  # a mouse or a glove has one user
        distances = {}
        for person in set(self._owners.values()):
            their_hands = [last for last in self._last_seen.values() if self._owners[last.hand] == person]
            in_view = [last for last in their_hands if hand.t - last.t < IN_VIEW_S and not _is_found_again(hand, last)]
            latest = their_hands[-1]
            away_s = hand.t - latest.t
            distance = abs(_body_x(hand) - _body_x(latest)) / hand.size
            if in_view:
                fits = len(in_view) == 1 and may_be_same_person(hand, in_view[0])
            else:
                is_near = distance < SAME_BODY_DISTANCE + WANDERING_SPEED * away_s
                fits = is_near and _have_similar_sizes(hand, latest) and away_s < FORGOTTEN_AFTER_S
            if fits:
                distances[person] = distance
        return min(distances, key=distances.__getitem__, default=None)


def _is_found_again(hand: Sample, lost: Sample) -> bool:
    """Return whether `hand` may be the `lost` one, found again under a new number."""
    return lost.t < hand.t and lost.side == hand.side and math.dist(_position(hand), _position(lost)) < 2 * hand.size


def _is_much_nearer(other: Sample, hand: Sample) -> bool:
    """Return whether `other` is much nearer to the camera. A left and a right hand may be one person's."""
    are_left_and_right = other.side and hand.side and other.side != hand.side
    ratio = OUTSTRETCHED_RATIO if are_left_and_right else SIMILAR_SIZE_RATIO
    return other.size > ratio * hand.size


def _have_similar_sizes(one: Sample, other: Sample) -> bool:
    return 1 / SIMILAR_SIZE_RATIO < one.size / other.size < SIMILAR_SIZE_RATIO


def _position(hand: Sample) -> tuple[float, float]:
    """Return the x and y of the hand's middle knuckle, or of the followed point if it has no landmarks."""
    if hand.landmarks is None:
        return hand.x, hand.y
    return float(hand.landmarks[MIDDLE_KNUCKLE, 0]), float(hand.landmarks[MIDDLE_KNUCKLE, 1])


def _body_x(hand: Sample) -> float:
    """Estimate the x of the middle of the body to which a hand belongs, in frame heights."""
    x, _ = _position(hand)
    return x - SIDE_CODES[hand.side] * HAND_TO_BODY * hand.size
