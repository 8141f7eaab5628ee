"""What actions and listeners are told."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

PLACEHOLDER = re.compile(r"\{(gesture|vocabulary|score|value|side|x|y|camera)\}")
TOLD = ["gesture", "vocabulary", "score", "time", "hand", "side"]  # the fields of every event's JSON

EventKind = Literal["gesture", "dial", "release"]
ButtonState = Literal["pressed", "held", "released"]


class Step(NamedTuple):
    """How far a hand has just moved something: in pixels, notches of the wheel or presses of a key."""

    across: int = 0  # to the right
    down: int = 0
    button: ButtonState | None = None  # the mouse's left one


@dataclass(frozen=True)
class Event:
    gesture: str
    vocabulary: str
    score: float
    time: float  # seconds since 1970
    value: float | None = None  # a dial's, from 0 to 1
    hand: int = 0
    side: str | None = None  # left, right or both
    x: float = 0.5  # the hand's place, as a share of the mirrored picture
    y: float = 0.5
    camera: str = ""  # its name
    kind: EventKind = "gesture"
    step: Step | None = None

    def fields(self) -> dict[str, Any]:
        dial = {} if self.value is None else {"value": self.value}
        return {name: getattr(self, name) for name in TOLD} | dial

    def field(self, name: str) -> Any:
        """What is no dial has the value 1, as a pressed button does."""
        return 1.0 if name == "value" and self.value is None else getattr(self, name)

    def text(self, name: str) -> str:
        value = self.field(name)
        return "" if value is None else str(value)

    def fill(self, text: str, escape: Callable[[str], str] = str) -> str:
        """The text with this event's fields in place of its placeholders."""
        return PLACEHOLDER.sub(lambda found: escape(self.text(found[1])), text)


@dataclass(frozen=True)
class Hand:
    """Its place and its landmarks' x and y are shares of the mirrored picture. z has the unit of x."""

    hand: int
    side: str | None
    x: float
    y: float
    pinch: float | None  # from 0 to 1. It and the landmarks are None if the tracker doesn't see fingers.
    landmarks: list[list[float]] | None


@dataclass(frozen=True)
class Hands:
    """The hands in one frame."""

    kind: ClassVar = "hands"
    time: float
    camera: str
    hands: list[Hand]

    def fields(self) -> dict[str, Any]:
        return {"time": self.time, "camera": self.camera, "hands": list(map(vars, self.hands))}
