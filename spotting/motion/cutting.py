"""Cuts a take out of the motion around it, at the places where the hand rests."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spotting.motion.acting import acting_hand
from spotting.motion.hands import hand_frames
from spotting.motion.holds import LAG, held_pose, holds, is_still
from spotting.motion.paths import MAX_GAP_S, paths
from spotting.motion.steps import places, steps_of
from spotting.track import Track

STEP = 0.02  # frame heights; a hand that stays within this is resting
READY_S = 0.3  # a rest of this length can begin a take
WAITING_S = 0.9  # a shorter rest at the end of a recorded take is part of the gesture's slow start or finish
LEAST_SPAN = 0.08  # frame heights; a smaller move is the hand settling
LEAST_CHANGE = 0.5  # likewise, in the features of the whole hand
HOLD_KEPT_S = 1.2
MARGIN_S = 0.15  # kept on each side, for the slow start and end of a stroke
UPRIGHT = 0.5  # the cosine up to which a step is part of raising or lowering the hand

Span = tuple[float, float]


@dataclass(frozen=True)
class Move:
    """Motion without a rest in it. A rest of 0 means that the hand came or went while moving."""

    start: float
    end: float
    rest_before: float
    rest_after: float
    last_of_path: bool


def moves(track: Track) -> Iterator[Move]:
    for path in paths(track):
        times = np.append(steps_of(path, STEP, at_least_one=False)["t"], path.t[-1])
        frames = hand_frames(path)
        if frames and len(frames.t) > LAG:  # the fingers may move while the followed point doesn't
            times = np.sort(np.append(times, frames.t[~is_still(frames)].clip(max=path.t[-1])))
        rests = np.diff(times)
        stops = sorted({0, *np.flatnonzero(rests >= READY_S).tolist(), len(rests) - 1})
        for before, after in itertools.pairwise(stops):
            rest_before, rest_after = (rests[n] if rests[n] >= READY_S else 0 for n in (before, after))
            yield Move(times[before + 1], times[after], rest_before, rest_after, after == len(rests) - 1)


def is_large(take: Track) -> bool:
    frames = hand_frames(take)
    return take.span >= LEAST_SPAN or bool(frames and np.linalg.norm(np.ptp(frames.values, axis=0)) > LEAST_CHANGE)


def cut_hold(track: Track, least_s: float) -> Track | None:
    """The end of the last hold that is so long."""
    for path in reversed(paths(track)):
        frames = hand_frames(path)
        spans = [frames.t[hold][[0, -1]] for hold in holds(frames)] if frames else []
        for start, end in reversed(spans):
            if end - start >= least_s:
                return path.between(max(start, end - HOLD_KEPT_S), end)
    return None


def has_gone(move: Move, track: Track) -> bool:
    """Whether the hand has left the picture after this move, or in the course of it."""
    return bool(move.last_of_path and move.end + move.rest_after + MAX_GAP_S < track.t[-1])


def without_lifting(track: Track, move: Move, leaves: bool) -> Span | None:
    """What is left of a move without the hand's coming up into the picture and going down out of it, if anything is."""
    comes = not move.rest_before
    if not (comes or leaves):
        return move.start, move.end
    if not len(seen := track.between(move.start, move.end).seen()):
        return None
    steps = steps_of(seen, STEP)
    down = np.diff(places(steps)[:, 1]) / STEP
    first = next((n for n, fall in enumerate(down) if not comes or fall > -UPRIGHT), len(down))
    last = next((n for n in reversed(range(len(down))) if not leaves or down[n] < UPRIGHT), -1)
    return (steps["t"][first], steps["t"][last + 1]) if first < last else None


def trimmed(clip: Track) -> Track:
    """A recording of one gesture, without the hand coming in, waiting and leaving. A bare take is unchanged."""
    if clip.has_several_hands:
        acting = trimmed(acting_hand(clip))
        return clip.between(acting.t[0], acting.t[-1])
    frames = hand_frames(clip)
    if frames and held_pose(frames):
        return clip
    seen = clip.seen()
    kept = list(moves(clip))
    comes = len(kept) > 1 and seen.t[0] > clip.t[0] + MARGIN_S and not kept[0].rest_before
    if comes:
        kept.pop(0)
    leaves = len(kept) > 1 and seen.t[-1] < clip.t[-1] - MARGIN_S and not kept[-1].rest_after
    if leaves:
        kept.pop()
    if not kept:
        return clip
    start = kept[0].start - READY_S if comes or kept[0].rest_before > WAITING_S else -math.inf
    end = kept[-1].end + READY_S if leaves or kept[-1].rest_after > WAITING_S else math.inf
    take = clip.between(start, end)
    return take if is_large(take) else clip
