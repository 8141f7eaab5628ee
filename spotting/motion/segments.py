"""Cuts a stream into the motions and holds that its user might want to say something about."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spotting.arrays import Floats
from spotting.motion.cutting import Span, cut_hold, has_gone, is_large, moves, without_lifting
from spotting.motion.hands import hand_frames
from spotting.motion.holds import ANOTHER_SHAPE, differ, look
from spotting.motion.seats import Seats
from spotting.track import Sample, Track

SEPARATE_S = 0.4  # a rest of this length is taken to lie between gestures
HELD_S = 1.0
LONGEST_S = 6.0
EVERY_S = 0.3


class Segment(NamedTuple):
    start: float
    end: float
    held: bool = False
    hand: int = 0


class Segmenter:
    """Of every hand."""

    def __init__(self) -> None:
        self._seats = Seats()
        self._segmenters: defaultdict[int, HandSegmenter] = defaultdict(HandSegmenter)

    def update(self, frame: Sequence[Sample]) -> list[Segment]:
        """Those that have just ended."""
        seated = self._seats.of(frame)
        samples = [seated.get(seat) or Sample(frame[0].t) for seat in range(len(self._seats.last))]
        return [segment for seat, sample in enumerate(samples) for segment in self._segmenters[seat].update(sample)]


class HandSegmenter:
    def __init__(self) -> None:
        self._samples: deque[Sample] = deque()
        self._looked_at = -math.inf
        self._held: Floats | None = None  # how the hand looked in its last hold

    def update(self, sample: Sample) -> list[Segment]:
        self._samples.append(sample)
        if sample.t - self._looked_at < EVERY_S:
            return []
        self._looked_at = sample.t
        track = Track.of(self._samples)
        motions = [Segment(*span) for span in ended_motions(track)]
        used = max(motions[-1].end if motions else -math.inf, sample.t - LONGEST_S)
        while self._samples[0].t < used:
            self._samples.popleft()
        segments = motions or self._new_hold(track.between(sample.t - 2 * HELD_S, sample.t))
        return [one._replace(hand=int(track.between(one.start, math.inf).seen().hand[0])) for one in segments]

    def _new_hold(self, track: Track) -> list[Segment]:
        """A hand that rests again in the same shape shows nothing new."""
        if not len(track.seen()):
            self._held = None
        if not (hold := cut_hold(track, HELD_S)) or not (frames := hand_frames(hold)):
            return []
        before = self._held
        self._held = look(frames, slice(None))
        return (
            [Segment(hold.t[0], hold.t[-1], held=True)]
            if before is None or differ(before, self._held) > ANOTHER_SHAPE
            else []
        )


def ended_motions(track: Track) -> Iterator[Span]:
    """From rest to rest, without the hand's coming up into the picture and going down out of it."""
    parts: list[Span] = []
    for move in moves(track):
        gone = has_gone(move, track)
        if part := without_lifting(track, move, leaves=gone and not move.rest_after):
            parts.append(part)
        if parts and (gone or move.rest_after >= SEPARATE_S):
            start = parts[0][0]
            end = parts[-1][1]
            parts = []
            if is_large(track.between(start, end).seen()):
                yield start, end
