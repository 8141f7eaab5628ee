"""The WebSocket under Socket.IO, with bounds on what a client can make it hold.

Engine.IO measures a message only once all of it is in memory, and lets unread messages pile up without end.
It has no public way to change either, so `_Transport` is put in the place of its own.
"""

import contextlib
import socket
import threading
from typing import Any

import simple_websocket
from engineio.async_drivers._websocket_wsgi import SimpleWebSocketWSGI
from engineio.packet import Packet
from flask_socketio import SocketIO

from webapp.live.connections import MAX_SOCKETS
from webapp.live.jpeg import MAX_FRAME_BYTES

MAX_MESSAGE_BYTES = MAX_FRAME_BYTES + 100_000
MAX_UNREAD = 16  # messages; a page has one in flight
MAX_CONNECTIONS = MAX_SOCKETS + 20  # a few more than are admitted, so that the rest can be told why not
SILENCE_S = 60  # Engine.IO pings more often than this
POLICY_VIOLATION = 1008  # a close code of the WebSocket protocol

_connections = threading.BoundedSemaphore(MAX_CONNECTIONS)


class _Socket(simple_websocket.Server):  # type: ignore[misc]
    """A WebSocket that hangs up on a client that falls silent, or sends more than is being read."""

    def handshake(self) -> None:
        self.sock.settimeout(SILENCE_S)
        super().handshake()

    def _handle_events(self) -> bool:
        open_still = super()._handle_events()
        if open_still and len(self.input_buffer) > MAX_UNREAD:
            self.input_buffer.clear()
            self.close(POLICY_VIOLATION, "Too many messages: wait for each answer.")
            return False
        return bool(open_still)

    def close(self, reason: int | None = None, message: str | None = None) -> None:
        with contextlib.suppress(OSError, simple_websocket.ConnectionClosed):  # the client may close first
            super().close(reason, message)
        self.connected = False
        self.event.set()  # the thread that waits for messages needn't wait for the client's goodbye


class _Transport(SimpleWebSocketWSGI):  # type: ignore[misc]
    """Engine.IO's WebSocket transport, with limits on the connections and on the size of a message."""

    def __call__(self, environ: dict[str, Any], _start_response: object) -> None:
        if _connections.acquire(blocking=False):
            try:
                self.ws = _Socket(environ, max_message_size=MAX_MESSAGE_BYTES, receive_bytes=65536)
                self._serve()
            finally:
                _connections.release()
        # How each server is told that there is no response to send.
        if "gunicorn.socket" in environ:
            raise StopIteration
        raise ConnectionError

    def wait(self) -> str | bytes | None:
        """Return the next message. For one that Engine.IO would crash on, return None, which ends the connection."""
        message: str | bytes | None = super().wait()
        try:
            Packet(encoded_packet=message)
        except (ValueError, RecursionError):
            return None
        return message

    def _serve(self) -> None:
        try:
            self.app(self)
        finally:  # the reading thread must be gone before its file descriptor can be given to another connection
            with contextlib.suppress(OSError):
                socket.socket.shutdown(self.ws.sock, socket.SHUT_RDWR)  # below any TLS
            self.ws.thread.join(SILENCE_S)


def install_limits(socketio: SocketIO) -> None:
    """Make this Socket.IO server use the bounded transport."""
    engine = socketio.server.eio
    engine._async = engine._async | {"websocket": _Transport}
