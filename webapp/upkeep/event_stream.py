"""Brings each event to its user's listeners, on this worker and, through Redis, on the others."""

import json
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from flask_socketio import SocketIO

from webapp.actions.event import Event, Hands
from webapp.live.connections import Connections
from webapp.live.firing import FRESH_S
from webapp.live.listeners import Notice
from webapp.live.queues import Queues
from webapp.live.rooms import user_room
from webapp.upkeep.chores import EVERY_S
from webapp.upkeep.health import open_redis

CHANNEL = "handspot-events"
WANTED_FOR_S = 3 * EVERY_S  # after another worker has last said that someone there listens to hands


class EventStream:
    """It is the server's `Audience`."""

    def __init__(self, socketio: SocketIO, connections: Connections, redis_url: str | None) -> None:
        self._socketio = socketio
        self._connections = connections
        self._redis = open_redis(redis_url) if redis_url else None
        self._worker = secrets.token_hex(8)
        self._queues = Queues()
        self._wanted_until: dict[int, float] = {}  # by user

    def hear_event(self, event: Event | Hands, tokens: Sequence[str]) -> None:
        if tokens:
            self.publish(Notice(event.kind, event.fields()), tokens)

    def hear_outcome(self, user_id: int, what: str, problem: str) -> None:
        self._socketio.emit("acted", to=user_room(user_id))

    def wants_hands(self, user_id: int) -> bool:
        return user_id in self._wanting_hands() or time.monotonic() < self._wanted_until.get(user_id, 0)

    def publish(self, notice: Notice, tokens: Sequence[str]) -> None:
        self._tell(notice, tokens)
        self._pass_on({"notice": notice, "tokens": tokens}, replaces=tuple(tokens) if notice.kind == "hands" else None)

    def ask_other_workers(self) -> None:
        """For the hands that listeners here want. Call it every second."""
        if users := self._wanting_hands():
            self._pass_on({"wanted": list(users)}, replaces="wanted")

    def hear_other_workers(self) -> None:
        """Until Redis fails."""
        if not self._redis:
            return
        with self._redis.pubsub(ignore_subscribe_messages=True) as subscription:
            subscription.subscribe(CHANNEL)
            while True:
                if message := subscription.get_message(timeout=EVERY_S):
                    self._hear(json.loads(message["data"]))

    def _hear(self, message: dict[str, Any]) -> None:
        if message["worker"] != self._worker:
            self._wanted_until |= dict.fromkeys(message.get("wanted", []), time.monotonic() + WANTED_FOR_S)
            if "notice" in message:
                self._tell(Notice(*message["notice"]), message["tokens"])

    def _tell(self, notice: Notice, tokens: Sequence[str]) -> None:
        for connection in self._connections.by_sid().values():
            if connection.listener and connection.credential in tokens and notice.kind in connection.listener.kinds:
                connection.listener.tell(notice)

    def _wanting_hands(self) -> set[int]:
        connections = self._connections.by_sid().values()
        return {one.user_id for one in connections if one.listener and "hands" in one.listener.kinds}

    def _pass_on(self, message: dict[str, Any], replaces: object) -> None:
        if not (redis := self._redis):
            return
        from redis import RedisError

        def publish(deadline: float = time.monotonic() + FRESH_S) -> None:
            if time.monotonic() < deadline:
                with suppress(RedisError):  # the health check tells of that
                    redis.publish(CHANNEL, json.dumps(message | {"worker": self._worker}))

        self._queues.post(CHANNEL, publish, replaces)
