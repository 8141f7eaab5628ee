"""The Socket.IO events. Each answers in its acknowledgement, and a page keeps only one in flight."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from flask import Flask, current_app, session
from flask_socketio import SocketIO
from pydantic import Field, StrictBytes, ValidationError
from sqlalchemy.exc import OperationalError

from spotting.errors import InputError, first_problem
from spotting.tracking import Tracking
from webapp.accounts.sessions import user_id
from webapp.actions.dispatcher import Firing
from webapp.context import STORAGE_FAILED, config, dispatcher, reading, roster
from webapp.live import transport
from webapp.live.door import connect_page, connect_program, sid
from webapp.live.frames import MAX_FRAME_BYTES
from webapp.live.lane import LaneChoice, Tables
from webapp.live.roster import FullError
from webapp.live.stream import Stream
from webapp.rooms import EVENTS
from webapp.wire import Message, Row, Seconds, rows_of, track_from

MAX_LANES = 2
MAX_BATCH = 500  # samples in one message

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
    roster().leave(sid())
    if closed := session.pop("stream", None):
        closed.trigger.stopped.set()


def event(name: str, model: type[M]) -> Callable[[Callable[[M], Answer]], None]:
    """Register a handler that is given a validated message. Bad input is answered with {"error": why}."""

    def register(handler: Callable[[M], Answer]) -> None:
        def handle(data: object = None, *_: object) -> Answer:
            try:
                roster().note_message(sid())
                return handler(model.model_validate({} if data is None else data))
            except ValidationError as error:
                return {"error": first_problem(error)}
            except InputError as error:
                return {"error": str(error)} | ({"full": True} if isinstance(error, FullError) else {})
            except OperationalError:
                return {"error": STORAGE_FAILED}

        _handlers[name] = handle

    return register


def stream() -> Stream:
    """This socket's stream. Its session is a copy in this worker's memory, which goes when the socket does."""
    found: Stream | None = session.get("stream")
    if not found:
        raise InputError("send 'open' first")
    return found


class Open(Message):
    vocabulary: str
    lanes: list[LaneChoice] = Field(default=[LaneChoice()], min_length=1, max_length=MAX_LANES)
    tracking: Tracking = Tracking()
    mask: bool = False
    keys: bool = Field(default=True, description="Whether its gestures may press keys.")


@event("open", Open)
def open_stream(message: Open) -> Answer:
    with reading() as library:
        vocabulary = library.load(message.vocabulary)
    opened = session.get("stream") or Stream()
    opened.spot_with(vocabulary, message.lanes)
    opened.track_with(message.tracking)
    opened.shows_mask = message.mask
    session["stream"] = opened
    session["firing"] = functools.partial(Firing, user_id(), message.vocabulary, keys=message.keys)
    return legends()


class Watch(Message):
    tables: list[Tables] = Field(max_length=MAX_LANES, description="For each lane.")


@event("watch", Watch)
def watch(message: Watch) -> Answer:
    """Show other tables. The spotters go on untouched."""
    for lane, tables in zip(stream().lanes, message.tables, strict=False):
        lane.choice = lane.choice.model_copy(update={"tables": tables})
    return legends()


def legends() -> Answer:
    return {"lanes": [{"legend": lane.legend(), "views": lane.past()} for lane in stream().lanes]}


class Frame(Message):
    t: Seconds
    jpeg: StrictBytes = Field(max_length=MAX_FRAME_BYTES)
    acts: bool = Field(default=False, description="It is a live camera's, and its gestures are meant.")
    dropped: int = Field(default=0, ge=0, le=10_000, description="How many frames the page has skipped before it.")


@event("frame", Frame)
def frame(message: Frame) -> Answer:
    roster().note_frame(sid(), message.dropped)
    result, trigger = stream().frame(message.jpeg, message.t), stream().trigger
    meant = trigger.passing(message.t, message.acts, result["lanes"][0]["detections"])
    for found in meant:
        dispatcher().fire(session["firing"](found["gesture"], found["score"], lambda: not trigger.stopped.is_set()))
    if message.acts and not config().accounts:
        current_app.extensions["awake"].poke()
    return {"results": [result | {"meant": [found["gesture"] for found in meant]}]}


class Samples(Message):
    samples: list[Row] = Field(max_length=MAX_BATCH)


@event("samples", Samples)
def samples(message: Samples) -> Answer:
    return {"results": [stream().sample(sample) for sample in track_from(message.samples)]}


@event("end", Message)
def end(_: Message) -> Answer:
    roster().free_seat(sid())
    return {"results": [stream().end()]}


@event("stop", Message)
def stop(_: Message) -> Answer:
    """Like "end", but what was still undecided is dropped."""
    roster().free_seat(sid())
    if "stream" in session:
        stream().end()
    return {}


class Motion(Message):
    around: tuple[Seconds, Seconds] | None = None


@event("motion", Motion)
def motion(message: Motion) -> Answer:
    if not (track := stream().motion(message.around)):
        raise InputError("there is no recent motion to learn from; draw it again")
    return {"samples": rows_of(track)}


class Record(Message):
    on: bool


@event("record", Record)
def record(message: Record) -> Answer:
    stream().record(message.on)
    return {}
