"""What an action can want of a pose that is held."""

from dataclasses import dataclass
from typing import Literal

Dialling = Literal["turning", "across", "up", "apart"]
Steered = Literal["move", "drag", "scroll"]


@dataclass(frozen=True)
class Repeating:
    every_s: float


@dataclass(frozen=True)
class Turning:
    """A dial with a value from 0 to 1."""

    dial: Dialling


@dataclass(frozen=True)
class Stepping:
    """A dial without ends, which makes so many steps over the way that takes another from 0 to 1."""

    dial: Dialling
    steps: int


@dataclass(frozen=True)
class Steering:
    does: Steered
    speed: float = 1.0
    pinches: bool = False


Hold = Repeating | Turning | Stepping | Steering
