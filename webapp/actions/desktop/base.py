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
LEASE_S = 0.5  # for which a button stays down without word that it is still held


class Desktop:
    """Its methods raise ActionError if the desktop has gone."""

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
        """What keeps keys and the mouse from working, and what to do about it. These failures are otherwise silent."""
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
        self._held_until: float | None = None  # while it is down
        self._changed = threading.Condition()
        atexit.register(self._release_quietly)

    def set(self, state: ButtonState) -> None:
        """One that has been let go isn't pressed again by being held."""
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
        with self._changed:
            while self._held_until is not None and (left := self._held_until - time.monotonic()) > 0:
                self._changed.wait(left)
            self._release_quietly()

    def _release_quietly(self) -> None:
        with suppress(ActionError):
            self.set("released")
