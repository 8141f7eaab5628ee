"""The health check. With Redis, each worker leaves its figures there, and any of them can add them up."""

import json
import secrets
from collections import Counter
from typing import TYPE_CHECKING, Any

from sqlalchemy import select

from spotting.errors import InputError
from webapp.live.connections import Connections
from webapp.storage.database import Database, StorageError
from webapp.storage.models import User

if TYPE_CHECKING:
    from redis import Redis

PREFIX = "handspot:worker:"  # of the Redis key at which a worker leaves its figures
FORGOTTEN_AFTER_S = 4  # how long they stay there, so that a worker that has died is no longer counted
REDIS_TIMEOUT_S = 2


def open_redis(url: str) -> "Redis":
    try:
        from redis import Redis

        return Redis.from_url(url, socket_connect_timeout=REDIS_TIMEOUT_S, socket_timeout=REDIS_TIMEOUT_S)
    except ImportError as error:
        raise InputError("Redis needs handspot's extra: install handspot[cluster]") from error
    except ValueError as error:
        raise InputError("--redis must be like redis://HOST:6379") from error


class Health:
    def __init__(self, database: Database, connections: Connections, redis_url: str | None) -> None:
        self._database = database
        self._connections = connections
        self._redis = open_redis(redis_url) if redis_url else None
        self._key = PREFIX + secrets.token_hex(8)

    def report(self) -> None:
        """Leave this worker's figures in Redis. Call this every second."""
        if self._redis:
            self._redis.set(self._key, json.dumps(self._connections.figures()), ex=FORGOTTEN_AFTER_S)

    def check(self) -> tuple[dict[str, Any], int]:
        """Return the body and the HTTP status of the answer to /health.

        A failed Redis still gives 200, since cameras are served without it. Without the database, no new one is.
        """
        figures = Counter(self._connections.figures())
        status = "ok" if self._add_other_workers(figures) else "no redis"
        try:
            with self._database.reading() as session:
                session.execute(select(User.id).limit(1))
        except StorageError:
            return {"status": "no database", **figures}, 503
        if not self._database.is_writable():
            return {"status": "read-only database", **figures}, 503
        return {"status": status, **figures}, 200

    def _add_other_workers(self, figures: Counter[str]) -> bool:
        """Add the other workers' figures to these. Return False if Redis has failed."""
        if self._redis:
            from redis import RedisError

            try:
                all_keys = set(self._redis.scan_iter(f"{PREFIX}*"))
                for key in all_keys - {self._key.encode()}:
                    figures.update(json.loads(self._redis.get(key) or "{}"))
            except RedisError:
                return False
        return True
