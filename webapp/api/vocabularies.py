"""Vocabularies and their takes."""

from typing import Any

from flask_openapi3.blueprint import APIBlueprint
from pydantic import BaseModel, Field

from spotting.starters import STARTERS
from spotting.vocabulary import MAX_TAKE_SAMPLES, Vocabulary
from webapp.context import reading, writing
from webapp.wire import Message, Row, sketch, track_from

blueprint = APIBlueprint("vocabularies", __name__, url_prefix="/api/vocabularies")


class Key(BaseModel):
    key: str


class NewVocabulary(Message):
    name: str
    copy_of: str | None = None


class NewTake(Message):
    gesture: str
    samples: list[Row] = Field(max_length=MAX_TAKE_SAMPLES)


@blueprint.get("")
def list_vocabularies() -> list[dict[str, Any]]:
    with reading() as library:
        return [{"key": key, "name": name, "starter": key in STARTERS} for key, name in library.names().items()]


@blueprint.post("")
def create_vocabulary(body: NewVocabulary) -> tuple[dict[str, str], int]:
    with writing() as library:
        key = library.create(body.name, library.load(body.copy_of) if body.copy_of else Vocabulary({}))
    return {"key": key}, 201


@blueprint.get("/<key>")
def show_vocabulary(path: Key) -> dict[str, Any]:
    with reading() as library:
        gestures = library.load(path.key).gestures
    return {
        "gestures": [
            {
                "name": gesture,
                "takes": [{"name": name, "stroke": sketch(take)} for name, take in takes.items()],
            }
            for gesture, takes in gestures.items()
        ]
    }


@blueprint.post("/<key>/takes")
def add_take(path: Key, body: NewTake) -> tuple[dict[str, int], int]:
    with writing() as library:
        take_id = library.add_take(path.key, body.gesture, track_from(body.samples)).id
    return {"id": take_id}, 201
