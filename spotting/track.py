"""Where a hand is at one moment (`Sample`), and where all hands are over time (`Track`)."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any, Literal, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from spotting.arrays import Bools, Codes, Floats, Ints, Singles
from spotting.errors import InputError
from spotting.landmarks import INDEX_TIP, KNUCKLES

MAX_INTERVAL_S = 1.0  # a track whose median interval between samples is this long must be timed in another unit
COLUMNS = ["t", "x", "y", "size", "hand"]  # a sample's numbers, apart from its landmarks
LANDMARKS = (21, 3)  # the shape of one hand's landmarks

RAW_DEPTH = 0.4  # MediaPipe divides the model's z by this. `size` keeps the raw one, as stored takes have it.
MAX_COORDINATE = 10.0  # frame heights; anything further out must be in another unit
MAX_OUTLIER_SHARE = 0.1  # of a track's samples, which may lie beyond MAX_COORDINATE as a sensor's slips
USUAL_PALM = 0.15  # frame heights, at a desk; motion is scaled as if every hand were this far away

MAX_HANDS = 16  # in one frame

Side = Literal["left", "right"]  # the person's own left and right
SIDES: tuple[Side | None, ...] = None, "right", "left"  # indexed by their codes in a track: 0, 1 and -1
SIDE_CODES = {None: 0, "right": 1, "left": -1}

AnyTrack = TypeVar("AnyTrack", bound="Track")


class Sample(NamedTuple):
    """Where one hand is at one moment.

    `t` is in seconds. Places and lengths are in frame heights, as the person sees them in a mirror, with y downwards.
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
        """Whether the sample has a hand."""
        return not math.isnan(self.x)

    @property
    def row(self) -> tuple[float, float, float, float, float]:
        """The sample's values for COLUMNS."""
        return self[:5]


def palm_lengths(landmarks: Floats | Singles) -> Floats:
    """Return the mean distance from the wrist to the knuckles, for each hand of (..., 21, 3) landmarks."""
    wrist_to_knuckles = landmarks[..., KNUCKLES, :] - landmarks[..., :1, :]
    return np.asarray(np.linalg.norm(wrist_to_knuckles, axis=-1).mean(axis=-1))


def _iterate(samples: Iterable[Sample]) -> Iterator[Sample]:
    """Return an iterator over the samples, or raise InputError if a program has passed something else."""
    try:
        return iter(samples)
    except TypeError as error:
        raise InputError(f"samples must come in a list, a Track or the like, and not as {samples!r:.60}") from error


def by_frame(samples: Iterable[Sample]) -> Iterator[list[Sample]]:
    """Yield the samples grouped into frames.

    A frame is the samples of different hands that share a time, or a single sample without a hand.
    """
    frame: list[Sample] = []
    for sample in map(checked_sample, _iterate(samples)):
        if frame and _starts_new_frame(sample, frame):
            yield frame
            frame = []
        if sample.seen:
            frame.append(sample)
        elif not frame:
            yield [sample]
    if frame:
        yield frame


def _starts_new_frame(sample: Sample, frame: list[Sample]) -> bool:
    """Return whether the sample has another time than the frame, or is of a hand that the frame has already."""
    if sample.t != frame[0].t:
        return True
    return sample.seen and any(sample.hand == other.hand for other in frame)


def checked_sample(sample: Sample) -> Sample:
    """Return a sample from a program with its landmarks as a float32 array, or raise InputError if it is unusable."""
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
    xy: Floats  # (n, 2), and NaN for a sample without a hand
    size: Floats
    hand: Floats
    landmarks: Singles | None = None  # (n, 21, 3), and NaN for a sample without them
    sides: Codes | None = None  # one of SIDE_CODES for each sample, if any has a side

    @classmethod
    def of(cls, samples: Iterable[Sample]) -> Self:
        """Return a track of the samples, each of which is checked."""
        rows = array("d")
        rows_with_landmarks = array("q")
        points = array("f")
        side_codes = array("b")
        for index, sample in enumerate(map(checked_sample, _iterate(samples))):
            rows.extend(sample.row)
            side_codes.append(SIDE_CODES[sample.side])
            if sample.landmarks is not None:
                rows_with_landmarks.append(index)
                points.frombytes(sample.landmarks.tobytes())
        sides = np.array(side_codes, np.int8) if any(side_codes) else None
        if not rows_with_landmarks:
            return cls.from_rows(np.array(rows), None, sides)
        landmarks = np.full((len(rows) // len(COLUMNS), *LANDMARKS), np.nan, np.float32)
        landmarks[rows_with_landmarks] = np.frombuffer(points, np.float32).reshape(-1, *LANDMARKS)
        return cls.from_rows(np.array(rows), landmarks, sides)

    @classmethod
    def from_rows(cls, rows: Floats, landmarks: Singles | None = None, sides: Codes | None = None) -> Self:
        """Return a track from each sample's values for COLUMNS, in rows or in one flat array."""
        t, x, y, size, hand = rows.reshape(-1, len(COLUMNS)).T
        return cls(t, np.column_stack([x, y]), size, hand, landmarks, sides)

    @classmethod
    def through(cls, t: Floats, xy: Floats) -> Self:
        """Return the track of one hand of unknown size through these places. Nothing is checked."""
        return cls(t, xy, np.full(len(t), np.nan), np.zeros(len(t)))

    @classmethod
    def from_xy(cls, xy: ArrayLike, fps: float = 30, t: ArrayLike | None = None) -> Self:
        """Return a track from (n, 2) positions in a Sample's units, which are NaN where there is no hand.

        `t` gives their times, if those are uneven.
        """
        places = _checked_array(xy, (2,), "xy")
        times = _even_times(len(places), fps) if t is None else _checked_array(t, (), "t")
        if len(times) != len(places):
            raise InputError(f"there are {len(times)} times for {len(places)} positions")
        places[np.isnan(places).any(axis=1)] = np.nan
        is_outlier = (abs(places) > MAX_COORDINATE).any(axis=1)
        seen_count = (~np.isnan(places[:, 0])).sum()
        if are_pixels(is_outlier.sum(), seen_count):
            raise InputError("the positions are like pixels; divide x and y by the frame's height")
        places[is_outlier] = np.nan
        return _checked_times(cls.through(times, places))

    @classmethod
    def from_landmarks(
        cls,
        points: ArrayLike,
        fps: float = 30,
        aspect: float = 4 / 3,
        mirrored: bool = False,
        sides: Sequence[Side | None] | None = None,
    ) -> Self:
        """Return the index fingertip's track from MediaPipe's normalised (n, 21, 3) landmarks, NaN without a hand.

        Several hands are (n, hands, 21, 3), each always in its own place, and `sides` may say which each is.
        `aspect` is the picture's width over its height, and `mirrored` says that it was a mirror's already.
        """
        hands = _checked_array(points, LANDMARKS, "the landmarks", may_be_several=True)
        hand_count = hands.shape[1] if hands.ndim == 4 else 1
        if not 0 < hand_count <= MAX_HANDS:
            raise InputError(f"there must be from 1 to {MAX_HANDS} hands")
        if sides is not None:
            _check_sides(sides, hand_count)
        times = _even_times(len(hands), fps).repeat(hand_count)

        # From here on there is one row for each hand in each frame.
        hands = hands.reshape(-1, *LANDMARKS)
        hands[np.isnan(hands).any(axis=(1, 2))] = np.nan
        is_outlier = (abs(hands) > MAX_COORDINATE).any(axis=(1, 2))
        seen_count = (~np.isnan(hands[:, 0, 0])).sum()
        if are_pixels(is_outlier.sum(), seen_count):
            raise InputError("the landmarks are like pixels; give them as MediaPipe does, from 0 to 1")
        hands[is_outlier] = np.nan

        # A Sample is a mirror's view in frame heights, with z measured from the wrist.
        if not mirrored:
            hands[..., 0] = 1 - hands[..., 0]
        hands[..., 2] -= hands[:, :1, 2]
        aspect = _checked_positive(aspect, "aspect")
        hands *= (aspect, 1, aspect)  # MediaPipe's z is in picture widths, like its x

        size = palm_lengths(hands * (1, 1, RAW_DEPTH))
        hand_numbers = np.arange(len(hands)) % hand_count
        seen = ~np.isnan(size)
        codes = None
        if sides:
            codes = np.array([SIDE_CODES[side] for side in sides], np.int8)[hand_numbers]
            codes[~seen] = SIDE_CODES[None]
        track = cls(times, hands[:, INDEX_TIP, :2], size, hand_numbers.astype(float), hands.astype(np.float32), codes)

        # The rows of unseen hands are dropped, except that a frame without any hand keeps its first.
        frame_has_hand = seen.reshape(-1, hand_count).any(axis=1).repeat(hand_count)
        marks_blank_frame = (hand_numbers == 0) & ~frame_has_hand
        return _checked_times(track[seen | marks_blank_frame])

    @classmethod
    def concatenate(cls, parts: Sequence["Track"]) -> Self:
        """Return the samples of tracks that have the same columns, one after another."""
        columns: dict[str, Any] = {}
        for field in fields(cls):
            arrays = [getattr(part, field.name) for part in parts]
            columns[field.name] = None if arrays[0] is None else np.concatenate(arrays)
        return cls(**columns)

    def without_empty_columns(self) -> Self:
        """Return the track with None for its landmarks if no sample has any, and likewise for its sides."""
        landmarks = self.landmarks if self.has_landmarks.any() else None
        sides = self.sides if self.sides is not None and self.sides.any() else None
        return replace(self, landmarks=landmarks, sides=sides)

    def __len__(self) -> int:
        return len(self.t)

    def __iter__(self) -> Iterator[Sample]:
        codes = [0] * len(self) if self.sides is None else self.sides.tolist()
        for index, (row, has_landmarks) in enumerate(zip(self.rows, self.has_landmarks.tolist(), strict=True)):
            landmarks = self.landmarks[index] if has_landmarks and self.landmarks is not None else None
            yield Sample._make([*row.tolist(), landmarks, SIDES[codes[index]]])

    def __getitem__(self, which: slice | Bools | Ints) -> Self:
        landmarks = None if self.landmarks is None else self.landmarks[which]
        sides = None if self.sides is None else self.sides[which]
        return type(self)(self.t[which], self.xy[which], self.size[which], self.hand[which], landmarks, sides)

    @property
    def has_several_hands(self) -> bool:
        """Whether any one frame has more than one hand."""
        if (self.hand == self.hand[:1]).all():
            return False
        seen = ~np.isnan(self.xy[:, 0])
        same_time = np.diff(self.t[seen]) == 0
        other_hand = np.diff(self.hand[seen]) != 0
        return bool((same_time & other_hand).any())

    @property
    def rows(self) -> Floats:
        """A new array with a row of COLUMNS for each sample."""
        return np.column_stack([self.t, self.xy, self.size, self.hand])

    @property
    def has_landmarks(self) -> Bools:
        """Whether each sample has landmarks."""
        return np.zeros(len(self), bool) if self.landmarks is None else ~np.isnan(self.landmarks[:, 0, 0])

    @property
    def duration(self) -> float:
        """The seconds from the first sample to the last."""
        return float(self.t[-1] - self.t[0]) if len(self) else 0.0

    @property
    def span(self) -> float:
        """The longer side of the box round the path, in frame heights."""
        seen = self.seen()
        return float(np.ptp(seen.xy, axis=0).max()) if len(seen) else 0.0

    def seen(self) -> Self:
        """Return the track with only the samples that have a hand."""
        return self[~np.isnan(self.xy[:, 0])]

    def between(self, start: float, end: float) -> Self:
        """Return the part of the track from one time to another, with both ends included."""
        return self[(start <= self.t) & (self.t <= end)]


def _checked_array(values: ArrayLike, row_shape: tuple[int, ...], name: str, may_be_several: bool = False) -> Floats:
    """Return the values as a new array of one or more rows of `row_shape`, or raise InputError.

    With `may_be_several`, each row may instead hold one such shape for each of several hands.
    """
    wanted = " × ".join(["n", *map(str, row_shape)])
    try:
        numbers = np.array(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be {wanted} numbers, with NaN where there is no hand") from error
    has_rows = numbers.ndim > 0 and len(numbers) > 0
    fits_one_hand = numbers.shape[1:] == row_shape
    fits_several_hands = may_be_several and numbers.shape[2:] == row_shape
    if not has_rows or not (fits_one_hand or fits_several_hands):
        raise InputError(f"{name} must be {wanted} numbers, and not {numbers.shape}")
    return numbers


def _check_sides(sides: Sequence[Side | None], hand_count: int) -> None:
    has_one_for_each = isinstance(sides, list | tuple) and len(sides) == hand_count
    if not has_one_for_each or not all(side in SIDES for side in sides):
        raise InputError(f"sides must be a list of {hand_count}: 'left', 'right' or None for each hand")


def _checked_positive(value: float, name: str) -> float:
    if not isinstance(value, Real) or not 0 < value < math.inf:
        raise InputError(f"{name} must be a number above 0, and not {value!r:.30}")
    return value


def _even_times(count: int, fps: float) -> Floats:
    return np.arange(count) / _checked_positive(fps, "fps")


def are_pixels(outliers: int | np.integer, seen: int | np.integer) -> bool:
    """Return whether so many of a track's samples lie beyond MAX_COORDINATE that it must be in another unit.

    `outliers` counts those samples, and `seen` all that have a hand. A few outliers only mean that the hand was lost.
    """
    if not outliers:
        return False
    are_half_or_more = 2 * outliers >= seen
    are_too_many_for_slips = outliers > max(MAX_OUTLIER_SHARE * seen, 2)
    return bool(are_half_or_more or are_too_many_for_slips)


def _checked_times(track: AnyTrack) -> AnyTrack:
    """Return the track if its times are in order and in seconds, or raise InputError."""
    if not _has_ordered_times(track):
        raise InputError("the times must be numbers that never go back")
    in_seconds(track)
    return track


def _has_ordered_times(track: Track) -> bool:
    """Return whether the track's times are finite and never go back."""
    return bool(np.isfinite(track.t).all() and (np.diff(track.t) >= 0).all())


def is_orderly(track: Track) -> bool:
    """Return whether the track's times are in order and its places within MAX_COORDINATE, as a spotter needs them."""
    # The first test spares the copy that `seen` makes, if every sample has a hand.
    is_in_range = (abs(track.xy) <= MAX_COORDINATE).all() or (abs(track.seen().xy) <= MAX_COORDINATE).all()
    return bool(is_in_range and _has_ordered_times(track))


def in_seconds(track: Track) -> Track:
    """Return the track, or raise InputError if its samples are too far apart for its times to be seconds."""
    times = np.unique(track.t) if track.has_several_hands else track.t
    if len(times) > 2:
        interval = np.median(np.diff(times))
        if interval >= MAX_INTERVAL_S:
            raise InputError(f"t rises by {interval:g} a row, like milliseconds or frames; it must be in seconds")
    return track


def rounded(sample: Sample) -> Sample:
    """Return the sample rounded to four decimals, which keeps files and messages short.

    That is a tenth of a millisecond, and well under a pixel.
    """
    row = [round(float(value), 4) for value in sample.row]
    landmarks = None if sample.landmarks is None else rounded_landmarks(sample.landmarks).astype(np.float32)
    return Sample._make([*row, landmarks, sample.side])


def rounded_landmarks(landmarks: Singles) -> Floats:
    """Return the landmarks to four decimals, as they are written out: 0.3, and not a float32's 0.30000001."""
    return np.asarray(landmarks.astype(float).round(4) + 0.0)  # adding 0.0 turns -0.0 into 0.0
