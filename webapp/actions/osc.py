"""Sends an Open Sound Control message over UDP."""

import re
import shlex
from collections.abc import Callable
from contextlib import closing
from typing import Annotated, Literal

from pydantic import AfterValidator, Field
from pythonosc.udp_client import SimpleUDPClient

from webapp.actions import hosts
from webapp.actions.action import Dialling, Event, Port, Remote, Server, when_field
from webapp.wire import advice

Address = Annotated[
    str,
    Field(pattern=r"^/[!-~]{0,200}$"),
    advice("an address begins with / and has no spaces, such as /lights/on or /hand/{gesture}"),
]


def _quotes_are_closed(arguments: str) -> str:
    shlex.split(arguments, posix=False)
    return arguments


Arguments = Annotated[
    str,
    Field(pattern=r"^[^\x00]{0,500}$"),
    AfterValidator(_quotes_are_closed),
    advice('give up to 500 characters, with every quote closed, such as 1 0.5 "some text" {gesture}'),
]


class Osc(Server, Remote, title="Send an OSC message"):
    SUMMARY = "sends OSC {address} to {host}:{port}"
    kind: Literal["osc"]
    when: Literal["once", "held", Dialling] = when_field("once")
    port: Port = 9000
    address: Address = "/handspot"
    arguments: Arguments = Field(
        default="{gesture} {score}",
        examples=['1 0.5 "some text"'],
        description="With spaces between: numbers, words, quoted text, {gesture}, {side}, {score}, a dial's {value}.",
    )

    def send(self, event: Event, confirm: Callable[[], object]) -> None:
        values = [_value(word, event) for word in shlex.split(self.arguments, posix=False)]
        if event.value is not None and "{value}" not in self.arguments:
            values.append(event.value)
        with closing(SimpleUDPClient(hosts.addresses_of(self.host)[0], self.port)) as client:
            confirm()
            client.send_message(event.fill(self.address, _as_part), values)


def _as_part(name: str) -> str:
    """Of an address, in which these characters have a meaning."""
    return re.sub(r"[\s#*,/?\[\]{}]", "_", name)


def _value(word: str, event: Event) -> str | int | float:
    if re.fullmatch(r"-?\d{1,9}", word):
        return int(word)
    if re.fullmatch(r"-?\d{0,9}\.\d+", word):
        return float(word)
    if word in ("{score}", "{value}"):
        return float(event.field(word[1:-1]))
    return event.fill(word[1:-1] if word[0] in "'\"" else word)
