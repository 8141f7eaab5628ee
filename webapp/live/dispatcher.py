"""Turns a camera's detections into actions and events, if its user has armed them."""

import functools
import threading
from dataclasses import asdict, dataclass

from flask_socketio import SocketIO
from sqlalchemy import update
from typing_extensions import TypedDict

from webapp.actions import parse_action
from webapp.actions.action import Action, ActionError, Event, Remote, Wake
from webapp.actions.keys import Keys
from webapp.config import Config
from webapp.live.queues import Queues
from webapp.live.rooms import EVENTS, token_room, user_room
from webapp.storage.database import Database
from webapp.storage.models import Binding, User
from webapp.storage.user_data import NotFoundError, UserData

FRESH_S = 1.5  # an event that can't be sent within this time is dropped
NO_KEYS = "A server with accounts never sends keys."


@dataclass(frozen=True)
class Firing:
    user_id: int
    vocabulary: str  # its key
    gesture: str
    score: float
    stopped: threading.Event  # its camera
    keys: bool  # whether it may press keys; the slides page is itself the program in front
    time: float


class Arming(TypedDict):
    armed: bool
    woken_for: float  # seconds for which a wake gesture has armed the actions


class Dispatcher:
    def __init__(self, database: Database, socketio: SocketIO, config: Config) -> None:
        self._database, self._socketio, self._config = database, socketio, config
        self._queues, self.clock = Queues(), config.clock

    def fire(self, firing: Firing) -> None:
        """Returns at once."""
        self._queues.post(firing.user_id, lambda: self._dispatch(firing))

    def arming(self, user: User) -> Arming:
        return {"armed": user.armed, "woken_for": max(user.woken_until - self.clock(), 0)}

    def is_armed(self, user: User) -> bool:
        return user.armed or self.clock() < user.woken_until

    def set_arming(self, user_id: int, **fields: object) -> Arming:
        with self._database.writing() as session:
            session.execute(update(User).filter_by(id=user_id).values(fields))
            state = self.arming(session.get_one(User, user_id))
        self._socketio.emit("arming", state, to=user_room(user_id))
        return state

    def refusal(self, action: Action, user: User) -> str | None:
        """Why this user may not have it carried out."""
        if isinstance(action, Keys) and self._config.accounts:
            return NO_KEYS
        if isinstance(action, Keys) and not user.keys_allowed:
            return "Keys are off. Switch on “Allow keys”."
        if isinstance(action, Remote) and not self._config.may_reach(action.destination):
            return f"The administrator hasn't allowed messages to {action.destination}."
        return None

    def deliver(self, user_id: int, binding_id: int, action: Action, event: Event, firing: Firing | None) -> str:
        """Carry out one action, and store and announce how it went. Without a firing, it is only being tried."""

        def confirm() -> None:
            with self._database.reading() as session:
                user = session.get_one(User, user_id)
                armed, binding = self.is_armed(user) or isinstance(action, Wake), session.get(Binding, binding_id)
                if objection := self.refusal(action, user) or (firing and self._objection(firing, armed)):
                    raise ActionError(objection)
                if firing and not (binding and binding.fires):
                    raise ActionError("Dropped, since you had switched it off.")

        try:
            confirm()
            if isinstance(action, Wake):
                self.set_arming(user_id, woken_until=self.clock() + action.seconds)
            else:
                action.send(event, confirm)
            problem = ""
        except ActionError as error:
            problem = str(error)
        except (OSError, ValueError) as error:
            problem = f"{action.destination} can't be reached: {getattr(error, 'strerror', None) or error}"
        with self._database.writing() as session:
            session.execute(update(Binding).filter_by(id=binding_id).values(problem=problem, tried_at=self.clock()))
        self._socketio.emit("acted", to=user_room(user_id))
        return problem

    def _dispatch(self, firing: Firing) -> None:
        with UserData.reading(self._database, firing.user_id) as data:
            try:
                bindings = data.bindings(firing.vocabulary, firing.gesture)
            except NotFoundError:  # it has just been deleted
                return
            actions = {binding.id: parse_action(binding.action) for binding in bindings if binding.fires}
            event = Event(firing.gesture, data.names()[firing.vocabulary], round(firing.score, 3), firing.time)
            armed, rooms = self.is_armed(data.user), [token_room(token.digest) for token in data.user.tokens]
        for binding_id, action in actions.items():
            job = functools.partial(self.deliver, firing.user_id, binding_id, action, event, firing)
            if isinstance(action, Wake):
                job()  # here, so that the next gesture finds the actions armed
            elif armed and (firing.keys or not isinstance(action, Keys)):
                self._queues.post((firing.user_id, action.destination), job)
        if rooms and not self._objection(firing, armed):
            self._socketio.emit("gesture", asdict(event), to=rooms, namespace=EVENTS)

    def _objection(self, firing: Firing, armed: bool) -> str | None:
        if not armed or firing.stopped.is_set():
            return "Dropped, since you had disarmed or stopped."
        return "Dropped, since it would have come too late." if self.clock() - firing.time > FRESH_S else None
