"""Those who hear of every gesture: programs with a token for the event stream, and the OSC feed."""

from typing import Any

from pydantic import BaseModel, Field, RootModel

from webapp.accounts import tokens
from webapp.actions.osc import FeedTarget, OscFeed
from webapp.api.common import ById, api_blueprint
from webapp.context import reading, services, writing
from webapp.storage.user_data import UserData
from webapp.wire import Message, Name

blueprint = api_blueprint("listeners")


class ShownToken(BaseModel):
    id: int
    name: str
    token: str | None = Field(default=None, description="The token itself, which is shown only when it is made.")


@blueprint.get("/tokens", responses={200: RootModel[list[ShownToken]]})
def list_tokens() -> list[dict[str, Any]]:
    """List the tokens with which programs may listen to the event stream."""
    with reading() as data:
        return [{"id": token.id, "name": token.name} for token in data.user.tokens]


class NewToken(Message):
    name: Name


@blueprint.post("/tokens", responses={201: ShownToken})
def make_token(body: NewToken) -> tuple[dict[str, Any], int]:
    """Let a program listen. The token admits it to the event stream, and to nothing else."""
    secret = tokens.new_token()
    with writing() as data:
        token = data.add_token(body.name, tokens.digest_of(secret))
        return {"id": token.id, "name": body.name, "token": secret}, 201


@blueprint.delete("/tokens/<int:id>")
def revoke_token(path: ById) -> dict[str, Any]:
    """Revoke a token, so that its program hears nothing more."""
    with writing() as data:
        data.delete_token(path.id)
    services().database.purge(data.user_id)
    services().periodic_tasks.sweep()  # disconnects the program at once, if it is on this worker
    return {}


class FeedSettings(FeedTarget):
    on: bool = False


class ShownFeed(FeedSettings):
    problem: str = Field(default="", description="Why it isn't allowed, or what went wrong when it last sent.")


@blueprint.get("/osc-feed", responses={200: ShownFeed})
def show_feed() -> ShownFeed:
    """Show whether every gesture is sent by OSC, and where."""
    with reading() as data:
        return _shown_feed(data)


@blueprint.patch("/osc-feed", responses={200: ShownFeed})
def change_feed(body: FeedSettings) -> ShownFeed:
    """Send every gesture by OSC, and perhaps the hands. Only the fields that are sent change."""
    with writing() as data:
        changed = _shown_feed(data).model_copy(update=body.sent())
        data.set_feed(changed.model_dump(include=set(FeedTarget.model_fields)), changed.on)
        return _shown_feed(data)


def _shown_feed(data: UserData) -> ShownFeed:
    feed = data.user.feed
    if not feed:
        return ShownFeed()
    refusal = services().dispatcher.sender.refusal(OscFeed(**feed.fields), data.user)
    problem = ""
    if feed.enabled:
        problem = refusal or feed.problem
    return ShownFeed(**feed.fields, on=feed.enabled, problem=problem)
