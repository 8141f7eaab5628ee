"""What is derived from the takes of poses: how the hand looks while each is held."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.motion.hands import FACING, FEATURES, MIRROR, SHAPE, apart, turned
from spotting.motion.holds import holds, look
from spotting.vocabulary.kinds import Reading

OTHER_HAND = ", with the other hand"
TAUGHT = 0.2  # a look that is so near to a pose is that pose, and no rest
SAME = 0.3  # the difference within which two looks are one pose


class Templates(NamedTuple):
    """Arrays indexed by take. After a pose's takes come their mirror images."""

    gesture: Ints
    looks: Floats  # (takes, FEATURES)
    siblings: Floats  # how many other takes its gesture has
    shape_spread: Floats  # the mean distance to those
    facing_spread: Floats
    rests: Floats  # (rests, FEATURES): the other looks that the takes hold, before and after their gesture


def make_templates(readings: Mapping[str, Reading]) -> tuple[Templates, list[str]]:
    """And each one's label."""
    taught = [
        (gesture, name, look(take.frames, take.hold))
        for gesture, reading in enumerate(readings.values())
        for name, take in reading.takes.items()
        if take.frames and take.hold
    ]
    gestures, looks = np.array([one[0] for one in taught], np.int64), _stack(one[2] for one in taught)
    rows = []
    for gesture, name, one in taught:
        others = [taught[n][2] for n in np.flatnonzero(gestures == gesture) if taught[n][1] != name]
        spreads = [(apart(one, other, SHAPE, FACING), turned(one, other)) for other in others]
        about = len(others), *np.mean(spreads or [(0, 0)], axis=0)
        rows.append((gesture, name, one, about))
        # The other hand's pose is the mirror image, unless that is nearer to another gesture.
        rivals = looks[gestures != gesture]
        if _nearest(one * MIRROR, rivals) > min(SAME, 0.8 * _nearest(one, rivals)):
            rows.append((gesture, name + OTHER_HAND, one * MIRROR, about))
    poses = _stack(row[2] for row in rows)
    takes = (take.frames for reading in readings.values() for take in reading.takes.values() if take.hold)
    held = (look(frames, hold) for frames in takes if frames for hold in holds(frames))
    rests = _stack(one for one in held if _nearest(one, poses) > TAUGHT)
    siblings, shape_spread, facing_spread = np.array([row[3] for row in rows], float).reshape(-1, 3).T.copy()
    gestures, labels = np.array([row[0] for row in rows], np.int64), [row[1] for row in rows]
    return Templates(gestures, poses, siblings, shape_spread, facing_spread, rests), labels


def _stack(looks: Iterable[Floats]) -> Floats:
    return np.array(list(looks)).reshape(-1, FEATURES)


def _nearest(one: Floats, looks: Floats) -> float:
    return float(np.linalg.norm((looks - one)[:, SHAPE:], axis=1).min(initial=np.inf))
