"""Publishes an MQTT message."""

import json
import re
from typing import Annotated, Literal

from pydantic import Field

from webapp.actions.action import Confirm, Remote
from webapp.actions.broker import Broker
from webapp.actions.event import PLACEHOLDER, Event
from webapp.wire import error_message

JSON_STRING = r'"(?:\\.|[^"\\])*"'

Topic = Annotated[
    str,
    Field(pattern=r"^[^+#\x00-\x1f]{1,300}$"),
    error_message("a topic has 1 to 300 characters and neither + nor #, such as home/lamp or hand/{gesture}"),
]


class Mqtt(Broker, Remote, title="Publish an MQTT message"):
    SUMMARY = "publishes {topic} at {host}:{port}"
    kind: Literal["mqtt"]
    topic: Topic = "handspot"
    payload: str = Field(
        default="",
        max_length=4000,
        examples=["the event, as JSON"],
        description="It and the topic may hold {gesture}, {side}, {score}, {x}, {y} and a dial's {value}.",
    )

    def send(self, event: Event, confirm: Confirm) -> None:
        self.publish(event.fill(self.topic, _escape_for_topic), _fill_payload(self.payload, event), confirm)


def _escape_for_topic(name: str) -> str:
    """Replace the characters that have a meaning in a topic, so that the name makes one level of it."""
    return re.sub(r"[+#/]|^\$", "_", name)


def _fill_payload(text: str, event: Event) -> str:
    """Return the payload with its placeholders filled in, or the whole event as JSON if the text is empty.

    JSON stays valid JSON: a name is escaped within a string, and becomes a string of its own anywhere else.
    """

    def escape_within_string(value: str) -> str:
        return json.dumps(value, ensure_ascii=False)[1:-1]  # without the quotes

    def fill_json(match: re.Match[str]) -> str:
        bare_placeholder = match[1]  # None if a whole JSON string has matched
        if bare_placeholder:
            return json.dumps(event.field(bare_placeholder), ensure_ascii=False)
        return event.fill(match[0], escape_within_string)

    if not text:
        return json.dumps(event.fields())
    if _is_json(text):
        return re.sub(f"{JSON_STRING}|{PLACEHOLDER.pattern}", fill_json, text)
    return event.fill(text)


def _is_json(text: str) -> bool:
    """Return whether the text is a JSON object, array or string once its placeholders are filled in."""
    try:
        return isinstance(json.loads(PLACEHOLDER.sub("0", text)), dict | list | str)
    except (ValueError, RecursionError):
        return False
