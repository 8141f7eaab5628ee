"""The numbers by which X11 and Wayland know keys."""

from Xlib import XK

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
    "media_volume_down": 0x1008FF11,  # the media keys' numbers are from XF86keysym.h
    "media_volume_mute": 0x1008FF12,
    "media_volume_up": 0x1008FF13,
    "media_play_pause": 0x1008FF14,
    "media_previous": 0x1008FF16,
    "media_next": 0x1008FF17,
}


def keysym_of(name: str) -> int:
    """Return the keysym of a character, or of a key as `webapp.actions.keys` names it."""
    if len(name) == 1:
        is_latin_1 = ord(name) < 0x100
        return ord(name) if is_latin_1 else UNICODE + ord(name)
    if name in KEYSYMS:
        return int(KEYSYMS[name])
    return int(XK.string_to_keysym(name.capitalize()))
