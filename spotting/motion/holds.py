"""Finds where a take's hand is held still, and whether it is showing a pose there."""

import numpy as np

from spotting.arrays import Bools, Floats
from spotting.motion.hands import FACING, FEATURES, FRAME_S, PLACE, SHAPE, TIPS, Frames, apart

LAG = 6  # frames over which speed is taken
STILL = 0.22  # what the features may move in that time
LEAST_HOLD_S = 0.4
ANOTHER_SHAPE = 0.25  # from which two holds differ
PLAINLY_ANOTHER = 0.55  # from which the hand has done something else
BRIEF_S = 0.75  # of a hold amid such motion
SAME_POSE = 0.45  # within which the holds of two takes are of one pose
A_NUDGE = 0.8  # travel between two holds of one shape that leaves them one hold
CREEPING = 1.2  # palm lengths; a hand that gets so far is drawing slowly, and not held
LONE_HOLD = 0.6  # the share of a take that its only hold must fill
# a last hold is a pose if it is so long, and the fingers changed so much for it
LAST_HOLD_S = 1.5
FORMED = 0.45


def is_still(frames: Frames) -> Bools:
    """For each frame."""
    still = np.zeros(len(frames.t), bool)
    for n in np.flatnonzero(np.linalg.norm(frames.values[LAG:] - frames.values[:-LAG], axis=1) < STILL):
        still[n + (n > 0) : n + LAG + (n + LAG == len(still) - 1)] = True
    return still


def holds(frames: Frames) -> list[slice]:
    still = np.pad(is_still(frames), 1)
    found: list[slice] = []
    for start, end in np.flatnonzero(np.diff(still)).reshape(-1, 2).tolist():
        if (end - start + 2) * FRAME_S < LEAST_HOLD_S:
            continue
        nudged = found and frames.travel[start] - frames.travel[found[-1].stop - 1] < A_NUDGE
        if nudged and differ(look(frames, found[-1]), look(frames, slice(start, end))) < ANOTHER_SHAPE:
            start = found.pop().start
        found.append(slice(start, end))
    return [hold for hold in found if np.ptp(frames.values[hold, PLACE : PLACE + 2], axis=0).max() < CREEPING]


def look(frames: Frames, hold: slice) -> Floats:
    """How the hand looks while it is held."""
    return np.asarray(np.median(frames.values[hold], axis=0))


def differ(a: Floats, b: Floats) -> float:
    """In shape and facing."""
    return apart(a, b, SHAPE, FEATURES)


def held_pose(frames: Frames) -> slice | None:
    """The hold that a take is about, unless it is only a pause in a motion such as a click or a zoom."""
    if not (hold := _main_hold(frames)):
        return None
    away = np.linalg.norm((frames.values - look(frames, hold))[:, SHAPE:], axis=1)
    near = np.flatnonzero(away < ANOTHER_SHAPE)
    comes_back = len(near) and away[near[0] : near[-1] + 1].max() > PLAINLY_ANOTHER
    is_brief = _length(hold) * FRAME_S < BRIEF_S and away.max() > PLAINLY_ANOTHER
    return None if comes_back or is_brief else hold


def _main_hold(frames: Frames) -> slice | None:
    """Its only one, one between two rests, or a long one that the fingers made."""
    found = holds(frames)
    if not found:
        return None
    first = frames.values[0]
    last = frames.values[-1]
    between = [hold for hold in found if min(differ(look(frames, hold), end) for end in (first, last)) > ANOTHER_SHAPE]
    if between:
        hold = max(between, key=_length)
        detours = frames.travel[-1] - sum(apart(look(frames, hold), end, 0, FEATURES) for end in (first, last))
        if _length(hold) * FRAME_S >= LEAST_HOLD_S + 0.4 * max(detours, 0):
            return hold
    hold = max(found, key=_length)
    if len(found) == 1 and _length(hold) > LONE_HOLD * len(frames.t) and not _is_drawn(frames, hold):
        return hold
    formed = apart(look(frames, found[-1]), first, SHAPE, FACING) > FORMED
    return found[-1] if formed and _length(found[-1]) * FRAME_S >= LAST_HOLD_S else None


def _is_drawn(frames: Frames, hold: slice) -> bool:
    """Whether the hand travels anywhere but up into the hold, or down out of it."""
    path = frames.values[:, PLACE : TIPS - 1]
    before = path[: hold.start + 1] - path[hold.start]
    after = path[hold.stop - 1 :] - path[hold.stop - 1]
    sideways, down = np.vstack([before, after]).T
    return bool((np.maximum(np.abs(sideways) - np.maximum(down, 0), -down) > 1).any())


def _length(hold: slice) -> int:
    return int(hold.stop - hold.start)
