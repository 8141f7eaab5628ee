"""Keeps this computer's screen on. A page can do that too, but only while it is visible."""

import threading
import time

from wakepy import keep

LINGER_S = 10.0


class Awake:
    def __init__(self) -> None:
        self._until = 0.0
        self._holding = threading.Lock()

    def poke(self) -> None:
        self._until = time.monotonic() + LINGER_S
        if self._holding.acquire(blocking=False):
            threading.Thread(target=self._hold, daemon=True).start()

    def _hold(self) -> None:
        with keep.presenting(on_fail="pass"):
            while (left := self._until - time.monotonic()) > 0:
                time.sleep(left)
        self._holding.release()
