"""Publishes an MQTT message."""

import json
import ssl
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Literal

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from pydantic import Field

from webapp.actions.action import ActionError, Event, Port, Remote

TIMEOUT_S = 2.0


class Mqtt(Remote, title="Publish an MQTT message"):
    """Each message has a connection of its own, and QoS 0. So nothing is queued anywhere, to arrive late."""

    SUMMARY = "publishes {topic} at {host}:{port}"
    kind: Literal["mqtt"]
    port: Port = 1883
    topic: str = Field(default="handspot", pattern=r"^[^+#\x00-\x1f]{1,300}$", description="Without + or #.")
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
            if not client.publish(self.topic, self.payload or json.dumps(asdict(event))).is_published():
                raise ActionError("The broker didn't take the message.")
        finally:
            client.disconnect()
