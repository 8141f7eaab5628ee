"""Keeps a saved password from being sent anywhere but where it was given for."""

from collections.abc import Mapping
from typing import Any, TypeVar

from webapp.actions.broker import Broker
from webapp.actions.webhook import Webhook
from webapp.camera_address import CameraSettings

HasPassword = Broker | Webhook | CameraSettings
Edited = TypeVar("Edited")


def drop_password_if_moved(old: object, new: Edited, changes: Mapping[str, Any]) -> Edited:
    """Return `new`, without its password if the edit has changed the host or port or has ended encryption.

    A password that `changes` itself gives is kept.
    """
    if not isinstance(old, HasPassword) or not isinstance(new, HasPassword) or "password" in changes:
        return new
    has_moved = new.destination != old.destination
    has_lost_encryption = old.is_encrypted and not new.is_encrypted
    if has_moved or has_lost_encryption:
        return new.model_copy(update={"password": ""})  # type: ignore[return-value]
    return new
