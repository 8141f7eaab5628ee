"""What the API's resources share."""

from typing import Annotated, Any

from flask_openapi3.blueprint import APIBlueprint
from flask_openapi3.models.tag import Tag
from pydantic import AfterValidator, BaseModel, Field

from spotting.vocabulary import MAX_NAME, clean_name
from webapp.wire import Id

Name = Annotated[str, Field(min_length=1, max_length=4 * MAX_NAME), AfterValidator(clean_name)]
BINARY = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Error(BaseModel):
    error: str


class Key(BaseModel):
    key: str = Field(description="A starter's name, or a saved vocabulary's key.")


class ById(BaseModel):
    id: Id


class Request(BaseModel):
    method: str
    path: str = Field(description="Below /api.")
    body: dict[str, Any]


class Done(BaseModel):
    id: int = Field(description="Of what was made or changed.")
    undo: Request = Field(description="The request that takes this one back.")


def resource(name: str) -> APIBlueprint:
    errors: Any = dict.fromkeys([400, 401, 404, 413, 429, 503], Error)
    return APIBlueprint(name, __name__, url_prefix="/api", abp_tags=[Tag(name=name)], abp_responses=errors)


def done(collection: str, row_id: int, undo: dict[str, Any], below: str = "") -> dict[str, Any]:
    request = Request(method="PATCH", path=f"/{collection}/{row_id}{below}", body=undo)
    return Done(id=row_id, undo=request).model_dump()


def made(collection: str, row_id: int) -> tuple[dict[str, Any], int]:
    return done(collection, row_id, {"deleted": True}), 201
