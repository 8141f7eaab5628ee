"""Where the hand is: at one moment (`Sample`) and over time (`Track`)."""

import math
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from spotting.arrays import Bools, Floats, Ints, Singles
from spotting.errors import InputError

MAX_INTERVAL_S = 1.0  # between two samples, as a rule; with more, time must be in another unit
COLUMNS = ["t", "x", "y", "size", "hand"]  # a sample's numbers, but for its landmarks
LANDMARKS = (21, 3)
INDEX_TIP, KNUCKLES = 8, [5, 9, 13, 17]
RAW_DEPTH = 0.4  # MediaPipe divides the model's z by this. `size` keeps the raw one, as stored takes have it.
MAX_COORDINATE = 10.0  # frame heights; anything further out must be in another unit
MOST_WILD = 0.1  # the share of a track's samples that may be so far out, as a sensor's slips
USUAL_PALM = 0.15  # frame heights, at a desk; motion is scaled as if every hand were this far away

AnyTrack = TypeVar("AnyTrack", bound="Track")


class Sample(NamedTuple):
    """Seconds, then frame heights as the person sees them in a mirror, with y downwards.

    x and y are NaN while no hand is seen. `size` is the length of the palm, NaN if unknown.
    `hand` changes when another hand is followed. `landmarks` are the x, y and z of MediaPipe's 21 points,
    if the tracker knows them; z is 0 at the wrist, and negative towards the camera.
    """

    t: float
    x: float = math.nan
    y: float = math.nan
    size: float = math.nan
    hand: float = 0
    landmarks: Singles | None = None

    @property
    def seen(self) -> bool:
        return not math.isnan(self.x)

    @property
    def row(self) -> tuple[float, float, float, float, float]:
        return self[:5]


def each(samples: Iterable[Sample]) -> Iterator[Sample]:
    try:
        return iter(samples)
    except TypeError as error:
        raise InputError(f"samples must come in a list, a Track or the like, and not as {samples!r:.60}") from error


def checked(sample: Sample) -> Sample:
    """A sample from a program, with its landmarks as an array."""
    if not isinstance(sample, Sample):
        raise InputError(f"{sample!r:.60} is not a Sample")
    t, x, y, size, hand, landmarks = sample
    try:
        if not math.isfinite(t + hand) or math.isinf(x) or math.isinf(y) or math.isinf(size):
            raise ValueError("its numbers must be finite")
        if math.isnan(x) != math.isnan(y):
            raise ValueError("x and y must be NaN together")
        points = None if landmarks is None else np.asarray(landmarks, np.float32)
        if points is not None and (points.shape != LANDMARKS or not np.isfinite(points).all()):
            raise ValueError("its landmarks must be 21 × 3 numbers")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the sample at t = {t!r:.30} can't be used: {error}") from error
    return sample if points is landmarks else sample._replace(landmarks=points)


@dataclass(frozen=True, eq=False)
class Track:
    """Samples in order of time."""

    t: Floats
    xy: Floats  # (n, 2)
    size: Floats
    hand: Floats
    landmarks: Singles | None = None  # (n, 21, 3), and NaN for a sample without them

    @classmethod
    def of(cls, samples: Iterable[Sample]) -> Self:
        rows, known, points = array("d"), array("q"), array("f")
        for n, sample in enumerate(map(checked, each(samples))):
            rows.extend(sample.row)
            if sample.landmarks is not None:
                known.append(n)
                points.frombytes(sample.landmarks.tobytes())
        if not known:
            return cls.from_rows(np.array(rows))
        landmarks = np.full((len(rows) // len(COLUMNS), *LANDMARKS), np.nan, np.float32)
        landmarks[known] = np.frombuffer(points, np.float32).reshape(-1, *LANDMARKS)
        return cls.from_rows(np.array(rows), landmarks)

    @classmethod
    def from_rows(cls, rows: Floats, landmarks: Singles | None = None) -> Self:
        t, x, y, size, hand = rows.reshape(-1, len(COLUMNS)).T
        return cls(t, np.column_stack([x, y]), size, hand, landmarks)

    @classmethod
    def through(cls, t: Floats, xy: Floats) -> Self:
        """A track of one hand, of unknown size."""
        return cls(t, xy, np.full(len(t), np.nan), np.zeros(len(t)))

    @classmethod
    def from_xy(cls, xy: ArrayLike, fps: float = 30, t: ArrayLike | None = None) -> Self:
        """From (n, 2) positions in a Sample's units, NaN without a hand. `t` has their times, if those are uneven."""
        places = _numbers(xy, (2,), "xy")
        times = _times(len(places), fps) if t is None else _numbers(t, (), "t")
        if len(times) != len(places):
            raise InputError(f"there are {len(times)} times for {len(places)} positions")
        places[np.isnan(places).any(axis=1)] = np.nan
        wild = (abs(places) > MAX_COORDINATE).any(axis=1)
        if are_pixels(wild.sum(), (~np.isnan(places[:, 0])).sum()):
            raise InputError("the positions are like pixels; divide x and y by the frame's height")
        places[wild] = np.nan
        return _sound(cls.through(times, places))

    @classmethod
    def from_landmarks(cls, points: ArrayLike, fps: float = 30, aspect: float = 4 / 3, mirrored: bool = False) -> Self:
        """From MediaPipe's normalised (n, 21, 3) landmarks, NaN without a hand. It follows the index fingertip.

        `aspect` is the picture's width over its height, and `mirrored` says that it was a mirror's already.
        """
        hands = _numbers(points, LANDMARKS, "the landmarks")
        hands[np.isnan(hands).any(axis=(1, 2))] = np.nan
        wild = (abs(hands) > MAX_COORDINATE).any(axis=(1, 2))
        if are_pixels(wild.sum(), (~np.isnan(hands[:, 0, 0])).sum()):
            raise InputError("the landmarks are like pixels; give them as MediaPipe does, from 0 to 1")
        hands[wild] = np.nan
        hands[..., 0] = hands[..., 0] if mirrored else 1 - hands[..., 0]
        hands[..., 2] -= hands[:, :1, 2]
        hands *= _positive(aspect, "aspect"), 1, aspect  # its z is in picture widths, like x
        size = np.linalg.norm((hands[:, KNUCKLES] - hands[:, :1]) * (1, 1, RAW_DEPTH), axis=2).mean(axis=1)
        xy = hands[:, INDEX_TIP, :2]
        return _sound(cls(_times(len(hands), fps), xy, size, np.zeros(len(hands)), hands.astype(np.float32)))

    def __len__(self) -> int:
        return len(self.t)

    def __iter__(self) -> Iterator[Sample]:
        for n, (row, known) in enumerate(zip(self.rows, self.has_landmarks, strict=True)):
            yield Sample._make([*row.tolist(), self.landmarks[n] if known and self.landmarks is not None else None])

    def __getitem__(self, which: slice | Bools | Ints) -> Self:
        landmarks = None if self.landmarks is None else self.landmarks[which]
        return type(self)(self.t[which], self.xy[which], self.size[which], self.hand[which], landmarks)

    @property
    def rows(self) -> Floats:
        """A copy of its COLUMNS."""
        return np.column_stack([self.t, self.xy, self.size, self.hand])

    @property
    def has_landmarks(self) -> Bools:
        """For each sample."""
        return np.zeros(len(self), bool) if self.landmarks is None else ~np.isnan(self.landmarks[:, 0, 0])

    @property
    def duration(self) -> float:
        return float(self.t[-1] - self.t[0]) if len(self) else 0.0

    @property
    def span(self) -> float:
        """The longer side of the box round the path."""
        seen = self.seen()
        return float(np.ptp(seen.xy, axis=0).max()) if len(seen) else 0.0

    def seen(self) -> Self:
        """Only the samples that have a hand."""
        return self[~np.isnan(self.xy[:, 0])]

    def between(self, start: float, end: float) -> Self:
        return self[(start <= self.t) & (self.t <= end)]


def _numbers(values: ArrayLike, each_row: tuple[int, ...], name: str) -> Floats:
    shape = " × ".join(["n", *map(str, each_row)])
    try:
        numbers = np.array(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be {shape} numbers, with NaN where there is no hand") from error
    if not numbers.ndim or not len(numbers) or numbers.shape[1:] != each_row:
        raise InputError(f"{name} must be {shape} numbers, and not {numbers.shape}")
    return numbers


def _positive(value: float, name: str) -> float:
    if not isinstance(value, Real) or not 0 < value < math.inf:
        raise InputError(f"{name} must be a number above 0, and not {value!r:.30}")
    return value


def _times(count: int, fps: float) -> Floats:
    return np.arange(count) / _positive(fps, "fps")


def are_pixels(wild: int | np.integer, seen: int | np.integer) -> bool:
    """Whether a track with so many samples beyond MAX_COORDINATE is in another unit. If not, those are a lost hand."""
    return bool(wild and (2 * wild >= seen or wild > max(MOST_WILD * seen, 2)))


def _sound(track: AnyTrack) -> AnyTrack:
    if not (np.isfinite(track.t).all() and (np.diff(track.t) >= 0).all()):
        raise InputError("the times must be numbers that never go back")
    in_seconds(track)
    return track


def is_orderly(track: Track) -> bool:
    """Whether its times and places are such as a spotter takes."""
    places = (abs(track.xy) <= MAX_COORDINATE).all() or (abs(track.seen().xy) <= MAX_COORDINATE).all()
    return bool(places and np.isfinite(track.t).all() and (np.diff(track.t) >= 0).all())


def in_seconds(track: Track) -> Track:
    if len(track) > 2 and (interval := np.median(np.diff(track.t))) >= MAX_INTERVAL_S:
        raise InputError(f"t rises by {interval:g} a row, like milliseconds or frames; it must be in seconds")
    return track


def rounded(sample: Sample) -> Sample:
    """To a tenth of a millisecond and well under a pixel, which keeps files and messages short."""
    landmarks = None if sample.landmarks is None else decimals(sample.landmarks).astype(np.float32)
    return Sample._make([*(round(float(value), 4) for value in sample.row), landmarks])


def decimals(landmarks: Singles) -> Floats:
    """As they are written out: 0.3, and not the 0.30000001 that a single holds."""
    return np.asarray(landmarks.astype(float).round(4) + 0.0)
