"""Cuts a take out of the motion around it, at the places where the hand rests."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats
from spotting.motion.acting import acting_hand
from spotting.motion.hands import hand_frames
from spotting.motion.holds import STILL_WINDOW_FRAMES, held_pose, holds, is_still
from spotting.motion.paths import MAX_GAP_S, paths
from spotting.motion.steps import places, steps_of
from spotting.track import Track

STEP = 0.02  # frame heights; a hand that stays within this is resting
MIN_REST_S = 0.3  # a stop of this length is a rest, which can begin a take
WAITING_S = 0.9  # a shorter rest at either end of a recorded take is part of the gesture's slow start or finish
MIN_SPAN = 0.08  # frame heights; a smaller move is the hand settling
MIN_FEATURE_CHANGE = 0.5  # the same limit for the features of the whole hand
HOLD_KEPT_S = 1.2  # at most this much of a hold is kept as a take
MARGIN_S = 0.15  # kept on each side of a stroke, for its slow start and end
LIFTING_COSINE = 0.5  # a step at least this near to the vertical may be part of raising or lowering the hand


class Span(NamedTuple):
    """A stretch of time, in seconds."""

    start: float
    end: float


@dataclass(frozen=True)
class Move:
    """A stretch of motion without a rest in it, with the lengths of the rests round it. All are in seconds.

    A rest of 0 means that the hand was moving when its path began or ended.
    """

    start: float
    end: float
    rest_before: float
    rest_after: float
    last_of_path: bool


def moves(track: Track) -> Iterator[Move]:
    """Yield the moves of a track of one hand, in order of time."""
    for path in paths(track):
        times = _times_of_motion(path)
        gaps = np.diff(times)  # gap n lasts from times[n] to times[n + 1]
        last_gap = len(gaps) - 1
        rests = np.flatnonzero(gaps >= MIN_REST_S).tolist()
        # A move lies between two rests. The path's first and last gaps bound one too, however short they are.
        boundaries = sorted({0, *rests, last_gap})
        for before, after in itertools.pairwise(boundaries):
            yield Move(
                start=times[before + 1],
                end=times[after],
                rest_before=gaps[before] if gaps[before] >= MIN_REST_S else 0,
                rest_after=gaps[after] if gaps[after] >= MIN_REST_S else 0,
                last_of_path=after == last_gap,
            )


def _times_of_motion(path: Track) -> Floats:
    """Return the sorted times at which the path begins, at which the hand is seen to move, and at which it ends."""
    step_times = steps_of(path, STEP, at_least_one=False)["t"]
    times = np.append(step_times, path.t[-1])
    frames = hand_frames(path)
    if frames and len(frames.t) > STILL_WINDOW_FRAMES:  # the fingers may move while the followed point doesn't
        moving_frame_times = frames.t[~is_still(frames)].clip(max=path.t[-1])
        times = np.sort(np.append(times, moving_frame_times))
    return times


def is_large(take: Track) -> bool:
    """Return whether the followed point or the whole hand moves enough for the take to be a gesture."""
    if take.span >= MIN_SPAN:
        return True
    frames = hand_frames(take)
    if not frames:
        return False
    feature_ranges = np.ptp(frames.values, axis=0)
    return bool(np.linalg.norm(feature_ranges) > MIN_FEATURE_CHANGE)


def cut_hold(track: Track, min_s: float) -> Track | None:
    """Return the final HOLD_KEPT_S of the last hold that lasts at least `min_s`, or None if there is no such hold."""
    for path in reversed(paths(track)):
        frames = hand_frames(path)
        if not frames:
            continue
        for hold in reversed(holds(frames)):
            start = frames.t[hold.start]
            end = frames.t[hold.stop - 1]
            if end - start >= min_s:
                return path.between(max(start, end - HOLD_KEPT_S), end)
    return None


def has_gone(move: Move, track: Track) -> bool:
    """Return whether the hand has left the picture after this move, or in the course of it."""
    return bool(move.last_of_path and move.end + move.rest_after + MAX_GAP_S < track.t[-1])


def without_lifting(track: Track, move: Move, leaves: bool) -> Span | None:
    """Return a move's span without the hand's rising into the picture and, if it `leaves`, its sinking out of it.

    Return None if the move consists of nothing else.
    """
    enters = not move.rest_before
    if not (enters or leaves):
        return Span(move.start, move.end)
    seen = track.between(move.start, move.end).seen()
    if not len(seen):
        return None
    steps = steps_of(seen, STEP)
    descents = np.diff(places(steps)[:, 1]) / STEP  # for each step, from -1 (straight up) to 1 (straight down)
    first = 0
    last = len(descents) - 1
    if enters:
        while first < len(descents) and descents[first] <= -LIFTING_COSINE:
            first += 1
    if leaves:
        while last >= 0 and descents[last] >= LIFTING_COSINE:
            last -= 1
    if first >= last:
        return None
    return Span(steps["t"][first], steps["t"][last + 1])


def trimmed(clip: Track) -> Track:
    """Return a recording of one gesture without the hand's coming in, waiting and leaving.

    A clip that shows a pose, or that has nothing but the gesture, is unchanged.
    """
    if clip.has_several_hands:
        acting = trimmed(acting_hand(clip))
        return clip.between(acting.t[0], acting.t[-1])
    frames = hand_frames(clip)
    if frames and held_pose(frames):
        return clip

    # Drop the move with which the hand enters the picture, and the one with which it leaves, but never the only one.
    seen = clip.seen()
    kept = list(moves(clip))
    enters = len(kept) > 1 and seen.t[0] > clip.t[0] + MARGIN_S and not kept[0].rest_before
    if enters:
        kept.pop(0)
    leaves = len(kept) > 1 and seen.t[-1] < clip.t[-1] - MARGIN_S and not kept[-1].rest_after
    if leaves:
        kept.pop()
    if not kept:
        return clip

    start = -math.inf
    if enters or kept[0].rest_before > WAITING_S:
        start = kept[0].start - MIN_REST_S
    end = math.inf
    if leaves or kept[-1].rest_after > WAITING_S:
        end = kept[-1].end + MIN_REST_S
    take = clip.between(start, end)
    return take if is_large(take) else clip
