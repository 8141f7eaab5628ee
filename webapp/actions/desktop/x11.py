"""Works the keyboard and the mouse under X11 as the devices do, through XTEST, so that global shortcuts hear them."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from Xlib import XK, X
from Xlib.display import Display
from Xlib.error import ConnectionClosedError, DisplayError
from Xlib.ext.xtest import fake_input

from webapp.actions.desktop.base import Button, Desktop
from webapp.actions.desktop.keysyms import keysym_of
from webapp.actions.errors import ActionError

NO_DESKTOP = "There is no desktop to act on. Start handspot from within your desktop session."
BUTTONS = {"left": 1, "middle": 2, "right": 3}
# X11 takes each notch of a wheel as a click of one of these buttons.
WHEEL_UP = 4
WHEEL_DOWN = 5
WHEEL_LEFT = 6
WHEEL_RIGHT = 7


class X11(Desktop):
    def __init__(self) -> None:
        super().__init__()
        self._display: Any = None
        self._lock = threading.Lock()

    def connect(self) -> None:
        self.obstacle()

    def obstacle(self) -> str | None:
        try:
            with self._connected():
                return None
        except ActionError as error:
            return str(error)

    def press(self, keys: Sequence[str]) -> None:
        with self._connected() as display:
            needed = [code for key in keys for code in _key_codes(display, keysym_of(key))]
            codes = list(dict.fromkeys(needed))  # Shift may be needed twice, but is pressed once
            for code in codes:
                fake_input(display, X.KeyPress, code)
            for code in reversed(codes):
                fake_input(display, X.KeyRelease, code)

    def move(self, across: int, down: int) -> None:
        with self._connected() as display:
            fake_input(display, X.MotionNotify, detail=True, x=across, y=down)  # the detail makes it relative

    def scroll(self, across: int, down: int) -> None:
        notches = [WHEEL_RIGHT if across > 0 else WHEEL_LEFT] * abs(across)
        notches += [WHEEL_DOWN if down > 0 else WHEEL_UP] * abs(down)
        with self._connected() as display:
            for notch in notches:
                fake_input(display, X.ButtonPress, notch)
                fake_input(display, X.ButtonRelease, notch)

    def set_button(self, button: Button, is_down: bool) -> None:
        with self._connected() as display:
            fake_input(display, X.ButtonPress if is_down else X.ButtonRelease, BUTTONS[button])

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        """Yield the display, connecting if need be. What is sent in the block has arrived by its end.

        Afterwards any change of the keyboard's layout since the last block is taken in.
        """
        with self._lock:
            try:
                if self._display is None:
                    self._display = Display()
                display = self._display
                yield display
                display.sync()
                while display.pending_events():
                    event = display.next_event()
                    if event.type == X.MappingNotify:
                        display.refresh_keyboard_mapping(event)
            except (DisplayError, ConnectionClosedError, OSError) as error:
                self._display = None
                raise ActionError(NO_DESKTOP) from error


def _key_codes(display: Any, keysym: int) -> list[int]:
    """Return the key codes that type a keysym: its key, after Shift if it needs that."""
    for code, level in display.keysym_to_keycodes(keysym):
        if level == 0:
            return [code]
        if level == 1:
            return [display.keysym_to_keycode(XK.XK_Shift_L), code]
    return [_borrow_key(display, keysym)]


def _borrow_key(display: Any, keysym: int) -> int:
    """Map a keysym to a key that the layout leaves empty, and return the code of that key.

    The mapping is left in place, since programs look the key up only later.
    """
    first = display.display.info.min_keycode
    last = display.display.info.max_keycode
    layout = display.get_keyboard_mapping(first, last - first + 1)
    empty = [code for code, keysyms in enumerate(layout, first) if not any(keysyms)]
    if not empty:
        raise ActionError("The keyboard's layout has no such key, and no room for it. Choose another.")
    borrowed = empty[-1]
    display.change_keyboard_mapping(borrowed, [[keysym, keysym]])
    display.sync()
    return int(borrowed)
