"""What the dispatcher needs from its surroundings: a switch that arms it, and someone to tell."""

from collections.abc import Sequence
from typing import Protocol

from flask_socketio import SocketIO

from webapp.actions.action import Event
from webapp.live.rooms import EVENTS, token_room, user_room
from webapp.storage.models import User


class Switch(Protocol):
    def is_armed(self, user: User) -> bool: ...

    def wake(self, user: User, seconds: float) -> None: ...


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
