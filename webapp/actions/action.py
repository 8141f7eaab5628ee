"""The base classes of all actions, and the two kinds that send nothing: `Dial` and `Wake`."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from webapp.actions import hosts
from webapp.actions.event import Event
from webapp.actions.holds import DialMotion, Hold, Repeating, ValueDial
from webapp.actions.permissions import Permission
from webapp.wire import Message, Name, error_message

Port = Annotated[int, Field(ge=1, le=65535), error_message("a port is a whole number from 1 to 65535, such as 9000")]
Host = Annotated[
    str,
    Field(pattern=r"^[A-Za-z0-9._:-]{1,253}$"),
    error_message("a host is a name or a number alone, such as broker.local or 192.168.1.20"),
]
WakeSeconds = Annotated[float, Field(ge=1, le=3600), error_message("give from 1 to 3600 seconds, such as 10")]
Interval = Annotated[float, Field(ge=0.1, le=10), error_message("give from 0.1 to 10 seconds, such as 0.3")]
SequenceGap = Annotated[float, Field(ge=0.5, le=30), error_message("give from 0.5 to 30 seconds, such as 3")]
WHEN_TITLES = {
    "once": "once",
    "held": "again and again, while it is held",
    "turning": "as a dial: hold and turn",
    "across": "as a dial: hold and move across",
    "up": "as a dial: hold and move up",
    "apart": "as a dial: hold and part your hands",
}
TIMEOUT_S = 2.0  # how long a destination may take to answer
MAX_EARLIER_GESTURES = 7  # in a sequence, before its last gesture

Confirm = Callable[[], object]
"""Raises if the event is no longer wanted. An action calls it after anything slow, just before it sends."""


class Action(Message):
    """Something that a gesture can be bound to.

    The page draws an action's form from its JSON Schema: the titles, the defaults, and an example as a hint.
    """

    SUMMARY: ClassVar[str]  # says what the action does; braces name the action's own fields, not the event's
    PERMISSION: ClassVar[Permission | None] = None  # what the owner must have allowed, if it acts on this computer
    NEEDS_POSE: ClassVar[bool] = False  # whether the page offers it only for a gesture that can be held

    after: list[Name] = Field(
        default=[],
        max_length=MAX_EARLIER_GESTURES,
        title="Only after",
        description="The gestures that the same person must make first, in order.",
        json_schema_extra={"format": "gestures"},
    )
    within: SequenceGap = Field(default=3.0, title="Seconds between them")

    @property
    def summary(self) -> str:
        return self.SUMMARY.format_map(vars(self))

    @property
    def destination(self) -> str:
        """The name of where the action goes, which is shown to the user and also picks its queue.

        Actions with the same destination run in order, and never wait for those with another.
        """
        return type(self).__name__

    @property
    def hold(self) -> Hold | None:
        """What the action does while its pose is held, or None if it is only sent once."""
        return None

    @property
    def follows_hand(self) -> bool:
        """Whether the action is sent as the hand moves, and not when the gesture is spotted."""
        return self.hold is not None and not isinstance(self.hold, Repeating)

    def shareable(self) -> dict[str, Any]:
        """Return the action's fields without its secrets. Some brokers take a token as the user name."""
        return self.model_dump(exclude={"username", "password"})

    def prepare(self) -> None:
        """Do any slow set-up ahead of the first gesture. A failure is reported only when something is sent."""

    def send(self, event: Event, confirm: Confirm) -> str | None:
        """Carry out the action, and return a report for the user if there is one.

        Raise ActionError with words for the user. OSError and ValueError are shown as "DESTINATION can't be reached".
        """
        raise NotImplementedError


def choice_field(default: str, title: str, titles: dict[str, str]) -> Any:
    """Return a field that the page shows as a drop-down list. `titles` has the label of each value."""
    return Field(default=default, title=title, json_schema_extra={"titles": dict(titles)})


def when_field(default: str) -> Any:
    return choice_field(default, "Send it", WHEN_TITLES)


# The base of the actions that are sent once, again and again while a pose is held, or as a dial.
class Repeatable(Action):
    when: Literal["once", "held", DialMotion] = when_field("once")  # a subclass narrows this to what it supports
    every: Interval = Field(default=0.3, title="Seconds between repeats")

    @property
    def hold(self) -> Hold | None:
        if self.when == "once":
            return None
        if self.when == "held":
            return Repeating(self.every)
        return ValueDial(self.when)


class Remote(Repeatable):
    """An action that goes over the network. Its destination is HOST:PORT."""

    def prepare(self) -> None:
        host, _, _port = self.destination.rpartition(":")
        hosts.prefetch(host)


# The fields of a destination on the network.
class HostAndPort(Message):
    host: Host = "127.0.0.1"
    port: Port

    @property
    def destination(self) -> str:
        return f"{self.host.lower()}:{self.port}"


class Dial(Action, title="Be a dial, for the event stream alone"):
    SUMMARY = "tells the event stream"
    NEEDS_POSE = True
    kind: Literal["dial"]
    when: DialMotion = when_field("turning")

    @property
    def hold(self) -> Hold:
        return ValueDial(self.when)

    def send(self, event: Event, confirm: Confirm) -> None:
        """Do nothing, since the dispatcher tells the event stream of every dial anyway."""


# It has no `send`, because `ActionSender.deliver` carries it out on the arming switch.
class Wake(Action, title="Wake: arm the actions for a while"):
    """Arms the other actions for a while."""

    SUMMARY = "arms the actions for {seconds:g} s"
    kind: Literal["wake"]
    seconds: WakeSeconds = 10.0
