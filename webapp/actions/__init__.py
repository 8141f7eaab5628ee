"""What a gesture can be bound to. docs/architecture.md says how to add a kind."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from spotting.errors import InputError, first_problem
from webapp.actions.action import Dial, Wake
from webapp.actions.keys import KeyDial, Keys
from webapp.actions.mouse import Click, Scroll, Steer
from webapp.actions.mqtt import Mqtt
from webapp.actions.osc import Osc
from webapp.actions.program import Program
from webapp.actions.webhook import Webhook

ActionKind = Keys | KeyDial | Click | Scroll | Steer | Program | Osc | Mqtt | Webhook | Dial | Wake
AnyAction = Annotated[ActionKind, Field(discriminator="kind")]

_ADAPTER: TypeAdapter[AnyAction] = TypeAdapter(AnyAction)


def parse_action(fields: Mapping[str, Any]) -> AnyAction:
    try:
        return _ADAPTER.validate_python(fields)
    except ValidationError as error:
        raise InputError(f"an action can't be used: {first_problem(error)}") from error
