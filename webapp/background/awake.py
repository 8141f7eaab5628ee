"""Keeps this computer's screen on. A page can do that too, but only while it is visible."""

import threading
import time

from wakepy import keep

LINGER_S = 10.0  # how long the screen is kept on after the last call of `keep_screen_on`


class Awake:
    """Keeps the screen on, from a thread of its own, for as long as `keep_screen_on` keeps being called."""

    def __init__(self) -> None:
        self._until = 0.0
        self._holding = threading.Lock()  # held while that thread runs

    def keep_screen_on(self) -> None:
        """Keep the screen on for the next LINGER_S."""
        self._until = time.monotonic() + LINGER_S
        if self._holding.acquire(blocking=False):
            threading.Thread(target=self._hold, daemon=True).start()

    def _hold(self) -> None:
        with keep.presenting(on_fail="pass"):
            seconds_left = self._until - time.monotonic()
            while seconds_left > 0:
                time.sleep(seconds_left)
                seconds_left = self._until - time.monotonic()
        self._holding.release()
