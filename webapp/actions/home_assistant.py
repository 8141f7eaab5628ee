"""A vocabulary as Home Assistant's MQTT discovery knows it: a device, with its entities.

The entities are an event with a type for each gesture, a sensor for each dial, and an arming switch for each saved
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
    uid: str  # the vocabulary's uid
    name: str
    availability_topic: str
    gestures: Sequence[str]
    dials: Mapping[int, str]  # the names of the gestures that work a dial, by gesture id
    cameras: Mapping[int, tuple[str, bool]]  # each camera's name and whether it is armed, by camera id

    def retained(self) -> dict[str, str]:
        """Return the messages that the broker is to retain, by topic. An empty message removes an entity."""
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
        """Return one entity's discovery message, keyed by its topic."""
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
    """Return the topic on which Home Assistant arms and disarms a saved camera."""
    return f"handspot/{uid}/camera/{camera_id}/armed/set"


def gesture_action(uid: str, broker: Broker) -> Mqtt:
    """Return the action that tells Home Assistant of a gesture."""
    payload = '{"event_type": {gesture}, "score": {score}, "side": {side}, "camera": {camera}}'
    return Mqtt(kind="mqtt", topic=_event_topic(uid), payload=payload, **broker.model_dump())


def dial_action(uid: str, gesture_id: int, broker: Broker) -> Mqtt:
    """Return the action that tells Home Assistant a dial's value."""
    return Mqtt(kind="mqtt", topic=_dial_topic(uid, gesture_id), payload="{value}", **broker.model_dump())


def _event_topic(uid: str) -> str:
    return f"handspot/{uid}/event"


def _dial_topic(uid: str, gesture_id: int) -> str:
    return f"handspot/{uid}/dial/{gesture_id}"
