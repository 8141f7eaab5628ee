"""A vocabulary as Home Assistant's MQTT discovery knows it: an event entity, with a type for each gesture."""

import json
from collections.abc import Sequence
from importlib.metadata import version

from webapp.actions.broker import Broker
from webapp.actions.mqtt import Mqtt


def config_topic(uid: str) -> str:
    return f"homeassistant/event/handspot_{uid}/config"


def config(uid: str, vocabulary: str, gestures: Sequence[str]) -> str:
    """An empty one removes the entity."""
    entity = {
        "name": None,  # so that it has the device's
        "unique_id": f"handspot_{uid}",
        "state_topic": _state_topic(uid),
        "event_types": list(gestures),
        "icon": "mdi:hand-wave",
        "device": {"identifiers": [f"handspot_{uid}"], "name": vocabulary, "manufacturer": "handspot"},
        "origin": {"name": "handspot", "sw_version": version("handspot")},
    }
    return json.dumps(entity) if gestures else ""


def telling(uid: str, broker: Broker) -> Mqtt:
    """The action that tells it of a gesture."""
    payload = '{"event_type": {gesture}, "score": {score}, "side": {side}}'
    return Mqtt(kind="mqtt", topic=_state_topic(uid), payload=payload, **broker.model_dump())


def _state_topic(uid: str) -> str:
    return f"handspot/{uid}/event"
