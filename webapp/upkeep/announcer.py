"""Keeps Home Assistant's entities as their vocabularies are, through retained messages at the users' brokers."""

import functools
import math
import time
from typing import NamedTuple

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from webapp.actions import home_assistant
from webapp.actions.broker import Broker
from webapp.config import Config
from webapp.live.courier import outcome_of
from webapp.live.outside import Audience
from webapp.live.queues import Queues
from webapp.storage.database import Database
from webapp.storage.models import Announcement, SavedBroker, SavedGesture, User

RETRY_S = 5.0
RENEW_S = 300.0  # since a broker may lose what it retains when it restarts

Entity = tuple[str, int]  # a vocabulary's uid, at the broker with this id


class Message(NamedTuple):
    user_id: int
    entity: Entity
    broker: Broker
    payload: str


class Announcer:
    """Of every user, or of `only` that one."""

    def __init__(self, database: Database, audience: Audience, config: Config, only: int | None = None) -> None:
        self._database, self._audience, self._config, self._queues = database, audience, config, Queues()
        self._query = select(Announcement, User).select_from(Announcement).join(SavedBroker).join(User)
        if only is not None:
            self._query = self._query.where(User.id == only)
        self._wanted: dict[Entity, tuple[int, Message]] = {}  # with the revision of the user's data that it is of
        self._due: dict[Entity, float] = {}

    def announce(self) -> None:
        """Call it every second or so. It returns at once."""
        with self._database.reading() as session:
            self._wanted = {
                (row.uid, row.broker_id): (user.revision, self._message(session, row, user))
                for row, user in session.execute(self._query).all()
            }
        self._due = {entity: self._due.get(entity, 0) for entity in self._wanted}
        for entity, (_, message) in self._wanted.items():
            if time.monotonic() >= self._due[entity]:
                self._due[entity] = time.monotonic() + RETRY_S
                send = functools.partial(self._send, message)
                self._queues.post((message.user_id, message.broker.destination), send, entity)

    def _message(self, session: Session, row: Announcement, user: User) -> Message:
        entity = row.uid, row.broker_id
        revision, before = self._wanted.get(entity, (-1, None))
        if before and revision == user.revision:
            return before
        names = select(SavedGesture.name).filter_by(vocabulary_id=row.vocabulary_id, deleted_at=None)
        gestures = session.scalars(names.order_by(SavedGesture.id)).all() if row.fires else []
        payload = home_assistant.config(row.uid, row.vocabulary.name if row.vocabulary else "", gestures)
        message = Message(user.id, entity, Broker(**row.broker.fields), payload)
        if message != before or not row.tried_at:
            self._due[entity] = -math.inf
        return message

    def _send(self, message: Message) -> None:
        user_id, (uid, broker_id), broker, payload = message
        topic = home_assistant.config_topic(uid)
        publish = functools.partial(broker.publish, topic, payload, lambda: None, retain=True)
        problem = self._config.refusal_of(broker.destination) or outcome_of(publish, broker.destination).problem
        if not problem and self._wanted.get(message.entity, (0, None))[1] == message:
            self._due[message.entity] = time.monotonic() + RENEW_S
        with self._database.writing() as session:
            outcome = {"problem": problem, "tried_at": time.time()}
            session.execute(update(Announcement).filter_by(uid=uid, broker_id=broker_id).values(outcome))
            if not problem and not payload:
                session.execute(delete(Announcement).filter_by(uid=uid, broker_id=broker_id, vocabulary_id=None))
        self._audience.hear_outcome(user_id, f"Home Assistant, through {broker.destination}", problem)
