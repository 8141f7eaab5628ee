"""Presses keys under X11 as a keyboard does, through XTEST, so that global shortcuts hear them too."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

from Xlib import XK, X
from Xlib.display import Display
from Xlib.error import ConnectionClosedError, DisplayError
from Xlib.ext.xtest import fake_input

from webapp.actions.action import ActionError

NO_DESKTOP = "There is no desktop to send keys to. Start handspot from within your desktop session."
UNICODE = 0x01000000  # added to a character beyond Latin-1, it gives its keysym
KEYSYMS = {
    "ctrl": XK.XK_Control_L,
    "alt": XK.XK_Alt_L,
    "shift": XK.XK_Shift_L,
    "cmd": XK.XK_Super_L,
    "page_up": XK.XK_Page_Up,
    "page_down": XK.XK_Page_Down,
    "space": XK.XK_space,
    "enter": XK.XK_Return,
    "esc": XK.XK_Escape,
    "backspace": XK.XK_BackSpace,
    "plus": XK.XK_plus,
    "media_volume_down": 0x1008FF11,  # these are XF86keysym.h's
    "media_volume_mute": 0x1008FF12,
    "media_volume_up": 0x1008FF13,
    "media_play_pause": 0x1008FF14,
    "media_previous": 0x1008FF16,
    "media_next": 0x1008FF17,
}


def has_desktop() -> bool:
    try:
        Display().close()
    except (DisplayError, ConnectionClosedError, OSError):
        return False
    return True


def press(names: Sequence[str], confirm: Callable[[], object]) -> None:
    """Hold the keys down one after another, and let them go."""
    with closing(Display()) as display:
        codes = dict.fromkeys(code for name in names for code in _key_codes(display, keysym_of(name)))
        confirm()
        for code in codes:
            fake_input(display, X.KeyPress, code)
        for code in reversed(codes):
            fake_input(display, X.KeyRelease, code)
        display.sync()


def keysym_of(name: str) -> int:
    if len(name) == 1:
        return ord(name) if ord(name) < 0x100 else UNICODE + ord(name)
    return int(KEYSYMS.get(name) or XK.string_to_keysym(name.capitalize()))


def _key_codes(display: Any, keysym: int) -> list[int]:
    """Its key, after Shift if it needs that."""
    for code, level in display.keysym_to_keycodes(keysym):
        if level == 0:
            return [code]
        if level == 1:
            return [display.keysym_to_keycode(XK.XK_Shift_L), code]
    return [_borrow_key(display, keysym)]


def _borrow_key(display: Any, keysym: int) -> int:
    """Put it on a key that the layout leaves empty. It stays there, since programs read the key only later."""
    first, last = display.display.info.min_keycode, display.display.info.max_keycode
    layout = display.get_keyboard_mapping(first, last - first + 1)
    empty = [code for code, keysyms in enumerate(layout, first) if not any(keysyms)]
    if not empty:
        raise ActionError("The keyboard's layout has no such key, and no room for it. Choose another.")
    display.change_keyboard_mapping(empty[-1], [[keysym, keysym]])
    display.sync()
    return int(empty[-1])
