"""Vocabularies as wholes."""

import io
from typing import Any

from pydantic import BaseModel, Field, RootModel

from spotting.design import Command, Design, Gesture, Sensitivity, Setup
from spotting.formats.archive import left_out_of, read_archive, write_archive
from spotting.spotters.registry import MethodName
from spotting.track import Side
from spotting.tracking import Tracking
from spotting.vocabulary import Kind
from spotting.vocabulary.kinds import read_gesture
from webapp.accounts.sessions import user_id
from webapp.api.common import BINARY, Done, Key, Request, api_blueprint, created, done
from webapp.api.heavy import Answer, heavy
from webapp.context import reading, services, writing
from webapp.storage import editing
from webapp.storage.bin import bin_entries, empty_bin
from webapp.storage.models import HasTrack, SavedGesture, Undoable
from webapp.storage.restore import Restored, is_download, restore
from webapp.storage.user_data import SHARED_PREFIX, Store, is_starter
from webapp.wire import Message, Name, Sketch, sketch_of_lone_take, sketch_of_take

MAX_BIN_SKETCHES = 50  # only so many of the most recently deleted things are listed with a sketch

blueprint = api_blueprint("vocabularies")


class Listed(BaseModel):
    key: str
    name: str
    starter: bool
    bound: bool = Field(description="Whether any of its gestures has a binding.")
    shared: bool = Field(
        description="Whether you share it with everyone; or, for a starter, whether someone else does."
    )


@blueprint.get("/vocabularies", responses={200: RootModel[list[Listed]]})
def list_vocabularies() -> list[Listed]:
    """List the starters, your own, and then those that others share."""
    with reading() as data:
        names = data.names()
        bound = data.bound_keys()
        shared = data.shared_keys()
    return [
        Listed(
            key=key,
            name=name,
            starter=is_starter(key),
            bound=key in bound,
            shared=key in shared or key.startswith(SHARED_PREFIX),
        )
        for key, name in names.items()
    ]


class NewVocabulary(Message):
    name: Name
    copy_of: str | None = Field(default=None, description="The key of the vocabulary to copy.")


@blueprint.post("/vocabularies", responses={201: Done})
def create_vocabulary(body: NewVocabulary) -> tuple[Done, int]:
    """Make an empty vocabulary, or a copy. Its key is the id that comes back."""
    with writing() as data:
        original = data.design(body.copy_of, with_secrets=True) if body.copy_of else Design()
        return created(data.create(body.name, original))


class ShownGesture(BaseModel):
    id: int | None
    name: str
    sensitivity: float
    takes: int
    kind: Kind | None
    chosen_kind: Kind | None = Field(description="The kind that you have chosen, to overrule what the takes say.")
    command: Command | None = Field(description="What it does on Present, if you have chosen.")
    side: Side | None = Field(description="The hand that alone may make it; null for either.")
    paired: bool = Field(description="Whether it is made with two hands.")
    waves: bool
    stroke: Sketch | None = Field(description="A sketch of its first take that is switched on.")


class Shown(BaseModel):
    setup: Setup
    gestures: list[ShownGesture]
    negatives: int
    revision: int = Field(description="Counts the changes to your data.")


def _shown_gesture(gesture: Gesture) -> ShownGesture:
    takes = gesture.in_use()
    reading = read_gesture(takes, gesture.kind)
    first_take = next(iter(reading.takes.values()), None)
    return ShownGesture(
        id=gesture.id,
        name=gesture.name,
        sensitivity=gesture.sensitivity,
        command=gesture.command,
        side=gesture.side,
        takes=len(gesture.takes),
        kind=reading.kind if takes else gesture.kind,
        chosen_kind=gesture.kind,
        waves=reading.waves,
        paired=reading.is_paired,
        stroke=sketch_of_take(first_take, reading.kind) if first_take else None,
    )


@blueprint.get("/vocabularies/<key>", responses={200: Shown})
def show_vocabulary(path: Key) -> Shown:
    """Get a vocabulary's settings and gestures."""
    with reading() as data:
        design = data.design(path.key)
        revision = data.user.revision
    gestures = list(map(_shown_gesture, design.gestures))
    return Shown(setup=design.setup, gestures=gestures, negatives=len(design.negatives), revision=revision)


class VocabularyChange(Message):
    name: Name = "unchanged"
    method: MethodName = "shape"
    sensitivity: Sensitivity = 0
    tracking: Tracking = Tracking()
    shared: bool = Field(default=False, description="Share it with everyone on the server, without its bindings.")
    deleted: bool = False


@blueprint.patch("/vocabularies/<key>", responses={200: Done})
def change_vocabulary(path: Key, body: VocabularyChange) -> Done:
    """Rename, set up, share, delete or restore a vocabulary. Only the fields that are sent change."""
    with writing() as data:
        vocabulary = data.saved(path.key, even_deleted=True)
        return done(vocabulary, editing.change(vocabulary, body.sent()))


@blueprint.get("/vocabularies/<key>/export", responses={200: BINARY | {"description": "A zip."}})
@heavy
def export_vocabulary(store: Store, path: Key) -> Answer:
    """Export the vocabulary as a zip."""
    with store.reading() as data:
        design = data.design(path.key)
    return Answer(write_archive(design), "application/zip", file_name="vocabulary.zip")


class Deleted(BaseModel):
    kind: str
    name: str = Field(description="Its name, which is empty for a negative example or a binding.")
    within: str
    stroke: Sketch | None = Field(description="A sketch of a take, a negative example, or a gesture's first take.")
    restore: Request


@blueprint.get("/deleted", responses={200: RootModel[list[Deleted]]})
def list_deleted() -> list[Deleted]:
    """List what you have deleted and can still restore, the latest first."""
    with reading() as data:
        return [
            Deleted(
                kind=row.NOUN,
                name=name,
                within=within,
                stroke=_sketch_of_deleted(row) if position < MAX_BIN_SKETCHES else None,
                restore=done(row, {"deleted": False}).undo,
            )
            for position, (row, name, within) in enumerate(bin_entries(data))
        ]


def _sketch_of_deleted(row: Undoable) -> Sketch | None:
    """Return the sketch of a take, a negative example or a gesture's first take. Other rows have none."""
    if isinstance(row, HasTrack):
        return sketch_of_lone_take(row.track)
    if isinstance(row, SavedGesture) and row.takes:
        return sketch_of_lone_take(row.takes[0].track)
    return None


@blueprint.delete("/deleted")
def empty_the_bin() -> dict[str, Any]:
    """Remove all that you have deleted, for good."""
    with writing() as data:
        empty_bin(data)
    services().database.purge(user_id())
    return {}


class Imported(Done):
    left_out: list[str] = Field(description="The takes that lay in no gesture's folder.")
    unusable: list[str] = Field(description="The takes that were skipped, each with the reason.")


class Import(BaseModel):
    name: Name
    skip_unusable: bool = Field(default=False, description="Leave out a take that shows no gesture, and go on.")


@blueprint.post("/imports", responses={200: RootModel[Restored], 201: Imported})
@heavy
def import_vocabulary(store: Store, query: Import, file: bytes) -> tuple[Imported, int] | Restored:
    """Save the zip in the request's body as a new vocabulary: all of it, or nothing. A download is restored."""
    if is_download(io.BytesIO(file)):
        return restore(store, io.BytesIO(file))
    unusable: list[str] = []
    design = read_archive(io.BytesIO(file), skip=unusable.append if query.skip_unusable else None)
    with store.writing() as data:
        saved, status = created(data.create(query.name, design))
    return Imported(**vars(saved), left_out=left_out_of(io.BytesIO(file)), unusable=unusable), status
