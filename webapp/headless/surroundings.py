"""The switch and the audience that `handspot run` gives its dispatcher."""

from collections.abc import Callable, Sequence

from webapp.actions.event import Event, Hands
from webapp.headless.terminal import Terminal
from webapp.live.listeners import Notice
from webapp.live.outside import Person, Wakes
from webapp.storage.models import User
from webapp.upkeep.run_link import ServerLink


class OwnSwitch:
    """Running is the arming, unless there is a wake gesture. The pages' switch has no say."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.waits_for_waking = True
        self._wakes = Wakes(clock)

    def is_armed(self, user: User, person: Person | None) -> bool:
        return not self.waits_for_waking or self._wakes.seconds_left(person) > 0

    def is_woken(self, user_id: int, person: Person) -> bool:
        return self._wakes.seconds_left(person) > 0

    def wake(self, user: User, person: Person | None, seconds: float) -> None:
        self._wakes.add(person, seconds)

    def turns(self, user: User) -> int:
        return 0


class OwnAudience:
    """The terminal, and the listeners of a server with the same data."""

    def __init__(self, terminal: Terminal, server: ServerLink) -> None:
        self._terminal = terminal
        self._server = server

    def hear_event(self, event: Event | Hands, tokens: Sequence[str]) -> None:
        if isinstance(event, Event) and event.kind == "dial":
            self._terminal.show_dial(event)
        if tokens:
            self._server.publish(Notice(event.kind, event.fields()), tokens)

    def hear_outcome(self, user_id: int, what: str, problem: str) -> None:
        self._terminal.show_outcome(what, problem)

    def wants_hands(self, user_id: int) -> bool:
        return self._server.wants_hands
