"""A camera that is plugged in, or a stream from one. A thread keeps reading it, so only the newest frame is taken."""

import functools
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Self

import av
import cv2
import numpy as np

from spotting.arrays import Image
from spotting.errors import InputError
from spotting.tracking.base import LEAST_SIDE
from spotting.tracking.streams import NO_STREAM, REFUSED, CameraError, Picture, Stream

WANTED_SIZE = 1280, 720
RETRY_S = 1.0
LOGIN_RETRY_S = 60.0  # many cameras lock an account after a few quick failures
PERMISSION_TRIES = 60  # while macOS asks its user whether the camera may be used


class Camera:
    """`source` is a number or a URL. `tell` hears in words when the camera is lost, and when it is back."""

    def __init__(self, source: str, tell: Callable[[str], object], trusted: bool = False) -> None:
        is_local = source.isascii() and source.isdigit() and len(source) < 4
        self._number = int(source) if is_local else -1
        self._stream = None if is_local else Stream(source, trusted)
        self._tell = tell
        self._has_told_of_size = False
        self._newest: tuple[Picture, float] | None = None
        self._arrived = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._read, daemon=True)

    def __enter__(self) -> Self:
        """A local camera is first opened here, since macOS asks for permission only on the main thread."""
        self._capture = None if self._stream else self._first_capture()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join(RETRY_S)

    def take(self, timeout_s: float) -> tuple[Image, float] | None:
        """The newest frame that hasn't been taken, and when it arrived, by `time.monotonic`."""
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest, timeout_s)
            newest = self._newest
            self._newest = None
        if not newest:
            return None
        picture, arrived = newest
        with suppress(av.FFmpegError, CameraError):  # a damaged frame
            if min((frame := picture()).shape[:2]) >= LEAST_SIDE:
                return frame, arrived
            if not self._has_told_of_size:
                self._has_told_of_size = True
                self._tell(f"passing over pictures of less than {LEAST_SIDE} pixels a side")
        return None

    def _first_capture(self) -> cv2.VideoCapture:
        may_ask = sys.platform == "darwin" and threading.current_thread() is threading.main_thread()
        for attempt in range(PERMISSION_TRIES if may_ask else 1):
            if attempt == 1:
                self._tell("waiting for the camera; if macOS asks whether it may be used, allow it")
            time.sleep(RETRY_S if attempt else 0)
            if (capture := _capture(self._number)).isOpened():
                return capture
        raise InputError(f"camera {self._number} can't be opened: there is none, or it is busy or not allowed")

    def _read(self) -> None:
        trouble = ""
        while not self._closed.is_set():
            cause = NO_STREAM
            try:
                for picture in self._stream.pictures() if self._stream else self._local_pictures():
                    if self._closed.is_set():
                        return
                    cause = "its pictures have stopped"
                    if trouble:
                        trouble = ""
                        self._tell("the camera is back")
                    with self._arrived:
                        self._newest = picture, time.monotonic()
                        self._arrived.notify()
            except CameraError as error:
                cause = str(error)
            if cause != trouble:
                self._tell(f"no picture from the camera: {cause}; trying again")
            trouble = cause
            self._closed.wait(LOGIN_RETRY_S if cause == REFUSED else RETRY_S)

    def _local_pictures(self) -> Iterator[Picture]:
        capture = self._capture or _capture(self._number)
        self._capture = None
        try:
            while (frame := capture.read()[1]) is not None:
                yield functools.partial(np.asarray, frame)
        finally:
            capture.release()


def _capture(number: int) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(number)
    # Without compression, USB 2 allows few frames at this size.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
    return capture
