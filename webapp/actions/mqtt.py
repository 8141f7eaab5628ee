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


class Mqtt(Remote):
    """Each message has a connection of its own, and QoS 0. So nothing is queued anywhere, to arrive late."""

    kind: Literal["mqtt"]
    port: Port = 1883
    topic: str = Field(default="handspot", pattern=r"^[^+#\x00-\x1f]{1,300}$", description="Without + or #.")
    payload: str = Field(default="", max_length=4000, description="If it is empty, the event is sent as JSON.")
    username: str = Field(default="", max_length=1000)
    password: str = Field(default="", max_length=4000)
    tls: bool = False
    authority: str = Field(default="", max_length=20_000, description="A certificate to trust, in PEM.")

    def send(self, event: Event, confirm: Callable[[], None]) -> None:
        client, answers = Client(CallbackAPIVersion.VERSION2), list[ReasonCode]()
        client.on_connect = lambda _client, _data, _flags, answer, _properties: answers.append(answer)
        client.connect_timeout = TIMEOUT_S
        if self.username:
            client.username_pw_set(self.username, self.password)
        if self.tls:
            client.tls_set_context(ssl.create_default_context(cadata=self.authority.encode("ascii").decode() or None))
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
