"""Labelled recordings, and reading the files that they can be made from."""

from typing import Annotated, Any

from flask import request
from pydantic import Field

from spotting.labels import Label, check_labels, parse_labels
from spotting.track import Track
from spotting.track_csv import parse_track
from spotting.vocabulary import clean_name
from webapp.api.common import ById, Name, resource
from webapp.context import reading, writing
from webapp.models import SavedRecording
from webapp.wire import MAX_RECORDING_SAMPLES, Message, Rows, Seconds, rows_of, track_from

MAX_LABELS = 2000

blueprint = resource("recordings")

Labels = Annotated[list[tuple[str, Seconds, Seconds]], Field(max_length=MAX_LABELS)]


class NewRecording(Message):
    name: Name
    samples: Rows
    talk: bool = Field(default=False, description="It is ordinary movement, in which nothing should fire.")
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
        recording = library.add_recording(body.name, track, body.talk)
        recording.labels = checked(body.labels, track)
        return summary(recording), 201


@blueprint.get("/recordings/<int:id>")
def show_recording(path: ById) -> dict[str, Any]:
    with reading() as library:
        recording = library.recording(path.id)
        return summary(recording) | {"samples": rows_of(recording.track)}


@blueprint.patch("/recordings/<int:id>")
def relabel_recording(path: ById, body: Relabelling) -> dict[str, Any]:
    with writing() as library:
        recording = library.recording(path.id)
        recording.labels = checked(body.labels, recording.track)
        return summary(recording)


@blueprint.delete("/recordings/<int:id>")
def delete_recording(path: ById) -> dict[str, Any]:
    with writing() as library:
        library.session.delete(library.recording(path.id))
    return {}


@blueprint.post("/files/track")
def read_track_file() -> dict[str, Any]:
    """The samples of the CSV file in the request's body. Nothing is stored."""
    return {"samples": rows_of(parse_track(request.get_data(), MAX_RECORDING_SAMPLES))}


@blueprint.post("/files/labels")
def read_labels_file() -> dict[str, Any]:
    """The labels of the CSV file in the request's body. Nothing is stored."""
    return {"labels": parse_labels(request.get_data())}
