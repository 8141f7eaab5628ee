"""Turns a camera's detections into actions and events, if its user has armed them."""

import functools
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from flask_socketio import SocketIO
from sqlalchemy import update

from webapp.actions import parse_action
from webapp.actions.action import Action, ActionError, Event, Remote, Wake
from webapp.actions.courier import Courier
from webapp.actions.keys import Keys
from webapp.config import Config
from webapp.database import Database
from webapp.library import Library, NotFoundError
from webapp.models import Binding, User
from webapp.rooms import EVENTS, token_room, user_room

FRESH_S = 1.5  # an event that can't be sent within this time is dropped


@dataclass(frozen=True)
class Firing:
    user_id: int
    vocabulary: str  # its key
    gesture: str
    score: float
    running: Callable[[], bool]  # whether its camera still runs
    keys: bool  # whether it may press keys; the slides page is itself the program in front
    time: float = field(default_factory=time.time)


def arming(user: User) -> dict[str, Any]:
    """What pages show of the switch."""
    return {"armed": user.armed, "woken_for": max(user.woken_until - time.time(), 0)}


class Dispatcher:
    def __init__(self, database: Database, socketio: SocketIO, config: Config) -> None:
        self._database, self._socketio, self._config = database, socketio, config
        self._courier = Courier()

    def fire(self, firing: Firing) -> None:
        """Returns at once."""
        self._courier.post(firing.user_id, lambda: self._dispatch(firing))

    def set_arming(self, user_id: int, **fields: object) -> dict[str, Any]:
        with self._database.writing() as session:
            session.execute(update(User).filter_by(id=user_id).values(fields))
            state = arming(session.get_one(User, user_id))
        self._socketio.emit("arming", state, to=user_room(user_id))
        return state

    def refusal(self, action: Action, user: User) -> str:
        """Why this user may not have it carried out."""
        if isinstance(action, Keys) and self._config.accounts:
            return "A server with accounts never sends keys."
        if isinstance(action, Keys) and not user.keys_allowed:
            return "Keys are off. Switch on “Allow keys”."
        if isinstance(action, Remote) and not self._config.may_reach(action.destination):
            return f"The administrator hasn't allowed messages to {action.destination}."
        return ""

    def deliver(self, user_id: int, binding_id: int, action: Action, event: Event, firing: Firing | None) -> str:
        """Carry out one action, and store and announce how it went. Without a firing, it is only being tried."""

        def confirm() -> None:
            with self._database.reading() as session:
                user = session.get_one(User, user_id)
                if refusal := self.refusal(action, user):
                    raise ActionError(refusal)
                if firing and (objection := _objection(firing, user.acts or isinstance(action, Wake))):
                    raise ActionError(objection)
                if firing and not ((binding := session.get(Binding, binding_id)) and binding.fires):
                    raise ActionError("Dropped, since you had switched it off.")

        try:
            confirm()
            if isinstance(action, Wake):
                self.set_arming(user_id, woken_until=time.time() + action.seconds)
            else:
                action.send(event, confirm)
            problem = ""
        except ActionError as error:
            problem = str(error)
        except (OSError, ValueError) as error:
            problem = f"{action.destination} can't be reached: {getattr(error, 'strerror', None) or error}"
        with self._database.writing() as session:
            session.execute(update(Binding).filter_by(id=binding_id).values(problem=problem, tried_at=time.time()))
        self._socketio.emit("acted", to=user_room(user_id))
        return problem

    def _dispatch(self, firing: Firing) -> None:
        with self._database.reading() as session:
            library = Library(session, firing.user_id)
            try:
                bindings = library.bindings(firing.vocabulary, firing.gesture)
            except NotFoundError:  # it has just been deleted
                return
            actions = {binding.id: parse_action(binding.action) for binding in bindings if binding.fires}
            event = Event(firing.gesture, library.names()[firing.vocabulary], round(firing.score, 3), firing.time)
            armed, rooms = library.user.acts, [token_room(token.digest) for token in library.user.tokens]
        for binding_id, action in actions.items():
            errand = functools.partial(self.deliver, firing.user_id, binding_id, action, event, firing)
            if isinstance(action, Wake):
                errand()  # here, so that the next gesture finds the actions armed
            elif armed and (firing.keys or not isinstance(action, Keys)):
                self._courier.post((firing.user_id, action.destination), errand)
        if rooms and not _objection(firing, armed):
            self._socketio.emit("gesture", asdict(event), to=rooms, namespace=EVENTS)


def _objection(firing: Firing, armed: bool) -> str:
    if not armed or not firing.running():
        return "Dropped, since you had disarmed or stopped."
    return "Dropped, since it would have come too late." if time.time() - firing.time > FRESH_S else ""
