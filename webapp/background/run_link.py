"""Links commands to a server with the same data folder: `run` feeds its event stream, and `open` asks for its address.

The server listens on a socket or a named pipe, whose address it leaves in that folder. Each end proves to the other
that it knows the database's secret. Every message but ADDRESS_WANTED is answered with whether anyone listens to hands.
"""

import json
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path

from webapp.background.event_stream import EventStream
from webapp.live.firing import MAX_EVENT_AGE_S
from webapp.live.listeners import Notice
from webapp.live.queues import Queues
from webapp.storage.database import Database
from webapp.storage.user_data import OWNER

ADDRESS_FILE = "server-socket"
ADDRESS_WANTED = "address"
CONNECTION_ERRORS = OSError, EOFError, AuthenticationError


def accept_commands(data: Path, database: Database, stream: EventStream, address: Callable[[], str]) -> None:
    """Listen for commands, on threads of their own. `address` returns a URL that admits a browser to this server."""

    def serve(connection: Connection) -> None:
        with connection, suppress(*CONNECTION_ERRORS):
            while True:
                message = json.loads(connection.recv_bytes())
                if isinstance(message, dict):
                    stream.publish(Notice(*message["notice"]), message["tokens"])
                answer = address() if message == ADDRESS_WANTED else stream.wants_hands(OWNER)
                connection.send_bytes(json.dumps(answer).encode())

    def accept() -> None:
        while True:
            with suppress(ConnectionError, EOFError, AuthenticationError):
                threading.Thread(target=serve, args=[listener.accept()], daemon=True).start()

    with suppress(OSError):  # a server on a full disk does without
        listener = Listener(authkey=_key(database))
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        (data / ADDRESS_FILE).touch(0o600)
        (data / ADDRESS_FILE).write_text(str(listener.address), encoding="utf-8")
        threading.Thread(target=accept, daemon=True).start()


def ask_for_address(data: Path, database: Database) -> str | None:
    """Return a URL that admits a browser to the running server, or None if there is no such server."""
    with suppress(*CONNECTION_ERRORS), _connect(data, _key(database)) as connection:
        connection.send_bytes(json.dumps(ADDRESS_WANTED).encode())
        return str(json.loads(connection.recv_bytes()))
    return None


class ServerLink:
    """The end that `handspot run` has. Its methods return at once, and a server that isn't there misses everything."""

    def __init__(self, data: Path, database: Database) -> None:
        self.wants_hands = False
        self._data = data
        self._key = _key(database)
        self._connection: Connection | None = None
        self._queues = Queues()

    def publish(self, notice: Notice, tokens: Sequence[str]) -> None:
        replaces = "hands" if notice.kind == "hands" else None  # only the newest hands are worth sending
        self._post({"notice": notice, "tokens": tokens}, replaces)

    def ask_server(self) -> None:
        """Have `wants_hands` brought up to date. Call this every second."""
        self._post(None, replaces="ask")

    def _post(self, message: object, replaces: str | None) -> None:
        deadline = time.monotonic() + MAX_EVENT_AGE_S
        self._queues.post("server", lambda: self._send(message, deadline), replaces)

    def _send(self, message: object, deadline: float) -> None:
        try:
            if not self._connection:
                self._connection = _connect(self._data, self._key)
            if time.monotonic() < deadline:
                self._connection.send_bytes(json.dumps(message).encode())
                self.wants_hands = json.loads(self._connection.recv_bytes())
        except CONNECTION_ERRORS:
            self._connection = None
            self.wants_hands = False


def _connect(data: Path, key: bytes) -> Connection:
    return Client((data / ADDRESS_FILE).read_text(encoding="utf-8"), authkey=key)


def _key(database: Database) -> bytes:
    return database.derived_secret("handspot run").encode()
