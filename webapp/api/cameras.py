"""Cameras that the server watches with no page open."""

from typing import Any

from flask import Response
from pydantic import BaseModel, Field, RootModel

from spotting.errors import InputError
from spotting.tracking.mounting import Rotation, Zone
from webapp.accounts.sessions import user_id
from webapp.actions.passwords import with_password_confined
from webapp.api.common import BINARY, ById, OnOrOff, resource
from webapp.api.permissions import require_proof
from webapp.camera_address import CameraSettings
from webapp.cameras.saved_watch import refusal_of
from webapp.context import reading, services, writing
from webapp.sharing import takes_own_turn
from webapp.storage import editing
from webapp.storage.models import SavedCamera
from webapp.storage.user_data import NotFoundError, UserData
from webapp.wire import Fields, Message, Name, validated

PICTURE_WITHIN_S = 1.0

blueprint = resource("cameras")


class ShownCamera(BaseModel):
    id: int
    name: str
    vocabulary: str = Field(description="Its key.")
    enabled: bool = Field(description="Whether the server is to watch it.")
    armed: bool
    state: str = Field(description="In words.")
    address: str = Field(description="Without any password.")
    username: str
    has_password: bool
    trusted: bool
    rotate: Rotation
    zone: Zone | None


def _shown(camera: SavedCamera, data: UserData) -> ShownCamera:
    settings = CameraSettings(**camera.fields)
    return ShownCamera(
        **{name: getattr(camera, name) for name in ["id", "name", "vocabulary", "enabled", "armed"]},
        **settings.model_dump(exclude={"address", "password"}),
        state=_state_of(camera, data),
        address=settings.shown_address,
        has_password=bool(settings.password),
    )


def _state_of(camera: SavedCamera, data: UserData) -> str:
    if refusal := refusal_of(CameraSettings(**camera.fields), services().config):
        return refusal
    if not camera.enabled:
        return "It isn't watched."
    if camera.vocabulary not in data.names():
        return "Its vocabulary is gone. Give it another."
    return camera.state or "Waiting for the server to have room for it…"


def _check(camera: SavedCamera, data: UserData, changed: set[str]) -> None:
    if "vocabulary" in changed and camera.vocabulary not in data.names():
        raise NotFoundError("there is no such vocabulary")
    if "address" in changed and (refusal := refusal_of(CameraSettings(**camera.fields), services().config)):
        raise InputError(refusal)
    if [other.name for other in data.user.cameras].count(camera.name) > 1:
        raise InputError(f"there is already a camera named {camera.name!r}")


@blueprint.get("/cameras", responses={200: RootModel[list[ShownCamera]]})
def list_cameras() -> list[ShownCamera]:
    """Your saved cameras."""
    with reading() as data:
        return [_shown(camera, data) for camera in data.user.cameras]


class NewCamera(Message):
    name: Name
    vocabulary: str = Field(max_length=100, description="Its key.")
    settings: CameraSettings


@blueprint.post("/cameras", responses={201: ShownCamera})
def add_camera(body: NewCamera) -> tuple[ShownCamera, int]:
    """Save one. It is watched at once, and is disarmed."""
    require_proof()
    with writing() as data:
        camera = data.add_camera(body.name, body.vocabulary, body.settings.model_dump(), enabled=True)
        _check(camera, data, {"vocabulary", "address"})
        return _shown(camera, data), 201


class CameraChange(Message):
    name: Name = "unchanged"
    vocabulary: str = Field(default="unchanged", max_length=100)
    enabled: bool = True
    settings: Fields = Field(default_factory=dict, description="Those to change.")


@blueprint.patch("/cameras/<int:id>", responses={200: ShownCamera})
def change_camera(path: ById, body: CameraChange) -> ShownCamera:
    """Only the fields that are sent change. Another host or port ends its password."""
    with writing() as data:
        camera = data.camera(path.id)
        require_proof()
        old = CameraSettings(**camera.fields)
        given = validated(CameraSettings, {"address": old.address} | body.settings).sent()
        new = with_password_confined(old, validated(CameraSettings, camera.fields | given), given)
        changes = {name: value for name, value in body.sent().items() if name != "settings"}
        editing.change(camera, changes | {"fields": new.model_dump()})
        _check(camera, data, {*changes, *body.settings})
        return _shown(camera, data)


@blueprint.put("/cameras/<int:id>/arming", responses={200: ShownCamera})
def arm_camera(path: ById, body: OnOrOff) -> ShownCamera:
    """Let its gestures fire, or keep them from it. This outlasts a restart."""
    with services().database.writing() as session:  # without a revision, which would have every spotter built anew
        data = UserData(session, user_id())
        camera = data.camera(path.id)
        if body.on:
            require_proof()
        camera.arm(body.on)
        shown = _shown(camera, data)
    services().event_stream.hear_outcome(user_id(), "a camera", "")
    return shown


@blueprint.delete("/cameras/<int:id>")
def delete_camera(path: ById) -> dict[str, Any]:
    """For good, with its password."""
    with writing() as data:
        data.user.cameras.remove(data.camera(path.id))
    services().database.purge(data.user_id)
    return {}


class PictureWish(BaseModel):
    after: float | None = Field(default=None, description="The X-Time of the last one.")
    teaching: bool = Field(default=False, description="While this is sent, the camera's gestures don't fire.")


@blueprint.get("/cameras/<int:id>/picture", responses={200: BINARY | {"description": "A JPEG."}, 204: None})
@takes_own_turn
def show_picture(path: ById, query: PictureWish) -> Response:
    """Its next picture, if one comes within a second. The header X-Time has its time in seconds."""
    with reading() as data:
        data.camera(path.id)
    require_proof()
    with services().turns.turn(user_id(), "picture", path.id):
        picture = services().pictures.next(path.id, query.after, query.teaching, PICTURE_WITHIN_S)
    if not picture:
        return Response(status=204)
    return Response(picture.jpeg, mimetype="image/jpeg", headers={"X-Time": repr(picture.time)})
