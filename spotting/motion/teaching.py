"""Finds the take in what a hand does after a countdown: a pose that it holds, or a motion between two rests."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats
from spotting.motion.acting import activity_score, foreground_hands, hangs_down
from spotting.motion.cutting import (
    HOLD_KEPT_S,
    MARGIN_S,
    MIN_REST_S,
    Move,
    cut_hold,
    has_gone,
    is_large,
    moves,
    without_lifting,
)
from spotting.motion.hands import FACING, FEATURES, FRAME_S, PALM_XY, SHAPE, feature_distance, fingertip, hand_frames
from spotting.motion.holds import ALL_FRAMES, MIN_HOLD_S, SAME_POSE, look, pose_distance
from spotting.motion.partner import merge_hands, partner_of
from spotting.motion.paths import MAX_GAP_S
from spotting.motion.seats import split_by_hand
from spotting.track import Side, Track

EARLY_START_S = 0.6  # how long before the end of the countdown a keen hand may set off
FINAL_REST_S = 0.8  # a rest of this length ends a motion; shorter ones are a careful drawer's corners
STILL_S = 2.5  # a hand that does nothing for this long is showing a pose
MOTION_WAIT_S = 5.0  # how long a motion is waited for, if one is expected or a hand has begun one
SETTLING_S = 0.5  # a hold must begin within this long after the move that forms it
MAX_SWAY = 0.35  # palm lengths by which the index fingertip of a held hand may move
SIDE_SAMPLES = 10  # a hand's side is read from this many of its latest samples

# A motion may be only the forming of a pose if it keeps within all of these.
MIN_FINGER_CHANGE = 0.2  # the feature distance by which the fingers' shape must change
MAX_DETOUR_RATIO = 2.5  # the features' travel, over the straight distance from the first frame to the last
MAX_STRAYING = 1.5  # palm lengths that the palm may move, other than upwards
MAX_SIDEWAYS_SPEED = 3.0  # palm lengths a second; anything quicker is a flick


class Expected(NamedTuple):
    """What is already known of the gesture, from its earlier takes or from its user."""

    is_pose: bool | None = None
    looks: Sequence[Floats] = ()  # the typical features of each pose that its earlier takes show
    side: Side | None = None  # set if only that hand may make the gesture


class FoundTake(NamedTuple):
    """A take, with its readings as a pose and as a motion, in case the user says that they meant the other kind."""

    take: Track
    hold: Track | None
    motion: Track | None


def find_take(track: Track, go: float, expected: Expected, pinned: float | None = None) -> FoundTake | None:
    """Return what a hand has shown since the countdown ended at the time `go`, or None while that isn't yet plain.

    Call it again as the track grows. Of several hands it takes the `pinned` one, or else one that is of the expected
    side, is in front and does something. A second hand that helps that one is part of the take.
    """
    hands = split_by_hand(track)
    found = _find_among_hands(hands, go, expected, pinned)
    if not found or len(hands) == 1:
        return found
    hold = _with_partner(found.hold, hands) if found.hold else None
    motion = _with_partner(found.motion, hands) if found.motion else None
    return FoundTake(_with_partner(found.take, hands), hold, motion)


def _with_partner(take: Track, hands: list[Track]) -> Track:
    """Return the take together with the hand that helps it, if any. One that moves on afterwards is only restless."""
    start = take.t[0]
    end = take.t[-1]
    resting_afterwards = [hand for hand in hands if not is_large(hand.between(end, end + MIN_REST_S).seen())]
    partner = partner_of(take, [hand.between(start, end) for hand in resting_afterwards])
    return merge_hands(take, partner) if partner else take


def _find_among_hands(hands: list[Track], go: float, expected: Expected, pinned: float | None) -> FoundTake | None:
    """Look for a take in each hand that may be the user's, and return the best. A motion wins over a hold."""
    hands = _preferred_hands(hands, pinned, expected.side)
    if len(hands) == 1:
        return _find_in_hand(hands[0], go, expected)
    seen_since_go = [hand for hand in hands if len(hand.between(go, math.inf).seen())]
    if seen_since_go:
        hands = seen_since_go

    undecided: list[Track] = []
    with_motion: list[FoundTake] = []
    only_held: list[tuple[Track, FoundTake]] = []
    for hand in foreground_hands(hands):
        found = _find_in_hand(hand, go, expected)
        if not found:
            undecided.append(hand)
        elif expected.is_pose and found.take is not found.hold:
            continue  # a pose is expected, so this motion is someone else's
        elif found.motion:
            with_motion.append(found)
        else:
            only_held.append((hand, found))

    if with_motion:
        return max(with_motion, key=lambda found: activity_score(found.motion or found.take))
    if any(_has_just_set_out(hand, go) for hand in undecided):
        return None  # that hand may yet do more than those that are only held
    return _most_active_raised(only_held)


def _preferred_hands(hands: list[Track], pinned: float | None, side: Side | None) -> list[Track]:
    """Narrow the hands to the pinned one, and then to those of the given side. A filter that none passes is skipped."""
    pinned_hands = [hand for hand in hands if pinned in hand.seen().hand]
    if pinned_hands:
        hands = pinned_hands
    if side:
        of_side = [hand for hand in hands if any(sample.side == side for sample in hand[-SIDE_SAMPLES:])]
        if of_side:
            hands = of_side
    return hands


def _most_active_raised(only_held: list[tuple[Track, FoundTake]]) -> FoundTake | None:
    """Return the take of the hand that has come or changed most, leaving out hands that hang down."""
    best = None
    best_score = -math.inf
    for hand, found in only_held:
        if hangs_down(hand):
            continue
        score = activity_score(hand)
        if score >= best_score:
            best = found
            best_score = score
    return best


def _has_just_set_out(hand: Track, go: float) -> bool:
    """Return whether the hand has come, or moved from a rest, since the countdown and not long ago.

    The time is limited because a bystander may never stop moving.
    """
    starts = [move.start for move in moves(hand) if move.start > go - EARLY_START_S and move.end > move.start]
    return bool(starts) and hand.t[-1] - starts[0] < MOTION_WAIT_S


def _find_in_hand(track: Track, go: float, expected: Expected) -> FoundTake | None:
    """Return the first pose or motion that one hand has completed since `go`, if there is one yet."""
    gesture_moves: list[Move] = []
    for move in moves(track):
        can_begin_gesture = move.rest_before and move.start > go - EARLY_START_S
        if not gesture_moves and not can_begin_gesture:
            continue  # the hand is coming, or getting ready
        gesture_moves.append(move)
        gone = has_gone(move, track)
        if not gone and not move.rest_after:
            return None  # the hand is still moving

        motion = _motion_of(track, gesture_moves, gone)
        may_be_pose = expected.is_pose is not False
        if motion and may_be_pose and _forms_a_pose(motion) and not _sways(move, track):
            if hold := _hold_after(move, track, HOLD_KEPT_S):
                return FoundTake(take=hold, hold=hold, motion=motion)
            if not gone:
                continue  # only what follows can tell a pose from a motion
        if gone or move.rest_after >= FINAL_REST_S:
            if motion:
                return FoundTake(take=motion, hold=_hold_after(move, track, MIN_HOLD_S), motion=motion)
            gesture_moves = []  # they were too small to be a gesture

    if gesture_moves and _motion_of(track, gesture_moves, gone=False):
        return None  # a motion is under way
    return _find_pose_without_motion(track, go, expected)


def _motion_of(track: Track, gesture_moves: Sequence[Move], gone: bool) -> Track | None:
    """Return the part of the track that the moves cover, or None if it is too small to be a gesture.

    If the hand left the picture while moving, its leaving is cut off. That is all that follows its last rest, or its
    way down if it never rested.
    """
    start = gesture_moves[0].start
    end = gesture_moves[-1].end + MARGIN_S
    if gone and not gesture_moves[-1].rest_after:
        if len(gesture_moves) > 1:
            end = gesture_moves[-2].end + MARGIN_S
        elif kept := without_lifting(track, gesture_moves[0], leaves=True):
            end = kept.end
        else:
            return None
    motion = track.between(start - MARGIN_S, end).seen()
    return motion if len(motion) > 1 and is_large(motion) else None


def _hold_after(move: Move, track: Track, min_s: float) -> Track | None:
    """Return the hold that follows a move, if it lasts at least `min_s` and the fingertip doesn't sway in it."""
    after_move = track.between(move.end - MARGIN_S, move.end + HOLD_KEPT_S + SETTLING_S)
    hold = cut_hold(after_move, min_s)
    frames = hand_frames(hold) if hold else None
    if not frames:
        return None
    sway = np.ptp(fingertip(frames.values), axis=0).max()
    return hold if sway < MAX_SWAY else None


def _forms_a_pose(motion: Track) -> bool:
    """Return whether a motion may be no more than the fingers taking up a pose, perhaps while the hand is raised."""
    frames = hand_frames(motion)
    if not frames:
        return False
    first = frames.values[0]
    last = frames.values[-1]
    across, down = (frames.values[:, PALM_XY] - first[PALM_XY]).T
    # A hand that is being raised may move sideways by as much as it has risen.
    risen = -np.minimum(down, 0)
    sideways = np.max(np.abs(across) - risen)
    strays = max(sideways, down.max()) > MAX_STRAYING
    is_direct = frames.travel[-1] < MAX_DETOUR_RATIO * feature_distance(first, last, 0, FEATURES)
    is_flicked = np.abs(np.diff(across)).max() > MAX_SIDEWAYS_SPEED * FRAME_S
    fingers_change = feature_distance(first, last, SHAPE, FACING) > MIN_FINGER_CHANGE
    return bool(fingers_change and is_direct and not strays and not is_flicked)


def _sways(move: Move, track: Track) -> bool:
    """Return whether the fingertip goes somewhere during a move, and comes most of the way back."""
    frames = hand_frames(track.between(move.start - MARGIN_S, move.end + MARGIN_S))
    if not frames:
        return False
    from_start = np.linalg.norm(fingertip(frames.values) - fingertip(frames.values[0]), axis=1)
    return bool(from_start.max() > max(MAX_SWAY, 2 * from_start[-1]))


def _find_pose_without_motion(track: Track, go: float, expected: Expected) -> FoundTake | None:
    """Return the pose of a hand that has made no motion: it has held the pose from the start, or has come with it."""
    since_go = track.between(go, track.t[-1])
    hold = cut_hold(since_go, HOLD_KEPT_S)
    if not hold:
        return None
    frames = hand_frames(hold)
    if not frames:
        return None
    if expected.is_pose is False:
        is_meant = bool(cut_hold(since_go, MOTION_WAIT_S))
    else:
        is_known_pose = any(pose_distance(look(frames, ALL_FRAMES), known) < SAME_POSE for known in expected.looks)
        has_left = since_go.seen().t[-1] + MAX_GAP_S < track.t[-1]
        is_meant = is_known_pose or has_left or bool(cut_hold(since_go, STILL_S))
    return FoundTake(take=hold, hold=hold, motion=None) if is_meant else None
