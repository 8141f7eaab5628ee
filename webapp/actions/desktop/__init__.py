"""The keyboard and the mouse of the desktop that handspot runs on."""

import functools
import os
import sys
from pathlib import Path

from webapp.actions.desktop.base import Desktop

CONSENT_FILE = "wayland-consent"

_data: Path | None = None


def prepare(data: Path) -> None:
    """Call it on the main thread, on which alone macOS tells the keyboard's layout. Consent is kept in `data`."""
    global _data
    _data = data
    if sys.platform == "darwin":
        current()


@functools.cache
def current() -> Desktop:
    """Each kind's library is installed only on its own system."""
    if sys.platform in ("darwin", "win32"):
        from webapp.actions.desktop.native import Native

        return Native()
    if os.environ.get("XDG_SESSION_TYPE") == "wayland" or os.environ.get("WAYLAND_DISPLAY"):
        from webapp.actions.desktop.portal import Portal

        return Portal(_data / CONSENT_FILE if _data else None)
    from webapp.actions.desktop.x11 import X11

    return X11()
