"""Sends an Open Sound Control message over UDP."""

import itertools
import re
import shlex
from collections.abc import Iterator
from contextlib import closing
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field
from pythonosc.udp_client import SimpleUDPClient

from webapp.actions import hosts
from webapp.actions.action import Confirm, HostAndPort, Port, Remote
from webapp.actions.event import Event, Hands
from webapp.wire import error_message

OscMessage = tuple[str, list[Any]]  # an address, and its arguments
Address = Annotated[
    str,
    Field(pattern=r"^/[!-~]{0,200}$"),
    error_message("an address begins with / and has no spaces, such as /lights/on or /hand/{gesture}"),
]


def _check_quotes(arguments: str) -> str:
    """Return the arguments unchanged, or raise ValueError if a quote is left open."""
    shlex.split(arguments, posix=False)
    return arguments


Arguments = Annotated[
    str,
    Field(pattern=r"^[^\x00]{0,500}$"),
    AfterValidator(_check_quotes),
    error_message('give up to 500 characters, with every quote closed, such as 1 0.5 "some text" {gesture}'),
]


class Osc(HostAndPort, Remote, title="Send an OSC message"):
    SUMMARY = "sends OSC {address} to {host}:{port}"
    kind: Literal["osc"]
    port: Port = 9000
    address: Address = "/handspot"
    arguments: Arguments = Field(
        default="{gesture} {score}",
        examples=['1 0.5 "some text"'],
        description="Numbers, words and quoted text; {gesture}, {side}, {score}, {x}, {y} and a dial's {value}.",
    )

    def send(self, event: Event, confirm: Confirm) -> None:
        values = [_argument_of(word, event) for word in shlex.split(self.arguments, posix=False)]
        if event.value is not None and "{value}" not in self.arguments:
            values.append(event.value)
        _send(self, [(event.fill(self.address, _escape_for_address), values)], confirm)


class FeedTarget(HostAndPort):
    port: Port = 9000
    hands: bool = Field(default=False, description="Whether it is sent the hands too, at the frame rate.")


class OscFeed(FeedTarget, Remote):
    """Sends all that the event stream has, with no binding for each gesture. docs/listening.md lists the messages."""

    def send(self, event: Event | Hands, confirm: Confirm) -> None:
        _send(self, list(_messages_of(event)), confirm)


def _messages_of(event: Event | Hands) -> Iterator[OscMessage]:
    """Yield the OSC feed's messages for one event."""
    if isinstance(event, Event):
        number = event.field("value") if event.kind == "dial" else event.score
        yield f"/handspot/{event.kind}", [event.gesture, float(number), event.text("side"), event.x, event.y]
        return
    yield "/handspot/hands", [len(event.hands)]
    for hand in event.hands:
        yield "/handspot/hand", [hand.hand, hand.side or "", hand.x, hand.y, hand.pinch or 0.0]
        if hand.landmarks:
            yield "/handspot/landmarks", [hand.hand, *itertools.chain(*hand.landmarks)]


def _send(server: HostAndPort, messages: list[OscMessage], confirm: Confirm) -> None:
    likeliest_address = hosts.addresses_of(server.host)[0]
    with closing(SimpleUDPClient(likeliest_address, server.port)) as client:
        confirm()
        for address, arguments in messages:
            client.send_message(address, arguments)


def _escape_for_address(name: str) -> str:
    """Replace the characters that have a meaning in an OSC address, so that the name makes one part of it."""
    return re.sub(r"[\s#*,/?\[\]{}]", "_", name)


def _argument_of(word: str, event: Event) -> str | int | float:
    """Return the OSC argument that one typed word stands for: an integer, a float or a string."""
    if re.fullmatch(r"-?\d{1,9}", word):
        return int(word)
    if re.fullmatch(r"-?\d{0,9}\.\d+", word):
        return float(word)
    if word in ("{score}", "{value}", "{x}", "{y}"):
        return float(event.field(word.strip("{}")))
    is_quoted = word[0] in "'\""
    return event.fill(word[1:-1] if is_quoted else word)
