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
from webapp.live.dispatcher import problem_of
from webapp.live.outside import Audience
from webapp.live.queues import Queues
from webapp.storage.database import Database
from webapp.storage.models import Announcement, SavedBroker, SavedGesture, User

RETRY_S = 5.0
RENEW_S = 300.0  # since a broker may lose what it retains when it restarts


class Message(NamedTuple):
    user_id: int
    uid: str
    broker: Broker
    payload: str


class Announcer:
    def __init__(self, database: Database, audience: Audience, config: Config) -> None:
        self._database, self._audience, self._config, self._queues = database, audience, config, Queues()
        self._wanted: dict[str, tuple[int, Message]] = {}  # by uid, with the revision of the user's data that it is of
        self._due: dict[str, float] = {}

    def announce(self) -> None:
        """Call it every second or so. It returns at once."""
        with self._database.reading() as session:
            query = select(Announcement, User).select_from(Announcement).join(SavedBroker).join(User)
            rows = session.execute(query).all()
            self._wanted = {row.uid: (user.revision, self._message(session, row, user)) for row, user in rows}
        self._due = {uid: self._due.get(uid, 0) for uid in self._wanted}
        for uid, (_, message) in self._wanted.items():
            if time.monotonic() >= self._due[uid]:
                self._due[uid] = time.monotonic() + RETRY_S
                self._queues.post(
                    (message.user_id, message.broker.destination), functools.partial(self._send, message), uid
                )

    def _message(self, session: Session, row: Announcement, user: User) -> Message:
        revision, before = self._wanted.get(row.uid, (-1, None))
        if before and revision == user.revision:
            return before
        names = select(SavedGesture.name).filter_by(vocabulary_id=row.vocabulary_id, deleted_at=None)
        gestures = session.scalars(names.order_by(SavedGesture.id)).all() if row.fires else []
        payload = home_assistant.config(row.uid, row.vocabulary.name if row.vocabulary else "", gestures)
        if (message := Message(user.id, row.uid, Broker(**row.broker.fields), payload)) != before:
            self._due[row.uid] = -math.inf
        return message

    def _send(self, message: Message) -> None:
        user_id, uid, broker, payload = message
        publish = functools.partial(
            broker.publish, home_assistant.config_topic(uid), payload, lambda: None, retain=True
        )
        problem = self._config.refusal_of(broker.destination) or problem_of(publish, broker.destination)
        if not problem and self._wanted.get(uid, (0, None))[1] == message:
            self._due[uid] = time.monotonic() + RENEW_S
        with self._database.writing() as session:
            outcome = {"problem": problem, "tried_at": self._config.clock()}
            session.execute(update(Announcement).filter_by(uid=uid).values(outcome))
            if not problem and not payload:
                session.execute(delete(Announcement).filter_by(uid=uid, vocabulary_id=None))
        self._audience.hear_outcome(user_id, problem)
