"""What every kind of desktop can do."""

import atexit
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from webapp.actions.errors import ActionError
from webapp.actions.event import ButtonState

Button = Literal["left", "middle", "right"]
LEASE_S = 0.5  # how long the drag button stays down without word that it is still held


class Desktop:
    """A desktop's keyboard and mouse. The methods raise ActionError if the desktop has gone."""

    def __init__(self) -> None:
        self.drag_button = DragButton(self)

    @property
    def is_refused(self) -> bool:
        """Whether `connect` has failed, and won't try again until `disconnect`."""
        return False

    def connect(self) -> None:
        """Begin whatever takes long, such as asking for consent. It returns at once."""

    def disconnect(self) -> None:
        """Give up what `connect` has got, so that the next one starts afresh."""

    def obstacle(self) -> str | None:
        """Return what keeps keys and the mouse from working and what to do about it, or None if they work.

        Such failures would otherwise be silent.
        """
        raise NotImplementedError

    def press(self, keys: Sequence[str]) -> None:
        """Hold the keys down one after another, and let them go."""
        raise NotImplementedError

    def move(self, across: int, down: int) -> None:
        """Move the pointer by so many pixels."""
        raise NotImplementedError

    def scroll(self, across: int, down: int) -> None:
        """Turn the wheels by so many notches."""
        raise NotImplementedError

    def set_button(self, button: Button, is_down: bool) -> None:
        raise NotImplementedError

    def click(self, button: Button, count: int) -> None:
        for _ in range(count):
            self.set_button(button, True)
            self.set_button(button, False)


class DragButton:
    """The left button, which goes up by itself unless it is told again and again that it is held.

    So it is let go for whatever reason the news stops: disarming, a camera that stalls, a page that is closed.
    """

    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self._held_until: float | None = None  # when the lease runs out; None while the button is up
        self._changed = threading.Condition()
        atexit.register(self._release_quietly)

    def set(self, state: ButtonState) -> None:
        """Press the button, renew its lease or release it. "held" never presses a button that has been let go."""
        with self._changed:
            was_down = self._held_until is not None
            if state == "released" and was_down:
                self._held_until = None
                self._changed.notify_all()
                self._desktop.set_button("left", False)
            elif state == "pressed" and not was_down:
                self._desktop.set_button("left", True)
                self._held_until = time.monotonic() + LEASE_S
                threading.Thread(target=self._watch_lease, daemon=True).start()
            elif was_down:
                self._held_until = time.monotonic() + LEASE_S

    def _watch_lease(self) -> None:
        """Wait until the button is released or its lease runs out, and make sure that it is up."""
        with self._changed:
            while self._held_until is not None:
                seconds_left = self._held_until - time.monotonic()
                if seconds_left <= 0:
                    break
                self._changed.wait(seconds_left)
            self._release_quietly()

    def _release_quietly(self) -> None:
        with suppress(ActionError):
            self.set("released")
