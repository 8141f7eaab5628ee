"""Vocabularies as wholes."""

import io
from typing import Any

from flask import Response, request, send_file
from pydantic import BaseModel, Field, RootModel

from spotting.archive import read_archive, write_archive
from spotting.design import Design, Gesture, MethodName, Sensitivity, Setup
from spotting.starters import STARTERS
from spotting.tracking import Tracking
from webapp import editing
from webapp.api.common import BINARY, Done, Key, Name, Request, done, made, resource
from webapp.context import reading, writing
from webapp.models import Exemplar, SavedGesture, SavedVocabulary
from webapp.wire import Message, Sketch, sketch

KINDS: dict[type, tuple[str, str]] = {
    SavedVocabulary: ("vocabulary", "vocabularies"),
    SavedGesture: ("gesture", "gestures"),
    Exemplar: ("take", "takes"),
}

blueprint = resource("vocabularies")


class Listed(BaseModel):
    key: str
    name: str
    starter: bool


@blueprint.get("/vocabularies", responses={200: RootModel[list[Listed]]})
def list_vocabularies() -> list[dict[str, Any]]:
    """The starters, and then your own."""
    with reading() as library:
        return [{"key": key, "name": name, "starter": key in STARTERS} for key, name in library.names().items()]


class NewVocabulary(Message):
    name: Name
    copy_of: str | None = Field(default=None, description="A vocabulary's key.")


@blueprint.post("/vocabularies", responses={201: Done})
def create_vocabulary(body: NewVocabulary) -> tuple[dict[str, Any], int]:
    """Make an empty vocabulary, or a copy. Its key is the id that comes back."""
    with writing() as library:
        key = library.create(body.name, library.design(body.copy_of) if body.copy_of else Design())
    return made("vocabularies", int(key))


class ShownGesture(BaseModel):
    id: int | None
    name: str
    sensitivity: float
    takes: int
    stroke: Sketch | None = Field(description="Of its first take that is switched on.")


class Shown(BaseModel):
    setup: Setup
    gestures: list[ShownGesture]
    negatives: int


def shown(gesture: Gesture) -> ShownGesture:
    stroke = next((sketch(take.edited()) for take in gesture.takes if take.enabled), None)
    return ShownGesture(
        id=gesture.id, name=gesture.name, sensitivity=gesture.sensitivity, takes=len(gesture.takes), stroke=stroke
    )


@blueprint.get("/vocabularies/<key>", responses={200: Shown})
def show_vocabulary(path: Key) -> dict[str, Any]:
    """Its settings and its gestures."""
    with reading() as library:
        design = library.design(path.key)
    gestures = list(map(shown, design.gestures))
    return Shown(setup=design.setup, gestures=gestures, negatives=len(design.negatives)).model_dump()


class VocabularyChange(Message):
    name: Name = "unchanged"
    method: MethodName = "shape"
    sensitivity: Sensitivity = 0
    tracking: Tracking = Tracking()
    deleted: bool = False


@blueprint.patch("/vocabularies/<key>", responses={200: Done})
def change_vocabulary(path: Key, body: VocabularyChange) -> dict[str, Any]:
    """Rename, set up, delete or restore it. Only the fields that are sent change."""
    with writing() as library:
        vocabulary = library.saved(path.key, even_deleted=True)
        before = editing.change(vocabulary, body.sent())
        library.check_names()
        return done("vocabularies", vocabulary.id, before)


@blueprint.get("/vocabularies/<key>/export", responses={200: BINARY | {"description": "A zip."}})
def export_vocabulary(path: Key) -> Response:
    """The vocabulary as a zip."""
    with reading() as library:
        design = library.design(path.key)
    return send_file(io.BytesIO(write_archive(design)), "application/zip", True, "vocabulary.zip")


class Deleted(BaseModel):
    kind: str
    name: str
    within: str
    restore: Request


@blueprint.get("/deleted", responses={200: RootModel[list[Deleted]]})
def list_deleted() -> list[dict[str, Any]]:
    """The vocabularies, gestures and takes that you can still restore, the latest first."""
    with reading() as library:
        rows = [(*KINDS[type(row)], row, within) for row, within in library.deleted()]
        return [
            {
                "kind": kind,
                "name": row.name,
                "within": within,
                "restore": done(path, row.id, {"deleted": False})["undo"],
            }
            for kind, path, row, within in rows
        ]


class Import(BaseModel):
    name: Name


@blueprint.post("/imports", responses={201: Done})
def import_vocabulary(query: Import) -> tuple[dict[str, Any], int]:
    """Save the zip in the request's body as a new vocabulary: all of it, or nothing."""
    design = read_archive(io.BytesIO(request.get_data()))
    with writing() as library:
        key = library.create(query.name, design)
    return made("vocabularies", int(key))
