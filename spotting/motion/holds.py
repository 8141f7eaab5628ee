"""Finds the holds in a take, and tells whether one of them is a pose.

A hold is a run of frames in which the whole hand keeps still, fingers included. It is given as a slice of the take's
`Frames`. Not every hold is a pose: a hand also rests before and after a gesture, and pauses in the middle of a click.

1. `is_still` marks the frames in which the hand hardly moves.
2. `holds` joins those frames into holds.
3. `held_pose` picks the hold that the take is meant to show, and rejects it if it is only a pause in a motion.

A feature distance is the Euclidean distance between two rows of the features of `spotting.motion.hands`. A pose
distance is the same over only the fingers' shape and the way that the hand faces, so it ignores where the hand is.
"""

import numpy as np

from spotting.arrays import Bools, Floats
from spotting.motion.hands import FACING, FEATURES, FRAME_S, PALM_XY, SHAPE, Frames, feature_distance

ALL_FRAMES = slice(None)

# What counts as a hold.
STILL_WINDOW_FRAMES = 6  # the hand's speed is measured between two frames that are this far apart
MAX_STILL_CHANGE = 0.22  # the feature distance between those two frames below which the hand is still
MIN_HOLD_S = 0.4
MAX_NUDGE_TRAVEL = 0.8  # two holds of one pose are merged if the features travel less than this between them
MAX_DRIFT = 1.2  # palm lengths; a palm that drifts this far is drawing slowly, and isn't held

# Pose distances.
POSE_CHANGED = 0.25  # beyond this, a hand has changed its pose
POSE_ABANDONED = 0.55  # beyond this, it is plainly doing something else
SAME_POSE = 0.45  # within this, the holds of two different takes show the same pose

# What makes a hold a pose.
HOLD_S_PER_DETOUR = 0.4  # a hold between two rests must last this much longer for each unit of needless travel
MIN_ONLY_HOLD_SHARE = 0.6  # the share of a take that its only hold must fill
MAX_STRAYING = 1.0  # palm lengths by which a hand may stray from the way up to its only hold, and down again
MIN_FINAL_HOLD_S = 1.5  # a take's last hold must last this long, which tells it from a rest after a motion
MIN_FINAL_FINGER_CHANGE = 0.45  # the feature distance by which the fingers' shape must have changed for that hold
BRIEF_HOLD_S = 0.75  # a shorter hold is only a pause, if the hand plainly does something else in the same take


def look(frames: Frames, hold: slice) -> Floats:
    """Return the hand's typical features during a hold: the median of each."""
    return np.asarray(np.median(frames.values[hold], axis=0))


def pose_distance(a: Floats, b: Floats) -> float:
    """Return the pose distance between two rows of features."""
    return feature_distance(a, b, SHAPE, FEATURES)


def is_still(frames: Frames) -> Bools:
    """Return, for each frame, whether it lies inside a window over which the features hardly change.

    A window's own first and last frames aren't marked, unless the take begins or ends there.
    """
    changes = np.linalg.norm(frames.values[STILL_WINDOW_FRAMES:] - frames.values[:-STILL_WINDOW_FRAMES], axis=1)
    still = np.zeros(len(frames.t), bool)
    for first in np.flatnonzero(changes < MAX_STILL_CHANGE):
        last = first + STILL_WINDOW_FRAMES
        still[first + 1 : last] = True
        if first == 0:
            still[first] = True
        if last == len(still) - 1:
            still[last] = True
    return still


def holds(frames: Frames) -> list[slice]:
    """Return the take's holds, in order of time."""
    found: list[slice] = []
    for run in _runs_of_true(is_still(frames)):
        still_frames = _frame_count(run) + 2  # with the frame at each end that `is_still` leaves unmarked
        if still_frames * FRAME_S < MIN_HOLD_S:
            continue
        if found and _is_only_nudged(frames, found[-1], run):
            found[-1] = slice(found[-1].start, run.stop)
        else:
            found.append(run)
    return [hold for hold in found if _drift(frames, hold) < MAX_DRIFT]


def _runs_of_true(flags: Bools) -> list[slice]:
    """Return a slice for each run of consecutive true values."""
    padded = np.pad(flags, 1)  # with False at both ends, so that every run has two edges
    edges = np.flatnonzero(np.diff(padded))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]


def _is_only_nudged(frames: Frames, earlier: slice, later: slice) -> bool:
    """Return whether two holds are really one, because the hand moved little between them and kept its pose."""
    travel_between = frames.travel[later.start] - frames.travel[earlier.stop - 1]
    if travel_between >= MAX_NUDGE_TRAVEL:
        return False
    return pose_distance(look(frames, earlier), look(frames, later)) < POSE_CHANGED


def _drift(frames: Frames, hold: slice) -> float:
    """Return the longer side of the box round the palm's path during a hold, in palm lengths."""
    return float(np.ptp(frames.values[hold, PALM_XY], axis=0).max())


def held_pose(frames: Frames) -> slice | None:
    """Return the hold in which the take shows a pose, or None if the take shows a motion instead."""
    hold = _main_hold(frames)
    if hold is None or _is_pause_in_motion(frames, hold):
        return None
    return hold


def _main_hold(frames: Frames) -> slice | None:
    """Return the hold that the take is meant to show, if any. People record a pose in three ways, tried in turn."""
    all_holds = holds(frames)
    if not all_holds:
        return None
    for find in (_hold_between_rests, _hold_filling_take, _hold_formed_at_end):
        hold = find(frames, all_holds)
        if hold is not None:
            return hold
    return None


def _hold_between_rests(frames: Frames, all_holds: list[slice]) -> slice | None:
    """Find the pose in a take that goes "rest, pose, rest": the longest hold that is unlike both ends of the take.

    A hand that shows a pose goes straight to it and straight back. The further it travels besides, the likelier the
    take is a motion, and so the longer the hold must last.
    """
    first = frames.values[0]
    last = frames.values[-1]
    unlike_both_ends = []
    for hold in all_holds:
        pose = look(frames, hold)
        if pose_distance(pose, first) > POSE_CHANGED and pose_distance(pose, last) > POSE_CHANGED:
            unlike_both_ends.append(hold)
    if not unlike_both_ends:
        return None

    longest = max(unlike_both_ends, key=_frame_count)
    pose = look(frames, longest)
    direct_travel = feature_distance(pose, first, 0, FEATURES) + feature_distance(pose, last, 0, FEATURES)
    detour = max(frames.travel[-1] - direct_travel, 0)
    needed_s = MIN_HOLD_S + HOLD_S_PER_DETOUR * detour
    return longest if _seconds(longest) >= needed_s else None


def _hold_filling_take(frames: Frames, all_holds: list[slice]) -> slice | None:
    """Find the pose in a take that is little else: it has one hold, and the hand is at most raised and lowered."""
    if len(all_holds) > 1:
        return None
    hold = all_holds[0]
    fills_take = _frame_count(hold) > MIN_ONLY_HOLD_SHARE * len(frames.t)
    return hold if fills_take and not _strays_from_lifting(frames, hold) else None


def _hold_formed_at_end(frames: Frames, all_holds: list[slice]) -> slice | None:
    """Find the pose in a take that goes "rest, pose": a long last hold, for which the fingers changed their shape."""
    hold = all_holds[-1]
    finger_change = feature_distance(look(frames, hold), frames.values[0], SHAPE, FACING)
    return hold if finger_change > MIN_FINAL_FINGER_CHANGE and _seconds(hold) >= MIN_FINAL_HOLD_S else None


def _strays_from_lifting(frames: Frames, hold: slice) -> bool:
    """Return whether the palm goes anywhere but up into the hold, and down out of it.

    A hand that is only raised and lowered stays in a cone under the hold, which widens by 45° on each side.
    """
    palm = frames.values[:, PALM_XY]
    way_in = palm[: hold.start + 1] - palm[hold.start]
    way_out = palm[hold.stop - 1 :] - palm[hold.stop - 1]
    sideways, below = np.vstack([way_in, way_out]).T
    above = -below
    beside_cone = np.abs(sideways) - np.maximum(below, 0)
    return bool((np.maximum(beside_cone, above) > MAX_STRAYING).any())


def _is_pause_in_motion(frames: Frames, hold: slice) -> bool:
    """Return whether a hold is only a pause in a motion, such as a click or a zoom.

    It is if the hand abandons the hold's pose and later comes back to it, or if the hold is brief and the hand is far
    from its pose at any time.
    """
    offsets = frames.values - look(frames, hold)
    pose_distances = np.linalg.norm(offsets[:, SHAPE:], axis=1)  # from the held pose, for each frame

    frames_in_pose = np.flatnonzero(pose_distances < POSE_CHANGED)
    if len(frames_in_pose):
        first_to_last_in_pose = slice(frames_in_pose[0], frames_in_pose[-1] + 1)
        if pose_distances[first_to_last_in_pose].max() > POSE_ABANDONED:
            return True
    return bool(_seconds(hold) < BRIEF_HOLD_S and pose_distances.max() > POSE_ABANDONED)


def _frame_count(hold: slice) -> int:
    return int(hold.stop - hold.start)


def _seconds(hold: slice) -> float:
    return _frame_count(hold) * FRAME_S
