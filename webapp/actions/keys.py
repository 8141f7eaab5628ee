"""Presses a key or a shortcut in the program that is in front."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from webapp.actions.action import Repeatable, when_field
from webapp.actions.desktop.base import Desktop
from webapp.actions.event import Event
from webapp.actions.holds import DialMotion, Hold, Stepping
from webapp.actions.on_desktop import OnDesktop
from webapp.wire import error_message

MODIFIERS = ["ctrl", "alt", "shift", "cmd"]
NAMED_KEYS = [
    *("left", "right", "up", "down", "page_up", "page_down", "home", "end"),
    *("space", "enter", "tab", "esc", "backspace", "delete"),
    *("media_play_pause", "media_next", "media_previous", "media_volume_up", "media_volume_down", "media_volume_mute"),
    *(f"f{number}" for number in range(1, 21)),
]
# The name of a key, by each way of typing it (in lower case, and without spaces, hyphens and underscores).
SPELLINGS = {name.replace("_", ""): name for name in MODIFIERS + NAMED_KEYS} | {
    **{f"arrow{way}": way for way in ("left", "right", "up", "down")},
    **dict.fromkeys(["command", "win", "super", "meta"], "cmd"),
    "control": "ctrl",
    "option": "alt",
    "escape": "esc",
    "return": "enter",
    "pgup": "page_up",
    "pgdn": "page_down",
    "plus": "plus",
}


def _normalise_shortcut(keys: str) -> str:
    """Return a shortcut in its standard spelling, such as "ctrl+page_up" for "Control + PgUp"."""
    with_plus_named = re.sub(r"(^|\+)\s*\+\s*$", r"\1plus", keys)  # as in "ctrl++", whose last + is a key
    typed = [name.strip().lower() for name in with_plus_named.split("+")]
    names = [SPELLINGS.get(re.sub(r"[\s_-]", "", name), name) for name in typed]
    *held, last = names
    is_key = last in SPELLINGS.values() or (len(last) == 1 and last.isprintable())
    if not is_key or not set(held) <= set(MODIFIERS):
        raise ValueError(f"{keys!r} is not a key; try right, page_down, space, b or ctrl+shift+f5")
    return "+".join(names)


Shortcut = Annotated[str, Field(max_length=80), AfterValidator(_normalise_shortcut)]
Presses = Annotated[int, Field(ge=1, le=100), error_message("give from 1 to 100 presses, such as 20")]


def _key_field(title: str, **options: Any) -> Any:
    return Field(title=title, examples=["ctrl+shift+f5"], json_schema_extra={"format": "keys"}, **options)


class Keys(OnDesktop, Repeatable, title="Press a key"):
    SUMMARY = "presses {keys}"
    PERMISSION = "keys"
    kind: Literal["keys"]
    when: Literal["once", "held"] = when_field("once")
    keys: Shortcut = _key_field("Key")

    def act(self, on: Desktop, event: Event) -> None:
        on.press(self.keys.split("+"))


class KeyDial(OnDesktop, title="Be a dial for a pair of keys"):
    SUMMARY = "presses {more} or {less}"
    PERMISSION = "keys"
    NEEDS_POSE = True
    kind: Literal["key_dial"]
    when: DialMotion = when_field("turning")
    more: Shortcut = _key_field("Key for more", default="media_volume_up")
    less: Shortcut = _key_field("Key for less", default="media_volume_down")
    presses: Presses = Field(default=20, title="Presses over its range")

    @property
    def hold(self) -> Hold:
        return Stepping(self.when, self.presses)

    def act(self, on: Desktop, event: Event) -> None:
        presses = event.step.across if event.step else 1  # “Try it” has no step
        shortcut = self.more if presses > 0 else self.less
        for _ in range(abs(presses)):
            on.press(shortcut.split("+"))
