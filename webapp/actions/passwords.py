"""A password goes only where it was given for."""

from collections.abc import Mapping
from typing import Any, TypeVar

from webapp.actions.broker import Broker
from webapp.actions.webhook import Webhook
from webapp.camera_address import CameraSettings

HasPassword = Broker | Webhook | CameraSettings
Edited = TypeVar("Edited")


def with_password_confined(old: object, new: Edited, changes: Mapping[str, Any]) -> Edited:
    """After a change of host or port, or an end to encryption, it has no password unless the changes give one."""
    if not isinstance(old, HasPassword) or not isinstance(new, HasPassword) or "password" in changes:
        return new
    has_moved = new.destination != old.destination or (old.is_encrypted and not new.is_encrypted)
    return new.model_copy(update={"password": ""}) if has_moved else new  # type: ignore[return-value]
