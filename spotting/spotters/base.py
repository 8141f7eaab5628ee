"""The interface of every spotter, and the values that pass through it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import BaseModel, Field

from spotting.errors import InputError
from spotting.motion.paths import breaks
from spotting.spotters.snapshot import Legend, Snapshot, Span
from spotting.track import MAX_COORDINATE, Sample, Side, Track, checked


@dataclass(frozen=True)
class Detection(Span):
    at: float  # when it was reported
    score: float  # from 0 to 1
    hand: int = 0  # its number in the stream
    side: Side | Literal["both"] | None = None


class Settings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """What every method can be told. Each extends this with its own parameters."""

    sensitivity: float = Field(
        default=0, ge=-1, le=1, description="Higher misses fewer gestures, lower fires less by chance."
    )


class Spotter(Protocol):
    """It spots the gestures of every hand in a stream."""

    @property
    def legend(self) -> Legend: ...

    def update(self, hands: Sample | Sequence[Sample]) -> list[Detection]:
        """Take the next frame, as its one sample or a list of its several, and return what has just been decided."""

    def flush(self) -> list[Detection]:
        """End the stream and return what was still undecided. A new stream may follow."""

    def snapshot(self) -> Snapshot:
        """What there is to draw, of the hand that is doing most. Looking changes nothing."""

    def pin(self, hand: float | None) -> None:
        """Have the snapshots show this hand, or again the busiest."""

    def spot(self, samples: Iterable[Sample]) -> Iterator[Detection]:
        """The gestures in a whole stream."""


class HandSpotter(Protocol):
    """What a method is: it follows one hand, and knows of no other. `EveryHand` makes a `Spotter` of it."""

    @property
    def legend(self) -> Legend: ...

    def update(self, sample: Sample) -> list[Detection]:
        """Take the next sample, and return what has just been decided."""

    def flush(self) -> list[Detection]:
        """End the stream and return what was still undecided. A new stream may follow."""

    def snapshot(self) -> Snapshot:
        """What there is to draw. Looking changes nothing."""


class PathSpotter:
    """A spotter that takes the stream one unbroken path at a time."""

    partner: Sample | None = None  # the same person's other hand, if the legend has gestures that need it
    _now = 0.0
    _flushed = True
    _has_had_a_hand = False  # in this stream, which shows that its unit is right
    _last: Sample | None = None  # of the path, with a hand

    def update(self, sample: Sample) -> list[Detection]:
        sample = checked(sample)
        if sample.t < self._now and not self._flushed:
            raise InputError(f"t goes back from {self._now:g} to {sample.t:g}; call flush() before another stream")
        if abs(sample.x) > MAX_COORDINATE or abs(sample.y) > MAX_COORDINATE:
            if not self._has_had_a_hand:
                raise InputError(f"the sample at t = {sample.t:g} is like pixels; divide x and y by the frame's height")
            sample = Sample(sample.t, hand=sample.hand)  # a sensor's slip
        self._has_had_a_hand |= sample.seen
        self._now = sample.t
        self._flushed = False
        detections = []
        self._clear_news()
        if self._last and breaks(self._last, sample):
            detections = self._end_path()
            self._last = None
        if sample.seen:
            if not self._last:
                self._begin_path(sample)
            self._last = sample
        return detections + (self._follow(sample) if self._last else [])

    def flush(self) -> list[Detection]:
        last = self._last
        self._last = None
        self._flushed = True
        self._has_had_a_hand = False
        return self._end_path() if last else []

    def spot_at_once(self, track: Track) -> Iterator[Detection] | None:
        """A method may have a quicker way through a whole track, with the same outcome."""
        return None

    def _clear_news(self) -> None:
        """Forget what the snapshot tells of the update before."""

    def _begin_path(self, first: Sample) -> None:
        raise NotImplementedError

    def _follow(self, sample: Sample) -> list[Detection]:
        """Take a sample of the path: its first too, and those of a gap in it."""
        raise NotImplementedError

    def _end_path(self) -> list[Detection]:
        raise NotImplementedError


def spot(spotter: Spotter, samples: Iterable[Sample]) -> Iterator[Detection]:
    """The gestures in a whole stream."""
    return spotter.spot(samples)
