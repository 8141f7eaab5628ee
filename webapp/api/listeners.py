"""Those who hear of every gesture: programs with a token for the event stream, and the OSC feed."""

from typing import Any

from pydantic import BaseModel, Field, RootModel

from webapp.accounts import tokens
from webapp.actions.osc import FeedTarget, OscFeed
from webapp.api.common import ById, resource
from webapp.context import reading, services, writing
from webapp.storage.user_data import NotFoundError, UserData
from webapp.wire import Message, Name

blueprint = resource("listeners")


class ShownToken(BaseModel):
    id: int
    name: str
    token: str | None = Field(default=None, description="Shown once, when it is made.")


@blueprint.get("/tokens", responses={200: RootModel[list[ShownToken]]})
def list_tokens() -> list[dict[str, Any]]:
    """The programs that may listen to the event stream."""
    with reading() as data:
        return [{"id": token.id, "name": token.name} for token in data.user.tokens]


class NewToken(Message):
    name: Name


@blueprint.post("/tokens", responses={201: ShownToken})
def make_token(body: NewToken) -> tuple[dict[str, Any], int]:
    """Let a program listen. The token admits it to the event stream, and to nothing else."""
    with writing() as data:
        secret = tokens.issue(data.user, body.name)
        data.session.flush()
        return {"id": data.user.tokens[-1].id, "name": body.name, "token": secret}, 201


@blueprint.delete("/tokens/<int:id>")
def revoke_token(path: ById) -> dict[str, Any]:
    """Its program hears nothing more."""
    with writing() as data:
        token = next((token for token in data.user.tokens if token.id == path.id), None)
        if not token:
            raise NotFoundError("there is no such token")
        data.user.tokens.remove(token)
    services().database.purge(data.user_id)
    services().chores.sweep()
    return {}


class FeedSettings(FeedTarget):
    on: bool = False


class ShownFeed(FeedSettings):
    problem: str = Field(default="", description="Why it isn't allowed, or what went wrong when it last sent.")


@blueprint.get("/osc-feed", responses={200: ShownFeed})
def show_feed() -> ShownFeed:
    """Whether every gesture is sent by OSC, and where."""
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
    if not (feed := data.user.feed):
        return ShownFeed()
    refusal = services().dispatcher.courier.refusal(OscFeed(**feed.fields), data.user)
    return ShownFeed(**feed.fields, on=feed.enabled, problem=(feed.enabled and (refusal or feed.problem)) or "")
