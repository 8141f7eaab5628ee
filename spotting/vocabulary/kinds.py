"""Reads from a gesture's takes what kind it is, and which part of each take is the gesture."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from spotting.motion import waves
from spotting.motion.hands import FEATURES, PLACE, SHAPE, Frames, fingertip, hand_frames
from spotting.motion.holds import SAME_POSE, differ, held_pose, holds, look
from spotting.motion.partner import hands_of
from spotting.track import Track
from spotting.vocabulary import LEAST_TAKE_SPAN, Kind, Vocabulary

# a palm that spans so many palm lengths, and this share of the fingertip's, is drawing
ARMS_REACH = 1.5
BY_ARM = 0.68
FINGER_DRAWN = 1.0, 2.3, 1.0  # so is a fingertip with this span, so many times that in length, for so many seconds
SMALLEST_WAVE = 0.25  # palm lengths


@dataclass(frozen=True)
class ReadTake:
    """One take, as the default method reads it."""

    track: Track
    frames: Frames | None  # if it has landmarks
    drawn: bool = False  # whether it is looked for as a stroke
    hold: slice | None = None  # of the frames, if it is a pose's
    turns: tuple[float, ...] = ()  # the times at which it starts, turns and ends, if it is a wave
    partner: Track | None = None  # the second hand, in a take of two

    def shown(self) -> Track:
        """Of a pose's take, the hold."""
        return self.track.between(*self.frames.t[self.hold][[0, -1]]) if self.frames and self.hold else self.track

    def bouts(self) -> list[tuple[float, float]]:
        """Of a wave, the spans of three legs that begin on either side; of any other take, the whole."""
        first = max(len(self.turns) - 2 - waves.LEGS, 0) // 2
        spans = list(zip(self.turns[first : first + 2], self.turns[first + waves.LEGS :], strict=False))
        return spans or [(-math.inf, math.inf)]


@dataclass(frozen=True)
class Reading:
    kind: Kind
    takes: Mapping[str, ReadTake]

    @property
    def is_paired(self) -> bool:
        return 2 * sum(take.partner is not None for take in self.takes.values()) > len(self.takes)

    @property
    def waves(self) -> bool:
        return any(take.turns for take in self.takes.values())


def read_gestures(vocabulary: Vocabulary) -> dict[str, Reading]:
    return {name: read(takes, vocabulary.kinds.get(name)) for name, takes in vocabulary.gestures.items()}


def by_one_point(vocabulary: Vocabulary) -> tuple[Vocabulary, list[str]]:
    """What a method that follows only one point can use, and the names of the gestures that it can't."""
    gestures = {
        gesture: {name: take.track for name, take in reading.takes.items() if take.track.span >= LEAST_TAKE_SPAN}
        for gesture, reading in read_gestures(vocabulary).items()
        if reading.kind != "pose" and not reading.is_paired
    }
    gestures = {gesture: takes for gesture, takes in gestures.items() if takes}
    unused = [gesture for gesture in vocabulary.gestures if gesture not in gestures]
    return replace(vocabulary.only(gestures), gestures=gestures), unused


def read(takes: Mapping[str, Track], chosen: Kind | None = None) -> Reading:
    """A gesture of two hands is no stroke, and a pose only if both are held."""
    hands = {name: hands_of(take) for name, take in takes.items()}
    acting = {name: some[0] for name, some in hands.items()}
    partners = {name: some[1] for name, some in hands.items() if len(some) > 1}
    reading = _read_one_hand(acting, chosen)
    if 2 * len(partners) > len(takes) and not chosen == reading.kind == "pose":
        is_pose = not chosen and reading.kind == _read_one_hand(partners, None).kind == "pose"
        reading = reading if is_pose else _read_one_hand(acting, "motion")
    shown = {name: replace(take, partner=partners.get(name)) for name, take in reading.takes.items()}
    return Reading(reading.kind, shown)


def _read_one_hand(takes: Mapping[str, Track], chosen: Kind | None) -> Reading:
    """Takes without landmarks can only be strokes, whatever was chosen."""
    frames = {name: hand_frames(take) for name, take in takes.items()}
    hands = {name: some for name, some in frames.items() if some is not None}
    turns = {name: _turns(take, frames[name]) for name, take in takes.items()}
    poses = _poses(hands) if 2 * sum(map(bool, turns.values())) <= len(takes) else {}
    if chosen == "pose" and hands:
        poses = {name: poses.get(name) or _longest_hold(some) for name, some in hands.items()}
    if poses and (chosen or (2 * len(poses) >= len(takes) and "pose")) == "pose":
        return Reading(
            "pose", {name: ReadTake(take, frames[name], hold=poses.get(name)) for name, take in takes.items()}
        )

    drawn = {name: some is None or _is_drawn(some) for name, some in frames.items()}
    if 2 * sum(map(bool, turns.values())) <= len(takes):  # a stroke may retrace itself in one take by chance
        turns = {name: () if drawn[name] else some for name, some in turns.items()}
    drawn = {name: name not in hands or (drawn[name] and not turns[name] and not chosen) for name in takes}
    kind = (hands and chosen) or ("stroke" if 2 * sum(drawn.values()) > len(takes) else "motion")
    shown = {
        name: ReadTake(take, frames[name], drawn[name] or kind == "stroke", turns=turns[name])
        for name, take in takes.items()
    }
    return Reading(kind, shown)


def _poses(takes: Mapping[str, Frames]) -> dict[str, slice]:
    """The takes that plainly show a pose, and if those are half of all, any that hold the same one less plainly."""
    plain = {name: hold for name, frames in takes.items() if (hold := held_pose(frames))}
    if 2 * len(plain) < len(takes):
        return plain
    looks = [look(takes[name], hold) for name, hold in plain.items()]
    found = {}
    for name, frames in takes.items():
        alike = [hold for hold in holds(frames) if any(differ(look(frames, hold), one) < SAME_POSE for one in looks)]
        if name in plain or alike:
            found[name] = plain.get(name) or alike[-1]
    return found


def _longest_hold(frames: Frames) -> slice:
    return max(holds(frames), key=lambda hold: hold.stop - hold.start, default=slice(len(frames.t) * 3 // 4, None))


def _turns(take: Track, frames: Frames | None) -> tuple[float, ...]:
    if frames is None:
        t = take.seen().t
        path = take.seen().xy
        rows = waves.turns(t, path)
        return tuple(t[rows].tolist()) if rows and waves.is_plain(path, rows) else ()
    path = fingertip(frames.values)
    rows = waves.turns(frames.t, path)
    wide = rows and np.linalg.norm(np.diff(path[rows], axis=0), axis=1).mean() > SMALLEST_WAVE
    return tuple(frames.t[rows].tolist()) if wide else ()


def _is_drawn(frames: Frames) -> bool:
    tip = fingertip(frames.values)
    moving = np.diff(frames.travel) > 0
    span = np.ptp(tip, axis=0).max()
    length = np.linalg.norm(np.diff(tip, axis=0), axis=1)[moving].sum()
    seconds = np.diff(frames.t)[moving].sum()
    changes = np.linalg.norm(np.ptp(frames.values[:, SHAPE:FEATURES], axis=0))
    by_finger = span > FINGER_DRAWN[0] and length > FINGER_DRAWN[1] * span and seconds > FINGER_DRAWN[2]
    palm = np.ptp(frames.values[:, PLACE : PLACE + 2], axis=0).max()
    return bool(palm > max(ARMS_REACH, BY_ARM * span) or (by_finger and changes < span / 2))
