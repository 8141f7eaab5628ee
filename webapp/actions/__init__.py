"""The actions that a gesture can be bound to: keys, the mouse, programs, OSC, MQTT and webhooks.

An action is a pydantic model. Its fields are what the user fills in, and its `send` carries it out. A binding is the
database row that ties an action to a gesture. `webapp.live` decides when an action is sent, and its docstring follows
a camera frame that far. From there a key press takes these steps:

    ActionSender.deliver -> OnDesktop.send -> Keys.act -> Desktop.press, in `desktop/` for the system at hand

To add a kind of action (`mouse.Scroll` and `webhook.Webhook` are examples to follow):

1. Choose its base class. For the keyboard or the mouse, subclass `OnDesktop` and write `act`. Otherwise subclass
   `Repeatable`, or `Remote` if it goes over the network, and write `send`. A `Remote` also needs HOST:PORT as its
   `destination`, which it gets by listing `HostAndPort` as its first base class.
2. Give it a `title=` in its class statement, a `kind: Literal["its_name"]`, a `SUMMARY` and its own fields. The
   page draws its form from these. A `Repeatable` narrows `when` to the choices that it supports, with `when_field`.
   `choice_field` labels other choices, and `error_message` words a refusal. `Event.fill` fills in placeholders.
3. In `send`, call `confirm()` after anything slow and just before acting. Raise `ActionError` with words for the user.
   It runs outside any request, so all that it needs must be in its fields or in the event.
4. Set `PERMISSION` if it acts on this computer; otherwise any account's user could make it act on the server.
   `permissions` says what a new permission takes.
5. Call a secret field `password`, which the API never shows and exports leave out; then give the class an
   `is_encrypted` and add it to `passwords.HasPassword`. Leave any other secret out in `shareable`.
6. Add it to `ActionKind` below. Arming, queueing and export then apply to it, and `serve --allow` to a `Remote`.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from spotting.errors import InputError, first_fault_line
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
    """Return the action of the kind that `fields["kind"]` names. Raise InputError if the fields are invalid."""
    try:
        return _ADAPTER.validate_python(fields)
    except ValidationError as error:
        raise InputError(f"an action can't be used: {first_fault_line(error)}") from error
