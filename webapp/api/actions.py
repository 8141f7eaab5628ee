"""Bindings, the switch that arms them, and tokens for the event stream."""

import time
from typing import Any, get_args

from flask import abort
from pydantic import BaseModel, Field, RootModel

from spotting.errors import InputError
from webapp.accounts import tokens
from webapp.accounts.owner import NO_PROOF
from webapp.accounts.sessions import user_id
from webapp.actions import ActionKind, AnyAction, parse_action
from webapp.actions.action import Event
from webapp.actions.broker import Broker
from webapp.actions.keys import Keys, obstacle
from webapp.actions.passwords import with_password_confined
from webapp.actions.ready_made import READY_MADE
from webapp.api.common import ById, Done, Key, Name, done, made, resource
from webapp.context import reading, services, writing
from webapp.live.dispatcher import NO_KEYS
from webapp.live.switch import Arming
from webapp.sharing import takes_own_turn
from webapp.storage import editing
from webapp.storage.models import Binding
from webapp.storage.rows import action_of
from webapp.storage.user_data import NotFoundError, UserData
from webapp.wire import Fields, Id, Message

blueprint = resource("actions")


def _lacks_proof() -> bool:
    owner = services().owner
    return bool(owner and not owner.is_proven())


def _guard_keys(concerns_keys: bool) -> None:
    if concerns_keys and _lacks_proof():
        abort(403, NO_PROOF)


def _broker_fields(data: UserData, broker_id: int | None) -> dict[str, Any]:
    return {} if broker_id is None else data.broker(broker_id).fields


class ShownBinding(BaseModel):
    id: int
    gesture: str
    enabled: bool
    action: dict[str, Any] = Field(description="Without its password.")
    has_password: bool
    broker: int | None = Field(description="An MQTT action's.")
    summary: str
    refusal: str = Field(description="Why it isn't allowed, if it isn't.")
    tried_at: float | None = Field(description="When it last ran, in seconds since 1970.")
    problem: str = Field(description="What went wrong then, if anything.")


@blueprint.get("/vocabularies/<key>/actions", responses={200: RootModel[list[ShownBinding]]})
def list_bindings(path: Key) -> list[ShownBinding]:
    """What its gestures are bound to."""
    with reading() as data:
        actions = {binding: action_of(binding) for binding in data.bindings(path.key)}
        return [
            ShownBinding(
                **{name: getattr(binding, name) for name in ["id", "enabled", "tried_at", "problem"]},
                gesture=binding.gesture.name,
                action=action.model_dump(exclude={"password"}),
                has_password=bool(getattr(action, "password", "")),
                broker=binding.broker_id,
                summary=action.SUMMARY.format_map(vars(action)),
                refusal=services().dispatcher.refusal(action, data.user) or "",
            )
            for binding, action in actions.items()
        ]


@blueprint.get("/action-kinds")
def list_kinds() -> list[dict[str, Any]]:
    """Each kind of action, with the JSON Schema of each of its fields, and the names of those that are a broker's."""
    schemas = [kind.model_json_schema() for kind in get_args(ActionKind)]
    return [
        {
            "kind": (kind := schema["properties"].pop("kind")["const"]),
            "title": schema["title"],
            "fields": sorted(schema["properties"].items(), key=lambda field: field[0] in ("when", "every")),
            "broker": list(Broker.model_fields) if kind == "mqtt" else [],
        }
        for schema in schemas
    ]


class NewBinding(Message):
    gesture: Name
    action: AnyAction
    broker: Id | None = Field(default=None, description="A saved one, in place of an MQTT action's own fields.")


@blueprint.post("/vocabularies/<key>/actions", responses={201: Done})
def add_binding(path: Key, body: NewBinding) -> tuple[Done, int]:
    """Bind a gesture to an action."""
    _guard_keys(isinstance(body.action, Keys))
    with writing() as data:
        gesture = editing.find_gesture(data.saved(path.key), body.gesture)
        if not gesture:
            raise NotFoundError("there is no such gesture")
        action = parse_action(body.action.model_dump() | _broker_fields(data, body.broker))
        gesture.bindings.append(Binding(action=action.model_dump(), enabled=True))
        return made(gesture.bindings[-1])


class ShownReadyMade(BaseModel):
    name: str
    title: str = Field(description="The name of the vocabulary that it makes.")
    about: str
    afterwards: str = Field(description="What is left to do, once its gestures fire.")


@blueprint.get("/ready-made", responses={200: RootModel[list[ShownReadyMade]]})
def list_ready_made() -> list[ShownReadyMade]:
    """The set-ups that make a vocabulary together with its bindings."""
    return [ShownReadyMade(name=name, **vars(one)) for name, one in READY_MADE.items()]


class Wanted(Message):
    name: str


@blueprint.post("/ready-made", responses={201: Done})
def make_ready_made(body: Wanted) -> tuple[Done, int]:
    """Make one's vocabulary and bindings."""
    if not (ready := READY_MADE.get(body.name)):
        raise NotFoundError("there is no such set-up")
    if services().config.accounts:
        raise InputError(NO_KEYS)
    _guard_keys(True)
    with writing() as data:
        vocabulary = data.create(ready.title, ready.design())
        for gesture in vocabulary.gestures:
            gesture.bindings.append(Binding(action=ready.action(gesture.name).model_dump(), enabled=True))
        return made(vocabulary)


class BindingChange(Message):
    enabled: bool = True
    deleted: bool = False
    action: Fields = Field(default_factory=dict, description="The fields to change.")
    broker: Id | None = Field(default=None, description="Another saved one, for an MQTT action.")


@blueprint.patch("/actions/<int:id>", responses={200: Done})
def change_binding(path: ById, body: BindingChange) -> Done:
    """Change, switch, delete or restore a binding. Another host or port ends its password, which can't be undone."""
    with writing() as data:
        binding = data.part(Binding, path.id)
        old = action_of(binding)
        moved = parse_action(old.model_dump() | _broker_fields(data, body.broker))
        action = with_password_confined(moved, parse_action(moved.model_dump() | body.action), body.action)
        before = editing.change(binding, body.model_dump(include=body.model_fields_set & {"enabled", "deleted"}))
        _guard_keys(isinstance(action, Keys) and (binding.fires or bool(body.action)))
        if action != old:
            binding.action, binding.tried_at, binding.problem = action.model_dump(), None, ""
        before["action"] = old.model_dump(include=body.action.keys() - {"password"})
        if body.broker is not None:
            before["broker"] = binding.broker_id
        return done(binding, before)


class Outcome(BaseModel):
    problem: str = Field(description="Empty if it was sent.")


@blueprint.post("/actions/<int:id>/try", responses={200: Outcome})
@takes_own_turn
def try_binding(path: ById) -> dict[str, Any]:
    """Carry it out once, armed or not."""
    with reading() as data:
        binding = data.part(Binding, path.id)
        action = action_of(binding)
        event = Event(
            binding.gesture.name,
            binding.vocabulary.name,
            1.0,
            time.time(),
            0.5 if action.is_dial else None,
            side=binding.gesture.side or "right",
        )
    _guard_keys(isinstance(action, Keys))
    with services().turns.turn(user_id(), "trying", path.id):  # it costs nothing, but may take seconds
        return {"problem": services().dispatcher.deliver(user_id(), (Binding, path.id), action, event, None)}


class OnOrOff(Message):
    on: bool


@blueprint.get("/arming", responses={200: RootModel[Arming]})
def show_arming() -> Arming:
    """Whether actions fire."""
    with reading() as data:
        return services().switch.state(data.user)


@blueprint.put("/arming", responses={200: RootModel[Arming]})
def set_arming(body: OnOrOff) -> Arming:
    """Arm or disarm all actions, and the event stream."""
    switch = services().switch
    return switch.arm(user_id()) if body.on else switch.disarm(user_id())


class Keyboard(BaseModel):
    on: bool
    obstacle: str = Field(description="What keeps this server from sending keys, and what to do about it.")


@blueprint.get("/keys", responses={200: Keyboard})
def show_keys() -> dict[str, Any]:
    """Whether gestures may press keys."""
    return _keyboard()


def _keyboard() -> dict[str, Any]:
    if services().config.accounts:
        return {"on": False, "obstacle": NO_KEYS}
    with reading() as data:
        on = data.user.keys_allowed
    return {"on": on, "obstacle": (on and (NO_PROOF if _lacks_proof() else obstacle())) or ""}


@blueprint.put("/keys", responses={200: Keyboard})
def allow_keys(body: OnOrOff) -> dict[str, Any]:
    """Let gestures press keys, or forbid it."""
    if services().config.accounts:
        raise InputError(NO_KEYS)
    _guard_keys(body.on)
    with writing() as data:
        data.user.keys_allowed = body.on
    return _keyboard()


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
    return {}
