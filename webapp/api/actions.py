"""Bindings, the switch that arms them, and tokens for the event stream."""

import secrets
import time
from typing import Any

from pydantic import BaseModel, Field, RootModel

from spotting.errors import InputError
from webapp import editing
from webapp.accounts.sessions import user_id
from webapp.actions import AnyAction, parse_action
from webapp.actions.action import Event
from webapp.actions.dispatcher import arming
from webapp.actions.keys import obstacle
from webapp.api.common import ById, Done, Key, Name, done, made, resource
from webapp.context import config, dispatcher, reading, writing
from webapp.library import NotFoundError
from webapp.live.door import digest_of
from webapp.models import Binding, Token
from webapp.wire import Fields, Message

MAX_TOKENS = 20

blueprint = resource("actions")


class ShownBinding(BaseModel):
    id: int
    gesture: str
    enabled: bool
    action: dict[str, Any] = Field(description="Without its password.")
    refusal: str = Field(description="Why it isn't allowed, if it isn't.")
    tried_at: float | None = Field(description="When it last ran, in seconds since 1970.")
    problem: str = Field(description="What went wrong then, if anything.")


@blueprint.get("/vocabularies/<key>/actions", responses={200: RootModel[list[ShownBinding]]})
def list_bindings(path: Key) -> list[dict[str, Any]]:
    """What its gestures are bound to."""
    with reading() as library:
        return [
            ShownBinding(
                id=binding.id,
                gesture=binding.gesture.name,
                enabled=binding.enabled,
                action={name: value for name, value in binding.action.items() if name != "password"},
                refusal=dispatcher().refusal(parse_action(binding.action), library.user),
                tried_at=binding.tried_at,
                problem=binding.problem,
            ).model_dump()
            for binding in library.bindings(path.key)
        ]


class NewBinding(Message):
    gesture: Name
    action: AnyAction


@blueprint.post("/vocabularies/<key>/actions", responses={201: Done})
def add_binding(path: Key, body: NewBinding) -> tuple[dict[str, Any], int]:
    """Bind a gesture to an action."""
    with writing() as library:
        if not (gesture := editing.find_gesture(vocabulary := library.saved(path.key), body.gesture)):
            raise NotFoundError("there is no such gesture")
        gesture.bindings.append(binding := Binding(action=body.action.model_dump(), enabled=True))
        editing.check(vocabulary)
        library.session.flush()
        return made("actions", binding.id)


class BindingChange(Message):
    enabled: bool = True
    deleted: bool = False
    action: Fields = Field(default_factory=dict, description="The fields to change.")


@blueprint.patch("/actions/<int:id>", responses={200: Done})
def change_binding(path: ById, body: BindingChange) -> dict[str, Any]:
    """Change, switch, delete or restore a binding. A change of password can't be undone."""
    with writing() as library:
        binding = library.part(Binding, path.id)
        action = parse_action(binding.action | body.action).model_dump()
        before = editing.change(binding, body.sent() | {"action": action})
        editing.check(binding.vocabulary)
    before["action"] = {name: before["action"].get(name) for name in body.action if name != "password"}
    return done("actions", path.id, before)


class Outcome(BaseModel):
    problem: str = Field(description="Empty if it was sent.")


@blueprint.post("/actions/<int:id>/try", responses={200: Outcome})
def try_binding(path: ById) -> dict[str, Any]:
    """Carry it out once, armed or not."""
    with reading() as library:
        binding = library.part(Binding, path.id)
        action, event = (
            parse_action(binding.action),
            Event(binding.gesture.name, binding.vocabulary.name, 1.0, time.time()),
        )
    return {"problem": dispatcher().deliver(user_id(), path.id, action, event, None)}


class Arming(BaseModel):
    armed: bool
    woken_for: float = Field(description="Seconds for which a wake gesture has armed the actions.")


class Switch(Message):
    on: bool


@blueprint.get("/arming", responses={200: Arming})
def show_arming() -> dict[str, Any]:
    """Whether actions fire."""
    with reading() as library:
        return arming(library.user)


@blueprint.put("/arming", responses={200: Arming})
def set_arming(body: Switch) -> dict[str, Any]:
    """Arm or disarm all actions, and the event stream."""
    return dispatcher().set_arming(user_id(), armed=body.on, woken_until=0)


class Keyboard(BaseModel):
    on: bool
    obstacle: str = Field(description="What keeps this server from sending keys, and what to do about it.")


@blueprint.get("/keys", responses={200: Keyboard})
def show_keys() -> dict[str, Any]:
    """Whether gestures may press keys."""
    return _keyboard()


def _keyboard() -> dict[str, Any]:
    if config().accounts:
        return {"on": False, "obstacle": "A server with accounts never sends keys."}
    with reading() as library:
        return {"on": library.user.keys_allowed, "obstacle": obstacle() if library.user.keys_allowed else ""}


@blueprint.put("/keys", responses={200: Keyboard})
def allow_keys(body: Switch) -> dict[str, Any]:
    """Let gestures press keys, or forbid it."""
    if config().accounts:
        raise InputError("a server with accounts never sends keys")
    with writing() as library:
        library.user.keys_allowed = body.on
    return _keyboard()


class ShownToken(BaseModel):
    id: int
    name: str
    token: str | None = Field(default=None, description="Shown once, when it is made.")


@blueprint.get("/tokens", responses={200: RootModel[list[ShownToken]]})
def list_tokens() -> list[dict[str, Any]]:
    """The programs that may listen to the event stream."""
    with reading() as library:
        return [{"id": token.id, "name": token.name} for token in library.user.tokens]


class NewToken(Message):
    name: Name


@blueprint.post("/tokens", responses={201: ShownToken})
def make_token(body: NewToken) -> tuple[dict[str, Any], int]:
    """Let a program listen. The token admits it to the event stream, and to nothing else."""
    secret = secrets.token_hex(24)
    with writing() as library:
        if len(library.user.tokens) >= MAX_TOKENS:
            raise InputError(f"you can have {MAX_TOKENS} tokens; revoke one first")
        library.user.tokens.append(token := Token(name=body.name, digest=digest_of(secret)))
        library.session.flush()
        return {"id": token.id, "name": token.name, "token": secret}, 201


@blueprint.delete("/tokens/<int:id>")
def revoke_token(path: ById) -> dict[str, Any]:
    """Its program hears nothing more."""
    with writing() as library:
        if not (token := next((token for token in library.user.tokens if token.id == path.id), None)):
            raise NotFoundError("there is no such token")
        library.user.tokens.remove(token)
    return {}
