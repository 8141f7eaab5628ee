"""Cameras that the server watches with no page open."""

from typing import Any

from flask import Response
from pydantic import BaseModel, Field, RootModel

from spotting.errors import InputError
from spotting.tracking.mounting import Rotation, Zone
from webapp.accounts.sessions import user_id
from webapp.actions.passwords import drop_password_if_moved
from webapp.api.common import BINARY, ById, OnOrOff, api_blueprint
from webapp.api.permissions import require_proof
from webapp.camera_address import CameraSettings
from webapp.cameras.saved_watch import refusal_of
from webapp.context import reading, services, writing
from webapp.scheduling import takes_own_turn
from webapp.storage import editing
from webapp.storage.models import SavedCamera
from webapp.storage.user_data import NotFoundError, UserData
from webapp.wire import Fields, Message, Name, validated

PICTURE_WITHIN_S = 1.0  # how long a request waits for a camera's next picture

blueprint = api_blueprint("cameras")


class ShownCamera(BaseModel):
    id: int
    name: str
    vocabulary: str = Field(description="The key of the vocabulary that it spots.")
    enabled: bool = Field(description="Whether the server is to watch it.")
    armed: bool
    state: str = Field(description="How watching it goes, in words.")
    address: str = Field(description="Its address, without any password.")
    username: str
    has_password: bool
    trusted: bool
    rotate: Rotation
    zone: Zone | None


def _shown(camera: SavedCamera, data: UserData) -> ShownCamera:
    settings = CameraSettings(**camera.fields)
    return ShownCamera(
        id=camera.id,
        name=camera.name,
        vocabulary=camera.vocabulary,
        enabled=camera.enabled,
        armed=camera.armed and not services().watches.has_unsaved_disarming(camera.id),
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
    if services().watches.has_unsaved_disarming(camera.id):
        return "Its disarming can't be saved yet, so a restart would arm it again. The disk may be full."
    return camera.state or "Waiting for the server to have room for it…"


def _check(camera: SavedCamera, data: UserData, changed: set[str]) -> None:
    """Raise InputError if the camera's name is taken, or if its vocabulary or address is `changed` and unusable."""
    if "vocabulary" in changed and camera.vocabulary not in data.names():
        raise NotFoundError("there is no such vocabulary")
    if "address" in changed:
        refusal = refusal_of(CameraSettings(**camera.fields), services().config)
        if refusal:
            raise InputError(refusal)
    if [other.name for other in data.user.cameras].count(camera.name) > 1:
        raise InputError(f"there is already a camera named {camera.name!r}")


@blueprint.get("/cameras", responses={200: RootModel[list[ShownCamera]]})
def list_cameras() -> list[ShownCamera]:
    """List your saved cameras."""
    with reading() as data:
        return [_shown(camera, data) for camera in data.user.cameras]


class NewCamera(Message):
    name: Name
    vocabulary: str = Field(max_length=100, description="The key of the vocabulary that it is to spot.")
    settings: CameraSettings


@blueprint.post("/cameras", responses={201: ShownCamera})
def add_camera(body: NewCamera) -> tuple[ShownCamera, int]:
    """Save a camera. It is watched at once, and is disarmed."""
    require_proof()
    with writing() as data:
        camera = data.add_camera(body.name, body.vocabulary, body.settings.model_dump(), enabled=True)
        _check(camera, data, {"vocabulary", "address"})
        return _shown(camera, data), 201


class CameraChange(Message):
    name: Name = "unchanged"
    vocabulary: str = Field(default="unchanged", max_length=100)
    enabled: bool = True
    settings: Fields = Field(default_factory=dict, description="The settings to change.")


@blueprint.patch("/cameras/<int:id>", responses={200: ShownCamera})
def change_camera(path: ById, body: CameraChange) -> ShownCamera:
    """Change a camera. Only the fields that are sent change. Another host or port clears its password."""
    with writing() as data:
        camera = data.camera(path.id)
        require_proof()
        old = CameraSettings(**camera.fields)
        # Validating the changes by themselves shows which they include, such as a password inside a new address.
        given = validated(CameraSettings, {"address": old.address} | body.settings).sent()
        edited = validated(CameraSettings, camera.fields | given)
        new = drop_password_if_moved(old, edited, given)
        changes = {name: value for name, value in body.sent().items() if name != "settings"}
        editing.change(camera, changes | {"fields": new.model_dump()})
        _check(camera, data, {*changes, *body.settings})
        return _shown(camera, data)


@blueprint.put("/cameras/<int:id>/arming", responses={200: ShownCamera})
def arm_camera(path: ById, body: OnOrOff) -> ShownCamera:
    """Arm a camera, so that its gestures fire, or disarm it. This outlasts a restart."""
    with reading() as data:
        data.camera(path.id)  # raises unless the camera is this user's
    if body.on:
        require_proof()
    services().watches.set_armed(user_id(), path.id, body.on)
    services().event_stream.on_outcome(user_id(), "a camera", "")
    with reading() as data:
        return _shown(data.camera(path.id), data)


@blueprint.delete("/cameras/<int:id>")
def delete_camera(path: ById) -> dict[str, Any]:
    """Delete a camera for good, with its password."""
    with writing() as data:
        data.delete_camera(path.id)
    services().database.purge(data.user_id)
    return {}


class PictureQuery(BaseModel):
    after: float | None = Field(default=None, description="The X-Time of the last picture that you got.")
    teaching: bool = Field(default=False, description="While this is sent, the camera's gestures don't fire.")


@blueprint.get("/cameras/<int:id>/picture", responses={200: BINARY | {"description": "A JPEG."}, 204: None})
@takes_own_turn
def show_picture(path: ById, query: PictureQuery) -> Response:
    """Get a camera's next picture, if one comes within a second. The header X-Time has its time in seconds."""
    with reading() as data:
        data.camera(path.id)  # raises unless the camera is this user's
    require_proof()
    with services().request_queues.turn(user_id(), "picture", path.id):
        picture = services().pictures.next(path.id, query.after, query.teaching, PICTURE_WITHIN_S)
    if not picture:
        return Response(status=204)
    return Response(picture.jpeg, mimetype="image/jpeg", headers={"X-Time": repr(picture.time)})
