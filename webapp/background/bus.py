"""Carries messages to the other workers, through Redis. Sending never waits, and what can't go soon is dropped."""

import json
import secrets
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

from webapp.background.health import open_redis
from webapp.background.periodic_tasks import EVERY_S
from webapp.live.firing import MAX_EVENT_AGE_S
from webapp.live.queues import Queues

CHANNEL = "handspot-workers"


class Bus:
    """One worker's end of the Redis channel that all workers share. Without Redis, it does nothing."""

    def __init__(self, redis_url: str | None) -> None:
        self.worker = secrets.token_hex(8)  # this worker's name
        self._redis = open_redis(redis_url) if redis_url else None
        self._queues = Queues()
        self._handlers: dict[str, Callable[..., object]] = {}

    @property
    def has_others(self) -> bool:
        """Whether there may be other workers, which is so whenever there is Redis."""
        return self._redis is not None

    def on(self, topic: str, handler: Callable[..., object]) -> None:
        """Have `handler` called with the arguments of each message that another worker sends on this topic."""
        self._handlers[topic] = handler

    def send(self, topic: str, *arguments: Any, replaces: Hashable = None) -> None:
        """Pass the arguments, as JSON, to the other workers' handlers for the topic.

        Of the waiting messages with the same topic and the same `replaces`, only the newest is sent.
        """
        redis = self._redis
        if not redis:
            return
        from redis import RedisError

        deadline = time.monotonic() + MAX_EVENT_AGE_S

        def publish() -> None:
            if time.monotonic() < deadline:
                with suppress(RedisError):  # the health check reports this
                    redis.publish(CHANNEL, json.dumps([self.worker, topic, arguments]))

        self._queues.post(topic, publish, replaces)

    def listen(self) -> None:
        """Call the handlers for other workers' messages. This blocks until Redis fails, and then raises."""
        if not self._redis:
            return
        with self._redis.pubsub(ignore_subscribe_messages=True) as subscription:
            subscription.subscribe(CHANNEL)
            while True:
                if message := subscription.get_message(timeout=EVERY_S):
                    worker, topic, arguments = json.loads(message["data"])
                    if worker != self.worker:
                        self._handlers[topic](*arguments)
