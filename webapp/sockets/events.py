"""The Socket.IO events. Each answers in its acknowledgement, and a page keeps only one in flight."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

from flask import Flask
from flask_socketio import SocketIO
from pydantic import Field, StrictBytes, ValidationError
from pydantic_core import to_jsonable_python

from spotting.errors import InputError, first_fault_line
from spotting.track import by_frame
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting, Zone
from spotting.vocabulary import Kind
from webapp.actions.permissions import PERMISSIONS, Permission
from webapp.context import reading, services
from webapp.live import transport
from webapp.live.connections import Connection, FullError
from webapp.live.jpeg import MAX_FRAME_BYTES
from webapp.live.lane import MAX_CELLS, Lane, LaneChoice, Tables, cells_in, collect_within_limit
from webapp.live.rooms import EVENTS
from webapp.live.stream import Stream
from webapp.live.trigger import Trigger
from webapp.live.views import Result
from webapp.live.wiring import wiring_of
from webapp.sockets.admission import connect_page, connect_program, sid
from webapp.wire import Hand, Message, Row, Seconds, track_from

MAX_LANES = 2
MAX_BATCH = 500  # samples in one message
CHEAP_EVENTS = {"frame", "stop", "end", "disarm"}  # any other event waits its turn among its user's work

Answer = dict[str, Any]
AnyMessage = TypeVar("AnyMessage", bound=Message)
_handlers: dict[str, Callable[..., Answer]] = {}


def attach_socket(app: Flask, redis_url: str | None) -> SocketIO:
    """Give the app its Socket.IO server, with every handler of this module registered."""
    socketio = SocketIO(
        app,
        async_mode="threading",
        async_handlers=False,  # a page's messages are handled in order
        transports=["websocket"],
        ping_interval=10,
        max_http_buffer_size=transport.MAX_MESSAGE_BYTES,
        cors_allowed_origins=[],  # the guard checks origins
        message_queue=redis_url,
        channel="handspot",
    )
    transport.install_limits(socketio)
    for namespace, connect in [("/", connect_page), (EVENTS, connect_program)]:
        socketio.on_event("connect", connect, namespace)
        socketio.on_event("disconnect", disconnect, namespace)
    for name, handler in _handlers.items():
        socketio.on_event(name, handler)
    return socketio


def disconnect(_reason: object = None) -> None:
    services().connections.leave(sid())


def event(name: str, model: type[AnyMessage]) -> Callable[[Callable[[Connection, AnyMessage], Answer]], None]:
    """Register a handler that gets its connection and a valid message. Bad input is answered with {"error": why}."""

    def register(handler: Callable[[Connection, AnyMessage], Answer]) -> None:
        def handle(data: object = None, *_: object) -> Answer:
            try:
                connection = services().connections.note_message(sid())
                queues = services().request_queues
                turn = nullcontext() if name in CHEAP_EVENTS else queues.turn(connection.user_id, "socket")
                with turn:
                    message = model.model_validate({} if data is None else data)
                    answer = handler(connection, message)
                    return dict(to_jsonable_python(answer))
            except ValidationError as error:
                return {"error": first_fault_line(error)}
            except FullError as error:
                return {"error": str(error), "full": True}
            except InputError as error:
                return {"error": str(error)}

        _handlers[name] = handle

    return register


def stream(connection: Connection) -> Stream:
    """Return the connection's stream, or raise InputError if the page hasn't opened one."""
    if not connection.stream:
        raise InputError("send 'open' first")
    return connection.stream


class Open(Message):
    vocabulary: str
    lanes: list[LaneChoice] = Field(default=[LaneChoice()], min_length=1, max_length=MAX_LANES)
    tracking: Tracking = Tracking()
    zone: Zone | None = Field(default=None, description="The part of the picture in which hands count.")
    mask: bool = False
    motions: bool = Field(default=False, description="Whether to say where the camera's motions begin and end.")
    keys: bool = Field(default=True, description="Whether its gestures may press keys.")
    proof: str = Field(
        default="",
        max_length=100,
        description="The owner's proof. Without it, gestures act on no desktop and run no program.",
    )


@event("open", Open)
def open_stream(connection: Connection, message: Open) -> Answer:
    """Start the page's stream, or give it another vocabulary or settings. Answer with the lanes' legends.

    While a method is being compiled, the answer only names it, and the page asks again.
    """
    compiling = [choice.method for choice in message.lanes if not services().compiler.is_ready(choice.method)]
    if compiling:
        return {"compiling": compiling[0]}
    Mounting(zone=message.zone)  # refuses a wrong zone before anything is changed
    with reading() as data:
        vocabulary = data.vocabulary(message.vocabulary)
    lanes = [Lane(vocabulary, choice) for choice in message.lanes]
    services().connections.make_room(connection, sum(lane.load for lane in lanes))
    opened = connection.stream or Stream(Trigger(services().dispatcher, connection.user_id))
    opened.vocabulary = vocabulary
    opened.set_lanes(lanes)
    opened.track_with(message.tracking, message.zone)
    opened.trigger.permissions = _permissions_of(message)
    with reading() as data:
        bound = data.actions(message.vocabulary)
        opened.trigger.set_wiring(wiring_of(message.vocabulary, bound, lanes[0].spotter.legend))
    opened.shows_mask = message.mask
    opened.shows_motions = message.motions
    connection.stream = opened
    return legends(connection)


def _permissions_of(message: Open) -> frozenset[Permission]:
    """Return the permissions that this page's camera may use, if its user has given them."""
    owner = services().owner
    if owner and not owner.accepts(message.proof):
        return frozenset()
    if not message.keys:
        return PERMISSIONS - {"keys"}
    return PERMISSIONS


class Watch(Message):
    tables: list[Tables | None] = Field(max_length=MAX_LANES, description="The tables to show in each lane.")
    hand: Hand | None = None


@event("watch", Watch)
def watch(connection: Connection, message: Watch) -> Answer:
    """Show other tables, or another hand's. The spotters go on untouched."""
    for lane, tables in zip(stream(connection).lanes, message.tables, strict=False):
        lane.watch(tables, message.hand)
    return legends(connection)


def legends(connection: Connection) -> Answer:
    """Return each lane's legend, with the past views that fill its tables."""
    return {"lanes": [{"legend": lane.legend(), "views": lane.past()} for lane in stream(connection).lanes]}


class FrameMessage(Message):
    t: Seconds
    jpeg: StrictBytes = Field(max_length=MAX_FRAME_BYTES)
    may_fire: bool = Field(
        default=False, description="Whether it is a live camera's frame, whose gestures may fire actions."
    )
    dropped: int = Field(default=0, ge=0, le=10_000, description="How many frames the page has skipped before it.")


@event("frame", FrameMessage)
def frame(connection: Connection, message: FrameMessage) -> Answer:
    """Track and spot one picture of the page's camera. This is where its path to an action begins."""
    services().connections.note_frame(sid(), message.dropped)
    if message.may_fire and not services().config.accounts:
        services().awake.keep_screen_on()
    return {"results": [stream(connection).process_jpeg(message.jpeg, message.t, message.may_fire)]}


class Samples(Message):
    samples: list[Row] = Field(max_length=MAX_BATCH)


@event("samples", Samples)
def samples(connection: Connection, message: Samples) -> Answer:
    """Spot hands that the page has the positions of already, in place of pictures. These fire no actions."""
    opened = stream(connection)
    results = (opened.spot_hands(hands) for hands in by_frame(track_from(message.samples)))
    return {"results": collect_within_limit(results, _cells_in_result, MAX_CELLS // 4)}


def _cells_in_result(result: Result) -> int:
    return sum(cells_in(view) for view in result["lanes"])


@event("end", Message)
def end(connection: Connection, _: Message) -> Answer:
    """End the stream, and answer with the detections that were still undecided."""
    services().connections.free_camera_slot(sid())
    return {"results": [stream(connection).end()]}


@event("stop", Message)
def stop(connection: Connection, _: Message) -> Answer:
    """End the stream as "end" does, but drop what was still undecided."""
    services().connections.free_camera_slot(sid())
    if connection.stream:
        connection.stream.end()
    return {}


@event("disarm", Message)
def disarm(connection: Connection, _: Message) -> Answer:
    """Disarm in this worker. A page sends this when another worker couldn't store that the user has disarmed."""
    services().switch.disarm_here(connection.user_id)
    return {}


class Record(Message):
    on: bool
    gesture: str = Field(default="", max_length=1000)
    kind: Kind | None = None


@event("record", Record)
def record(connection: Connection, message: Record) -> Answer:
    """Start or stop looking for a take of a gesture that is being taught."""
    stream(connection).record(message.on, message.gesture, message.kind)
    return {}
