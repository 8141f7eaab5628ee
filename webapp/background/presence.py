"""A lasting connection to a broker, which shows Home Assistant that handspot runs, and hears its switches."""

from collections.abc import Callable
from typing import Any

from paho.mqtt.client import Client, MQTTMessage

from webapp.actions.broker import Broker
from webapp.actions.home_assistant import OFF, ON

ONLINE = "online"
OFFLINE = "offline"
COMMANDS = "handspot/+/camera/+/armed/set"
KEEP_ALIVE_S = 20  # the broker notices a machine that has vanished after one and a half times this
LONGEST_RETRY_S = 10


class Presence:
    """Keeps `online` at an availability topic, and passes each command to a camera's switch to `on_command`.

    The broker publishes `offline` there if the connection breaks. Any other process that has the same topic, and is
    still running, then publishes `online` again.
    """

    def __init__(self, broker: Broker, topic: str, on_command: Callable[[str, bool], None]) -> None:
        self.broker = broker
        self._topic = topic
        self._on_command = on_command
        self._client = broker.client()
        self._client.suppress_exceptions = True
        self._client.on_connect = self._on_connect
        self._client.on_message = self._on_message
        self._client.will_set(topic, OFFLINE, qos=1, retain=True)
        self._client.reconnect_delay_set(max_delay=LONGEST_RETRY_S)
        self._client.connect_async(broker.host, broker.port, KEEP_ALIVE_S)
        self._client.loop_start()

    def close(self) -> None:
        """Clear the availability topic, and disconnect."""
        self._client.on_message = None
        self._client.publish(self._topic, "", retain=True)
        self._client.disconnect()
        self._client.loop_stop()

    def _on_connect(self, client: Client, *_: Any) -> None:
        client.subscribe([(self._topic, 1), (COMMANDS, 0)])
        client.publish(self._topic, ONLINE, qos=1, retain=True)

    def _on_message(self, client: Client, _data: object, message: MQTTMessage) -> None:
        payload = message.payload.decode(errors="replace")
        if message.topic == self._topic:
            if payload != ONLINE:
                client.publish(self._topic, ONLINE, qos=1, retain=True)
        elif payload in (ON, OFF) and not message.retain:  # a retained command is an old one
            self._on_command(message.topic, payload == ON)
