"""Publishes an MQTT message."""

import json
import re
from typing import Annotated, Literal

from pydantic import Field

from webapp.actions.action import Confirm, Remote, when_field
from webapp.actions.broker import Broker
from webapp.actions.event import PLACEHOLDER, Event
from webapp.actions.holds import Dialling
from webapp.wire import advice

JSON_STRING = r'"(?:\\.|[^"\\])*"'

Topic = Annotated[
    str,
    Field(pattern=r"^[^+#\x00-\x1f]{1,300}$"),
    advice("a topic has 1 to 300 characters and neither + nor #, such as home/lamp or hand/{gesture}"),
]


class Mqtt(Broker, Remote, title="Publish an MQTT message"):
    SUMMARY = "publishes {topic} at {host}:{port}"
    kind: Literal["mqtt"]
    when: Literal["once", "held", Dialling] = when_field("once")
    topic: Topic = "handspot"
    payload: str = Field(
        default="",
        max_length=4000,
        examples=["the event, as JSON"],
        description="It and the topic may hold {gesture}, {side}, {score}, {x}, {y} and a dial's {value}.",
    )

    def send(self, event: Event, confirm: Confirm) -> None:
        self.publish(event.fill(self.topic, _as_level), _payload(self.payload, event), confirm)


def _as_level(name: str) -> str:
    """Of a topic, in which these characters have a meaning."""
    return re.sub(r"[+#/]|^\$", "_", name)


def _payload(text: str, event: Event) -> str:
    """JSON stays JSON: a name is escaped within a string, and is a string of its own anywhere else."""

    def fill_json(found: re.Match[str]) -> str:
        if found[1]:
            return json.dumps(event.field(found[1]), ensure_ascii=False)
        return event.fill(found[0], lambda name: json.dumps(name, ensure_ascii=False)[1:-1])

    if not text:
        return json.dumps(event.fields())
    return re.sub(f"{JSON_STRING}|{PLACEHOLDER.pattern}", fill_json, text) if _is_json(text) else event.fill(text)


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(PLACEHOLDER.sub("0", text)), dict | list | str)
    except (ValueError, RecursionError):
        return False
