"""Tells whether a take is of two hands: the acting one, and a partner that plainly helps it."""

import numpy as np

from spotting.arrays import Singles
from spotting.landmarks import KNUCKLES, WRIST
from spotting.motion.acting import acting_hand, hangs_down
from spotting.motion.hands import MIRROR, hand_frames
from spotting.motion.holds import ALL_FRAMES, SAME_POSE, look, pose_distance
from spotting.motion.people import may_be_same_person
from spotting.motion.seats import split_by_hand
from spotting.track import Track

MIN_SHARE_TOGETHER = 0.4  # a partner must be seen in more than this share of the acting hand's samples
TOUCHING_GAP = 0.5  # palm lengths between the nearest landmarks of two hands that touch
MOVING_SPAN = 1.0  # palm lengths; an acting hand that spans more is moving, and one that spans less is held
MIN_PARTNER_SPAN_SHARE = 0.35  # the share of a moving hand's span that its partner must cover


def hands_of(take: Track) -> list[Track]:
    """Return a track for the take's acting hand, followed by one for its partner if it has one."""
    if not take.has_several_hands:
        return [take]
    acting = acting_hand(take)
    partner = partner_of(acting, split_by_hand(take))
    return [acting, partner] if partner else [acting]


def partner_of(acting: Track, hands: list[Track]) -> Track | None:
    """Return the first of the hands that helps the acting one, or None. The acting hand may be among them."""
    others = [hand for hand in hands if not np.isin(hand.seen().hand, acting.seen().hand).any()]
    return next((hand for hand in others if _helps(hand, acting)), None)


def without_bystanders(take: Track) -> Track:
    """Return the take with only its acting hand and any partner, and so without an idle second hand too."""
    acting, *partner = hands_of(take)
    return merge_hands(acting, *partner) if partner else acting


def merge_hands(*hands: Track) -> Track:
    """Merge the tracks of single hands into one track, without their blank samples."""
    samples = [sample for hand in hands for sample in hand.seen()]
    return Track.of(sorted(samples, key=lambda sample: sample.t))


def _helps(other: Track, acting: Track) -> bool:
    """Return whether `other` is the same person's, and touches the acting hand, moves with it or mirrors its pose."""
    acting = acting[acting.has_landmarks]
    other = other[other.has_landmarks]
    if acting.landmarks is None or other.landmarks is None:
        return False
    _, acting_rows, other_rows = np.intersect1d(acting.t, other.t, return_indices=True)
    if len(acting_rows) <= MIN_SHARE_TOGETHER * len(acting):
        return False
    pairs = zip(acting[acting_rows], other[other_rows], strict=True)
    share_as_one_person = np.mean([may_be_same_person(first, second) for first, second in pairs])
    if share_as_one_person < 0.5:
        return False

    acting_points = acting.landmarks[acting_rows]  # (samples, 21, 3)
    other_points = other.landmarks[other_rows]
    palm_length = np.median(np.linalg.norm(acting_points[:, KNUCKLES] - acting_points[:, [WRIST]], axis=-1))
    # In each sample, from every landmark of one hand to every landmark of the other.
    gaps = np.linalg.norm(acting_points[:, :, None, :2] - other_points[:, None, :, :2], axis=-1)
    if gaps.min() < TOUCHING_GAP * palm_length:
        return True
    if _span(acting_points) > MOVING_SPAN * palm_length:
        return _span(other_points) > MIN_PARTNER_SPAN_SHARE * _span(acting_points)
    return not hangs_down(other) and _mirror_each_other(acting, other)


def _span(landmarks: Singles) -> float:
    """Return the longest side of the box round any one landmark's path."""
    return float(np.ptp(landmarks[..., :2], axis=0).max())


def _mirror_each_other(one: Track, other: Track) -> bool:
    """Return whether two hands hold the same pose, each as the mirror image of the other."""
    one_frames = hand_frames(one)
    other_frames = hand_frames(other)
    if not one_frames or not other_frames:
        return False
    return pose_distance(look(one_frames, ALL_FRAMES), MIRROR * look(other_frames, ALL_FRAMES)) < SAME_POSE
