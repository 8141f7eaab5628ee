"""The interface of every spotter, and the values that pass through it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import BaseModel, Field

from spotting.errors import InputError
from spotting.motion.paths import path_has_ended
from spotting.spotters.snapshot import Legend, Snapshot, Span
from spotting.track import MAX_COORDINATE, Sample, Side, Track, checked_sample


@dataclass(frozen=True)
class Detection(Span):
    at: float  # the time at which the gesture was reported, in seconds
    score: float  # from 0 to 1
    hand: int = 0  # the number, in the stream, of the hand that made the gesture
    side: Side | Literal["both"] | None = None


class Settings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """The settings that every method accepts. Each method extends this class with its own parameters."""

    sensitivity: float = Field(
        default=0, ge=-1, le=1, description="Higher misses fewer gestures, lower fires less by chance."
    )


class Spotter(Protocol):
    """The interface that callers use: a spotter of the gestures of every hand in a stream."""

    @property
    def legend(self) -> Legend: ...

    def update(self, hands: Sample | Sequence[Sample]) -> list[Detection]:
        """Take the next frame, as its one sample or a list of its several, and return what has just been decided."""

    def flush(self) -> list[Detection]:
        """End the stream and return what was still undecided. A new stream may follow."""

    def snapshot(self) -> Snapshot:
        """Return the state to draw, for the pinned hand or else the busiest. Taking a snapshot changes nothing."""

    def pin(self, hand: float | None) -> None:
        """Make the snapshots show the hand with this number, or with None the busiest hand again."""

    def spot(self, samples: Iterable[Sample]) -> Iterator[Detection]:
        """Yield the gestures in a whole stream."""


class HandSpotter(Protocol):
    """The interface of a method, which follows one hand and knows of no other. `EveryHand` makes a `Spotter` of it."""

    @property
    def legend(self) -> Legend: ...

    def update(self, sample: Sample) -> list[Detection]:
        """Take the next sample, and return what has just been decided."""

    def flush(self) -> list[Detection]:
        """End the stream and return what was still undecided. A new stream may follow."""

    def snapshot(self) -> Snapshot:
        """Return the state to draw. Taking a snapshot changes nothing."""


class PathSpotter:
    """The base of methods that take the stream one unbroken path at a time.

    It checks the samples and finds the breaks. A subclass supplies `_begin_path`, `_follow` and `_end_path`.
    """

    partner: Sample | None = None  # the same person's other hand, if the legend has gestures that need it
    _now = 0.0  # the time of the latest sample
    _flushed = True  # whether no stream is under way
    _has_had_a_hand = False  # whether this stream has had a hand within range, which shows that its unit is right
    _last: Sample | None = None  # the current path's latest sample with a hand; None between paths

    def update(self, sample: Sample) -> list[Detection]:
        sample = checked_sample(sample)
        if sample.t < self._now and not self._flushed:
            raise InputError(f"t goes back from {self._now:g} to {sample.t:g}; call flush() before another stream")
        if abs(sample.x) > MAX_COORDINATE or abs(sample.y) > MAX_COORDINATE:
            if not self._has_had_a_hand:
                raise InputError(f"the sample at t = {sample.t:g} is like pixels; divide x and y by the frame's height")
            sample = Sample(sample.t, hand=sample.hand)  # a glitch of the sensor, taken as no hand
        self._has_had_a_hand |= sample.seen
        self._now = sample.t
        self._flushed = False
        detections = []
        self._clear_last_update()
        if self._last and path_has_ended(self._last, sample):
            detections = self._end_path()
            self._last = None
        if sample.seen:
            if not self._last:
                self._begin_path(sample)
            self._last = sample
        if self._last:
            return detections + self._follow(sample)
        return detections

    def flush(self) -> list[Detection]:
        was_in_path = self._last is not None
        self._last = None
        self._flushed = True
        self._has_had_a_hand = False
        return self._end_path() if was_in_path else []

    def spot_whole_track(self, track: Track) -> Iterator[Detection] | None:
        """Return a whole track's detections by a quicker way with the same outcome, or None if the method has none."""
        return None

    def _clear_last_update(self) -> None:
        """Forget what the previous update added for the snapshot, such as its columns and dropped candidates."""

    def _begin_path(self, first: Sample) -> None:
        """Get ready for a path that starts with this sample."""
        raise NotImplementedError

    def _follow(self, sample: Sample) -> list[Detection]:
        """Take the path's next sample, and return what has just been decided.

        It is also given the path's first sample, and the samples without a hand in a short gap.
        """
        raise NotImplementedError

    def _end_path(self) -> list[Detection]:
        """Finish the path, and return what was still undecided."""
        raise NotImplementedError


def spot(spotter: Spotter, samples: Iterable[Sample]) -> Iterator[Detection]:
    """Yield the gestures in a whole stream."""
    return spotter.spot(samples)
