"""The events that actions and listening programs are given."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

PLACEHOLDER = re.compile(r"\{(gesture|vocabulary|score|value|side|x|y|camera)\}")
JSON_FIELDS = ["gesture", "vocabulary", "score", "time", "hand", "side"]  # what every event's JSON has

EventKind = Literal["gesture", "dial", "release"]
ButtonState = Literal["pressed", "held", "released"]


class Step(NamedTuple):
    """How far a hand has just moved something: in pixels, notches of the wheel or presses of a key."""

    across: int = 0  # to the right
    down: int = 0
    button: ButtonState | None = None  # the state of the mouse's left button, if a pinch or a drag works it


@dataclass(frozen=True)
class Event:
    """A gesture has been spotted, a dial has moved, or a pose has been let go."""

    gesture: str
    vocabulary: str
    score: float
    time: float  # seconds since 1970
    value: float | None = None  # from 0 to 1, if the gesture works a dial
    hand: int = 0
    side: str | None = None  # left, right or both
    x: float = 0.5  # the hand's place, as a share of the mirrored picture
    y: float = 0.5
    camera: str = ""  # the camera's name
    kind: EventKind = "gesture"
    step: Step | None = None

    def fields(self) -> dict[str, Any]:
        """Return the event as it is sent in JSON."""
        fields = {name: getattr(self, name) for name in JSON_FIELDS}
        if self.value is not None:
            fields["value"] = self.value
        return fields

    def field(self, name: str) -> Any:
        """Return one field by name. An event that isn't a dial's has the value 1, as a pressed button does."""
        if name == "value" and self.value is None:
            return 1.0
        return getattr(self, name)

    def text(self, name: str) -> str:
        """Return one field as a string, which is empty for None."""
        value = self.field(name)
        return "" if value is None else str(value)

    def fill(self, text: str, escape: Callable[[str], str] = str) -> str:
        """Return the text with this event's fields in place of placeholders such as {gesture}."""
        return PLACEHOLDER.sub(lambda placeholder: escape(self.text(placeholder[1])), text)


@dataclass(frozen=True)
class Hand:
    """One hand, as listening programs are told of it.

    Its x and y, and those of its landmarks, are shares of the mirrored picture. z has the unit of x.
    """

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
    camera: str  # an id that tells several cameras apart, and not the name that an `Event` has
    hands: list[Hand]

    def fields(self) -> dict[str, Any]:
        return {"time": self.time, "camera": self.camera, "hands": [vars(hand) for hand in self.hands]}
