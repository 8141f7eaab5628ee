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
    """The broker says `offline` when the connection ends. Another process with this topic then says `online`."""

    def __init__(self, broker: Broker, topic: str, switch: Callable[[str, bool], None]) -> None:
        self.broker = broker
        self._topic = topic
        self._switch = switch
        self._client = broker.client()
        self._client.suppress_exceptions = True
        self._client.on_connect = self._greet
        self._client.on_message = self._hear
        self._client.will_set(topic, OFFLINE, qos=1, retain=True)
        self._client.reconnect_delay_set(max_delay=LONGEST_RETRY_S)
        self._client.connect_async(broker.host, broker.port, KEEP_ALIVE_S)
        self._client.loop_start()

    def close(self) -> None:
        self._client.on_message = None
        self._client.publish(self._topic, "", retain=True)
        self._client.disconnect()
        self._client.loop_stop()

    def _greet(self, client: Client, *_: Any) -> None:
        client.subscribe([(self._topic, 1), (COMMANDS, 0)])
        client.publish(self._topic, ONLINE, qos=1, retain=True)

    def _hear(self, client: Client, _data: object, message: MQTTMessage) -> None:
        """A command that the broker has kept is an old one."""
        payload = message.payload.decode(errors="replace")
        if message.topic == self._topic and payload != ONLINE:
            client.publish(self._topic, ONLINE, qos=1, retain=True)
        elif message.topic != self._topic and payload in (ON, OFF) and not message.retain:
            self._switch(message.topic, payload == ON)
