"""Starting the server at login."""

from flask import request
from pydantic import BaseModel, Field

from spotting.errors import InputError
from webapp.api.common import OnOrOff, api_blueprint
from webapp.api.permissions import require_proof
from webapp.autostart import login_entry, set_autostart
from webapp.context import services

blueprint = api_blueprint("autostart")


class Autostart(BaseModel):
    on: bool
    offered: bool = Field(description="Whether it can be switched on, which it can't on a server with accounts.")


@blueprint.get("/autostart", responses={200: Autostart})
def show_autostart() -> Autostart:
    """Show whether handspot starts when its owner logs in."""
    offered = not services().config.accounts
    return Autostart(on=offered and login_entry().exists(), offered=offered)


@blueprint.put("/autostart", responses={200: Autostart})
def change_autostart(body: OnOrOff) -> Autostart:
    """Have handspot started at login, with this data folder and port, or no longer."""
    if services().config.accounts:
        raise InputError("a server with accounts isn't started at anyone's login")
    require_proof()
    set_autostart(body.on, services().config, int(request.environ["SERVER_PORT"]))
    return Autostart(on=body.on, offered=True)
