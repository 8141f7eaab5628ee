"""Publishes an MQTT message."""

import json
import re
import ssl
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Literal

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from pydantic import Field

from webapp.actions.action import PLACEHOLDER, ActionError, Event, Port, Remote
from webapp.wire import advice

TIMEOUT_S = 2.0
JSON_STRING = r'"(?:\\.|[^"\\])*"'

Topic = Annotated[
    str,
    Field(pattern=r"^[^+#\x00-\x1f]{1,300}$"),
    advice("a topic has 1 to 300 characters and neither + nor #, such as home/lamp or hand/{gesture}"),
]


class Mqtt(Remote, title="Publish an MQTT message"):
    """Each message has a connection of its own, and QoS 0. So nothing is queued anywhere, to arrive late."""

    SUMMARY = "publishes {topic} at {host}:{port}"
    kind: Literal["mqtt"]
    port: Port = 1883
    topic: Topic = Field(default="handspot", description="It and the payload may hold {gesture} and {score}.")
    payload: str = Field(default="", max_length=4000, examples=["the event, as JSON"])
    username: str = Field(default="", max_length=1000, title="User name")
    password: str = Field(default="", max_length=4000, json_schema_extra={"format": "password"})
    authority: str = Field(
        default="",
        max_length=20_000,
        title="Certificate to trust",
        examples=["PEM, if it is self-signed"],
        json_schema_extra={"format": "lines"},
    )
    tls: bool = Field(default=False, title="Use TLS")

    def _tls_context(self) -> ssl.SSLContext:
        """Alike on every Python. From 3.13 on, the default refuses most home-made authorities for a lack of form."""
        context = ssl.create_default_context(cadata=self.authority.encode("ascii").decode() or None)
        context.verify_flags = context.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
        return context

    def send(self, event: Event, confirm: Callable[[], None]) -> None:
        client, answers = Client(CallbackAPIVersion.VERSION2), list[ReasonCode]()
        client.on_connect = lambda _client, _data, _flags, answer, _properties: answers.append(answer)
        client.connect_timeout = TIMEOUT_S
        if self.username:
            client.username_pw_set(self.username, self.password)
        if self.tls:
            client.tls_set_context(self._tls_context())
        client.connect(self.host, self.port)
        try:
            deadline = time.monotonic() + TIMEOUT_S
            while not answers and time.monotonic() < deadline and not client.loop(0.1):
                pass
            if not answers:
                raise ActionError("The broker didn't answer. Is the port right, and does it need TLS?")
            if answers[0].is_failure:
                raise ActionError(f"The broker refused: {answers[0]}.")
            confirm()
            if not client.publish(event.fill(self.topic, _as_level), _payload(self.payload, event)).is_published():
                raise ActionError("The broker didn't take the message.")
        finally:
            client.disconnect()


def _as_level(name: str) -> str:
    """Of a topic, in which these characters have a meaning."""
    return re.sub(r"[+#/]|^\$", "_", name)


def _payload(text: str, event: Event) -> str:
    """JSON stays JSON: a name is escaped within a string, and is a string of its own anywhere else."""

    def fill_json(found: re.Match[str]) -> str:
        if found[1]:
            return json.dumps(getattr(event, found[1]), ensure_ascii=False)
        return event.fill(found[0], lambda name: json.dumps(name, ensure_ascii=False)[1:-1])

    if not text:
        return json.dumps(asdict(event))
    return re.sub(f"{JSON_STRING}|{PLACEHOLDER.pattern}", fill_json, text) if _is_json(text) else event.fill(text)


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(PLACEHOLDER.sub("0", text)), dict | list | str)
    except (ValueError, RecursionError):
        return False
