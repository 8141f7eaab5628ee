"""Sends a camera's gestures and hands to their receivers, if its user has armed them.

Every public method returns at once. Each user's work is done in order, on a thread of its own.
"""

import functools
import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace

from webapp.actions.action import Action, Wake
from webapp.actions.event import Event, EventKind, Hand, Hands
from webapp.actions.holds import Repeating, Turning
from webapp.actions.program import Program
from webapp.config import Config
from webapp.live.claims import Claims
from webapp.live.courier import Courier, Row
from webapp.live.firing import Cause, Firing, Source
from webapp.live.outside import Audience, Person, Switch
from webapp.live.queues import Queues
from webapp.live.receivers import Receivers, receivers_of
from webapp.live.sequences import longest_pause, names_of
from webapp.storage.database import Database
from webapp.storage.models import User
from webapp.storage.user_data import NotFoundError, UserData

CACHED = 200  # vocabularies' receivers

Work = Callable[[User, Receivers], None]


class Dispatcher:
    def __init__(self, database: Database, switch: Switch, audience: Audience, config: Config) -> None:
        self.clock = config.clock
        self.courier = Courier(database, switch, audience, config)
        self._database = database
        self._switch = switch
        self._audience = audience
        self._queues = Queues()
        self._claims = Claims(config.data)
        self._receivers = functools.lru_cache(CACHED)(self._read_receivers)
        self._feeds_hands: dict[int, bool] = {}  # by user

    def prepare(self, source: Source) -> None:
        """Look up hosts, and connect to the desktop, so that no gesture has to wait for that."""
        self._post(source, functools.partial(self._prepare, source), replaces=("prepare", source.vocabulary))

    def tell(self, firing: Firing, kind: EventKind) -> None:
        """Those who hear of every gesture: the event stream, the OSC feed and Home Assistant."""
        self._post(firing.source, functools.partial(self._tell, firing, kind))

    def fire(self, firing: Firing) -> None:
        """The bindings."""
        self._post(firing.source, functools.partial(self._fire, firing))

    def show_hands(self, source: Source, hands: list[tuple[Person, Hand]]) -> None:
        """Only a camera's newest frame ever waits."""
        cause = Cause(source, None, self.clock())
        self._post(source, functools.partial(self._show_hands, cause, hands), replaces=("hands", source.camera))

    def wants_hands(self, user_id: int) -> bool:
        return self._feeds_hands.get(user_id) or self._audience.wants_hands(user_id)

    def is_woken(self, user_id: int, person: Person) -> bool:
        return self._switch.is_woken(user_id, person)

    def _post(self, source: Source, work: Work, replaces: Hashable = None) -> None:
        def job() -> None:
            with self._database.reading() as session:
                user = session.get_one(User, source.user_id)
            with suppress(NotFoundError):  # the vocabulary has just been deleted
                work(user, self._receivers(user.id, source.vocabulary, user.revision))

        self._queues.post(source.user_id, job, replaces)

    def _read_receivers(self, user_id: int, vocabulary: str, _revision: int) -> Receivers:
        with UserData.reading(self._database, user_id) as data:
            return receivers_of(data, vocabulary)

    def _prepare(self, source: Source, user: User, receivers: Receivers) -> None:
        self._feeds_hands[user.id] = any(feed.hands for feed in receivers.feeds.values())
        for action in receivers.actions():
            if _may_use(source, action) and not self.courier.refusal(action, user):
                self._queues.post((user.id, action.destination), action.prepare, replaces="prepare")

    def _tell(self, firing: Firing, kind: EventKind, user: User, receivers: Receivers) -> None:
        event = replace(self._event(firing, receivers), kind=kind)
        is_wanted = self._is_wanted(firing, user)
        if is_wanted:
            self._broadcast(event, firing, receivers)
            self._send(receivers.home_assistant if kind == "gesture" else {}, event, firing)
        if kind == "gesture":
            [sighting] = firing.sightings
            sighting.turns = self._switch.turns(user)
            sighting.was_armed = is_wanted
            sighting.has_woken = self._wake(firing, event, user, receivers)  # which never waits for a sequence

    def _wake(self, firing: Firing, event: Event, user: User, receivers: Receivers) -> bool:
        """On this thread, so that the next gesture finds the actions armed."""
        wakes = {row: action for row, action in _actions_for(firing, receivers).items() if isinstance(action, Wake)}
        for row, wake in wakes.items():
            self.courier.deliver(user.id, row, wake, event, firing)
        return bool(wakes)

    def _fire(self, firing: Firing, user: User, receivers: Receivers) -> None:
        actions = _actions_for(firing, receivers)
        event = self._event(firing, receivers)
        is_unswitched = all(sighting.turns == self._switch.turns(user) for sighting in firing.sightings)
        if is_unswitched and len(firing.sightings) > 1:
            self._wake(firing, event, user, receivers)
        *earlier, last = firing.sightings
        was_armed = last.was_armed and all(one.was_armed or one.has_woken for one in earlier)
        if not self._switch.is_armed(user, firing.person) or not (firing.hold or (is_unswitched and was_armed)):
            return
        if firing.knob:
            event = replace(event, kind="dial", value=firing.knob.turn(firing.moved))
            if event.value is None:
                return
            if self._is_wanted(firing, user):
                self._broadcast(event, firing, receivers)
                self._send(receivers.dial_sensors.get(event.gesture, {}), event, firing)
        self._send({row: action for row, action in actions.items() if not isinstance(action, Wake)}, event, firing)

    def _show_hands(self, cause: Cause, hands: list[tuple[Person, Hand]], user: User, receivers: Receivers) -> None:
        """After a wake, only those of whoever has made it."""
        armed = [(person, hand) for person, hand in hands if self._switch.is_armed(user, person)]
        person = armed[0][0] if armed else None
        if self.courier.objection(cause, self._switch.is_armed(user, person)):
            return
        event = Hands(self._time_of(cause), cause.source.camera, [hand for _, hand in armed])
        self._audience.hear_event(event, receivers.tokens)
        for row, feed in receivers.feeds.items():
            if feed.hands:
                job = functools.partial(self.courier.deliver, user.id, row, feed, event, replace(cause, person=person))
                self._queues.post((user.id, feed.destination), job, replaces=(row, event.camera))

    def _broadcast(self, event: Event, firing: Firing, receivers: Receivers) -> None:
        is_news = receivers.tokens and self._is_first(firing, event, "the event stream")
        self._audience.hear_event(event, receivers.tokens if is_news else [])
        self._send(receivers.feeds, event, firing)

    def _send(self, actions: Mapping[Row, Action], event: Event, firing: Firing) -> None:
        user_id = firing.source.user_id
        for row, action in actions.items():
            if _may_use(firing.source, action) and self._is_first(firing, event, row):
                job = functools.partial(self.courier.deliver, user_id, row, action, event, firing)
                # Steps add up, so none may be lost. Of anything else that comes often, only the newest matters.
                is_replaced = isinstance(firing.hold, Repeating | Turning) or isinstance(action, Program)
                self._queues.post(
                    (user_id, action.destination), job, (row, event.gesture, event.hand) if is_replaced else None
                )

    def _event(self, firing: Firing, receivers: Receivers) -> Event:
        return Event(
            gesture=firing.found.gesture,
            vocabulary=receivers.name or firing.source.unsaved_name,
            score=round(firing.found.score, 3),
            time=self._time_of(firing),
            hand=firing.found.hand,
            side=firing.found.side,
            x=firing.place.real,
            y=firing.place.imag,
            camera=firing.source.camera_name,
            step=firing.step,
        )

    def _time_of(self, cause: Cause) -> float:
        return time.time() - (self.clock() - cause.seen_at)

    def _is_wanted(self, firing: Firing, user: User) -> bool:
        return not self.courier.objection(firing, self._switch.is_armed(user, firing.person))

    def _is_first(self, firing: Firing, event: Event, receiver: object) -> bool:
        """Whether no other camera has just sent this gesture there."""
        what = firing.source.user_id, event.vocabulary, event.gesture, event.kind, firing.hold, receiver
        return self._claims.claim(what, firing.source.camera, firing.seen_at)


def _may_use(source: Source, action: Action) -> bool:
    return action.PERMISSION is None or action.PERMISSION in source.permissions


def _actions_for(firing: Firing, receivers: Receivers) -> dict[Row, Action]:
    actions = receivers.bindings.get(names_of(firing.sightings), {})
    in_time = {row: action for row, action in actions.items() if longest_pause(firing.sightings) <= action.within}
    if firing.hold:
        return {row: action for row, action in in_time.items() if action.hold == firing.hold}
    return {row: action for row, action in in_time.items() if not action.follows_hand}
