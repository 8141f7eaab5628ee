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
from webapp.wire import error_message

CONNECTIONS = {"http": http.client.HTTPConnection, "https": http.client.HTTPSConnection}
PORTS = {"http": 80, "https": 443}


def _check_url(url: str) -> str:
    """Return the URL unchanged, or raise ValueError unless it is http or https with a host and no user name."""
    parts = urlsplit(url)
    if parts.scheme not in CONNECTIONS or not re.fullmatch(r"[A-Za-z0-9._:\[\]-]+", parts.netloc):
        raise ValueError(url)
    if not parts.hostname or parts.port == 0:
        raise ValueError(url)
    return url


Url = Annotated[
    str,
    Field(max_length=2000),
    AfterValidator(_check_url),
    error_message(
        "give an http or https address without a user name, such as http://192.168.1.20:8123/api/webhook/lamp"
    ),
]
Token = Annotated[
    str, Field(pattern=r"^[!-~]{0,4000}$"), error_message("a token has no spaces or accents, such as abc123")
]


def _escape_for_url(name: str) -> str:
    """Quote a name for use in a URL. Dots alone become underscores, since they would lead to another path."""
    if not name.strip("."):
        name = name.replace(".", "_")
    return quote(name, safe="")


class Webhook(Remote, title="Call a webhook"):
    """Posts the event as JSON. It follows no redirect, which could lead where the administrator hasn't allowed."""

    SUMMARY = "posts to {url}"
    kind: Literal["webhook"]
    when: Literal["once", "held"] = when_field("once")
    url: Url = Field(title="Address", examples=["https://example.org/hook"])
    password: Token = Field(default="", title="Bearer token, if it needs one")

    @property
    def destination(self) -> str:
        parts = urlsplit(self.url)
        return f"{parts.hostname}:{parts.port or PORTS[parts.scheme]}"

    @property
    def is_encrypted(self) -> bool:
        return urlsplit(self.url).scheme == "https"

    def shareable(self) -> dict[str, Any]:
        """Return the fields without the URL's path and query, which are the secret of most webhooks."""
        parts = urlsplit(self.url)
        return super().shareable() | {"url": urlunsplit([parts.scheme, parts.netloc, "/", "", ""])}

    def send(self, event: Event, confirm: Confirm) -> None:
        parts = urlsplit(self.url)
        target = urlunsplit(["", "", parts.path or "/", parts.query, ""])
        target = quote(event.fill(target, _escape_for_url), safe="%/?:@!$&'()*+,;=")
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
            answer = f"{status} {http.client.responses.get(status, '')}".strip()
            raise ActionError(f"It answered {answer}.")

    def _connect(self) -> http.client.HTTPConnection:
        """Return an open connection. Its socket is made here, so that the cached addresses of `hosts` are used."""
        host, _, port = self.destination.rpartition(":")
        connection_class = CONNECTIONS[urlsplit(self.url).scheme]
        connection: http.client.HTTPConnection = connection_class(host, int(port))
        plain = hosts.connect(host, lambda address: socket.create_connection((address, int(port)), TIMEOUT_S))
        if self.is_encrypted:
            connection.sock = ssl.create_default_context().wrap_socket(plain, server_hostname=host)
        else:
            connection.sock = plain
        return connection
