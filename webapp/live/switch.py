"""The switch that arms a user's actions, which all their pages share."""

import threading
from collections.abc import Callable
from contextlib import suppress

from flask_socketio import SocketIO
from typing_extensions import TypedDict

from webapp.live.interfaces import Person, Wakes
from webapp.live.rooms import user_room
from webapp.storage.database import Database, StorageError
from webapp.storage.models import User
from webapp.storage.user_data import UserData


class Arming(TypedDict):
    armed: bool
    woken_for: float  # seconds for which a wake gesture has armed the actions


class ArmingNews(Arming):
    """The state of the arming switch, as pages are told of it."""

    switchings: int  # how often the switch has been turned, which tells news from what was heard before
    unsaved: bool  # whether it is disarmed though the database, which can't be written, says otherwise


class SavedSwitch:
    """The `Switch` of the pages' cameras, which is stored in the user's row.

    A wake holds only in the worker whose camera saw it. Disarming also holds in its worker at once, and until it can be
    stored.
    """

    def __init__(self, database: Database, socketio: SocketIO, clock: Callable[[], float]) -> None:
        self._database = database
        self._socketio = socketio
        self._clock = clock
        self._wakes: dict[int, tuple[int, Wakes]] = {}  # by user id: (`User.switchings` at the last wake, the wakes)
        self._unsaved: set[int] = set()  # the users who have disarmed here, while the database has yet to say so
        self._storing = threading.Lock()

    def state(self, user: User) -> Arming:
        woken_for = self._wakes_of(user).seconds_left(None)
        return Arming(armed=user.armed and user.id not in self._unsaved, woken_for=woken_for)

    def news(self, user: User) -> ArmingNews:
        return ArmingNews(**self.state(user), switchings=user.switchings, unsaved=user.id in self._unsaved)

    def is_armed(self, user: User, person: Person | None) -> bool:
        return self.state(user)["armed"] or self._wakes_of(user).seconds_left(person) > 0

    def is_woken(self, user_id: int, person: Person) -> bool:
        """Return whether a wake holds for this person, as far as this worker knows without the database."""
        _, wakes = self._wakes.get(user_id, (None, None))
        return wakes is not None and wakes.seconds_left(person) > 0

    def switchings(self, user: User) -> int:
        return user.switchings

    def arm(self, user_id: int) -> Arming:
        with self._storing:
            self._store(user_id, armed=True)
        return self._announce(user_id)

    def disarm(self, user_id: int) -> Arming:
        self.disarm_here(user_id)
        with suppress(StorageError):
            self.store_unsaved()
        return self._announce(user_id)

    def disarm_here(self, user_id: int) -> None:
        """Disarm in this worker at once, and leave the database to `store_unsaved`."""
        self._unsaved.add(user_id)
        self._wakes.pop(user_id, None)

    def store_unsaved(self) -> None:
        """Write to the database each disarming that so far holds only in this worker."""
        with self._storing:
            for user_id in list(self._unsaved):
                self._store(user_id, armed=False)

    def wake(self, user: User, person: Person | None, seconds: float) -> None:
        wakes = self._wakes_of(user)
        wakes.add(person, seconds)
        self._wakes[user.id] = user.switchings, wakes
        self._announce(user.id)

    def _wakes_of(self, user: User) -> Wakes:
        """Return the user's wakes that still count. A turn of the switch, on any worker, ends them all."""
        switchings, wakes = self._wakes.get(user.id, (None, None))
        if wakes is not None and switchings == user.switchings:
            return wakes
        return Wakes(self._clock)

    def _store(self, user_id: int, armed: bool) -> None:
        with UserData.writing_status(self._database, user_id) as data:
            data.set_armed(armed)
        self._unsaved.discard(user_id)

    def _announce(self, user_id: int) -> Arming:
        """Tell the user's pages how the switch stands, and return that state."""
        with self._database.reading() as session:
            user = session.get_one(User, user_id)
        self._socketio.emit("arming", self.news(user), to=user_room(user_id))
        return self.state(user)
