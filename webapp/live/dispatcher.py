"""Sends a camera's gestures and hands to their receivers, if its user has armed them."""

import functools
import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace

from webapp.actions.action import Action, Wake
from webapp.actions.event import Event, EventKind, Hand, Hands
from webapp.actions.holds import Repeating, ValueDial
from webapp.actions.program import Program
from webapp.config import Config
from webapp.live.claims import Claims
from webapp.live.firing import Cause, Firing, Source
from webapp.live.interfaces import EventSink, Person, Switch
from webapp.live.queues import Queues
from webapp.live.receivers import Receivers, receivers_of
from webapp.live.sender import ActionSender
from webapp.live.sequences import longest_pause, names_of
from webapp.storage.database import Database
from webapp.storage.models import User
from webapp.storage.outcomes import OutcomeRow
from webapp.storage.user_data import NotFoundError, UserData

CACHED_VOCABULARIES = 200  # how many vocabularies' receivers are kept in memory

Work = Callable[[User, Receivers], None]


class Dispatcher:
    """Decides which receivers get what a trigger hands over, and queues it for the sender.

    Every public method returns at once. Those that take an event post their work to the private method of the same
    name, which runs on a thread of the user's own, in order.
    """

    def __init__(self, database: Database, switch: Switch, event_sink: EventSink, config: Config) -> None:
        self.clock = config.clock
        self.sender = ActionSender(database, switch, event_sink, config)
        self._database = database
        self._switch = switch
        self._event_sink = event_sink
        self._queues = Queues()
        self._claims = Claims(config.data)
        self._receivers = functools.lru_cache(CACHED_VOCABULARIES)(self._read_receivers)
        self._feeds_hands: dict[int, bool] = {}  # whether a user's OSC feed wants the hands, by user id

    def prepare(self, source: Source) -> None:
        """Look up hosts, and connect to the desktop, so that no gesture has to wait for that."""
        self._post(source, functools.partial(self._prepare, source), replaces=("prepare", source.vocabulary))

    def tell(self, firing: Firing, kind: EventKind) -> None:
        """Tell those who hear of every gesture, bound or not: the event stream, the OSC feed and Home Assistant.

        A gesture must be told before it is fired, since this records in its `Sighting` whether the actions were armed.
        """
        self._post(firing.source, functools.partial(self._tell, firing, kind))

    def fire(self, firing: Firing) -> None:
        """Send the actions that are bound to a gesture, a sequence or a held pose, if they are armed."""
        self._post(firing.source, functools.partial(self._fire, firing))

    def show_hands(self, source: Source, hands: list[tuple[Person, Hand]]) -> None:
        """Send one frame's hands to the listeners that want them. Only a camera's newest frame ever waits."""
        cause = Cause(source, None, self.clock())
        self._post(source, functools.partial(self._show_hands, cause, hands), replaces=("hands", source.camera))

    def wants_hands(self, user_id: int) -> bool:
        """Return whether the user's OSC feed or any of their listening programs wants the hands of each frame."""
        return self._feeds_hands.get(user_id) or self._event_sink.wants_hands(user_id)

    def is_woken(self, user_id: int, person: Person) -> bool:
        return self._switch.is_woken(user_id, person)

    def _post(self, source: Source, work: Work, replaces: Hashable = None) -> None:
        """Queue work for the user's thread, where it is given the user and their receivers as they then are."""

        def job() -> None:
            with self._database.reading() as session:
                user = session.get_one(User, source.user_id)
            with suppress(NotFoundError):  # the vocabulary has just been deleted
                work(user, self._receivers(user.id, source.vocabulary, user.revision))

        self._queues.post(source.user_id, job, replaces)

    def _read_receivers(self, user_id: int, vocabulary: str, _revision: int) -> Receivers:
        """Read a vocabulary's receivers. `_revision` is only part of the cache's key, so that any edit renews them."""
        with UserData.reading(self._database, user_id) as data:
            return receivers_of(data, vocabulary)

    def _prepare(self, source: Source, user: User, receivers: Receivers) -> None:
        self._feeds_hands[user.id] = any(feed.hands for feed in receivers.feeds.values())
        for action in receivers.actions():
            if _may_use(source, action) and not self.sender.refusal(action, user):
                self._queues.post((user.id, action.destination), action.prepare, replaces="prepare")

    def _tell(self, firing: Firing, kind: EventKind, user: User, receivers: Receivers) -> None:
        event = replace(self._event(firing, receivers), kind=kind)
        is_wanted = self._is_wanted(firing, user)
        if is_wanted:
            self._broadcast(event, firing, receivers)
            if kind == "gesture":
                self._queue_actions(receivers.home_assistant, event, firing)
        if kind == "gesture":
            [sighting] = firing.sightings
            sighting.switchings = self._switch.switchings(user)
            sighting.was_wanted = is_wanted
            # A wake that is bound to a single gesture never waits for a sequence that the gesture may begin.
            sighting.has_woken = self._deliver_wakes(firing, event, user, receivers)

    def _deliver_wakes(self, firing: Firing, event: Event, user: User, receivers: Receivers) -> bool:
        """Carry out the `Wake` actions that are bound to this firing, and return whether there are any.

        They are not queued, so that the next gesture finds the actions armed.
        """
        wakes = {row: action for row, action in _actions_for(firing, receivers).items() if isinstance(action, Wake)}
        for row, wake in wakes.items():
            self.sender.deliver(user.id, row, wake, event, firing)
        return bool(wakes)

    def _fire(self, firing: Firing, user: User, receivers: Receivers) -> None:
        actions = _actions_for(firing, receivers)
        event = self._event(firing, receivers)
        is_switch_untouched = all(sighting.switchings == self._switch.switchings(user) for sighting in firing.sightings)
        if is_switch_untouched and len(firing.sightings) > 1:  # a single gesture's wakes were delivered by `_tell`
            self._deliver_wakes(firing, event, user, receivers)
        if not self._switch.is_armed(user, firing.person):
            return
        # A held pose need only be armed now. Anything else must have been armed ever since it was made.
        if not firing.hold and not (is_switch_untouched and _was_wanted_throughout(firing)):
            return
        if firing.knob:
            event = replace(event, kind="dial", value=firing.knob.turn(firing.moved))
            if event.value is None:  # the dial is at its end already
                return
            if self._is_wanted(firing, user):
                self._broadcast(event, firing, receivers)
                self._queue_actions(receivers.dial_sensors.get(event.gesture, {}), event, firing)
        without_wakes = {row: action for row, action in actions.items() if not isinstance(action, Wake)}
        self._queue_actions(without_wakes, event, firing)

    def _show_hands(self, cause: Cause, hands: list[tuple[Person, Hand]], user: User, receivers: Receivers) -> None:
        """Send the hands of those who are armed. After a wake, that is only whoever has made it."""
        armed = [(person, hand) for person, hand in hands if self._switch.is_armed(user, person)]
        person = next((person for person, _ in armed), None)  # any armed person will do for the later checks
        if self.sender.reason_to_drop(cause, self._switch.is_armed(user, person)):
            return
        event = Hands(self._wall_time_of(cause), cause.source.camera, [hand for _, hand in armed])
        self._event_sink.on_event(event, receivers.tokens)
        for row, feed in receivers.feeds.items():
            if feed.hands:
                job = functools.partial(self.sender.deliver, user.id, row, feed, event, replace(cause, person=person))
                self._queues.post((user.id, feed.destination), job, replaces=(row, event.camera))

    def _broadcast(self, event: Event, firing: Firing, receivers: Receivers) -> None:
        """Send an event to the event stream and the OSC feed."""
        is_for_listeners = bool(receivers.tokens) and self._claim(firing, event, "the event stream")
        self._event_sink.on_event(event, receivers.tokens if is_for_listeners else [])
        self._queue_actions(receivers.feeds, event, firing)

    def _queue_actions(self, actions: Mapping[OutcomeRow, Action], event: Event, firing: Firing) -> None:
        """Queue each action for the sender, on the thread of the action's destination."""
        user_id = firing.source.user_id
        for row, action in actions.items():
            if _may_use(firing.source, action) and self._claim(firing, event, row):
                job = functools.partial(self.sender.deliver, user_id, row, action, event, firing)
                # Steps add up, so none may be lost. Of anything else that comes often, only the newest matters.
                only_newest = isinstance(firing.hold, Repeating | ValueDial) or isinstance(action, Program)
                replaces = (row, event.gesture, event.hand) if only_newest else None
                self._queues.post((user_id, action.destination), job, replaces)

    def _event(self, firing: Firing, receivers: Receivers) -> Event:
        return Event(
            gesture=firing.found.gesture,
            vocabulary=receivers.name or firing.source.unsaved_name,
            score=round(firing.found.score, 3),
            time=self._wall_time_of(firing),
            hand=firing.found.hand,
            side=firing.found.side,
            x=firing.place.real,
            y=firing.place.imag,
            camera=firing.source.camera_name,
            step=firing.step,
        )

    def _wall_time_of(self, cause: Cause) -> float:
        """Return when the cause was seen, in seconds since 1970."""
        return time.time() - (self.clock() - cause.seen_at)

    def _is_wanted(self, firing: Firing, user: User) -> bool:
        return not self.sender.reason_to_drop(firing, self._switch.is_armed(user, firing.person))

    def _claim(self, firing: Firing, event: Event, receiver: object) -> bool:
        """Return whether this camera is to send the event to the receiver, which it is unless another just has."""
        what = firing.source.user_id, event.vocabulary, event.gesture, event.kind, firing.hold, receiver
        return self._claims.claim(what, firing.source.camera, firing.seen_at)


def _was_wanted_throughout(firing: Firing) -> bool:
    """Return whether each of its gestures was made while armed. One that begins a sequence may have woken instead."""
    *earlier, last = firing.sightings
    return last.was_wanted and all(sighting.was_wanted or sighting.has_woken for sighting in earlier)


def _may_use(source: Source, action: Action) -> bool:
    """Return whether this camera may use the permission that the action needs, if it needs one."""
    return action.PERMISSION is None or action.PERMISSION in source.permissions


def _actions_for(firing: Firing, receivers: Receivers) -> dict[OutcomeRow, Action]:
    """Return the bound actions that this firing is for, leaving out those for which a sequence was too slow."""
    actions = receivers.bindings.get(names_of(firing.sightings), {})
    in_time = {row: action for row, action in actions.items() if longest_pause(firing.sightings) <= action.within}
    if firing.hold:
        return {row: action for row, action in in_time.items() if action.hold == firing.hold}
    return {row: action for row, action in in_time.items() if not action.follows_hand}
