"""Bindings, and the switch that arms them."""

import time
from typing import Any, get_args

from pydantic import BaseModel, Field, RootModel

from spotting.errors import InputError
from webapp.accounts.sessions import user_id
from webapp.actions import ActionKind, AnyAction, parse_action
from webapp.actions.action import Action
from webapp.actions.broker import Broker
from webapp.actions.event import Event
from webapp.actions.holds import ValueDial
from webapp.actions.passwords import drop_password_if_moved
from webapp.actions.permissions import NEVER_WITH_ACCOUNTS
from webapp.actions.ready_made import READY_MADE
from webapp.api.common import ById, Done, Key, OnOrOff, api_blueprint, created, done
from webapp.api.permissions import require_proof
from webapp.context import reading, services, writing
from webapp.live.switch import Arming
from webapp.scheduling import takes_own_turn
from webapp.storage import editing
from webapp.storage.models import Binding, SavedVocabulary, User
from webapp.storage.outcomes import OutcomeRow
from webapp.storage.rows import action_of
from webapp.storage.user_data import NotFoundError, UserData
from webapp.wire import Fields, Id, Message, Name

LAST_FIELDS = {"when": 1, "every": 2, "after": 3, "within": 4}  # the fields that end a form, by their rank

blueprint = api_blueprint("actions")


def _require_proof_for(action: Action) -> None:
    """Demand the owner's proof if the action presses keys, works the mouse or runs a program."""
    if action.PERMISSION:
        require_proof()


def _check_sequence(action: Action, vocabulary: SavedVocabulary) -> None:
    if missing := _missing_gesture(action, vocabulary):
        raise InputError(f"there is no gesture named {missing!r}")


def _missing_gesture(action: Action, vocabulary: SavedVocabulary) -> str | None:
    """Return the first gesture that the action waits for and the vocabulary lacks, if there is one."""
    return next((name for name in action.after if not editing.find_gesture(vocabulary, name)), None)


def _refusal(action: Action, binding: Binding, user: User) -> str:
    """Return why a binding can't fire, or "" if it can."""
    if missing := _missing_gesture(action, binding.vocabulary):
        return f"It waits for “{missing}”, which has been deleted."
    return services().dispatcher.sender.refusal(action, user) or ""


def _broker_fields(data: UserData, broker_id: int | None) -> dict[str, Any]:
    return {} if broker_id is None else data.broker(broker_id).fields


class ShownBinding(BaseModel):
    id: int
    gesture: str
    enabled: bool
    action: dict[str, Any] = Field(description="The action's fields, without its password.")
    has_password: bool
    broker: int | None = Field(description="The id of the saved broker, for an MQTT action.")
    summary: str
    permission: str | None = Field(description="The permission that it needs: keys, mouse or programs.")
    refusal: str = Field(description="Why it isn't allowed, if it isn't.")
    tried_at: float | None = Field(description="When it last ran, in seconds since 1970.")
    problem: str = Field(description="What went wrong then, if anything.")
    report: str = Field(description="The exit status and last output of a program.")


@blueprint.get("/vocabularies/<key>/actions", responses={200: RootModel[list[ShownBinding]]})
def list_bindings(path: Key) -> list[ShownBinding]:
    """List the actions that a vocabulary's gestures are bound to."""
    with reading() as data:
        return [_shown_binding(binding, data.user) for binding in data.bindings(path.key)]


def _shown_binding(binding: Binding, user: User) -> ShownBinding:
    action = action_of(binding)
    return ShownBinding(
        id=binding.id,
        gesture=binding.gesture.name,
        enabled=binding.enabled,
        action=action.model_dump(exclude={"password"}),
        has_password=bool(getattr(action, "password", "")),
        broker=binding.broker_id,
        summary=action.summary,
        permission=action.PERMISSION,
        refusal=_refusal(action, binding, user),
        tried_at=binding.tried_at,
        problem=binding.problem,
        report=binding.report,
    )


@blueprint.get("/action-kinds")
def list_kinds() -> list[dict[str, Any]]:
    """List each kind of action, with the JSON Schema of each field, and the names of those that are a broker's."""
    return list(map(_described, get_args(ActionKind)))


def _described(kind: type[Action]) -> dict[str, Any]:
    schema = kind.model_json_schema()
    name = schema["properties"].pop("kind")["const"]
    field_names = sorted(schema["properties"], key=lambda field_name: LAST_FIELDS.get(field_name, 0))
    fields = [(field_name, schema["properties"][field_name]) for field_name in field_names]
    broker = list(Broker.model_fields) if name == "mqtt" else []
    return {"kind": name, "title": schema["title"], "fields": fields, "broker": broker, "needs_pose": kind.NEEDS_POSE}


class NewBinding(Message):
    gesture: Name
    action: AnyAction
    broker: Id | None = Field(default=None, description="A saved broker's id, in place of an MQTT action's own fields.")


@blueprint.post("/vocabularies/<key>/actions", responses={201: Done})
def add_binding(path: Key, body: NewBinding) -> tuple[Done, int]:
    """Bind a gesture to an action."""
    _require_proof_for(body.action)
    with writing() as data:
        gesture = editing.find_gesture(data.saved(path.key), body.gesture)
        if not gesture:
            raise NotFoundError("there is no such gesture")
        action = parse_action(body.action.model_dump() | _broker_fields(data, body.broker))
        _check_sequence(action, gesture.vocabulary)
        gesture.bindings.append(Binding(action=action.model_dump(), enabled=True))
        return created(gesture.bindings[-1])


class ShownReadyMade(BaseModel):
    name: str
    title: str = Field(description="The name of the vocabulary that it makes.")
    about: str
    afterwards: str = Field(description="What is left to do, once its gestures fire.")


@blueprint.get("/ready-made", responses={200: RootModel[list[ShownReadyMade]]})
def list_ready_made() -> list[ShownReadyMade]:
    """List the set-ups that make a vocabulary together with its bindings."""
    return [ShownReadyMade(name=name, **vars(ready)) for name, ready in READY_MADE.items()]


class ReadyMadeChoice(Message):
    name: str


@blueprint.post("/ready-made", responses={201: Done})
def make_ready_made(body: ReadyMadeChoice) -> tuple[Done, int]:
    """Make the vocabulary and the bindings of a ready-made set-up."""
    ready = READY_MADE.get(body.name)
    if not ready:
        raise NotFoundError("there is no such set-up")
    if services().config.accounts:
        raise InputError(NEVER_WITH_ACCOUNTS[ready.permission])
    require_proof()
    with writing() as data:
        vocabulary = data.create(ready.title, ready.design())
        for gesture in vocabulary.gestures:
            gesture.bindings.append(Binding(action=ready.action(gesture.name).model_dump(), enabled=True))
        return created(vocabulary)


class BindingChange(Message):
    enabled: bool = True
    deleted: bool = False
    action: Fields = Field(default_factory=dict, description="The fields to change.")
    broker: Id | None = Field(default=None, description="The id of another saved broker, for an MQTT action.")


@blueprint.patch("/actions/<int:id>", responses={200: Done})
def change_binding(path: ById, body: BindingChange) -> Done:
    """Change, switch, delete or restore a binding. Another host or port clears its password for good."""
    with writing() as data:
        binding = data.part(Binding, path.id)
        old = action_of(binding)
        at_new_broker = parse_action(old.model_dump() | _broker_fields(data, body.broker))
        edited = parse_action(at_new_broker.model_dump() | body.action)
        action = drop_password_if_moved(at_new_broker, edited, body.action)
        switches = body.model_dump(include=body.model_fields_set & {"enabled", "deleted"})
        before = editing.change(binding, switches)
        if binding.fires or body.action:
            _require_proof_for(action)
        if action.after != old.after:
            _check_sequence(action, binding.vocabulary)
        if action != old:
            editing.change(binding, {"action": action.model_dump(), "tried_at": None, "problem": "", "report": ""})
        before["action"] = old.model_dump(include=body.action.keys() - {"password"})
        if body.broker is not None:
            before["broker"] = binding.broker_id
        return done(binding, before)


class Outcome(BaseModel):
    problem: str = Field(description="What went wrong. It is empty if the action was sent.")
    report: str | None = Field(description="The exit status and last output of a program.")


@blueprint.post("/actions/<int:id>/try", responses={200: Outcome})
@takes_own_turn
def try_binding(path: ById) -> dict[str, Any]:
    """Carry out a binding's action once, whether or not actions are armed."""
    with reading() as data:
        binding = data.part(Binding, path.id)
        action = action_of(binding)
        event = _example_event(binding, action)
    _require_proof_for(action)
    # Each binding has a queue of its own, since trying it costs the server nothing but may take seconds.
    with services().request_queues.turn(user_id(), "trying", path.id):
        outcome = services().dispatcher.sender.deliver(user_id(), OutcomeRow(Binding, path.id), action, event, None)
    return outcome._asdict()


def _example_event(binding: Binding, action: Action) -> Event:
    """Return an event as if the binding's gesture had just been made perfectly, with any dial turned halfway."""
    score = 1.0
    dial_value = 0.5 if isinstance(action.hold, ValueDial) else None
    side = binding.gesture.side or "right"
    return Event(binding.gesture.name, binding.vocabulary.name, score, time.time(), dial_value, side=side)


@blueprint.get("/arming", responses={200: RootModel[Arming]})
def show_arming() -> Arming:
    """Show whether actions are armed."""
    with reading() as data:
        return services().switch.state(data.user)


@blueprint.put("/arming", responses={200: RootModel[Arming]})
def set_arming(body: OnOrOff) -> Arming:
    """Arm or disarm all actions, and the event stream."""
    switch = services().switch
    return switch.arm(user_id()) if body.on else switch.disarm(user_id())
