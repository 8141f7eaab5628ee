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

REQUEST_THREADS = 30  # for ordinary requests, beside the thread that each socket holds
STOPS = signal.SIGINT, signal.SIGQUIT, signal.SIGTERM


class Workers(BaseApplication):  # type: ignore[misc]
    """gunicorn, on a socket that is listening already. It calls `announce` once, when the workers have started."""

    def __init__(self, config: Config, listener: socket.socket, url: str, announce: Callable[[], None]) -> None:
        def on_worker_start(worker: Any) -> None:
            def leave(*_: object) -> None:
                """End the worker at once, since its sockets would never finish by themselves. Their pages reconnect."""
                for stop in STOPS:  # Ctrl+C sends one, and gunicorn another
                    signal.signal(stop, signal.SIG_IGN)
                services(worker.wsgi).close()
                os._exit(0)

            for stop in STOPS:
                signal.signal(stop, leave)
            # gunicorn numbers workers from 1, so this is the last that isn't a replacement.
            if worker.age == config.workers:
                announce()

        def on_exit(_arbiter: object) -> None:
            if not config.database_url:
                Database(config.data).close()  # closing moves SQLite's log into its file

        self._config = config
        self._url = url
        self._options = {
            "bind": f"fd://{listener.detach()}",
            "worker_class": "gthread",
            "workers": config.workers,
            "threads": MAX_CONNECTIONS + REQUEST_THREADS,
            "post_worker_init": on_worker_start,
            "on_exit": on_exit,
            "graceful_timeout": 5,
            "forwarded_allow_ips": "",  # --proxy decides whether those headers count
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        if config.certificate:
            certificate, key = config.certificate
            self._options |= {"certfile": str(certificate), "keyfile": str(key)}
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        app = create_app(self._config)
        services(app).start_background_tasks(self._url)
        return app
