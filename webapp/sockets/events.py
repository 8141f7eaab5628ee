"""The Socket.IO events. Each answers in its acknowledgement, and a page keeps only one in flight."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

from flask import Flask
from flask_socketio import SocketIO
from pydantic import Field, StrictBytes, ValidationError
from pydantic_core import to_jsonable_python

from spotting.errors import InputError, first_problem
from spotting.track import by_frame
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting, Zone
from spotting.vocabulary import Kind
from webapp.actions.permissions import PERMISSIONS
from webapp.context import reading, services
from webapp.live import transport
from webapp.live.connections import Connection, FullError
from webapp.live.jpeg import MAX_FRAME_BYTES
from webapp.live.lane import MAX_CELLS, Lane, LaneChoice, Tables, cells_in, within_limit
from webapp.live.rooms import EVENTS
from webapp.live.stream import Stream
from webapp.live.trigger import Trigger
from webapp.live.wiring import wiring_of
from webapp.sockets.admission import connect_page, connect_program, sid
from webapp.wire import Hand, Message, Row, Seconds, track_from

MAX_LANES = 2
MAX_BATCH = 500  # samples in one message
CHEAP = {"frame", "stop", "end", "disarm"}  # the other events take turns

Answer = dict[str, Any]
M = TypeVar("M", bound=Message)
_handlers: dict[str, Callable[..., Answer]] = {}


def attach_socket(app: Flask, redis_url: str | None) -> SocketIO:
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
    transport.bound(socketio)
    for namespace, connect in [("/", connect_page), (EVENTS, connect_program)]:
        socketio.on_event("connect", connect, namespace)
        socketio.on_event("disconnect", disconnect, namespace)
    for name, handler in _handlers.items():
        socketio.on_event(name, handler)
    return socketio


def disconnect(_reason: object = None) -> None:
    services().connections.leave(sid())


def event(name: str, model: type[M]) -> Callable[[Callable[[Connection, M], Answer]], None]:
    """Register a handler that gets its connection and a valid message. Bad input is answered with {"error": why}."""

    def register(handler: Callable[[Connection, M], Answer]) -> None:
        def handle(data: object = None, *_: object) -> Answer:
            try:
                connection = services().connections.note_message(sid())
                with nullcontext() if name in CHEAP else services().turns.turn(connection.user_id, "socket"):
                    answer = handler(connection, model.model_validate({} if data is None else data))
                    return dict(to_jsonable_python(answer))
            except ValidationError as error:
                return {"error": first_problem(error)}
            except InputError as error:
                return {"error": str(error)} | ({"full": True} if isinstance(error, FullError) else {})

        _handlers[name] = handle

    return register


def stream(connection: Connection) -> Stream:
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
        default="", max_length=100, description="Without the owner's, they act on no desktop and run no program."
    )


@event("open", Open)
def open_stream(connection: Connection, message: Open) -> Answer:
    """While a method is being compiled, the answer names it, and the page asks again."""
    if waiting := [choice.method for choice in message.lanes if not services().compiler.is_ready(choice.method)]:
        return {"compiling": waiting[0]}
    Mounting(zone=message.zone)  # to refuse a wrong one before anything is changed
    with reading() as data:
        vocabulary = data.vocabulary(message.vocabulary)
    lanes = [Lane(vocabulary, choice) for choice in message.lanes]
    services().connections.make_room(connection, sum(lane.load for lane in lanes))
    opened = connection.stream or Stream(Trigger(services().dispatcher, connection.user_id))
    opened.vocabulary = vocabulary
    opened.spot_with(lanes)
    opened.track_with(message.tracking, message.zone)
    owner = services().owner
    permissions = PERMISSIONS if not owner or owner.accepts(message.proof) else frozenset()
    opened.trigger.permissions = permissions if message.keys else permissions - {"keys"}
    with reading() as data:
        opened.trigger.aim(wiring_of(message.vocabulary, data.actions(message.vocabulary), lanes[0].spotter.legend))
    opened.shows_mask, opened.shows_motions, connection.stream = message.mask, message.motions, opened
    return legends(connection)


class Watch(Message):
    tables: list[Tables | None] = Field(max_length=MAX_LANES, description="For each lane.")
    hand: Hand | None = None


@event("watch", Watch)
def watch(connection: Connection, message: Watch) -> Answer:
    """Show other tables, or another hand's. The spotters go on untouched."""
    for lane, tables in zip(stream(connection).lanes, message.tables, strict=False):
        lane.watch(tables, message.hand)
    return legends(connection)


def legends(connection: Connection) -> Answer:
    return {"lanes": [{"legend": lane.legend(), "views": lane.past()} for lane in stream(connection).lanes]}


class FrameMessage(Message):
    t: Seconds
    jpeg: StrictBytes = Field(max_length=MAX_FRAME_BYTES)
    acts: bool = Field(default=False, description="It is a live camera's, and its gestures are meant.")
    dropped: int = Field(default=0, ge=0, le=10_000, description="How many frames the page has skipped before it.")


@event("frame", FrameMessage)
def frame(connection: Connection, message: FrameMessage) -> Answer:
    services().connections.note_frame(sid(), message.dropped)
    if message.acts and not services().config.accounts:
        services().awake.poke()
    return {"results": [stream(connection).picture(message.jpeg, message.t, message.acts)]}


class Samples(Message):
    samples: list[Row] = Field(max_length=MAX_BATCH)


@event("samples", Samples)
def samples(connection: Connection, message: Samples) -> Answer:
    results = map(stream(connection).frame, by_frame(track_from(message.samples)))
    return {"results": within_limit(results, lambda result: sum(map(cells_in, result["lanes"])), MAX_CELLS // 4)}


@event("end", Message)
def end(connection: Connection, _: Message) -> Answer:
    services().connections.free_seat(sid())
    return {"results": [stream(connection).end()]}


@event("stop", Message)
def stop(connection: Connection, _: Message) -> Answer:
    """Like "end", but what was still undecided is dropped."""
    services().connections.free_seat(sid())
    if connection.stream:
        connection.stream.end()
    return {}


@event("disarm", Message)
def disarm(connection: Connection, _: Message) -> Answer:
    """A page passes on what another worker couldn't store."""
    services().switch.disarm_here(connection.user_id)
    return {}


class Record(Message):
    on: bool
    gesture: str = Field(default="", max_length=1000)
    kind: Kind | None = None


@event("record", Record)
def record(connection: Connection, message: Record) -> Answer:
    stream(connection).record(message.on, message.gesture, message.kind)
    return {}
