"""What the dispatcher needs from its surroundings: a switch that arms it, and someone to tell."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from webapp.actions.event import Event, Hands
from webapp.storage.models import User


class Person(NamedTuple):
    camera: str  # tells the one that sees them from any other
    number: int


class Switch(Protocol):
    """A wake arms only the person who made it. One that is tried from a page has none, and arms everyone."""

    def is_armed(self, user: User, person: Person | None) -> bool: ...

    def is_woken(self, user_id: int, person: Person) -> bool: ...

    def wake(self, user: User, person: Person | None, seconds: float) -> None: ...

    def turns(self, user: User) -> int:
        """How often it has been turned. A gesture that waits is dropped if this changes."""


class Wakes:
    """Who is awake, and until when."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._until: dict[Person | None, float] = {}

    def add(self, person: Person | None, seconds: float) -> None:
        now = self._clock()
        self._until = {other: end for other, end in self._until.items() if end > now} | {person: now + seconds}

    def seconds_left(self, person: Person | None) -> float:
        """Without a person, for whoever has most."""
        ends = [end for other, end in self._until.items() if person is None or other in (None, person)]
        return max(max(ends, default=0) - self._clock(), 0) if ends else 0


class Audience(Protocol):
    def hear_event(self, event: Event | Hands, tokens: Sequence[str]) -> None:
        """For the programs whose tokens have these digests."""

    def hear_outcome(self, user_id: int, what: str, problem: str) -> None:
        """What is so described has been sent, or hasn't."""

    def wants_hands(self, user_id: int) -> bool:
        """Whether any program listens to them. It is asked for every frame."""
