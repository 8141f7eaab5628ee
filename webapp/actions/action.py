"""The interface of every action."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, cast

from pydantic import Field

from webapp.wire import Message, advice

Port = Annotated[int, Field(ge=1, le=65535), advice("a port is a whole number from 1 to 65535, such as 9000")]
Host = Annotated[
    str,
    Field(pattern=r"^[A-Za-z0-9._:-]{1,253}$"),
    advice("a host is a name or a number alone, such as broker.local or 192.168.1.20"),
]
Wait = Annotated[float, Field(ge=1, le=3600), advice("give from 1 to 3600 seconds, such as 10")]
Interval = Annotated[float, Field(ge=0.1, le=10), advice("give from 0.1 to 10 seconds, such as 0.3")]
Dialling = Literal["turning", "across", "up"]
WHEN = {
    "once": "once",
    "held": "again and again, while it is held",
    "turning": "as a dial, while it is held and the hand turns",
    "across": "as a dial, while it is held and moves across",
    "up": "as a dial, while it is held and moves up or down",
}
TIMEOUT_S = 2.0  # for a destination's answer
PLACEHOLDER = re.compile(r"\{(gesture|vocabulary|score|value|side)\}")


@dataclass(frozen=True)
class Event:
    gesture: str
    vocabulary: str
    score: float
    time: float  # seconds since 1970
    value: float | None = None  # a dial's, from 0 to 1
    hand: int = 0
    side: str | None = None  # left, right or both

    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None or name != "value"}

    def field(self, name: str) -> Any:
        """What is no dial has the value 1, as a pressed button does."""
        return self.fields().get(name, 1.0)

    def fill(self, text: str, escape: Callable[[str], str] = str) -> str:
        """With its fields in place of {gesture}, {vocabulary}, {score}, {value} and {side}."""
        return PLACEHOLDER.sub(
            lambda found: escape("" if (value := self.field(found[1])) is None else str(value)), text
        )


class Hold(NamedTuple):
    """What an action wants of a pose that is held."""

    dial: Dialling | None
    every_s: float = 0  # if it is no dial


class ActionError(Exception):
    """Why an action wasn't carried out, for its user to read."""


class Action(Message):
    """The page draws its form from the JSON Schema: the titles, the defaults, and an example as a hint."""

    SUMMARY: ClassVar[str]  # what it does, with its fields in braces

    @property
    def destination(self) -> str:
        """Actions with one destination run in order, and never wait for those with another."""
        return type(self).__name__

    @property
    def hold(self) -> Hold | None:
        return None

    @property
    def is_dial(self) -> bool:
        return bool(self.hold and self.hold.dial)

    def shareable(self) -> dict[str, Any]:
        """Its fields without its secrets. Some brokers take a token as the user name."""
        return self.model_dump(exclude={"username", "password"})

    def send(self, event: Event, confirm: Callable[[], object]) -> None:
        """Carry it out, or raise ActionError or OSError.

        `confirm` raises if the event is no longer wanted. Call it after anything slow, just before sending.
        """
        raise NotImplementedError


def when_field(default: str) -> Any:
    return Field(default=default, title="Send it", json_schema_extra={"titles": dict(WHEN)})


class Repeatable(Action):
    when: str = when_field("once")  # each kind says which it allows
    every: Interval = Field(default=0.3, title="Seconds between repeats")

    @property
    def hold(self) -> Hold | None:
        if self.when == "once":
            return None
        return Hold(None, self.every) if self.when == "held" else Hold(cast(Dialling, self.when))


class Remote(Repeatable):
    """An action that goes over the network. Its destination is HOST:PORT."""


class Server(Message):
    host: Host = "127.0.0.1"
    port: Port

    @property
    def destination(self) -> str:
        return f"{self.host.lower()}:{self.port}"


class Dial(Action, title="Be a dial, for the event stream alone"):
    SUMMARY = "tells the event stream"
    kind: Literal["dial"]
    when: Dialling = when_field("turning")

    @property
    def hold(self) -> Hold:
        return Hold(self.when)

    def send(self, event: Event, confirm: Callable[[], object]) -> None:
        """The event stream hears of every dial."""


class Wake(Action, title="Wake: arm the actions for a while"):
    """Arms the other actions for a while. The dispatcher carries it out itself."""

    SUMMARY = "arms the actions for {seconds:g} s"
    kind: Literal["wake"]
    seconds: Wait = 10.0
