"""The event stream as server-sent events. Any page may ask for it, since only a token admits to it, never a cookie."""

import json
import secrets
import socket
from collections.abc import Iterator

from flask import Blueprint, Response, request

from webapp.context import services
from webapp.live.connections import Connection, FullError
from webapp.live.listeners import ON_REQUEST, Mailbox
from webapp.live.rooms import EVENTS
from webapp.sockets.admission import UNKNOWN_TOKEN, find_token

HEARTBEAT_S = 1.0  # only writing shows that a client has gone
SILENCE_S = 60  # a client that reads nothing for this long is dropped
SEND_BUFFER_BYTES = 16_384  # so that a slow client isn't fed seconds of old frames
YES = {"", "1", "true", "yes", "on"}
NO = {"0", "false", "no", "off"}

blueprint = Blueprint("server_sent", __name__)


@blueprint.get(EVENTS)
def events() -> Response:
    token = find_token(request.args.get("token", ""))
    if not token:
        return _refuse(UNKNOWN_TOKEN, 401)
    options = {name: request.args[name].lower() for name in ON_REQUEST if name in request.args}
    if not set(options.values()) <= YES | NO:
        return _refuse(f"Ask for {' and '.join(ON_REQUEST)} with 1 or 0.", 400)
    mailbox = Mailbox(name for name, value in options.items() if value in YES)
    connections = services().connections
    sid = secrets.token_hex(10)
    try:
        connections.join(sid, Connection(token.user_id, token.digest, listener=mailbox))
    except FullError as error:
        return _refuse(str(error), 503)
    _limit_socket(request.environ.get("werkzeug.socket") or request.environ.get("gunicorn.socket"))
    response = Response(_lines(mailbox), mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})
    response.call_on_close(lambda: connections.leave(sid))
    return response


@blueprint.after_request
def allow_any_origin(response: Response) -> Response:
    response.headers["Access-Control-Allow-Origin"] = "*"
    response.headers["Access-Control-Allow-Private-Network"] = "true"
    return response


def _refuse(why: str, status: int) -> Response:
    """Return a refusal in the stream's own format, so that a program which only reads its lines shows the reason."""
    return Response(f"data: {json.dumps({'error': why})}\n\n", status, mimetype="text/plain")


def _limit_socket(client: socket.socket | None) -> None:
    if client:
        client.settimeout(SILENCE_S)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)


def _lines(mailbox: Mailbox) -> Iterator[str]:
    """Yield the response's text as notices come, until the token is revoked."""
    yield ": listening\n\n"
    while True:
        notices = mailbox.take(HEARTBEAT_S)
        if notices:
            yield "".join(f"event: {kind}\ndata: {json.dumps(fields)}\n\n" for kind, fields in notices)
        else:
            yield ":\n\n"  # an empty comment, as a heartbeat
        if any(notice.kind == "revoked" for notice in notices):
            return
