"""Whether gestures may press keys, work the mouse and run programs."""

from flask import abort
from pydantic import BaseModel, Field

from spotting.errors import InputError
from webapp.accounts.owner import NO_PROOF
from webapp.actions import desktop
from webapp.actions.permissions import NEVER_WITH_ACCOUNTS, PERMISSIONS, Permission
from webapp.api.common import OnOrOff, api_blueprint
from webapp.context import reading, services, writing

ON_DESKTOP: list[Permission] = ["keys", "mouse"]

blueprint = api_blueprint("permissions")


class ShownPermission(BaseModel):
    on: bool
    obstacle: str = Field(description="What keeps this server from making use of it, and what to do about that.")


def require_proof() -> None:
    """Answer 403 unless the request proves knowledge of the token that was printed at the start, or there are accounts.

    The cookie alone isn't enough, since the browser sends it to every other local server too.
    """
    if _lacks_proof():
        abort(403, NO_PROOF)


def _lacks_proof() -> bool:
    owner = services().owner
    return bool(owner and not owner.is_proven())


def _shown(permission: Permission) -> ShownPermission:
    if services().config.accounts:
        return ShownPermission(on=False, obstacle=NEVER_WITH_ACCOUNTS[permission])
    with reading() as data:
        on = data.user.allows(permission)
    obstacle = ""
    if on and _lacks_proof():
        obstacle = NO_PROOF
    elif on and permission in ON_DESKTOP:
        obstacle = desktop.current().obstacle() or ""
    return ShownPermission(on=on, obstacle=obstacle)


def _set(permission: Permission, on: bool) -> ShownPermission:
    if services().config.accounts:
        raise InputError(NEVER_WITH_ACCOUNTS[permission])
    if on:
        require_proof()
    with writing() as data:
        data.user.allow(permission, on)
        uses_desktop = any(map(data.user.allows, ON_DESKTOP))
    if permission in ON_DESKTOP:
        # A desktop that has refused is asked again only on a new connection.
        should_ask_again = on and desktop.current().is_refused
        if should_ask_again or not uses_desktop:
            desktop.current().disconnect()
    return _shown(permission)


def _add_routes(permission: Permission) -> None:
    """Add the GET and the PUT of one permission."""

    def show() -> ShownPermission:
        return _shown(permission)

    def change(body: OnOrOff) -> ShownPermission:
        return _set(permission, body.on)

    for route, view, summary in [
        (blueprint.get, show, f"Show whether gestures may use {permission}."),
        (blueprint.put, change, f"Let gestures use {permission}, or forbid it."),
    ]:
        view.__name__ += f"_{permission}"  # Flask names an endpoint after its view, and each needs its own
        route(f"/{permission}", responses={200: ShownPermission}, summary=summary)(view)


for _permission in sorted(PERMISSIONS):
    _add_routes(_permission)
