"""Tracks as they travel in JSON."""

import math
from typing import Annotated, Any, cast

import numpy as np
from pydantic import BaseModel, Field, model_validator

from spotting.errors import InputError
from spotting.formats.tracks import MAX_COORDINATE
from spotting.track import Sample, Track

MAX_RECORDING_SAMPLES = 72_000  # forty minutes from a camera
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


Seconds = Annotated[float, Field(ge=-1e10, le=1e10)]
Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)] | None
Size = Annotated[float, Field(ge=0.001, le=MAX_COORDINATE)] | None
Row = tuple[Seconds, Coordinate, Coordinate, Size, Annotated[float, Field(ge=-1e6, le=1e6)]]
"""t, x, y, size and hand, with null for a blank."""
Rows = Annotated[list[Row], Field(max_length=MAX_RECORDING_SAMPLES, fail_fast=True)]
Fields = Annotated[dict[str, Any], Field(max_length=MAX_FIELDS)]
Sketch = list[tuple[float, float, float]]
Id = Annotated[int, Field(ge=0, lt=2**31)]


def track_from(rows: list[Row]) -> Track:
    track = Track.from_rows(np.array(rows, dtype=float))
    if (np.diff(track.t) < 0).any():
        raise InputError("the samples must be in order of time")
    if (np.isnan(track.xy[:, 0]) != np.isnan(track.xy[:, 1])).any():
        raise InputError("x and y must be blank together")
    return track


def row_of(sample: Sample) -> Row:
    return cast(Row, [None if math.isnan(value) else value for value in sample])


def rows_of(track: Track) -> list[Row]:
    return [row_of(sample) for sample in track]


def sketch(track: Track, points: int = 48) -> Sketch:
    """Enough of a take to animate it, as t, x and y."""
    rows = np.column_stack([track.seen().t, track.seen().xy])
    rows = rows[np.linspace(0, len(rows) - 1, min(points, len(rows))).round().astype(int)]
    return [(t, x, y) for t, x, y in rows.round(3).tolist()]
