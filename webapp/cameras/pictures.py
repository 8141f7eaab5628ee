"""Hands a saved camera's pictures to the pages that show it. Only the newest is held, in memory, while they ask."""

import base64
import threading
import time
from typing import NamedTuple

import cv2

from spotting.arrays import Image
from webapp.upkeep.bus import Bus

WANTED_FOR_S = 1.5  # after a page has last asked
MOST_LINES = 720
MOST_COLUMNS = 1920
JPEG_QUALITY = 85


class Picture(NamedTuple):
    jpeg: bytes
    time: float  # seconds, by the clock of the worker that watches


class Pictures:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._newest: dict[int, Picture] = {}  # by camera
        self._asked_at: dict[int, float] = {}
        self._taught_at: dict[int, float] = {}
        self._arrived = threading.Condition()
        bus.on("picture wanted", self._note_wish)
        bus.on("picture", lambda camera, text, t: self._hold(camera, Picture(base64.b64decode(text), t)))

    def next(self, camera_id: int, after: float | None, is_teaching: bool, patience_s: float) -> Picture | None:
        """The newest, unless that is the one with the time `after`."""
        self._note_wish(camera_id, is_teaching)
        self._bus.send("picture wanted", camera_id, is_teaching, replaces=(camera_id, is_teaching))

        def fresh() -> Picture | None:
            newest = self._newest.get(camera_id)
            return newest if newest and newest.time != after else None

        with self._arrived:
            return self._arrived.wait_for(fresh, patience_s)

    def is_taught_through(self, camera_id: int) -> bool:
        return _is_recent(self._taught_at.get(camera_id))

    def offer(self, camera_id: int, image: Image) -> None:
        """It costs nothing unless a page is looking."""
        if not _is_recent(self._asked_at.get(camera_id)):
            return
        scale = min(1, MOST_LINES / min(image.shape[:2]), MOST_COLUMNS / max(image.shape[:2]))
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else image
        jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
        self._hold(camera_id, picture := Picture(jpeg, time.monotonic()))
        if self._bus.has_others:
            self._bus.send("picture", camera_id, base64.b64encode(jpeg).decode(), picture.time, replaces=camera_id)

    def forget_unwanted(self) -> None:
        with self._arrived:
            self._newest = {
                one: picture for one, picture in self._newest.items() if _is_recent(self._asked_at.get(one))
            }

    def _note_wish(self, camera_id: int, is_teaching: bool) -> None:
        self._asked_at[camera_id] = time.monotonic()
        if is_teaching:
            self._taught_at[camera_id] = time.monotonic()

    def _hold(self, camera_id: int, picture: Picture) -> None:
        with self._arrived:
            self._newest[camera_id] = picture
            self._arrived.notify_all()


def _is_recent(moment: float | None) -> bool:
    return moment is not None and time.monotonic() - moment < WANTED_FOR_S
