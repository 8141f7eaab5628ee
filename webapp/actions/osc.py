"""Sends an Open Sound Control message over UDP."""

import re
import shlex
import socket
from collections.abc import Callable
from contextlib import closing
from typing import Literal

from pydantic import Field, field_validator
from pythonosc.udp_client import SimpleUDPClient

from webapp.actions.action import Event, Port, Remote


class Osc(Remote, title="Send an OSC message"):
    SUMMARY = "sends OSC {address} to {host}:{port}"
    kind: Literal["osc"]
    port: Port = 9000
    address: str = Field(default="/handspot", pattern=r"^/[!-~]{0,200}$")
    arguments: str = Field(
        default="{gesture} {score}",
        pattern=r"^[^\x00]{0,500}$",
        examples=['1 0.5 "some text"'],
        description="Separated by spaces: whole numbers, decimals, words, text in quotes, {gesture} and {score}.",
    )

    @field_validator("arguments")
    @classmethod
    def _quotes_are_closed(cls, arguments: str) -> str:
        shlex.split(arguments, posix=False)
        return arguments

    def send(self, event: Event, confirm: Callable[[], None]) -> None:
        values = [_value(word, event) for word in shlex.split(self.arguments, posix=False)]
        with closing(SimpleUDPClient(_address_of(self.host), self.port)) as client:
            confirm()
            client.send_message(self.address, values)


def _address_of(host: str) -> str:
    """Most receivers listen on IPv4 alone, and UDP never learns that nobody heard. So IPv4 comes first."""
    found = socket.getaddrinfo(host, None, type=socket.SOCK_DGRAM)
    return str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])


def _value(word: str, event: Event) -> str | int | float:
    if re.fullmatch(r"-?\d{1,9}", word):
        return int(word)
    if re.fullmatch(r"-?\d{0,9}\.\d+", word):
        return float(word)
    fields: dict[str, str | float] = {"{gesture}": event.gesture, "{score}": event.score}
    return fields.get(word, word[1:-1] if word[0] in "'\"" else word)
