"""Hands a saved camera's pictures to the pages that show it. Only the newest is held, in memory, while they ask."""

import base64
import threading
import time
from typing import NamedTuple

import cv2

from spotting.arrays import Image
from webapp.background.bus import Bus

WANTED_FOR_S = 1.5  # how long pictures are made after a page has last asked for one
MAX_SHORT_SIDE = 720  # pixels
MAX_LONG_SIDE = 1920  # pixels
JPEG_QUALITY = 85


class Picture(NamedTuple):
    jpeg: bytes
    time: float  # seconds, by the clock of the worker that watches


class Pictures:
    """Each saved camera's newest picture. Requests and pictures cross the bus, as another worker may be watching."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._newest: dict[int, Picture] = {}  # by camera
        self._asked_at: dict[int, float] = {}  # when a page last asked for a picture, by camera
        self._taught_at: dict[int, float] = {}  # when a page last did so while teaching, by camera
        self._arrived = threading.Condition()
        bus.on("picture wanted", self._note_request)
        bus.on("picture", self._receive)

    def next(self, camera_id: int, after: float | None, is_teaching: bool, timeout_s: float) -> Picture | None:
        """Return the camera's newest picture, or None at the timeout. Wait if it is the one with the time `after`."""
        self._note_request(camera_id, is_teaching)
        self._bus.send("picture wanted", camera_id, is_teaching, replaces=(camera_id, is_teaching))

        def fresh() -> Picture | None:
            newest = self._newest.get(camera_id)
            return newest if newest and newest.time != after else None

        with self._arrived:
            return self._arrived.wait_for(fresh, timeout_s)

    def is_used_for_teaching(self, camera_id: int) -> bool:
        """Return whether a page is using this camera to teach a gesture."""
        return _is_recent(self._taught_at.get(camera_id))

    def offer(self, camera_id: int, image: Image) -> None:
        """Encode and keep a camera's frame if a page has lately asked for one. Otherwise this costs nothing."""
        if not _is_recent(self._asked_at.get(camera_id)):
            return
        scale = min(1, MAX_SHORT_SIDE / min(image.shape[:2]), MAX_LONG_SIDE / max(image.shape[:2]))
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else image
        _, encoded = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
        jpeg = encoded.tobytes()
        picture = Picture(jpeg, time.monotonic())
        self._keep(camera_id, picture)
        if self._bus.has_others:
            self._bus.send("picture", camera_id, base64.b64encode(jpeg).decode(), picture.time, replaces=camera_id)

    def forget_unwanted(self) -> None:
        """Drop the pictures of the cameras that no page has lately asked for."""
        with self._arrived:
            self._newest = {
                camera_id: picture
                for camera_id, picture in self._newest.items()
                if _is_recent(self._asked_at.get(camera_id))
            }

    def _note_request(self, camera_id: int, is_teaching: bool) -> None:
        self._asked_at[camera_id] = time.monotonic()
        if is_teaching:
            self._taught_at[camera_id] = time.monotonic()

    def _receive(self, camera_id: int, jpeg_base64: str, t: float) -> None:
        """Keep a picture that another worker has sent."""
        self._keep(camera_id, Picture(base64.b64decode(jpeg_base64), t))

    def _keep(self, camera_id: int, picture: Picture) -> None:
        with self._arrived:
            self._newest[camera_id] = picture
            self._arrived.notify_all()


def _is_recent(moment: float | None) -> bool:
    return moment is not None and time.monotonic() - moment < WANTED_FOR_S
