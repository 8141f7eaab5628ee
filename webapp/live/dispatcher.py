"""Turns a camera's detections into actions and events, if its user has armed them."""

import functools
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from sqlalchemy import update

from spotting.spotters.base import Detection
from webapp.actions import home_assistant, hosts
from webapp.actions.action import Action, ActionError, Event, Hold, Remote, Wake
from webapp.actions.broker import Broker
from webapp.actions.keys import Keys
from webapp.config import Config
from webapp.live.claims import Claims
from webapp.live.holding import Knob
from webapp.live.outside import Audience, Person, Switch
from webapp.live.queues import Queues
from webapp.storage.database import Database, StorageError
from webapp.storage.models import Announcement, Binding, User
from webapp.storage.rows import action_of
from webapp.storage.user_data import NotFoundError, UserData

FRESH_S = 1.5  # an event that can't be sent within this time is dropped
RETELL_S = 5.0  # a dial sends many times a second, so the same outcome is stored only so often
NO_KEYS = "A server with accounts never sends keys."

Row = tuple[type[Binding] | type[Announcement], int]  # that an action is sent for


@dataclass(frozen=True)
class Firing:
    user_id: int
    vocabulary: str  # its key, or "" if it isn't saved
    found: Detection
    person: Person
    stopped: threading.Event  # is set once their camera has been
    keys: bool  # whether it may press keys; the slides page is itself the program in front
    seen_at: float  # by the dispatcher's clock
    hold: Hold | None = None  # if it comes of a pose's being held on
    knob: Knob | None = None  # if that is a dial
    moved: float = 0  # the share of its range by which the hand has turned the knob


class Dispatcher:
    def __init__(self, database: Database, switch: Switch, audience: Audience, config: Config) -> None:
        self._database, self._switch, self._audience, self._config = database, switch, audience, config
        self.clock = config.clock
        self._queues = Queues()
        self._claims = Claims(config.data)
        self._told: dict[Row, tuple[float, str]] = {}

    def fire(self, firing: Firing) -> None:
        """Returns at once."""
        if firing.vocabulary:
            self._queues.post(firing.user_id, lambda: self._dispatch(firing))

    def look_up_hosts(self, user_id: int, vocabulary: str) -> None:
        """Those of its actions, so that no gesture has to wait for that. Returns at once."""

        def look_up() -> None:
            with suppress(NotFoundError), UserData.reading(self._database, user_id) as data:
                for action in _actions_of(data, vocabulary).values():
                    if isinstance(action, Remote) and not self.refusal(action, data.user):
                        job = functools.partial(hosts.look_up, action.destination.rpartition(":")[0])
                        self._queues.post((user_id, action.destination), job, replaces="look-up")

        if vocabulary:
            self._queues.post(user_id, look_up, replaces="look-up")

    def is_woken(self, user_id: int, person: Person) -> bool:
        return self._switch.is_woken(user_id, person)

    def refusal(self, action: Action, user: User) -> str | None:
        """Why this user may not have it carried out."""
        if isinstance(action, Keys) and self._config.accounts:
            return NO_KEYS
        if isinstance(action, Keys) and not user.keys_allowed:
            return "Keys are off. Allow them on the Actions page."
        return self._config.refusal_of(action.destination) if isinstance(action, Remote) else None

    def deliver(self, user_id: int, row: Row, action: Action, event: Event, firing: Firing | None) -> str:
        """Carry out one action, and store and announce how it went. Without a firing, it is only being tried."""
        table, row_id = row
        person = firing.person if firing else None

        def confirm() -> User:
            with self._database.reading() as session:
                user = session.get_one(User, user_id)
                saved = cast(Binding | Announcement | None, session.get(table, row_id))
                armed = self._switch.is_armed(user, person) or isinstance(action, Wake)
                if objection := self.refusal(action, user) or (firing and self._objection(firing, armed)):
                    raise ActionError(objection)
                if firing and not (saved and saved.fires):
                    raise ActionError("Dropped, since you had switched it off.")
                return user

        def carry_out() -> None:
            user = confirm()
            if isinstance(action, Wake):
                self._switch.wake(user, person, action.seconds)
            else:
                action.send(event, confirm)

        problem = problem_of(carry_out, action.destination)
        told_at, told = self._told.get(row, (-math.inf, ""))
        if not (firing and firing.hold) or problem != told or self.clock() - told_at > RETELL_S:
            self._told[row] = self.clock(), problem
            with suppress(StorageError), self._database.writing() as session:  # a full disk needn't stop a talk
                session.execute(update(table).filter_by(id=row_id).values(problem=problem, tried_at=time.time()))
            self._audience.hear_outcome(user_id, f"{event.gesture}, to {action.destination}", problem)
        return problem

    def _dispatch(self, firing: Firing) -> None:
        with UserData.reading(self._database, firing.user_id) as data:
            try:
                actions = _actions_for(firing, data)
            except NotFoundError:  # it has just been deleted
                return
            name = data.names()[firing.vocabulary]
            armed = self._switch.is_armed(data.user, firing.person)
            tokens = [token.digest for token in data.user.tokens]
        value = firing.knob.turn(firing.moved) if firing.knob and armed else None
        if firing.knob and value is None:
            return
        found, when = firing.found, time.time() - (self.clock() - firing.seen_at)
        event = Event(found.gesture, name, round(found.score, 3), when, value, found.hand, found.side)
        for row, action in actions.items():
            job = functools.partial(self.deliver, firing.user_id, row, action, event, firing)
            if isinstance(action, Wake):
                job()  # here, so that the next gesture finds the actions armed
            elif armed and (firing.keys or not isinstance(action, Keys)) and self._is_first(firing, row):
                self._queues.post(
                    (firing.user_id, action.destination), job, replaces=(row, found.hand) if firing.hold else None
                )
        is_repeat = firing.hold and not firing.knob
        if not is_repeat and not self._objection(firing, armed):
            is_news = tokens and self._is_first(firing, type(self._audience))
            self._audience.hear_event(event, tokens if is_news else [])

    def _is_first(self, firing: Firing, receiver: object) -> bool:
        """Whether no other camera has just sent this gesture there."""
        what = firing.user_id, firing.vocabulary, firing.found.gesture, firing.hold, receiver
        return self._claims.claim(what, firing.person.camera, firing.seen_at)

    def _objection(self, firing: Firing, armed: bool) -> str | None:
        if not armed or firing.stopped.is_set():
            return "Dropped, since you had disarmed or stopped."
        return "Dropped, since it would have come too late." if self.clock() - firing.seen_at > FRESH_S else None


def _actions_of(data: UserData, vocabulary: str, gesture: str | None = None) -> dict[Row, Action]:
    """Those that are switched on."""
    bindings = data.bindings(vocabulary, gesture)
    actions: dict[Row, Action] = {(Binding, binding.id): action_of(binding) for binding in bindings if binding.fires}
    if shown := data.announcement(vocabulary):
        actions[Announcement, shown.id] = home_assistant.telling(shown.uid, Broker(**shown.broker.fields))
    return actions


def _actions_for(firing: Firing, data: UserData) -> dict[Row, Action]:
    actions = _actions_of(data, firing.vocabulary, firing.found.gesture)
    if firing.hold:
        return {row: action for row, action in actions.items() if action.hold == firing.hold}
    return {row: action for row, action in actions.items() if not action.is_dial}


def problem_of(send: Callable[[], None], destination: str) -> str:
    """What went wrong in sending, if anything."""
    try:
        send()
    except ActionError as error:
        return str(error)
    except (OSError, ValueError) as error:
        return f"{destination} can't be reached: {getattr(error, 'strerror', None) or error}"
    return ""
