"""Serves the app: to one owner with Werkzeug, which runs on every platform, and to many with gunicorn."""

import os
import signal
import socket
import ssl
import sys
import threading
import webbrowser

import click
import cv2
from werkzeug.serving import WSGIRequestHandler, make_server

from spotting.errors import InputError, error_context
from spotting.spotters.registry import METHODS
from spotting.tracking import Tracking
from webapp import collect_garbage_as_usual
from webapp.accounts import people
from webapp.accounts.guard import LOOPBACK_NAMES
from webapp.actions import desktop
from webapp.app import create_app
from webapp.background.compiler import Compiler
from webapp.background.health import open_redis
from webapp.config import Config
from webapp.context import services
from webapp.serving.logs import hide_tokens
from webapp.signals import on_stop
from webapp.storage import all_users
from webapp.storage.database import Database
from webapp.terminal import native_messages_hidden

SWITCH_S = 0.0005  # a camera's thread asks for Python's lock many times a frame, and waits this long each time
# For each host that means "every interface", the address at which a browser on this machine reaches it.
LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}


class Handler(WSGIRequestHandler):
    disable_nagle_algorithm = True  # the algorithm would hold back each small answer by 40 ms
    timeout = 60  # seconds, after which a silent client is dropped

    def connection_dropped(self, *_: object, **__: object) -> None:
        self.close_connection = True  # or a closed WebSocket's last bytes would be read as another request


def serve(config: Config, host: str, port: int, open_browser: bool) -> None:
    """Serve the app until the process is asked to end."""
    tls = load_certificate(config)
    listener = listen(host, port)  # first, so that a start that fails leaves a running server's data alone
    check_redis(config)
    prepare_storage(config)
    load_tracker()
    collect_garbage_as_usual()
    sys.setswitchinterval(SWITCH_S)
    hide_tokens()
    url = _url_of(host, listener, is_https=tls is not None)
    if host not in LOOPBACK_NAMES and not (tls or config.proxy):
        click.echo("Without --certificate or --proxy, passwords travel in clear and cameras won't start.", err=True)

    def announce(printed_query: str = "", opened_query: str = "") -> None:
        click.echo(url + printed_query)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url + opened_query], daemon=True).start()

    if config.accounts and os.name == "posix":
        from webapp.serving.workers import Workers

        compile_all()
        Workers(config, listener, url, announce).run()
        return
    app = create_app(config)
    with listener:
        server = make_server(
            host, port, app, threaded=True, request_handler=Handler, ssl_context=tls, fd=listener.fileno()
        )
    if isinstance(server.socket, ssl.SSLSocket):
        # The handshake is left to each client's own thread, since a slow client would otherwise stall all others.
        server.socket.do_handshake_on_connect = False  # type: ignore[attr-defined]
    services(app).start_background_tasks(url)
    on_stop(signal.default_int_handler)
    if owner := services(app).owner:
        desktop.set_up(config.data)
        announce(f"?token={owner.token}", f"?token={owner.single_use_token()}")
    else:
        announce()
    services(app).compiler.start()
    server.serve_forever()
    services(app).close()
    services(app).database.close()


def _url_of(host: str, listener: socket.socket, is_https: bool) -> str:
    """Return the address that a browser opens. The port is the listener's, since 0 asks for any that is free."""
    scheme = "https" if is_https else "http"
    name = LOOPBACK_OF_WILDCARD.get(host, host)
    if ":" in name:  # an IPv6 address
        name = f"[{name}]"
    _, port, *_ = listener.getsockname()
    return f"{scheme}://{name}:{port}/"


def load_certificate(config: Config) -> ssl.SSLContext | None:
    if not config.certificate:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with error_context(" and ".join(map(str, config.certificate))):
        try:
            context.load_cert_chain(*config.certificate, password="")
        except ssl.SSLError as error:
            raise InputError("not a certificate and its key, both in PEM and without a password") from error
    return context


def prepare_storage(config: Config) -> None:
    """Upgrade the database, and disarm its users unless other machines may be serving them.

    This comes before any worker starts, so that it is done once, and a wrong URL gives one line of error.
    """
    database = Database(config.data, config.database_url)
    with database.writing() as session:
        may_be_one_of_several = config.accounts and config.redis_url
        if not may_be_one_of_several:
            all_users.disarm_everyone(session)
        if config.accounts and not people.everyone(session):
            click.echo("Nobody can sign in yet. Add yourself first: handspot user add NAME", err=True)
    database.close()


def check_redis(config: Config) -> None:
    if config.redis_url:
        with open_redis(config.redis_url) as redis:
            from redis import RedisError

            try:
                redis.ping()
            except RedisError as error:
                raise InputError(f"--redis: {error}") from error


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        advice = "choose another --host or --port, or use `handspot open` if handspot is running already"
        raise InputError(f"can't listen on {host} port {port}: {cause}; {advice}") from error


def load_tracker() -> None:
    """Load the tracker's libraries, so that the first frame is answered quickly and their greeting isn't printed."""
    cv2.setNumThreads(1)  # each camera has a thread already
    with native_messages_hidden():
        Tracking().make()


def compile_all() -> None:
    """Get every method ready. Call this before workers are forked, so that they share the kernels."""
    compiler = Compiler()
    if not all(map(compiler.is_ready, METHODS)):
        click.echo("Compiling, which happens only once…", err=True)
    for method in METHODS:
        compiler.wait(method)
