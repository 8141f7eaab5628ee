"""Finds the take in what a hand does after a countdown: a pose that it holds, or a motion between two rests."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats
from spotting.motion.acting import doing, hangs, in_front
from spotting.motion.cutting import (
    HOLD_KEPT_S,
    MARGIN_S,
    READY_S,
    Move,
    cut_hold,
    has_gone,
    is_large,
    moves,
    without_lifting,
)
from spotting.motion.hands import FACING, FEATURES, FRAME_S, PLACE, SHAPE, apart, fingertip, hand_frames
from spotting.motion.holds import LEAST_HOLD_S, SAME_POSE, differ, look
from spotting.motion.partner import joined, partner_of
from spotting.motion.paths import MAX_GAP_S
from spotting.motion.seats import each_hand
from spotting.track import Side, Track

EARLY_S = 0.6  # how long before the end of the countdown a keen hand may set off
DONE_S = 0.8  # a rest of this length ends a motion; shorter ones are a careful drawer's corners
STILL_S = 2.5  # a hand that does nothing for so long is showing a pose
WAITING_S = 5.0  # likewise, if a motion is expected of it
SETTLING_S = 0.5  # after a move, within which a hold must begin
MOST_SWAY = 0.35  # palm lengths, of the index fingertip of a hand that is held
# A motion only forms a pose if the fingers change so much, by a way that is at most so many times the straight one,
# while the palm moves at most so many of its lengths, other than upwards.
FINGERS_CHANGE = 0.2
MOST_DETOUR = 2.5
MOST_STRAYING = 1.5
FLICKED = 3.0  # palm lengths a second, sideways, which is quicker than a hand that forms a pose


class Expected(NamedTuple):
    """What is known of the gesture: from its earlier takes, or from its user."""

    is_pose: bool | None = None
    looks: Sequence[Floats] = ()  # of its poses
    side: Side | None = None  # if only that hand may make it


class Found(NamedTuple):
    """The take, and what it would be if the user says that they meant the other kind."""

    take: Track
    hold: Track | None
    motion: Track | None


def find_take(track: Track, go: float, expected: Expected, pinned: float | None = None) -> Found | None:
    """Call it as the track grows, until it is plain what a hand has shown since the countdown ended at `go`.

    Of several hands it takes the `pinned` one, or else one that is of the right side, is in front and does something.
    A second hand that helps that one is part of the take.
    """
    hands = each_hand(track)
    found = _take_of_any(hands, go, expected, pinned)
    if not found or len(hands) == 1:
        return found
    hold, motion = (part and _with_partner(part, hands) for part in (found.hold, found.motion))
    return Found(_with_partner(found.take, hands), hold, motion)


def _with_partner(take: Track, hands: list[Track]) -> Track:
    """A hand that goes on moving after the take is only restless."""
    start, end = take.t[[0, -1]]
    resting = [hand for hand in hands if not is_large(hand.between(end, end + READY_S).seen())]
    partner = partner_of(take, [hand.between(start, end) for hand in resting])
    return joined(take, partner) if partner else take


def _take_of_any(hands: list[Track], go: float, expected: Expected, pinned: float | None) -> Found | None:
    hands = [hand for hand in hands if pinned in hand.seen().hand] or hands
    hands = [hand for hand in hands if expected.side and expected.side in (s.side for s in hand[-10:])] or hands
    if len(hands) == 1:
        return _take_of(hands[0], go, expected)
    hands = in_front([hand for hand in hands if len(hand.between(go, math.inf).seen())] or hands)
    takes = [_take_of(hand, go, expected) for hand in hands]
    waiting = [hand for hand, found in zip(hands, takes, strict=True) if not found]
    if expected.is_pose:  # so a motion is someone else's
        takes = [found if found and found.take is found.hold else None for found in takes]
    if made := [found for found in takes if found and found.motion]:
        return max(made, key=lambda found: doing(found.motion or found.take))
    # Hands that are only held: the one that has come or changed most, unless another has just set out to do more.
    if any(_has_just_set_out(hand, go) for hand in waiting):
        return None
    held = [(doing(hand), n) for n, hand in enumerate(hands) if takes[n] and not hangs(hand)]
    return takes[max(held)[1]] if held else None


def _has_just_set_out(hand: Track, go: float) -> bool:
    """Whether it has come, or moved from a rest, since the countdown and not long ago. A bystander may never stop."""
    starts = [move.start for move in moves(hand) if move.start > go - EARLY_S and move.end > move.start]
    return bool(starts) and hand.t[-1] - starts[0] < WAITING_S


def _take_of(track: Track, go: float, expected: Expected) -> Found | None:
    made: list[Move] = []
    for move in moves(track):
        if not made and not (move.rest_before and move.start > go - EARLY_S):
            continue  # the hand is coming, or getting ready
        made.append(move)
        gone = has_gone(move, track)
        if not gone and not move.rest_after:
            return None  # it is still moving
        motion = _motion_of(track, made, gone)
        if motion and expected.is_pose is not False and _forms_a_pose(motion) and not _sways(move, track):
            if hold := _hold_after(move, track, HOLD_KEPT_S):
                return Found(hold, hold, motion)
            if not gone:
                continue  # only what follows can tell
        if gone or move.rest_after >= DONE_S:
            if motion:
                return Found(motion, _hold_after(move, track, LEAST_HOLD_S), motion)
            made = []
    return None if made and _motion_of(track, made, False) else _held(track, go, expected)


def _motion_of(track: Track, made: Sequence[Move], gone: bool) -> Track | None:
    """Without the hand's going, which is all that follows its last pause, or else its way down."""
    start = made[0].start
    end = made[-1].end + MARGIN_S
    if gone and not made[-1].rest_after:
        if len(made) > 1:
            end = made[-2].end + MARGIN_S
        elif kept := without_lifting(track, made[0], leaves=True):
            end = kept[1]
        else:
            return None
    motion = track.between(start - MARGIN_S, end).seen()
    return motion if len(motion) > 1 and is_large(motion) else None


def _hold_after(move: Move, track: Track, least_s: float) -> Track | None:
    """If the hand stays as the move has left it, and doesn't sway."""
    hold = cut_hold(track.between(move.end - MARGIN_S, move.end + HOLD_KEPT_S + SETTLING_S), least_s)
    frames = hand_frames(hold) if hold else None
    return hold if frames and np.ptp(fingertip(frames.values), axis=0).max() < MOST_SWAY else None


def _forms_a_pose(motion: Track) -> bool:
    if not (frames := hand_frames(motion)):
        return False
    first = frames.values[0]
    last = frames.values[-1]
    across, down = (frames.values[:, PLACE : PLACE + 2] - first[PLACE : PLACE + 2]).T
    strays = max(np.max(np.abs(across) + np.minimum(down, 0)), down.max()) > MOST_STRAYING
    is_direct = frames.travel[-1] < MOST_DETOUR * apart(first, last, 0, FEATURES)
    is_flicked = np.abs(np.diff(across)).max() > FLICKED * FRAME_S
    return bool(apart(first, last, SHAPE, FACING) > FINGERS_CHANGE and is_direct and not strays and not is_flicked)


def _sways(move: Move, track: Track) -> bool:
    """Whether the fingertip goes somewhere, and comes most of the way back."""
    if not (frames := hand_frames(track.between(move.start - MARGIN_S, move.end + MARGIN_S))):
        return False
    away = np.linalg.norm(fingertip(frames.values) - fingertip(frames.values[0]), axis=1)
    return bool(away.max() > max(MOST_SWAY, 2 * away[-1]))


def _held(track: Track, go: float, expected: Expected) -> Found | None:
    """The hand has made no motion. It may have held a pose from the start, or have come with one."""
    since_go = track.between(go, track.t[-1])
    if not (hold := cut_hold(since_go, HOLD_KEPT_S)) or not (frames := hand_frames(hold)):
        return None
    if expected.is_pose is False:
        is_plain = bool(cut_hold(since_go, WAITING_S))
    else:
        is_known = any(differ(look(frames, slice(None)), known) < SAME_POSE for known in expected.looks)
        is_lowered = since_go.seen().t[-1] + MAX_GAP_S < track.t[-1]
        is_plain = is_known or is_lowered or bool(cut_hold(since_go, STILL_S))
    return Found(hold, hold, None) if is_plain else None
