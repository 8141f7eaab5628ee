"""The interface of every action."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from webapp.wire import Message

Port = Annotated[int, Field(ge=1, le=65535)]


@dataclass(frozen=True)
class Event:
    gesture: str
    vocabulary: str
    score: float
    time: float  # seconds since 1970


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

    host: str = Field(default="127.0.0.1", pattern=r"^[A-Za-z0-9._:-]{1,253}$")
    port: Port

    @property
    def destination(self) -> str:
        return f"{self.host.lower()}:{self.port}"


class Wake(Action, title="Wake: arm the actions for a while"):
    """Arms the other actions for a while. The dispatcher carries it out itself."""

    SUMMARY = "arms the actions for {seconds:g} s"
    kind: Literal["wake"]
    seconds: float = Field(default=10.0, ge=1, le=3600)
