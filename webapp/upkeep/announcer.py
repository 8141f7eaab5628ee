"""Keeps Home Assistant's devices as their vocabularies are, through retained messages at the users' brokers."""

import functools
import math
import time
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from webapp.actions import home_assistant
from webapp.actions.broker import Broker
from webapp.actions.errors import ActionError
from webapp.config import Config
from webapp.live.courier import outcome_of
from webapp.live.outside import Audience
from webapp.live.queues import Queues
from webapp.storage.database import Database
from webapp.storage.models import Announcement, SavedBroker, SavedCamera, SavedGesture, User
from webapp.storage.user_data import UserData
from webapp.upkeep.presence import Presence

RETRY_S = 5.0
RENEW_S = 300.0  # since a broker may lose what it retains when it restarts

Place = tuple[str, int]  # a vocabulary's uid, at the broker with this id


class Messages(NamedTuple):
    """All that a broker is to keep of one device."""

    user_id: int
    place: Place
    broker: Broker
    retained: dict[str, str]  # by topic


class Announcer:
    """Of every user, or of `only` that one."""

    def __init__(self, database: Database, audience: Audience, config: Config, only: int | None = None) -> None:
        self._database = database
        self._audience = audience
        self._config = config
        self._queues = Queues()
        self._query = select(Announcement, User).select_from(Announcement).join(SavedBroker).join(User)
        if only is not None:
            self._query = self._query.where(User.id == only)
        self._wanted: dict[Place, tuple[object, Messages]] = {}  # with the version of the user's data that it is of
        self._due: dict[Place, float] = {}
        self._presences: dict[int, Presence] = {}  # by broker

    def announce(self) -> None:
        """Call it every second or so. It returns at once."""
        with self._database.reading() as session:
            rows = session.execute(self._query).all()
            self._wanted = {(row.uid, row.broker_id): self._messages(session, row, user) for row, user in rows}
        self._due = {place: self._due.get(place, 0) for place in self._wanted}
        for place, (_, messages) in self._wanted.items():
            if time.monotonic() >= self._due[place]:
                self._due[place] = time.monotonic() + RETRY_S
                send = functools.partial(self._send, messages)
                self._queues.post((messages.user_id, messages.broker.destination), send, place)
        self._keep_present()

    def _messages(self, session: Session, row: Announcement, user: User) -> tuple[object, Messages]:
        place = row.uid, row.broker_id
        version = user.revision, [camera.switchings for camera in user.cameras]
        known_version, before = self._wanted.get(place, (None, None))
        if before and known_version == version:
            return version, before
        retained = self._device(UserData(session, user.id), row).retained() if row.fires else {}
        messages = Messages(user.id, place, Broker(**row.broker.fields), retained)
        if messages != before or not row.tried_at:
            self._due[place] = -math.inf
        return version, messages

    def _device(self, data: UserData, row: Announcement) -> home_assistant.Device:
        key = str(row.vocabulary_id)
        names = select(SavedGesture.name).filter_by(vocabulary_id=row.vocabulary_id, deleted_at=None)
        return home_assistant.Device(
            row.uid,
            data.saved(key).name,
            self._availability_topic(row.broker_id),
            gestures=data.session.scalars(names.order_by(SavedGesture.id)).all(),
            dials=data.dials(key),
            cameras={one.id: (one.name, one.armed) for one in data.user.cameras if one.vocabulary == key},
        )

    def _send(self, messages: Messages) -> None:
        user_id, (uid, broker_id), broker, retained = messages
        row = {"uid": uid, "broker_id": broker_id}
        with self._database.reading() as session:
            earlier = session.scalar(select(Announcement.topics).filter_by(**row)) or []
        removals = dict.fromkeys([home_assistant.config_topic(uid), *earlier], "")

        def publish() -> None:
            for topic, payload in (removals | retained).items():
                broker.publish(topic, payload, lambda: None, retain=True)

        problem = self._config.refusal_of(broker.destination) or outcome_of(publish, broker.destination).problem
        if not problem and self._wanted.get(messages.place, (0, None))[1] == messages:
            self._due[messages.place] = time.monotonic() + RENEW_S
        with self._database.writing() as session:
            topics = list(removals | retained if problem else retained)
            session.execute(
                update(Announcement).filter_by(**row).values(problem=problem, tried_at=time.time(), topics=topics)
            )
            if not problem and not retained:
                session.execute(delete(Announcement).filter_by(**row, vocabulary_id=None))
        self._audience.hear_outcome(user_id, f"Home Assistant, through {broker.destination}", problem)

    def _keep_present(self) -> None:
        """At each broker that has a device."""
        wanted = {
            broker_id: messages
            for (_, broker_id), (_, messages) in self._wanted.items()
            if messages.retained and not self._config.refusal_of(messages.broker.destination)
        }
        for broker_id, presence in list(self._presences.items()):
            if broker_id not in wanted or wanted[broker_id].broker != presence.broker:
                self._queues.post(("presence", broker_id), self._presences.pop(broker_id).close)
        for broker_id in wanted.keys() - self._presences.keys():
            switch = functools.partial(self._switch_camera, wanted[broker_id].user_id, broker_id)
            with suppress(ActionError):  # sending the messages tells of it
                topic = self._availability_topic(broker_id)
                self._presences[broker_id] = Presence(wanted[broker_id].broker, topic, switch)

    def _switch_camera(self, user_id: int, broker_id: int, topic: str, on: bool) -> None:
        """Only a camera whose switch has been announced at this broker."""
        _, uid, _, camera_id, *_ = topic.split("/")
        _, messages = self._wanted.get((uid, broker_id), (None, None))
        if messages and topic.removesuffix("/set") in messages.retained:
            with self._database.writing() as session:
                if camera := session.get(SavedCamera, int(camera_id)):
                    camera.arm(on)
            self._audience.hear_outcome(user_id, "a camera", "")

    def _availability_topic(self, broker_id: int) -> str:
        return f"handspot/{self._database.derived(f'availability at {broker_id}')[:12]}/availability"
