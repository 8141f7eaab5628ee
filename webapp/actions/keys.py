"""Presses a key or a shortcut in the program that is in front."""

import importlib
import os
import re
import sys
from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field, field_validator

from webapp.actions.action import ActionError, Event, Repeatable, when_field

MODIFIERS = ["ctrl", "alt", "shift", "cmd"]
NAMED = [
    *("left", "right", "up", "down", "page_up", "page_down", "home", "end"),
    *("space", "enter", "tab", "esc", "backspace", "delete"),
    *("media_play_pause", "media_next", "media_previous", "media_volume_up", "media_volume_down", "media_volume_mute"),
    *(f"f{number}" for number in range(1, 21)),
]
SPELLINGS = {name.replace("_", ""): name for name in MODIFIERS + NAMED} | {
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


class Keys(Repeatable, title="Press a key"):
    SUMMARY = "presses {keys}"
    kind: Literal["keys"]
    when: Literal["once", "held"] = when_field("once")
    keys: str = Field(max_length=80, title="Key", examples=["ctrl+shift+f5"], json_schema_extra={"format": "keys"})

    @field_validator("keys")
    @classmethod
    def _spelled(cls, keys: str) -> str:
        typed = [name.strip().lower() for name in re.sub(r"(^|\+)\s*\+\s*$", r"\1plus", keys).split("+")]
        *held, last = names = [SPELLINGS.get(re.sub(r"[\s_-]", "", name), name) for name in typed]
        is_key = last in SPELLINGS.values() or (len(last) == 1 and last.isprintable())
        if not is_key or not set(held) <= set(MODIFIERS):
            raise ValueError(f"{keys!r} is not a key; try right, page_down, space, b or ctrl+shift+f5")
        return "+".join(names)

    def send(self, event: Event, confirm: Callable[[], object]) -> None:
        if why := obstacle():
            raise ActionError(why)
        if _has_x11():
            from webapp.actions import x11

            x11.press(self.keys.split("+"), confirm)
        else:
            _press_with_pynput(self.keys.split("+"), confirm)


def _has_x11() -> bool:
    return sys.platform not in ("darwin", "win32")


def _press_with_pynput(names: list[str], confirm: Callable[[], object]) -> None:
    from pynput.keyboard import Key

    *held, last = ({"plus": "+"}.get(name) or getattr(Key, name, name) for name in names)
    keyboard = _made_at_start[0] if _made_at_start else _controller()
    confirm()
    with keyboard.pressed(*held):
        keyboard.tap(last)


_made_at_start: list[Any] = []


def prepare() -> None:
    """Call it on the main thread. A controller asks for the keyboard's layout, which macOS allows on no other."""
    if sys.platform == "darwin":
        _made_at_start[:] = [_controller()]


def _controller() -> Any:
    return importlib.import_module("pynput.keyboard").Controller()


def obstacle() -> str | None:
    """What keeps this system from sending keys, and what to do about it. These failures are otherwise silent."""
    if os.environ.get("XDG_SESSION_TYPE") == "wayland" or os.environ.get("WAYLAND_DISPLAY"):
        return "Wayland doesn't let a program press keys in another. Log in to an X11 (Xorg) session, or use Present."
    if _has_x11():
        from webapp.actions import x11

        return None if x11.has_desktop() else x11.NO_DESKTOP
    if sys.platform == "darwin" and not importlib.import_module("HIServices").AXIsProcessTrusted():
        return (
            "macOS hasn't allowed keys. In System Settings, under Privacy & Security and then Accessibility, "
            "switch on the terminal that runs handspot, and restart it."
        )
    return None
