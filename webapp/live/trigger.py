"""Decides which of a stream's detections may fire actions."""

import math
import threading
from collections.abc import Iterable, Mapping
from typing import Any


class Trigger:
    def __init__(self) -> None:
        self.stopped = threading.Event()
        self._since = math.inf  # from when every frame has been allowed to act, and nothing has fired

    def passing(self, t: float, acts: bool, detections: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
        """Not what was drawn while teaching, nor what a new spotter finds again after an edit."""
        self._since, passed = min(self._since, t) if acts else math.inf, []
        for found in detections:
            if (found["start"] + found["end"]) / 2 > self._since:
                self._since = found["end"]
                passed.append(found)
        return passed
