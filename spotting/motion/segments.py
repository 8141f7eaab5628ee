"""Cuts a stream into the motions and holds that its user might want to say something about."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spotting.arrays import Floats
from spotting.motion.cutting import Span, cut_hold, has_gone, is_large, moves, without_lifting
from spotting.motion.hands import hand_frames
from spotting.motion.holds import ALL_FRAMES, POSE_CHANGED, look, pose_distance
from spotting.motion.seats import Seats
from spotting.track import Sample, Track

SEPARATING_REST_S = 0.4  # a rest of this length is taken to lie between gestures
MIN_HELD_S = 1.0  # a hold of this length is a segment
MAX_KEPT_S = 6.0  # older samples are dropped, which also limits a segment's length
CHECK_EVERY_S = 0.3  # the time between searches for new segments, each of which goes through all the kept samples


class Segment(NamedTuple):
    """One motion, or one hold if `held`, of the hand with the number `hand`. Times are in seconds."""

    start: float
    end: float
    held: bool = False
    hand: int = 0


class Segmenter:
    """Finds the segments of every hand in a stream."""

    def __init__(self) -> None:
        self._seats = Seats()
        self._segmenters: defaultdict[int, HandSegmenter] = defaultdict(HandSegmenter)  # by seat

    def update(self, frame: Sequence[Sample]) -> list[Segment]:
        """Take in the next frame, and return the segments that have just been completed."""
        seated = self._seats.of(frame)
        segments = []
        for seat in range(len(self._seats.last)):
            sample = seated[seat] if seat in seated else Sample(frame[0].t)
            segments += self._segmenters[seat].update(sample)
        return segments


class HandSegmenter:
    """Finds the segments of one hand."""

    def __init__(self) -> None:
        self._samples: deque[Sample] = deque()
        self._checked_at = -math.inf
        self._last_pose: Floats | None = None  # the hand's typical features in its last hold

    def update(self, sample: Sample) -> list[Segment]:
        """Take in the next sample, and return the motions that have just ended, or else any new hold."""
        self._samples.append(sample)
        if sample.t - self._checked_at < CHECK_EVERY_S:
            return []
        self._checked_at = sample.t
        track = Track.of(self._samples)
        segments = [Segment(span.start, span.end) for span in ended_motions(track)]

        keep_from = sample.t - MAX_KEPT_S
        if segments:
            keep_from = max(segments[-1].end, keep_from)  # so that no motion is reported twice
        while self._samples[0].t < keep_from:
            self._samples.popleft()

        if not segments:
            segments = self._new_hold(track.between(sample.t - 2 * MIN_HELD_S, sample.t))
        return [segment._replace(hand=_hand_number_from(track, segment.start)) for segment in segments]

    def _new_hold(self, track: Track) -> list[Segment]:
        """Return the track's last hold as a list of one, or nothing if the hand only rests again in the same pose."""
        if not len(track.seen()):
            self._last_pose = None
        hold = cut_hold(track, MIN_HELD_S)
        if not hold:
            return []
        frames = hand_frames(hold)
        if not frames:
            return []
        previous_pose = self._last_pose
        self._last_pose = look(frames, ALL_FRAMES)
        if previous_pose is None or pose_distance(previous_pose, self._last_pose) > POSE_CHANGED:
            return [Segment(hold.t[0], hold.t[-1], held=True)]
        return []


def _hand_number_from(track: Track, start: float) -> int:
    """Return the number of the first hand that is seen at or after the time `start`."""
    return int(track.between(start, math.inf).seen().hand[0])


def ended_motions(track: Track) -> Iterator[Span]:
    """Yield each finished motion from rest to rest, without the hand's rising into the picture or sinking out of it."""
    parts: list[Span] = []
    for move in moves(track):
        gone = has_gone(move, track)
        if part := without_lifting(track, move, leaves=gone and not move.rest_after):
            parts.append(part)
        if parts and (gone or move.rest_after >= SEPARATING_REST_S):
            motion = Span(parts[0].start, parts[-1].end)
            parts = []
            if is_large(track.between(motion.start, motion.end).seen()):
                yield motion
