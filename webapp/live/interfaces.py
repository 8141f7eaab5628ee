"""What the dispatcher needs from its surroundings: a switch that arms it, and someone to tell."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from webapp.actions.event import Event, Hands
from webapp.storage.models import User


class Person(NamedTuple):
    camera: str  # the id of the camera that sees them, as in `Source.camera`
    number: int  # among the people whom that camera sees


class Switch(Protocol):
    """Says whether actions are armed, for good or for a while after a wake gesture.

    A wake arms only the person who made it. One that is tried from a page has no person, and arms everyone.
    """

    def is_armed(self, user: User, person: Person | None) -> bool:
        """Return whether this person's gestures fire now. For None, return whether anyone's do."""

    def is_woken(self, user_id: int, person: Person) -> bool:
        """Return whether a wake holds for this person. It is asked for every frame, so it reads no database."""

    def wake(self, user: User, person: Person | None, seconds: float) -> None:
        """Arm the actions for this person for a while."""

    def switchings(self, user: User) -> int:
        """Return how often the switch has been turned. A gesture that waits is dropped if this changes."""


class Wakes:
    """Records for whom a wake gesture has armed the actions, and until when."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._until: dict[Person | None, float] = {}  # the key None stands for everyone

    def add(self, person: Person | None, seconds: float) -> None:
        now = self._clock()
        still_awake = {other: end for other, end in self._until.items() if end > now}
        self._until = still_awake | {person: now + seconds}

    def seconds_left(self, person: Person | None) -> float:
        """Return how long this person stays awake. For None, return the longest time that anyone does."""
        ends = [end for other, end in self._until.items() if person is None or other in (None, person)]
        if not ends:
            return 0
        return max(max(ends) - self._clock(), 0)


class EventSink(Protocol):
    """The sink for events and for the outcomes of actions: listening programs, and the pages or the terminal."""

    def on_event(self, event: Event | Hands, tokens: Sequence[str]) -> None:
        """Pass an event on to the listening programs whose tokens have these digests."""

    def on_outcome(self, user_id: int, what: str, problem: str) -> None:
        """Report how sending went. `what` describes what was sent, and `problem` is empty if all went well."""

    def wants_hands(self, user_id: int) -> bool:
        """Return whether any of the user's programs listens to the hands. It is asked for every frame."""
