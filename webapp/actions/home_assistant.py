"""A vocabulary as Home Assistant's MQTT discovery knows it: a device, with its entities.

They are an event entity with a type for each gesture, a sensor for each dial, and an arming switch for each saved
camera that spots the vocabulary.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from webapp.actions.broker import Broker
from webapp.actions.mqtt import Mqtt

ON = "ON"
OFF = "OFF"


@dataclass(frozen=True)
class Device:
    uid: str  # its vocabulary's
    name: str
    availability_topic: str
    gestures: Sequence[str]
    dials: Mapping[int, str]  # their gestures' names, by their ids
    cameras: Mapping[int, tuple[str, bool]]  # the name of each, and whether it is armed

    def retained(self) -> dict[str, str]:
        """What the broker is to keep, by topic. An empty message removes an entity."""
        if not self.gestures:
            return {}
        event = {"state_topic": _event_topic(self.uid), "event_types": list(self.gestures), "icon": "mdi:hand-wave"}
        messages = self._entity("event", "", None, event)  # without a name, it has the device's
        for gesture_id, gesture in self.dials.items():
            sensor = {"state_topic": _dial_topic(self.uid, gesture_id), "icon": "mdi:knob"}
            messages |= self._entity("sensor", f"_dial_{gesture_id}", f"{gesture} dial", sensor)
        for camera_id, (camera, is_armed) in self.cameras.items():
            command = command_topic(self.uid, camera_id)
            state = command.removesuffix("/set")
            switch = {"state_topic": state, "command_topic": command, "icon": "mdi:webcam"}
            messages |= self._entity("switch", f"_camera_{camera_id}", f"{camera} armed", switch)
            messages[state] = ON if is_armed else OFF
        return messages

    def _entity(self, component: str, suffix: str, name: str | None, fields: dict[str, Any]) -> dict[str, str]:
        entity = {
            "name": name,
            "unique_id": f"handspot_{self.uid}{suffix}",
            "availability_topic": self.availability_topic,
            "device": {"identifiers": [f"handspot_{self.uid}"], "name": self.name, "manufacturer": "handspot"},
            "origin": {"name": "handspot", "sw_version": version("handspot")},
        }
        return {config_topic(self.uid, component, suffix): json.dumps(entity | fields)}


def config_topic(uid: str, component: str = "event", suffix: str = "") -> str:
    return f"homeassistant/{component}/handspot_{uid}{suffix}/config"


def command_topic(uid: str, camera_id: int) -> str:
    return f"handspot/{uid}/camera/{camera_id}/armed/set"


def telling(uid: str, broker: Broker) -> Mqtt:
    """The action that tells it of a gesture."""
    payload = '{"event_type": {gesture}, "score": {score}, "side": {side}, "camera": {camera}}'
    return Mqtt(kind="mqtt", topic=_event_topic(uid), payload=payload, **broker.model_dump())


def telling_of_dial(uid: str, gesture_id: int, broker: Broker) -> Mqtt:
    return Mqtt(kind="mqtt", topic=_dial_topic(uid, gesture_id), payload="{value}", **broker.model_dump())


def _event_topic(uid: str) -> str:
    return f"handspot/{uid}/event"


def _dial_topic(uid: str, gesture_id: int) -> str:
    return f"handspot/{uid}/dial/{gesture_id}"
