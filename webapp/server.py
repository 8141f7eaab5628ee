"""Serves the app to its one owner, with Werkzeug's threaded server, which runs on every platform."""

import logging
import os
import socket
import threading
import webbrowser
from pathlib import Path

import click
import cv2
import numpy as np
from werkzeug.serving import WSGIRequestHandler, make_server

from spotting.errors import InputError
from spotting.methods import METHODS, make_spotter
from spotting.spotter import spot
from spotting.starters import starter
from spotting.tracking import Tracking
from webapp.app import create_app
from webapp.config import Config
from webapp.guard import LOOPBACK_NAMES

SLOW_START_S = 3.0


class Handler(WSGIRequestHandler):
    disable_nagle_algorithm = True  # it holds back each small answer by 40 ms

    def connection_dropped(self, *_: object, **__: object) -> None:
        self.close_connection = True  # or a closed WebSocket's last bytes would be read as another request


def serve(host: str, port: int, data: Path, open_browser: bool) -> None:
    if host not in LOOPBACK_NAMES:
        raise InputError(f"--host {host}: without accounts, handspot serves only this machine")
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its request log would show the token
    app = create_app(Config(data))
    with listen(host, port) as listener:
        warm_up()
        server = make_server(host, port, app, threaded=True, request_handler=Handler, fd=listener.fileno())
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/?token="
    access = app.extensions["access"]
    click.echo(url + access.token)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url + access.single_use_token()], daemon=True).start()
    server.serve_forever()


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"can't listen on port {port}: {cause}; choose another with --port") from error


def warm_up() -> None:
    """Compile the kernels and load the models now, so that the first frame is answered quickly."""
    cv2.setNumThreads(1)  # each camera has a thread already
    notice = threading.Timer(SLOW_START_S, click.echo, ["Compiling, which happens only once…"], {"err": True})
    notice.daemon = True
    notice.start()
    Tracking().make().update(np.zeros((480, 640, 3), np.uint8), 0)
    for method in METHODS:
        spotter = make_spotter(starter("slides"), method)
        list(spot(spotter, starter("slides").takes()[0][2]))
    notice.cancel()
