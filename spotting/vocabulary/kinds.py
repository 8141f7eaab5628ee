"""Decides from a gesture's takes whether it is a pose, a motion or a stroke, and which part of each take shows it.

The takes vote. For a gesture of one hand, the first of these rules that applies gives the kind:

1. If no take has landmarks, it is a stroke, since nothing is known of the hand but its path.
2. If the user has chosen a kind, it is that kind.
3. If at least half of the takes hold a pose, it is a pose, unless most takes are waves.
4. If most takes are drawn, it is a stroke. A take is drawn if it has no landmarks, or if the arm or one finger
   traces a path in it. Where most takes are waves, a wave with landmarks doesn't count as drawn.
5. Otherwise it is a motion.

A gesture is of two hands if a second hand helps in most of its takes. It is then a pose if both hands hold one or the
user has chosen that kind, and otherwise a motion.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from spotting.memo import memoized
from spotting.motion import waves
from spotting.motion.hands import FEATURES, PLACE, SHAPE, Frames, fingertip, hand_frames
from spotting.motion.holds import SAME_POSE, held_pose, holds, look, pose_distance
from spotting.motion.partner import hands_of
from spotting.track import Track
from spotting.vocabulary import LEAST_TAKE_SPAN, Kind, Vocabulary

# A take is drawn with the arm if the palm's path exceeds both of these. A span is the longer side of a path's box.
ARM_LEAST_SPAN = 1.5  # palm lengths
ARM_LEAST_SHARE = 0.68  # of the span of the fingertip's path

# A take is drawn with a finger if the fingertip's path exceeds all three of these, and the hand keeps its shape.
FINGER_LEAST_SPAN = 1.0  # palm lengths
FINGER_LEAST_LENGTH = 2.3  # times the span; a flick or a click is more direct than this
FINGER_LEAST_S = 1.0  # of movement

SMALLEST_WAVE = 0.25  # palm lengths that the fingertip must swing between two turns, on average


@dataclass(frozen=True)
class TakeReading:
    """One take, as the default method reads it."""

    track: Track  # of the acting hand
    frames: Frames | None  # the whole hand's features, or None if the take has no landmarks
    drawn: bool = False  # whether the take is looked for as a stroke
    hold: slice | None = None  # the frames in which the pose is held, if the take shows one
    turns: tuple[float, ...] = ()  # the times at which the wave starts, turns and ends, if the take is one
    partner: Track | None = None  # the second hand, in a take of two

    def shown(self) -> Track:
        """Return the part of the track that shows the gesture: the hold of a pose, or else all of it."""
        if self.frames is None or self.hold is None:
            return self.track
        times = self.frames.t[self.hold]
        return self.track.between(times[0], times[-1])

    def match_spans(self) -> list[tuple[float, float]]:
        """Return the start and end times of the stretches of this take that are looked for.

        A wave gives up to two stretches of three legs from its middle. The second begins one leg after the first, and
        so on the other side. Any other take gives one stretch, which covers all of it.
        """
        spare_turns = max(len(self.turns) - 2 - waves.LEGS, 0)  # those that neither stretch needs
        first = spare_turns // 2
        starts = self.turns[first : first + 2]
        ends = self.turns[first + waves.LEGS :]
        if not ends:
            return [(-math.inf, math.inf)]
        return list(zip(starts, ends, strict=False))


@dataclass(frozen=True)
class GestureReading:
    """A gesture's kind, and how each of its takes is read, by the take's name."""

    kind: Kind
    takes: Mapping[str, TakeReading]

    @property
    def is_paired(self) -> bool:
        """Whether the gesture is made with two hands."""
        paired = [take for take in self.takes.values() if take.partner is not None]
        return _is_majority(len(paired), len(self.takes))

    @property
    def waves(self) -> bool:
        """Whether any of the takes is a wave."""
        return any(take.turns for take in self.takes.values())


def read_gestures(vocabulary: Vocabulary) -> dict[str, GestureReading]:
    """Return the reading of each of the vocabulary's gestures, by its name."""
    return {name: read_gesture(takes, vocabulary.kinds.get(name)) for name, takes in vocabulary.gestures.items()}


def for_single_point_method(vocabulary: Vocabulary) -> tuple[Vocabulary, list[str]]:
    """Return what a method that follows only one point can use, and the names of the gestures that it can't.

    Such a method can't use poses, gestures of two hands, or takes in which the point hardly moves.
    """
    gestures = {}
    for gesture, reading in read_gestures(vocabulary).items():
        if reading.kind == "pose" or reading.is_paired:
            continue
        moving = {name: take.track for name, take in reading.takes.items() if take.track.span >= LEAST_TAKE_SPAN}
        if moving:
            gestures[gesture] = moving
    unused = [gesture for gesture in vocabulary.gestures if gesture not in gestures]
    return replace(vocabulary.only(gestures), gestures=gestures), unused


@memoized
def read_gesture(takes: Mapping[str, Track], chosen: Kind | None = None) -> GestureReading:
    """Decide one gesture's kind, and read its takes as that kind. `chosen` is the user's choice of kind, if any."""
    acting = {}
    partners = {}
    for name, take in takes.items():
        acting_hand, *other_hands = hands_of(take)
        acting[name] = acting_hand
        if other_hands:
            partners[name] = other_hands[0]

    if _is_majority(len(partners), len(takes)):
        reading = _read_two_hands(acting, partners, chosen)
    else:
        reading = _read_one_hand(acting, chosen)
    with_partners = {name: replace(take, partner=partners.get(name)) for name, take in reading.takes.items()}
    return GestureReading(reading.kind, with_partners)


def _read_two_hands(acting: Mapping[str, Track], partners: Mapping[str, Track], chosen: Kind | None) -> GestureReading:
    """Read the acting hand of a gesture of two hands, which is a pose or a motion, and never a stroke."""
    reading = _read_one_hand(acting, chosen)
    if reading.kind == "pose" and (chosen == "pose" or _read_one_hand(partners, None).kind == "pose"):
        return reading
    return _read_one_hand(acting, "motion")


def _read_one_hand(tracks: Mapping[str, Track], chosen: Kind | None) -> GestureReading:
    """Read one hand's tracks, by the numbered rules at the top of this module."""
    takes = {name: _measure_take(track) for name, track in tracks.items()}
    frames = {name: take.frames for name, take in takes.items() if take.frames is not None}
    wave_count = sum(1 for take in takes.values() if take.turns)
    mostly_waves = _is_majority(wave_count, len(takes))

    # Rule 1: without landmarks the user's choice is set aside. Every take is then drawn, so rule 4 makes it a stroke.
    if not frames:
        chosen = None

    # Rule 2: the user's choice.
    if chosen == "pose":
        pose_holds = {} if mostly_waves else _find_pose_holds(frames)
        for name in frames:
            if name not in pose_holds:
                pose_holds[name] = _longest_hold(frames[name])
        return _as_pose(takes, pose_holds)
    if chosen:
        takes = {name: _mark_drawn(take, mostly_waves, is_kind_chosen=True) for name, take in takes.items()}
        return _as_stroke(takes) if chosen == "stroke" else GestureReading(chosen, takes)

    # Rule 3: a pose.
    if not mostly_waves:
        pose_holds = _find_pose_holds(frames)
        if pose_holds and _is_at_least_half(len(pose_holds), len(takes)):
            return _as_pose(takes, pose_holds)

    # Rules 4 and 5: a stroke or a motion.
    takes = {name: _mark_drawn(take, mostly_waves, is_kind_chosen=False) for name, take in takes.items()}
    drawn_count = sum(1 for take in takes.values() if take.drawn)
    if _is_majority(drawn_count, len(takes)):
        return _as_stroke(takes)
    return GestureReading("motion", takes)


def _is_majority(count: int, total: int) -> bool:
    return 2 * count > total


def _is_at_least_half(count: int, total: int) -> bool:
    return 2 * count >= total


def _measure_take(track: Track) -> TakeReading:
    """Return the take with what can be found before its gesture's kind is known: its frames, and any wave's turns."""
    frames = hand_frames(track)
    turns = _wave_turns_of_path(track) if frames is None else _wave_turns_of_fingertip(frames)
    return TakeReading(track, frames, turns=turns)


def _as_pose(takes: Mapping[str, TakeReading], pose_holds: Mapping[str, slice]) -> GestureReading:
    """Return the reading of a pose, in which each take has its hold if one was found, and none is a wave."""
    return GestureReading(
        "pose", {name: replace(take, hold=pose_holds.get(name), turns=()) for name, take in takes.items()}
    )


def _as_stroke(takes: Mapping[str, TakeReading]) -> GestureReading:
    """Return the reading of a stroke, in which every take is drawn, even one that was outvoted."""
    return GestureReading("stroke", {name: replace(take, drawn=True) for name, take in takes.items()})


def _mark_drawn(take: TakeReading, mostly_waves: bool, is_kind_chosen: bool) -> TakeReading:
    """Return the take with `drawn` decided, and without its turns if it is a wave only by chance.

    A take without landmarks is always drawn. One with landmarks is drawn if it traces a path and is no wave, but only
    where the user has chosen no kind.
    """
    traces_path = take.frames is None or _is_drawn_with_arm(take.frames) or _is_drawn_with_finger(take.frames)
    if traces_path and not mostly_waves:  # a stroke may retrace itself in one take by chance
        take = replace(take, turns=())
    if take.frames is None:
        return replace(take, drawn=True)
    return replace(take, drawn=traces_path and not take.turns and not is_kind_chosen)


def _find_pose_holds(takes: Mapping[str, Frames]) -> dict[str, slice]:
    """Return the hold of each take that shows a pose, by the take's name.

    Takes that plainly show a pose always count. If they are at least half of all, so does any other take that holds
    one of the same poses less plainly.
    """
    plain_holds = {}
    for name, frames in takes.items():
        if hold := held_pose(frames):
            plain_holds[name] = hold
    if not _is_at_least_half(len(plain_holds), len(takes)):
        return plain_holds

    plain_poses = [look(takes[name], hold) for name, hold in plain_holds.items()]
    pose_holds = dict(plain_holds)
    for name, frames in takes.items():
        if name in plain_holds:
            continue
        for hold in holds(frames):
            pose = look(frames, hold)
            if any(pose_distance(pose, plain_pose) < SAME_POSE for plain_pose in plain_poses):
                pose_holds[name] = hold  # of several such holds, the last is kept
    return pose_holds


def _longest_hold(frames: Frames) -> slice:
    """Return the take's longest hold, or its last quarter if the hand is never still."""
    last_quarter = slice(len(frames.t) * 3 // 4, None)
    return max(holds(frames), key=lambda hold: hold.stop - hold.start, default=last_quarter)


def _wave_turns_of_path(track: Track) -> tuple[float, ...]:
    """Return the times at which a take without landmarks starts, turns and ends a wave; none if it is no plain wave."""
    seen = track.seen()
    rows = waves.turns(seen.t, seen.xy)
    if not rows or not waves.is_regular_wave(seen.xy, rows):
        return ()
    return tuple(seen.t[rows].tolist())


def _wave_turns_of_fingertip(frames: Frames) -> tuple[float, ...]:
    """Return the times at which the fingertip starts, turns and ends a wave; none if it makes none, or a tiny one."""
    tip = fingertip(frames.values)
    rows = waves.turns(frames.t, tip)
    if not rows:
        return ()
    mean_swing = np.linalg.norm(np.diff(tip[rows], axis=0), axis=1).mean()
    return tuple(frames.t[rows].tolist()) if mean_swing > SMALLEST_WAVE else ()


def _is_drawn_with_arm(frames: Frames) -> bool:
    """Return whether the palm goes far, and accounts for most of the fingertip's movement."""
    palm_span = np.ptp(frames.values[:, PLACE : PLACE + 2], axis=0).max()
    tip_span = np.ptp(fingertip(frames.values), axis=0).max()
    return bool(palm_span > max(ARM_LEAST_SPAN, ARM_LEAST_SHARE * tip_span))


def _is_drawn_with_finger(frames: Frames) -> bool:
    """Return whether the fingertip takes its time over a large, winding path, while the hand keeps its shape."""
    tip = fingertip(frames.values)
    is_moving = np.diff(frames.travel) > 0  # between each frame and the next
    span = np.ptp(tip, axis=0).max()
    length = np.linalg.norm(np.diff(tip, axis=0), axis=1)[is_moving].sum()
    seconds = np.diff(frames.t)[is_moving].sum()
    traces_path = span > FINGER_LEAST_SPAN and length > FINGER_LEAST_LENGTH * span and seconds > FINGER_LEAST_S
    shape_change = np.linalg.norm(np.ptp(frames.values[:, SHAPE:FEATURES], axis=0))  # and change of facing
    return bool(traces_path and shape_change < span / 2)
