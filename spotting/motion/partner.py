"""Tells whether a take is of two hands: the acting one, and a partner that plainly helps it."""

import numpy as np

from spotting.arrays import Singles
from spotting.motion.acting import acting_hand, hangs
from spotting.motion.hands import KNUCKLES, MIRROR, hand_frames
from spotting.motion.holds import SAME_POSE, differ, look
from spotting.motion.people import are_one_persons
from spotting.motion.seats import each_hand
from spotting.track import Track

SEEN_TOGETHER = 0.4  # the least share of the acting hand's samples
TOUCHING = 0.5  # palm lengths between the two hands' nearest landmarks
# palm lengths that the acting hand spans; and the share of that which the partner does
MOVES = 1.0
MOVES_TOO = 0.35


def hands_of(take: Track) -> list[Track]:
    """The acting hand, and after it the partner if there is one."""
    if not take.has_several_hands:
        return [take]
    acting = acting_hand(take)
    partner = partner_of(acting, each_hand(take))
    return [acting, partner] if partner else [acting]


def partner_of(acting: Track, hands: list[Track]) -> Track | None:
    others = [hand for hand in hands if not np.isin(hand.seen().hand, acting.seen().hand).any()]
    return next((hand for hand in others if _helps(hand, acting)), None)


def without_bystanders(take: Track) -> Track:
    """And without an idle second hand."""
    acting, *partner = hands_of(take)
    return joined(acting, *partner) if partner else acting


def joined(*hands: Track) -> Track:
    return Track.of(sorted((sample for hand in hands for sample in hand.seen()), key=lambda sample: sample.t))


def _helps(other: Track, acting: Track) -> bool:
    """It touches the acting hand, or moves as that does, or holds the same pose."""
    acting = acting[acting.has_landmarks]
    other = other[other.has_landmarks]
    _, own_rows, other_rows = np.intersect1d(acting.t, other.t, return_indices=True)
    if acting.landmarks is None or other.landmarks is None or len(own_rows) <= SEEN_TOGETHER * len(acting):
        return False
    if np.mean(list(map(are_one_persons, acting[own_rows], other[other_rows]))) < 0.5:
        return False
    own = acting.landmarks[own_rows]
    others = other.landmarks[other_rows]
    palm = np.median(np.linalg.norm(own[:, KNUCKLES] - own[:, :1], axis=-1))
    gaps = np.linalg.norm(own[:, :, None, :2] - others[:, None, :, :2], axis=-1).min(axis=(1, 2))
    if gaps.min() < TOUCHING * palm:
        return True
    if _span(own) > MOVES * palm:
        return _span(others) > MOVES_TOO * _span(own)
    return not hangs(other) and _look_alike(acting, other)


def _span(landmarks: Singles) -> float:
    """The longest side of the box round any one landmark's path."""
    return float(np.ptp(landmarks[..., :2], axis=0).max())


def _look_alike(one: Track, other: Track) -> bool:
    """As mirror images do."""
    frames = hand_frames(one)
    others = hand_frames(other)
    return bool(frames and others and differ(look(frames, slice(None)), MIRROR * look(others, slice(None))) < SAME_POSE)
