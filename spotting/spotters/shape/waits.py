"""Learns which poses and motions are the start of another gesture, and how long each must wait for it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from spotting.motion.hands import FRAME_S
from spotting.spotters.shape.motions.finder import MotionFinder
from spotting.spotters.shape.poses.finder import PoseFinder
from spotting.vocabulary.kinds import Reading, ReadTake

IN_POSE = 0.3  # the distance within which another gesture's frame shows a pose
POSE_WAIT_S = 1.1  # for which such a pose is held before it fires
PROPER_PART = 0.75
GOING_ON = {"motion": 0.35, "stroke": 0.2}  # by the outer gesture's kind
LEAST_PAUSE_S, PAUSE_MARGIN = 0.25, 1.3


class Wait(NamedTuple):
    outer: str
    pause: float  # seconds for which the hand may be still before it goes on with the outer gesture
    rest: float  # seconds that the rest of that may take
    pace: float  # the share of the inner gesture's speed that the hand keeps if it goes on


def learn_waits(readings: Mapping[str, Reading], motions: MotionFinder, poses: PoseFinder) -> dict[str, list[Wait]]:
    waits: dict[str, dict[str, Wait]] = {}
    for outer, reading in readings.items():
        for take in reading.takes.values() if reading.kind != "pose" else []:
            for inner, pause, rest in [*_poses_in(take, poses), *_motions_in(take, motions)]:
                known = waits.setdefault(inner, {}).get(outer, Wait(outer, 0, 0, GOING_ON[reading.kind]))
                if inner != outer:
                    waits[inner][outer] = known._replace(pause=max(pause, known.pause), rest=max(rest, known.rest))
    return {inner: list(some.values()) for inner, some in waits.items() if some}


def _poses_in(take: ReadTake, poses: PoseFinder) -> Iterator[tuple[str, float, float]]:
    """The one that the hand shows as the gesture begins."""
    if take.frames and poses.names:
        t, values, travel = take.frames
        start = np.searchsorted(t, take.turns[0]) if take.turns else np.searchsorted(travel, 0.04 * travel[-1])
        name, away = min((poses.nearest(values[n]) for n in {start, (start + len(t)) // 2}), key=lambda near: near[1])
        if away < IN_POSE:
            yield name, POSE_WAIT_S, PAUSE_MARGIN * _seconds(take) + 0.3


def _motions_in(take: ReadTake, motions: MotionFinder) -> Iterator[tuple[str, float, float]]:
    if not take.frames or not motions.names:
        return
    t, _, travel = take.frames
    moving = t[1:][np.diff(travel) > 0]
    for inner, start, end, _ in motions.matches_in(take.track, take.frames):
        before, after = np.interp([start, end], t, travel) / max(travel[-1], 1e-9)
        if take.turns or (before < 0.3 and after < PROPER_PART):
            pause = np.diff(moving[moving > end - 0.1]).max(initial=0) if not take.turns else 0
            rest = _seconds(take) if take.turns else FRAME_S * np.count_nonzero(moving > end)
            yield inner, max(PAUSE_MARGIN * float(pause), LEAST_PAUSE_S), PAUSE_MARGIN * rest


def _seconds(take: ReadTake) -> float:
    """Until the gesture can be known."""
    if take.turns:
        return take.turns[:5][-1] - take.turns[0]
    return FRAME_S * np.count_nonzero(np.diff(take.frames.travel)) if take.frames else take.track.duration
