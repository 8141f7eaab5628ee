"""Posts the event, as JSON, to a URL."""

import http.client
import json
import re
import socket
import ssl
from contextlib import closing
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlsplit, urlunsplit

from pydantic import AfterValidator, Field

from webapp.actions import hosts
from webapp.actions.action import TIMEOUT_S, Confirm, Remote, when_field
from webapp.actions.errors import ActionError
from webapp.actions.event import Event
from webapp.wire import advice

CONNECTIONS = {"http": http.client.HTTPConnection, "https": http.client.HTTPSConnection}
PORTS = {"http": 80, "https": 443}


def _is_plain(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in CONNECTIONS or not re.fullmatch(r"[A-Za-z0-9._:\[\]-]+", parts.netloc):
        raise ValueError(url)
    if not parts.hostname or parts.port == 0:
        raise ValueError(url)
    return url


Url = Annotated[
    str,
    Field(max_length=2000),
    AfterValidator(_is_plain),
    advice("give an http or https address without a user name, such as http://192.168.1.20:8123/api/webhook/lamp"),
]
Token = Annotated[str, Field(pattern=r"^[!-~]{0,4000}$"), advice("a token has no spaces or accents, such as abc123")]


def _as_part(name: str) -> str:
    """Of an address. A name of dots alone would lead to another path."""
    return quote(name if name.strip(".") else name.replace(".", "_"), safe="")


class Webhook(Remote, title="Call a webhook"):
    """It follows no redirect, which could lead where the administrator hasn't allowed."""

    SUMMARY = "posts to {url}"
    kind: Literal["webhook"]
    when: Literal["once", "held"] = when_field("once")
    url: Url = Field(title="Address", examples=["https://example.org/hook"])
    password: Token = Field(default="", title="Bearer token, if it needs one", json_schema_extra={"format": "password"})

    @property
    def destination(self) -> str:
        parts = urlsplit(self.url)
        return f"{parts.hostname}:{parts.port or PORTS[parts.scheme]}"

    @property
    def is_encrypted(self) -> bool:
        return urlsplit(self.url).scheme == "https"

    def shareable(self) -> dict[str, Any]:
        """The path is what admits a caller to most webhooks."""
        return super().shareable() | {"url": urlunsplit([*urlsplit(self.url)[:2], "/", "", ""])}

    def send(self, event: Event, confirm: Confirm) -> None:
        parts = urlsplit(self.url)
        target = urlunsplit(["", "", parts.path or "/", parts.query, ""])
        target = quote(event.fill(target, _as_part), safe="%/?:@!$&'()*+,;=")
        headers = {"Content-Type": "application/json", "User-Agent": "handspot"}
        if self.password:
            headers["Authorization"] = f"Bearer {self.password}"
        with closing(self._connect()) as connection:
            confirm()
            try:
                connection.request("POST", target, json.dumps(event.fields()), headers)
                status = connection.getresponse().status
            except TimeoutError as error:
                raise ActionError(f"It was sent, but no answer came within {TIMEOUT_S:g} s.") from error
            except http.client.HTTPException as error:
                raise ActionError("It didn't answer in HTTP. Is the port right, and does it need https?") from error
        if not 200 <= status < 300:
            raise ActionError(f"It answered {status} {http.client.responses.get(status, '')}".strip() + ".")

    def _connect(self) -> http.client.HTTPConnection:
        host, _, port = self.destination.rpartition(":")
        connection: http.client.HTTPConnection = CONNECTIONS[urlsplit(self.url).scheme](host, int(port))
        plain = hosts.connect(host, lambda address: socket.create_connection((address, int(port)), TIMEOUT_S))
        connection.sock = (
            ssl.create_default_context().wrap_socket(plain, server_hostname=host) if self.is_encrypted else plain
        )
        return connection
