"""Where the events and outcomes of `handspot run` go."""

from collections.abc import Sequence

from webapp.actions.event import Event, Hands
from webapp.background.run_link import ServerLink
from webapp.headless.terminal import Terminal
from webapp.live.listeners import Notice


class TerminalEventSink:
    """An event sink that tells the terminal, and the listeners of a server with the same data."""

    def __init__(self, terminal: Terminal, server: ServerLink) -> None:
        self._terminal = terminal
        self._server = server

    def on_event(self, event: Event | Hands, tokens: Sequence[str]) -> None:
        if isinstance(event, Event) and event.kind == "dial":
            self._terminal.show_dial(event)
        if tokens:
            self._server.publish(Notice(event.kind, event.fields()), tokens)

    def on_outcome(self, user_id: int, what: str, problem: str) -> None:
        self._terminal.show_outcome(what, problem)

    def wants_hands(self, user_id: int) -> bool:
        return self._server.wants_hands
