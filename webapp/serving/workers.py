"""Runs the app in gunicorn's threaded workers. They are forked warm, and replaced if they die."""

import os
import signal
import socket
from collections.abc import Callable
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from webapp.app import create_app
from webapp.config import Config
from webapp.context import services
from webapp.live.transport import MAX_CONNECTIONS
from webapp.storage.database import Database

REQUEST_THREADS = 30  # beside the one that each socket holds
STOPS = signal.SIGINT, signal.SIGQUIT, signal.SIGTERM


class Workers(BaseApplication):  # type: ignore[misc]
    def __init__(self, config: Config, listener: socket.socket, url: str, announce: Callable[[], None]) -> None:
        def started(worker: Any) -> None:
            def leave(*_: object) -> None:
                """Sockets never finish by themselves, so a worker leaves at once. Their pages reconnect."""
                for stop in STOPS:  # Ctrl+C sends one, and gunicorn another
                    signal.signal(stop, signal.SIG_IGN)
                services(worker.wsgi).close()
                os._exit(0)

            for stop in STOPS:
                signal.signal(stop, leave)
            if worker.age == config.workers:  # the last of the first ones
                announce()

        self._config = config
        self._url = url
        self._options = {
            "bind": f"fd://{listener.detach()}",
            "worker_class": "gthread",
            "workers": config.workers,
            "threads": MAX_CONNECTIONS + REQUEST_THREADS,
            "post_worker_init": started,
            "on_exit": lambda _: Database(config.data).close() if not config.database_url else None,
            "graceful_timeout": 5,
            "forwarded_allow_ips": "",  # --proxy decides whether those headers count
            "control_socket_disable": True,
            "loglevel": "warning",
        } | dict(zip(["certfile", "keyfile"], map(str, config.certificate or []), strict=False))
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        app = create_app(self._config)
        services(app).start_upkeep(self._url)
        return app
