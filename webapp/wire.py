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

from spotting.errors import InputError, first_problem
from spotting.track import LANDMARKS, MAX_COORDINATE, MAX_HANDS, Sample, Side, Track, decimals
from spotting.vocabulary import MAX_NAME, Kind, clean_name
from spotting.vocabulary.kinds import ReadTake

MAX_RECORDING_SAMPLES = 72_000  # forty minutes of one hand from a camera
MAX_RECORDING_LABELS = 2000
MAX_FIELDS = 50


class Message(BaseModel, extra="forbid", allow_inf_nan=False):
    """Anything that a client sends."""

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, data: Any) -> Any:
        """Each unknown field would be an error of its own, at a thousand bytes apiece."""
        if isinstance(data, dict) and len(data) > MAX_FIELDS:
            raise ValueError("too many fields")
        return data

    def sent(self) -> dict[str, Any]:
        """The fields that were given."""
        return self.model_dump(include=self.model_fields_set)


AnyMessage = TypeVar("AnyMessage", bound=Message)


def validated(model: type[AnyMessage], fields: Mapping[str, Any]) -> AnyMessage:
    """Raises InputError, whose cause names the field at fault."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise InputError(first_problem(error)) from error


def advice(words: str) -> WrapValidator:
    """What to say of a field, in place of the rule that it breaks."""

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
Sketch = list[tuple[float, float, float] | tuple[float, float, float, list[float]]]
Id = Annotated[int, Field(ge=0, lt=2**31)]


def track_from(rows: list[Row]) -> Track:
    track = Track.of(map(_sample_from, rows))
    if (np.diff(track.t) < 0).any():
        raise InputError("the samples must be in order of time")
    if (np.isnan(track.xy[:, 0]) != np.isnan(track.xy[:, 1])).any():
        raise InputError("x and y must be blank together")
    if track.has_several_hands and np.unique(track.t, return_counts=True)[1].max() > MAX_HANDS:
        raise InputError(f"a frame can have {MAX_HANDS} hands")
    return track


def _sample_from(row: Row) -> Sample:
    row = Row(*row)
    known = row.landmarks and row.x is not None
    landmarks = np.reshape(row.landmarks or [], LANDMARKS).round(4).astype(np.float32) if known else None
    return Sample._make(
        [*(math.nan if value is None else value for value in row[:5]), landmarks, None if row.x is None else row.side]
    )


def row_of(sample: Sample) -> Row:
    row: list[object] = [None if math.isnan(value) else value for value in sample.row]
    if sample.landmarks is not None or sample.side:
        row.append(None if sample.landmarks is None else decimals(sample.landmarks).ravel().tolist())
    return cast(Row, [*row, sample.side] if sample.side else row)


def rows_of(track: Track) -> list[Row]:
    return [row_of(sample) for sample in track]


def sketch(track: Track, kind: Kind = "stroke") -> Sketch:
    """Enough of a take to animate it, as t, x and y; and for a pose or a motion, the landmarks."""
    if kind == "stroke" or not track.has_landmarks.any():
        return [(t, x, y) for t, x, y, _, _ in _spread(track.seen(), 48).rows.round(3).tolist()]
    known = track[track.has_landmarks]
    shown = _spread(known, 12) if kind == "motion" else known[len(known) // 2 :][:1]
    return [(row[0], row[1] or 0, row[2] or 0, row[5] or []) for row in rows_of(shown)]


def picture(take: ReadTake, kind: Kind) -> Sketch:
    """A take of a gesture of this kind, as the spotter has read it. A second hand's landmarks follow the first's."""
    points = sketch(take.shown(), "stroke" if take.drawn else kind)
    partner = take.partner and take.partner[take.partner.has_landmarks]
    if take.drawn or not partner or partner.landmarks is None:
        return points
    beside = decimals(partner.landmarks[[abs(partner.t - point[0]).argmin() for point in points]])
    return [(*point[:3], [*point[-1], *hand.ravel().tolist()]) for point, hand in zip(points, beside, strict=True)]  # type: ignore[misc]


def _spread(track: Track, count: int) -> Track:
    return track[np.linspace(0, len(track) - 1, min(count, len(track))).round().astype(np.int64)]
