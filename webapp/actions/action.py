"""The interface of every action."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from webapp.wire import Message, advice

Port = Annotated[int, Field(ge=1, le=65535), advice("a port is a whole number from 1 to 65535, such as 9000")]
Host = Annotated[
    str,
    Field(pattern=r"^[A-Za-z0-9._:-]{1,253}$"),
    advice("a host is a name or a number alone, such as broker.local or 192.168.1.20"),
]
Wait = Annotated[float, Field(ge=1, le=3600), advice("give from 1 to 3600 seconds, such as 10")]
PLACEHOLDER = re.compile(r"\{(gesture|vocabulary|score)\}")


@dataclass(frozen=True)
class Event:
    gesture: str
    vocabulary: str
    score: float
    time: float  # seconds since 1970

    def fill(self, text: str, escape: Callable[[str], str] = str) -> str:
        """With its fields in place of {gesture}, {vocabulary} and {score}."""
        return PLACEHOLDER.sub(lambda found: escape(str(getattr(self, found[1]))), text)


class ActionError(Exception):
    """Why an action wasn't carried out, for its user to read."""


class Action(Message):
    """The page draws its form from the JSON Schema: the titles, the defaults, and an example as a hint."""

    SUMMARY: ClassVar[str]  # what it does, with its fields in braces

    @property
    def destination(self) -> str:
        """Actions with one destination run in order, and never wait for those with another."""
        return type(self).__name__

    def send(self, event: Event, confirm: Callable[[], None]) -> None:
        """Carry it out, or raise ActionError or OSError.

        `confirm` raises if the event is no longer wanted. Call it after anything slow, just before sending.
        """
        raise NotImplementedError


class Remote(Action):
    """An action that goes over the network."""

    host: Host = "127.0.0.1"
    port: Port

    @property
    def destination(self) -> str:
        return f"{self.host.lower()}:{self.port}"


class Wake(Action, title="Wake: arm the actions for a while"):
    """Arms the other actions for a while. The dispatcher carries it out itself."""

    SUMMARY = "arms the actions for {seconds:g} s"
    kind: Literal["wake"]
    seconds: Wait = 10.0
