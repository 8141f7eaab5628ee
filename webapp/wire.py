"""Tracks as they travel in JSON."""

import math
from array import array
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, TypeVar, cast

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from spotting.errors import InputError, first_fault_line
from spotting.track import LANDMARKS, MAX_COORDINATE, MAX_HANDS, Sample, Side, Track, rounded_landmarks
from spotting.vocabulary import MAX_NAME, Kind, clean_name
from spotting.vocabulary.kinds import TakeReading, read_gesture

MAX_RECORDING_SAMPLES = 72_000  # forty minutes of one hand from a camera
MAX_RECORDING_LABELS = 2000
MAX_FIELDS = 50  # in one JSON object
STROKE_SKETCH_POINTS = 48
MOTION_SKETCH_POINTS = 12  # fewer, since each has its landmarks


class Message(BaseModel, extra="forbid", allow_inf_nan=False):
    """Anything that a client sends."""

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, data: Any) -> Any:
        """Refuse too many fields at once. Each unknown one would be an error of its own, at a thousand bytes apiece."""
        if isinstance(data, dict) and len(data) > MAX_FIELDS:
            raise ValueError("too many fields")
        return data

    def sent(self) -> dict[str, Any]:
        """Return the fields that the client has given, without the defaults of the others."""
        return self.model_dump(include=self.model_fields_set)


AnyMessage = TypeVar("AnyMessage", bound=Message)


def validated(model: type[AnyMessage], fields: Mapping[str, Any]) -> AnyMessage:
    """Return the fields as a model, or raise an InputError whose cause names the field at fault."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise InputError(first_fault_line(error)) from error


def error_message(words: str) -> WrapValidator:
    """Return a validator that reports any error in a field with these words, in place of the rule that it breaks."""

    def validate(value: object, check: ValidatorFunctionWrapHandler) -> object:
        try:
            return check(value)
        except ValidationError:
            raise ValueError(words) from None

    return WrapValidator(validate)


Name = Annotated[str, Field(max_length=4 * MAX_NAME), AfterValidator(clean_name)]
Seconds = Annotated[float, Field(ge=-1e10, le=1e10)]
Length = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Size = Annotated[float, Field(ge=0.001, le=MAX_COORDINATE)] | None
Hand = Annotated[float, Field(ge=-1e6, le=1e6)]
Packed = AfterValidator(lambda numbers: array("d", numbers))  # a quarter of a list's memory
Landmarks = Annotated[list[Length], Field(min_length=63, max_length=63, fail_fast=True), Packed] | None


class Row(NamedTuple):
    """A sample, with null for a blank. Its landmarks, x0, y0, z0 to z20, and its side may be left out."""

    t: Seconds
    x: Length | None
    y: Length | None
    size: Size
    hand: Hand
    landmarks: Landmarks = None
    side: Side | None = None


Rows = Annotated[list[Row], Field(max_length=MAX_RECORDING_SAMPLES, fail_fast=True)]
Fields = Annotated[dict[str, Any], Field(max_length=MAX_FIELDS)]
# A few points of a take, for drawing it. Each is t, x and y, and perhaps the landmarks.
Sketch = list[tuple[float, float, float] | tuple[float, float, float, list[float]]]
Id = Annotated[int, Field(ge=0, lt=2**31)]


def track_from(rows: list[Row]) -> Track:
    """Return the track that a client has sent. Raise InputError if its rows don't make one."""
    track = Track.of(map(_sample_from, rows))
    if (np.diff(track.t) < 0).any():
        raise InputError("the samples must be in order of time")
    if (np.isnan(track.xy[:, 0]) != np.isnan(track.xy[:, 1])).any():
        raise InputError("x and y must be blank together")
    if track.has_several_hands:
        _, samples_per_frame = np.unique(track.t, return_counts=True)
        if samples_per_frame.max() > MAX_HANDS:
            raise InputError(f"a frame can have {MAX_HANDS} hands")
    return track


def _sample_from(row: Row) -> Sample:
    t, x, y, size, hand, flat_landmarks, side = Row(*row)  # `row` may be a list without the optional fields
    is_seen = x is not None
    landmarks = None
    if is_seen and flat_landmarks:
        landmarks = np.reshape(flat_landmarks, LANDMARKS).round(4).astype(np.float32)
    numbers = [math.nan if value is None else value for value in (t, x, y, size, hand)]
    return Sample._make([*numbers, landmarks, side if is_seen else None])


def row_of(sample: Sample) -> Row:
    """Return a sample as a plain list in the order of `Row`. Blank optional fields at its end are left out."""
    row: list[object] = [None if math.isnan(value) else value for value in sample.row]
    if sample.landmarks is not None:
        row.append(rounded_landmarks(sample.landmarks).ravel().tolist())
    elif sample.side:
        row.append(None)  # keeps the side in its place
    if sample.side:
        row.append(sample.side)
    return cast(Row, row)


def rows_of(track: Track) -> list[Row]:
    return [row_of(sample) for sample in track]


def sketch(track: Track, kind: Kind = "stroke") -> Sketch:
    """Return enough of a take to animate it, as t, x and y; and for a pose or a motion, the landmarks."""
    if kind == "stroke" or not track.has_landmarks.any():
        shown = _evenly_sampled(track.seen(), STROKE_SKETCH_POINTS)
        return [(t, x, y) for t, x, y, _size, _hand in shown.rows.round(3).tolist()]
    with_landmarks = track[track.has_landmarks]
    if kind == "motion":
        shown = _evenly_sampled(with_landmarks, MOTION_SKETCH_POINTS)
    else:
        middle = len(with_landmarks) // 2
        shown = with_landmarks[middle : middle + 1]
    rows = [Row(*row) for row in rows_of(shown)]
    return [(row.t, row.x or 0, row.y or 0, row.landmarks or []) for row in rows]


def sketch_of_take(take: TakeReading, kind: Kind) -> Sketch:
    """Return the sketch of a take, as the spotter has read it, of a gesture of this kind.

    In a take of two hands, each point has the second hand's landmarks after the first's.
    """
    if take.drawn:
        return sketch(take.shown(), "stroke")
    points = sketch(take.shown(), kind)
    if not take.partner:
        return points
    partner = take.partner[take.partner.has_landmarks]
    if not partner or partner.landmarks is None:
        return points
    both_hands: Sketch = []
    for t, x, y, landmarks in points:  # type: ignore[misc]  # these points have landmarks, as the take isn't drawn
        nearest_in_time = abs(partner.t - t).argmin()
        partner_landmarks = rounded_landmarks(partner.landmarks[nearest_in_time]).ravel().tolist()
        both_hands.append((t, x, y, [*landmarks, *partner_landmarks]))
    return both_hands


def sketch_of_lone_take(track: Track, kind: Kind | None = None) -> Sketch:
    """Return the sketch of a take that is read without its gesture's others. `kind` overrules what it looks like."""
    reading = read_gesture({"": track}, kind)
    return sketch_of_take(reading.takes[""], reading.kind)


def _evenly_sampled(track: Track, count: int) -> Track:
    """Return at most `count` of the track's samples, spread evenly from its first to its last."""
    indices = np.linspace(0, len(track) - 1, min(count, len(track))).round().astype(np.int64)
    return track[indices]
