"""The interface of every action."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal, cast

from pydantic import Field

from webapp.actions import hosts
from webapp.actions.event import Event
from webapp.actions.holds import Dialling, Hold, Repeating, Turning
from webapp.actions.permissions import Permission
from webapp.wire import Message, Name, advice

Port = Annotated[int, Field(ge=1, le=65535), advice("a port is a whole number from 1 to 65535, such as 9000")]
Host = Annotated[
    str,
    Field(pattern=r"^[A-Za-z0-9._:-]{1,253}$"),
    advice("a host is a name or a number alone, such as broker.local or 192.168.1.20"),
]
Wait = Annotated[float, Field(ge=1, le=3600), advice("give from 1 to 3600 seconds, such as 10")]
Interval = Annotated[float, Field(ge=0.1, le=10), advice("give from 0.1 to 10 seconds, such as 0.3")]
Patience = Annotated[float, Field(ge=0.5, le=30), advice("give from 0.5 to 30 seconds, such as 3")]
WHEN = {
    "once": "once",
    "held": "again and again, while it is held",
    "turning": "as a dial: hold and turn",
    "across": "as a dial: hold and move across",
    "up": "as a dial: hold and move up",
    "apart": "as a dial: hold and part your hands",
}
TIMEOUT_S = 2.0  # for a destination's answer
MAX_EARLIER = 7  # gestures before the last of a sequence

Confirm = Callable[[], object]
"""Raises if the event is no longer wanted. An action calls it after anything slow, just before it sends."""


class Action(Message):
    """The page draws its form from the JSON Schema: the titles, the defaults, and an example as a hint."""

    SUMMARY: ClassVar[str]  # what it does, with its fields in braces
    PERMISSION: ClassVar[Permission | None] = None  # that it needs
    NEEDS_POSE: ClassVar[bool] = False

    after: list[Name] = Field(
        default=[],
        max_length=MAX_EARLIER,
        title="Only after",
        description="The gestures that the same person must make first, in order.",
        json_schema_extra={"format": "gestures"},
    )
    within: Patience = Field(default=3.0, title="Seconds between them")

    @property
    def summary(self) -> str:
        return self.SUMMARY.format_map(vars(self))

    @property
    def destination(self) -> str:
        """Actions with one destination run in order, and never wait for those with another."""
        return type(self).__name__

    @property
    def hold(self) -> Hold | None:
        return None

    @property
    def follows_hand(self) -> bool:
        """Whether it is sent as the hand moves, and not when the gesture is spotted."""
        return self.hold is not None and not isinstance(self.hold, Repeating)

    def shareable(self) -> dict[str, Any]:
        """Its fields without its secrets. Some brokers take a token as the user name."""
        return self.model_dump(exclude={"username", "password"})

    def prepare(self) -> None:
        """Do what is slow ahead of the first gesture. A failure is told when something is sent."""

    def send(self, event: Event, confirm: Confirm) -> str | None:
        """Carry it out, or raise ActionError or OSError. It may return a report for the user."""
        raise NotImplementedError


def choice_field(default: str, title: str, titles: dict[str, str]) -> Any:
    return Field(default=default, title=title, json_schema_extra={"titles": dict(titles)})


def when_field(default: str) -> Any:
    return choice_field(default, "Send it", WHEN)


class Repeatable(Action):
    when: str = when_field("once")  # each kind says which it allows
    every: Interval = Field(default=0.3, title="Seconds between repeats")

    @property
    def hold(self) -> Hold | None:
        if self.when == "once":
            return None
        return Repeating(self.every) if self.when == "held" else Turning(cast(Dialling, self.when))


class Remote(Repeatable):
    """An action that goes over the network. Its destination is HOST:PORT."""

    def prepare(self) -> None:
        hosts.look_up(self.destination.rpartition(":")[0])


class Server(Message):
    host: Host = "127.0.0.1"
    port: Port

    @property
    def destination(self) -> str:
        return f"{self.host.lower()}:{self.port}"


class Dial(Action, title="Be a dial, for the event stream alone"):
    SUMMARY = "tells the event stream"
    NEEDS_POSE = True
    kind: Literal["dial"]
    when: Dialling = when_field("turning")

    @property
    def hold(self) -> Hold:
        return Turning(self.when)

    def send(self, event: Event, confirm: Confirm) -> None:
        """The event stream hears of every dial."""


class Wake(Action, title="Wake: arm the actions for a while"):
    """Arms the other actions for a while. The courier carries it out itself."""

    SUMMARY = "arms the actions for {seconds:g} s"
    kind: Literal["wake"]
    seconds: Wait = 10.0
