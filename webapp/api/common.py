"""What the API's resources share."""

from typing import Any

from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.models.tag import Tag
from pydantic import BaseModel, Field
from sqlalchemy import inspect

from webapp.storage.models import Binding, Negative, SavedGesture, SavedTake, SavedVocabulary, Undoable
from webapp.wire import Id, Message

COLLECTIONS: dict[type, str] = {SavedVocabulary: "vocabularies", SavedGesture: "gestures", SavedTake: "takes"}
COLLECTIONS |= {Negative: "negatives", Binding: "actions"}
BINARY = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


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
    path: str = Field(description="Below /api.")
    body: dict[str, Any]


class Done(BaseModel):
    id: int = Field(description="Of what was made or changed.")
    undo: Request = Field(description="The request that takes this one back.")


def resource(name: str) -> APIBlueprint:
    errors: Any = dict.fromkeys([400, 401, 403, 404, 413, 429, 503], Error)
    return APIBlueprint(name, __name__, url_prefix="/api", abp_tags=[Tag(name=name)], abp_responses=errors)


def done(row: Undoable, undo: dict[str, Any], below: str = "") -> Done:
    inspect(row).session.flush()  # type: ignore[union-attr]  # so that a new row has its id
    return Done(id=row.id, undo=Request(method="PATCH", path=f"/{COLLECTIONS[type(row)]}/{row.id}{below}", body=undo))


def made(row: Undoable) -> tuple[Done, int]:
    return done(row, {"deleted": True}), 201
