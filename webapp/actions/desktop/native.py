"""Works the keyboard and the mouse of Windows and macOS, through pynput."""

import importlib
import sys
from collections.abc import Sequence

from pynput import keyboard, mouse

from webapp.actions.desktop.base import Button, Desktop

NOT_TRUSTED = (
    "macOS hasn't allowed keys and the mouse. In System Settings, under Privacy & Security and then Accessibility, "
    "switch on the terminal that runs handspot, and restart it."
)


class Native(Desktop):
    def __init__(self) -> None:
        super().__init__()
        self._keyboard = keyboard.Controller()
        self._mouse = mouse.Controller()

    def obstacle(self) -> str | None:
        if sys.platform == "darwin" and not importlib.import_module("HIServices").AXIsProcessTrusted():
            return NOT_TRUSTED
        return None

    def press(self, keys: Sequence[str]) -> None:
        *held, last = [_pynput_key(name) for name in keys]
        with self._keyboard.pressed(*held):
            self._keyboard.tap(last)

    def move(self, across: int, down: int) -> None:
        self._mouse.move(across, down)

    def scroll(self, across: int, down: int) -> None:
        self._mouse.scroll(across, -down)

    def set_button(self, button: Button, is_down: bool) -> None:
        if is_down:
            self._mouse.press(mouse.Button[button])
        else:
            self._mouse.release(mouse.Button[button])

    def click(self, button: Button, count: int) -> None:
        """Click through pynput's own method, since macOS doesn't make a double click of two single ones."""
        self._mouse.click(mouse.Button[button], count)


def _pynput_key(name: str) -> object:
    """Return pynput's constant for a named key, or else the character itself."""
    if name == "plus":
        return "+"
    return getattr(keyboard.Key, name, name)
