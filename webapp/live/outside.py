"""What the dispatcher needs from its surroundings: a switch that arms it, and someone to tell. These are a server's."""

from collections.abc import Callable, Sequence
from typing import Protocol

from flask_socketio import SocketIO
from sqlalchemy import update
from typing_extensions import TypedDict

from webapp.actions.action import Event
from webapp.live.rooms import EVENTS, token_room, user_room
from webapp.storage.database import Database
from webapp.storage.models import User


class Switch(Protocol):
    def is_armed(self, user: User) -> bool: ...

    def wake(self, user_id: int, seconds: float) -> None: ...


class Audience(Protocol):
    def hear_event(self, event: Event, tokens: Sequence[str]) -> None:
        """A gesture, or a dial's value, for the programs whose tokens have these digests."""

    def hear_outcome(self, user_id: int, what: str, problem: str) -> None:
        """What is so described has been sent, or hasn't."""


class Arming(TypedDict):
    armed: bool
    woken_for: float  # seconds for which a wake gesture has armed the actions


class SavedSwitch:
    """Each user's, which all their pages share."""

    def __init__(self, database: Database, socketio: SocketIO, clock: Callable[[], float]) -> None:
        self._database, self._socketio, self._clock = database, socketio, clock

    def state(self, user: User) -> Arming:
        return {"armed": user.armed, "woken_for": max(user.woken_until - self._clock(), 0)}

    def is_armed(self, user: User) -> bool:
        return user.armed or self._clock() < user.woken_until

    def turn(self, user_id: int, on: bool) -> Arming:
        return self._set(user_id, armed=on, woken_until=0)

    def wake(self, user_id: int, seconds: float) -> None:
        self._set(user_id, woken_until=self._clock() + seconds)

    def _set(self, user_id: int, **fields: object) -> Arming:
        with self._database.writing() as session:
            session.execute(update(User).filter_by(id=user_id).values(fields))
            state = self.state(session.get_one(User, user_id))
        self._socketio.emit("arming", state, to=user_room(user_id))
        return state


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
