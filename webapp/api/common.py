"""What the API's resources share."""

from typing import Any

from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.models.tag import Tag
from pydantic import BaseModel, Field
from sqlalchemy import inspect

from webapp.storage.models import Binding, Negative, SavedGesture, SavedTake, SavedVocabulary, Undoable
from webapp.wire import Id, Message

# The path below /api at which each kind of row is changed.
COLLECTIONS: dict[type, str] = {
    SavedVocabulary: "vocabularies",
    SavedGesture: "gestures",
    SavedTake: "takes",
    Negative: "negatives",
    Binding: "actions",
}
# How the API's description gives a response that isn't JSON.
BINARY = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
# How it refers to `Error`. Given the model itself, flask-openapi3 would make its schema for each view and status.
ERROR_CONTENT = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}


class Error(BaseModel):
    error: str
    field: tuple[str, str] | None = Field(default=None, description="The path of the field at fault, and the cause.")


class Key(BaseModel):
    key: str = Field(description="A starter's name, or a saved vocabulary's key.")


class ById(BaseModel):
    id: Id


class OnOrOff(Message):
    on: bool


class Request(BaseModel):
    method: str
    path: str = Field(description="The path, below /api.")
    body: dict[str, Any]


class Done(BaseModel):
    id: int = Field(description="The id of what was made or changed.")
    undo: Request = Field(description="The request that takes this one back.")


def api_blueprint(name: str) -> APIBlueprint:
    """Return a blueprint below /api, whose views are described with this tag and with the usual errors."""
    errors: Any = {status: {"content": ERROR_CONTENT} for status in [400, 401, 403, 404, 413, 429, 503]}
    return APIBlueprint(name, __name__, url_prefix="/api", abp_tags=[Tag(name=name)], abp_responses=errors)


def done(row: Undoable, undo_body: dict[str, Any], subpath: str = "") -> Done:
    """Return the answer to a change of a row. A PATCH of `undo_body`, to the row's path plus `subpath`, undoes it."""
    inspect(row).session.flush()  # type: ignore[union-attr]  # so that a new row has its id
    path = f"/{COLLECTIONS[type(row)]}/{row.id}{subpath}"
    return Done(id=row.id, undo=Request(method="PATCH", path=path, body=undo_body))


def created(row: Undoable) -> tuple[Done, int]:
    """Return the answer and the status for a new row. Deleting the row undoes the request."""
    return done(row, {"deleted": True}), 201
