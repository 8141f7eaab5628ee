"""What an action can do while its pose is held. `webapp.live.holding` follows the hand accordingly."""

from dataclasses import dataclass
from typing import Literal

DialMotion = Literal["turning", "across", "up", "apart"]
SteeringMode = Literal["move", "drag", "scroll"]


@dataclass(frozen=True)
class Repeating:
    """The action is sent again and again, every `every_s` seconds."""

    every_s: float


@dataclass(frozen=True)
class ValueDial:
    """The hand works a dial with a value from 0 to 1."""

    dial: DialMotion


@dataclass(frozen=True)
class Stepping:
    """The hand works a dial without ends, which makes `steps` steps where a `ValueDial` dial goes from 0 to 1."""

    dial: DialMotion
    steps: int


@dataclass(frozen=True)
class Steering:
    """The hand moves the pointer, drags or scrolls."""

    does: SteeringMode
    speed: float = 1.0
    pinches: bool = False  # whether a pinch presses the left button


Hold = Repeating | ValueDial | Stepping | Steering
