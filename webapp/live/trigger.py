"""Decides which of a camera's detections fire. Any source of frames can feed it."""

import math
import threading
from collections.abc import Iterable

from spotting.spotters.base import Detection
from webapp.live.dispatcher import Dispatcher, Firing


class Trigger:
    def __init__(self, dispatcher: Dispatcher, user_id: int) -> None:
        self.vocabulary = ""  # its key
        self.keys = True
        self._dispatcher, self._user_id = dispatcher, user_id
        self._stopped = threading.Event()
        self._since = math.inf  # from when every frame has been allowed to act, and nothing has fired

    def feed(self, t: float, acts: bool, detections: Iterable[Detection]) -> list[str]:
        """The gestures that fire: not those drawn while teaching, nor what a new spotter finds again after an edit."""
        self._since, fired, now = min(self._since, t) if acts else math.inf, [], self._dispatcher.clock()
        for found in detections:
            if (found.start + found.end) / 2 > self._since:
                self._since = found.end
                fired.append(found.gesture)
                firing = Firing(
                    self._user_id, self.vocabulary, found.gesture, found.score, self._stopped, self.keys, now
                )
                self._dispatcher.fire(firing)
        return fired

    def stop(self) -> None:
        """What hasn't been sent yet is dropped. Time may start anew."""
        self._stopped.set()
        self._stopped, self._since = threading.Event(), math.inf
