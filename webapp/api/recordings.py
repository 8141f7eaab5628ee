"""Labelled recordings, and reading the files that they can be made from."""

from typing import Annotated, Any

from flask import request
from flask_openapi3.blueprint import APIBlueprint
from pydantic import BaseModel, Field

from spotting.labels import Label, check_labels, parse_labels
from spotting.track import Track
from spotting.track_csv import parse_track
from spotting.vocabulary import clean_name
from webapp.context import reading, writing
from webapp.models import SavedRecording
from webapp.wire import Id, Message, Rows, Seconds, check_length, rows_of, track_from

MAX_LABELS = 2000

blueprint = APIBlueprint("recordings", __name__, url_prefix="/api")

Labels = Annotated[list[tuple[str, Seconds, Seconds]], Field(max_length=MAX_LABELS)]


class RecordingId(BaseModel):
    id: Id


class NewRecording(Message):
    name: str
    samples: Rows
    labels: Labels = Field(default_factory=list)


class Relabelling(Message):
    labels: Labels


def checked(rows: Labels, track: Track) -> list[Label]:
    labels = sorted((Label(clean_name(gesture), start, end) for gesture, start, end in rows), key=lambda x: x.start)
    check_labels(labels, track)
    return labels


def summary(recording: SavedRecording) -> dict[str, Any]:
    return {"id": recording.id, "name": recording.name, "seconds": recording.seconds, "labels": recording.labels}


@blueprint.get("/recordings")
def list_recordings() -> list[dict[str, Any]]:
    with reading() as library:
        return [summary(recording) for recording in library.recordings()]


@blueprint.post("/recordings")
def create_recording(body: NewRecording) -> tuple[dict[str, Any], int]:
    track = track_from(body.samples)
    with writing() as library:
        recording = library.add_recording(body.name, track)
        recording.labels = checked(body.labels, track)
        return summary(recording), 201


@blueprint.get("/recordings/<int:id>")
def show_recording(path: RecordingId) -> dict[str, Any]:
    with reading() as library:
        recording = library.recording(path.id)
        return summary(recording) | {"samples": rows_of(recording.track)}


@blueprint.patch("/recordings/<int:id>")
def relabel_recording(path: RecordingId, body: Relabelling) -> dict[str, Any]:
    with writing() as library:
        recording = library.recording(path.id)
        recording.labels = checked(body.labels, recording.track)
        return summary(recording)


@blueprint.delete("/recordings/<int:id>")
def delete_recording(path: RecordingId) -> dict[str, Any]:
    with writing() as library:
        library.session.delete(library.recording(path.id))
    return {}


@blueprint.post("/files/track")
def read_track_file() -> dict[str, Any]:
    """The samples of the CSV file in the request's body. Nothing is stored."""
    return {"samples": rows_of(check_length(parse_track(request.get_data())))}


@blueprint.post("/files/labels")
def read_labels_file() -> dict[str, Any]:
    """The labels of the CSV file in the request's body. Nothing is stored."""
    return {"labels": parse_labels(request.get_data())}
