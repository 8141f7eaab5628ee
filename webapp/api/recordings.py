"""Labelled recordings, and reading the files that they can be made from."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, RootModel

from spotting.errors import InputError
from spotting.evaluation.sample import sample_recording
from spotting.formats.labels import Label, check_labels, parse_labels
from spotting.formats.track_csv import parse_track
from spotting.track import Track
from spotting.vocabulary import clean_name
from webapp.api.common import ById, api_blueprint
from webapp.api.heavy import heavy
from webapp.context import reading, services, writing
from webapp.storage.user_data import Store
from webapp.wire import MAX_RECORDING_LABELS, MAX_RECORDING_SAMPLES, Message, Name, Rows, Seconds, row_of, track_from

OVERHANG_S = 1.0  # how far a label may reach past either end of its recording

blueprint = api_blueprint("recordings")

Labels = Annotated[list[tuple[str, Seconds, Seconds]], Field(max_length=MAX_RECORDING_LABELS)]


class NewRecording(Message):
    name: Name
    samples: Rows
    talk: bool = Field(default=False, description="It is ordinary movement, in which nothing should fire.")
    labels: Labels = Field(default_factory=list)


class RecordingChange(Message):
    """Two pages can change one recording without undoing each other, if they send only what they remove and add."""

    name: Name = "unchanged"
    labels: Labels | None = Field(default=None, description="Labels in place of all that it has.")
    remove: Labels = Field(default_factory=list)
    add: Labels = Field(default_factory=list)


def _checked_labels(rows: Labels, track: Track) -> list[Label]:
    """Return the rows as labels in order of time. Raise InputError if they aren't valid for the track."""
    labels = [Label(clean_name(gesture), start, end) for gesture, start, end in rows]
    labels.sort(key=lambda label: label.start)
    check_labels(labels, track)
    return labels


def _check_ends(rows: Labels, track: Track) -> None:
    """Raise InputError if a label reaches outside the track. Check only new labels, since stored ones may fail this."""
    for gesture, start, end in rows:
        if start < track.t[0] - OVERHANG_S or end > track.t[-1] + OVERHANG_S:
            raise InputError(
                f"the label {gesture!r} must lie within the recording's {track.t[0]:g} to {track.t[-1]:g} s"
            )


def samples_of(track: Track) -> dict[str, Any]:
    """Return an answer's field `samples`. Its rows are made lazily, since a long recording's would take 150 MB."""
    return {"samples": map(row_of, track)}


class ShownRecording(BaseModel, from_attributes=True):
    id: int
    name: str
    seconds: float
    labels: list[tuple[str, float, float]]


@blueprint.get("/recordings", responses={200: RootModel[list[ShownRecording]]})
def list_recordings() -> list[ShownRecording]:
    """List your recordings, without their samples."""
    with reading() as data:
        return [ShownRecording.model_validate(recording) for recording in data.recordings()]


@blueprint.post("/recordings")
@heavy
def create_recording(store: Store, body: NewRecording) -> tuple[ShownRecording, int]:
    """Save a recording."""
    track = track_from(body.samples)
    with store.writing() as data:
        recording = data.add_recording(body.name, track, body.talk)
        recording.labels = _checked_labels(body.labels, track)
        _check_ends(body.labels, track)
        return ShownRecording.model_validate(recording), 201


@blueprint.get("/recordings/sample")
def show_sample() -> dict[str, Any]:
    """Get the recording that is built in, in which our model hand draws the starter `digits`."""
    sample = sample_recording()
    shown = {"name": sample.name, "seconds": sample.track.duration, "labels": sample.labels}
    return shown | samples_of(sample.track)


@blueprint.get("/recordings/<int:id>")
@heavy
def show_recording(store: Store, path: ById) -> dict[str, Any]:
    """Get a recording with its samples."""
    with store.reading() as data:
        recording = data.recording(path.id)
        return vars(ShownRecording.model_validate(recording)) | samples_of(recording.track)


@blueprint.patch("/recordings/<int:id>")
def change_recording(path: ById, body: RecordingChange) -> ShownRecording:
    """Rename a recording, or change its labels."""
    with writing() as data:
        recording = data.recording(path.id)
        labels = body.labels
        if labels is None:
            labels = [tuple(label) for label in recording.labels]
        for label in body.remove:
            if label not in labels:
                gesture, start, _end = label
                raise InputError(f"the label {gesture!r} at {start:g} s has been changed elsewhere")
            labels.remove(label)
        if len(labels) + len(body.add) > MAX_RECORDING_LABELS:
            raise InputError(f"a recording can have {MAX_RECORDING_LABELS} labels")
        new_labels = (body.labels or []) + body.add
        _check_ends(new_labels, recording.track)
        recording.labels = _checked_labels(labels + body.add, recording.track)
        if "name" in body.sent():
            recording.name = body.name
        return ShownRecording.model_validate(recording)


@blueprint.delete("/recordings/<int:id>")
def delete_recording(path: ById) -> dict[str, Any]:
    """Delete a recording for good."""
    with writing() as data:
        data.delete_recording(path.id)
    services().database.purge(data.user_id)
    return {}


@blueprint.post("/files/track")
@heavy
def read_track_file(store: Store, file: bytes) -> dict[str, Any]:
    """Read the samples of the CSV file in the request's body. Nothing is stored."""
    return samples_of(parse_track(file, MAX_RECORDING_SAMPLES))


@blueprint.post("/files/labels")
@heavy
def read_labels_file(store: Store, file: bytes) -> dict[str, Any]:
    """Read the labels of the CSV file in the request's body. Nothing is stored."""
    return {"labels": parse_labels(file)}
