"""The keyboard and the mouse of the desktop that handspot runs on.

`base.Desktop` is the interface, and `current` picks what implements it: `native` on Windows and macOS, `portal` under
Wayland, and `x11` otherwise.
"""

import functools
import os
import sys
from pathlib import Path

from webapp.actions.desktop.base import Desktop

CONSENT_FILE = "wayland-consent"

_data_folder: Path | None = None


def set_up(data: Path) -> None:
    """Set the folder in which Wayland's consent is kept, and on macOS create the desktop.

    Call it on the main thread, since macOS tells the keyboard's layout to no other.
    """
    global _data_folder
    _data_folder = data
    if sys.platform == "darwin":
        current()


@functools.cache
def current() -> Desktop:
    """Return this system's one desktop. The imports are late, since each library is installed only on its system."""
    if sys.platform in ("darwin", "win32"):
        from webapp.actions.desktop.native import Native

        return Native()
    if os.environ.get("XDG_SESSION_TYPE") == "wayland" or os.environ.get("WAYLAND_DISPLAY"):
        from webapp.actions.desktop.portal import Portal

        return Portal(_data_folder / CONSENT_FILE if _data_folder else None)
    from webapp.actions.desktop.x11 import X11

    return X11()
