"""Where a hand is at one moment (`Sample`), and where all hands are over time (`Track`)."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Literal, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from spotting.arrays import Bools, Codes, Floats, Ints, Singles
from spotting.errors import InputError

MAX_INTERVAL_S = 1.0  # between two samples, as a rule; with more, time must be in another unit
COLUMNS = ["t", "x", "y", "size", "hand"]  # a sample's numbers, but for its landmarks
LANDMARKS = (21, 3)
INDEX_TIP = 8
KNUCKLES = [5, 9, 13, 17]
PALM = np.array([0, *KNUCKLES])  # with the wrist
RAW_DEPTH = 0.4  # MediaPipe divides the model's z by this. `size` keeps the raw one, as stored takes have it.
MAX_COORDINATE = 10.0  # frame heights; anything further out must be in another unit
MOST_WILD = 0.1  # the share of a track's samples that may be so far out, as a sensor's slips
USUAL_PALM = 0.15  # frame heights, at a desk; motion is scaled as if every hand were this far away

MAX_HANDS = 16  # in one frame

Side = Literal["left", "right"]  # the person's own
SIDES: tuple[Side | None, ...] = None, "right", "left"  # by their codes in a track: 0, 1 and -1
SIDE_CODES = {None: 0, "right": 1, "left": -1}

AnyTrack = TypeVar("AnyTrack", bound="Track")


class Sample(NamedTuple):
    """Seconds, then frame heights as the person sees them in a mirror, with y downwards.

    x and y are NaN while no hand is seen. `size` is the length of the palm, NaN if unknown.
    `hand` is a number that stays the same while it is the same hand. `landmarks` are the x, y and z of MediaPipe's
    21 points, if the tracker knows them; z is 0 at the wrist, and negative towards the camera.
    """

    t: float
    x: float = math.nan
    y: float = math.nan
    size: float = math.nan
    hand: float = 0
    landmarks: Singles | None = None
    side: Side | None = None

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


def by_frame(samples: Iterable[Sample]) -> Iterator[list[Sample]]:
    """A frame is the samples of different hands that share a time, or one without a hand."""
    frame: list[Sample] = []
    for sample in map(checked, each(samples)):
        if frame and (sample.t != frame[0].t or any(sample.seen and sample.hand == other.hand for other in frame)):
            yield frame
            frame = []
        if sample.seen:
            frame.append(sample)
        elif not frame:
            yield [sample]
    if frame:
        yield frame


def checked(sample: Sample) -> Sample:
    """A sample from a program, with its landmarks as an array."""
    if not isinstance(sample, Sample):
        raise InputError(f"{sample!r:.60} is not a Sample")
    t, x, y, size, hand, landmarks, side = sample
    try:
        if not math.isfinite(t + hand) or math.isinf(x) or math.isinf(y) or math.isinf(size):
            raise ValueError("its numbers must be finite")
        if math.isnan(x) != math.isnan(y):
            raise ValueError("x and y must be NaN together")
        if side not in SIDES:
            raise ValueError("its side must be 'left', 'right' or None")
        points = None if landmarks is None else np.asarray(landmarks, np.float32)
        if points is not None and (points.shape != LANDMARKS or not np.isfinite(points).all()):
            raise ValueError("its landmarks must be 21 × 3 numbers")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the sample at t = {t!r:.30} can't be used: {error}") from error
    return sample if points is landmarks else sample._replace(landmarks=points)


@dataclass(frozen=True, eq=False)
class Track:
    """Samples in order of time. Those of several hands in one frame share their time."""

    t: Floats
    xy: Floats  # (n, 2)
    size: Floats
    hand: Floats
    landmarks: Singles | None = None  # (n, 21, 3), and NaN for a sample without them
    sides: Codes | None = None  # one of SIDE_CODES for each sample, if any has a side

    @classmethod
    def of(cls, samples: Iterable[Sample]) -> Self:
        rows = array("d")
        known = array("q")
        points = array("f")
        codes = array("b")
        for n, sample in enumerate(map(checked, each(samples))):
            rows.extend(sample.row)
            codes.append(SIDE_CODES[sample.side])
            if sample.landmarks is not None:
                known.append(n)
                points.frombytes(sample.landmarks.tobytes())
        sides = np.array(codes, np.int8) if any(codes) else None
        if not known:
            return cls.from_rows(np.array(rows), None, sides)
        landmarks = np.full((len(rows) // len(COLUMNS), *LANDMARKS), np.nan, np.float32)
        landmarks[known] = np.frombuffer(points, np.float32).reshape(-1, *LANDMARKS)
        return cls.from_rows(np.array(rows), landmarks, sides)

    @classmethod
    def from_rows(cls, rows: Floats, landmarks: Singles | None = None, sides: Codes | None = None) -> Self:
        t, x, y, size, hand = rows.reshape(-1, len(COLUMNS)).T
        return cls(t, np.column_stack([x, y]), size, hand, landmarks, sides)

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
    def from_landmarks(
        cls,
        points: ArrayLike,
        fps: float = 30,
        aspect: float = 4 / 3,
        mirrored: bool = False,
        sides: Sequence[Side | None] | None = None,
    ) -> Self:
        """From MediaPipe's normalised (n, 21, 3) landmarks, NaN without a hand. It follows the index fingertip.

        Several hands are (n, hands, 21, 3), each always in its own place, and `sides` may say which each is.
        `aspect` is the picture's width over its height, and `mirrored` says that it was a mirror's already.
        """
        hands = _numbers(points, LANDMARKS, "the landmarks", may_be_several=True)
        count = hands.shape[1] if hands.ndim == 4 else 1
        if not 0 < count <= MAX_HANDS:
            raise InputError(f"there must be from 1 to {MAX_HANDS} hands")
        if sides is not None and not (
            isinstance(sides, list | tuple) and len(sides) == count and all(side in SIDES for side in sides)
        ):
            raise InputError(f"sides must be a list of {count}: 'left', 'right' or None for each hand")
        times = _times(len(hands), fps).repeat(count)
        hands = hands.reshape(-1, *LANDMARKS)
        hands[np.isnan(hands).any(axis=(1, 2))] = np.nan
        wild = (abs(hands) > MAX_COORDINATE).any(axis=(1, 2))
        if are_pixels(wild.sum(), (~np.isnan(hands[:, 0, 0])).sum()):
            raise InputError("the landmarks are like pixels; give them as MediaPipe does, from 0 to 1")
        hands[wild] = np.nan
        hands[..., 0] = hands[..., 0] if mirrored else 1 - hands[..., 0]
        hands[..., 2] -= hands[:, :1, 2]
        hands *= _positive(aspect, "aspect"), 1, aspect  # its z is in picture widths, like x
        size = np.linalg.norm((hands[:, KNUCKLES] - hands[:, :1]) * (1, 1, RAW_DEPTH), axis=2).mean(axis=1)
        numbers = np.arange(len(hands)) % count
        seen = ~np.isnan(size)
        codes = np.array([SIDE_CODES[side] for side in sides], np.int8)[numbers] * seen if sides else None
        track = cls(times, hands[:, INDEX_TIP, :2], size, numbers.astype(float), hands.astype(np.float32), codes)
        is_blank_frame = (numbers == 0) & ~seen.reshape(-1, count).any(axis=1).repeat(count)
        return _sound(track[seen | is_blank_frame])

    def __len__(self) -> int:
        return len(self.t)

    def __iter__(self) -> Iterator[Sample]:
        codes = [0] * len(self) if self.sides is None else self.sides.tolist()
        for n, (row, known) in enumerate(zip(self.rows, self.has_landmarks, strict=True)):
            landmarks = self.landmarks[n] if known and self.landmarks is not None else None
            yield Sample._make([*row.tolist(), landmarks, SIDES[codes[n]]])

    def __getitem__(self, which: slice | Bools | Ints) -> Self:
        landmarks = None if self.landmarks is None else self.landmarks[which]
        sides = None if self.sides is None else self.sides[which]
        return type(self)(self.t[which], self.xy[which], self.size[which], self.hand[which], landmarks, sides)

    @property
    def has_several_hands(self) -> bool:
        """In any one frame."""
        seen = ~np.isnan(self.xy[:, 0])
        return bool(((np.diff(self.t[seen]) == 0) & (np.diff(self.hand[seen]) != 0)).any())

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


def _numbers(values: ArrayLike, each_row: tuple[int, ...], name: str, may_be_several: bool = False) -> Floats:
    shape = " × ".join(["n", *map(str, each_row)])
    try:
        numbers = np.array(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be {shape} numbers, with NaN where there is no hand") from error
    if (
        not numbers.ndim
        or not len(numbers)
        or each_row not in (numbers.shape[1:], may_be_several and numbers.shape[2:])
    ):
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
    times = np.unique(track.t) if track.has_several_hands else track.t
    if len(times) > 2 and (interval := np.median(np.diff(times))) >= MAX_INTERVAL_S:
        raise InputError(f"t rises by {interval:g} a row, like milliseconds or frames; it must be in seconds")
    return track


def rounded(sample: Sample) -> Sample:
    """To a tenth of a millisecond and well under a pixel, which keeps files and messages short."""
    landmarks = None if sample.landmarks is None else decimals(sample.landmarks).astype(np.float32)
    return Sample._make([*(round(float(value), 4) for value in sample.row), landmarks, sample.side])


def decimals(landmarks: Singles) -> Floats:
    """As they are written out: 0.3, and not the 0.30000001 that a single holds."""
    return np.asarray(landmarks.astype(float).round(4) + 0.0)
