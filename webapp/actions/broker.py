"""An MQTT broker, and how to reach it."""

import ssl
import time
from collections.abc import Callable
from typing import Any

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from pydantic import Field

from webapp.actions import hosts
from webapp.actions.action import TIMEOUT_S, Confirm, HostAndPort, Port
from webapp.actions.errors import ActionError


class _ContextForHost(ssl.SSLContext):
    """Checks the certificate against the host's name, though paho is given its address."""

    host: str

    def wrap_socket(self, *arguments: Any, **options: Any) -> ssl.SSLSocket:
        options["server_hostname"] = self.host
        return super().wrap_socket(*arguments, **options)


class Broker(HostAndPort):
    """An MQTT broker. Each message has a connection of its own, so that none is queued and arrives late."""

    port: Port = 1883
    username: str = Field(default="", max_length=1000, title="User name")
    password: str = Field(default="", max_length=4000)
    authority: str = Field(
        default="",
        max_length=20_000,
        title="Certificate to trust",
        examples=["PEM, if it is self-signed"],
        json_schema_extra={"format": "lines"},
    )
    tls: bool = Field(default=False, title="Use TLS")

    @property
    def is_encrypted(self) -> bool:
        return self.tls

    def _tls_context(self) -> ssl.SSLContext:
        """Return a TLS context that trusts the given certificate, or else the system's authorities.

        Python's default context won't do: from 3.13 on it refuses most home-made authorities on formal grounds.
        """
        context = _ContextForHost(ssl.PROTOCOL_TLS_CLIENT)
        context.host = self.host
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        try:
            if self.authority:
                context.load_verify_locations(cadata=self.authority.encode("ascii").decode())
            else:
                context.load_default_certs()
        except (ssl.SSLError, UnicodeError) as error:
            raise ActionError(
                "The certificate to trust can't be read. Paste it with its BEGIN and END lines."
            ) from error
        return context

    def client(self) -> Client:
        """Return a client that is set up for this broker, but has not connected yet."""
        client = Client(CallbackAPIVersion.VERSION2)
        client.connect_timeout = TIMEOUT_S
        if self.username:
            client.username_pw_set(self.username, self.password)
        if self.tls:
            client.tls_set_context(self._tls_context())
        return client

    def publish(self, topic: str, payload: str, confirm: Confirm, retain: bool = False) -> None:
        """Connect, publish one message and disconnect. A retained message has QoS 1, and any other QoS 0."""
        client = self.client()
        answers = list[ReasonCode]()
        client.on_connect = lambda _client, _data, _flags, answer, _properties: answers.append(answer)
        try:
            hosts.connect(self.host, lambda address: client.connect(address, self.port))
        except ConnectionResetError as error:
            if self.tls:  # a broker without TLS may hang up on the handshake
                raise ssl.SSLEOFError from error
            raise
        try:
            if not _wait_until(client, lambda: bool(answers)):
                raise ActionError("The broker didn't answer. Is the port right, and does it need TLS?")
            if answers[0].is_failure:
                raise ActionError(f"The broker refused: {answers[0]}.")
            confirm()
            message = client.publish(topic, payload, qos=1 if retain else 0, retain=retain)
            if message.rc or not _wait_until(client, message.is_published):
                raise ActionError("The broker didn't take the message.")
        finally:
            client.disconnect()


def _wait_until(client: Client, condition: Callable[[], bool]) -> bool:
    """Run the client's network loop until the condition holds, an error or TIMEOUT_S. Return whether it holds."""
    deadline = time.monotonic() + TIMEOUT_S
    while not condition() and time.monotonic() < deadline:
        error_code = client.loop(0.1)
        if error_code:
            break
    return condition()
