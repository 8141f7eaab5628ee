"""What the dispatcher needs from its surroundings: a switch that arms it, and someone to tell."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from flask_socketio import SocketIO

from webapp.actions.action import Event
from webapp.live.rooms import EVENTS, token_room, user_room
from webapp.storage.models import User


class Person(NamedTuple):
    camera: str  # tells the one that sees them from any other
    number: int


class Switch(Protocol):
    """A wake arms only the person who made it. One that is tried from a page has none, and arms everyone."""

    def is_armed(self, user: User, person: Person | None) -> bool: ...

    def is_woken(self, user_id: int, person: Person) -> bool: ...

    def wake(self, user: User, person: Person | None, seconds: float) -> None: ...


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
    def hear_event(self, event: Event, tokens: Sequence[str]) -> None:
        """A gesture, or a dial's value, for the programs whose tokens have these digests."""

    def hear_outcome(self, user_id: int, what: str, problem: str) -> None:
        """What is so described has been sent, or hasn't."""


class Sockets:
    """A user's pages and programs."""

    def __init__(self, socketio: SocketIO) -> None:
        self._socketio = socketio

    def hear_event(self, event: Event, tokens: Sequence[str]) -> None:
        if tokens:
            name = "gesture" if event.value is None else "dial"
            self._socketio.emit(name, event.fields(), to=list(map(token_room, tokens)), namespace=EVENTS)

    def hear_outcome(self, user_id: int, what: str, problem: str) -> None:
        self._socketio.emit("acted", to=user_room(user_id))
