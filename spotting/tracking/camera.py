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
from spotting.tracking.base import MIN_FRAME_SIDE
from spotting.tracking.streams import NO_STREAM, REFUSED, CameraError, Picture, Stream

WANTED_WIDTH = 1280
WANTED_HEIGHT = 720
RETRY_S = 1.0  # the time between attempts to open a camera
LOGIN_RETRY_S = 60.0  # many cameras lock an account after a few quick failures
PERMISSION_TRIES = 60  # attempts to open a camera while macOS asks its user whether it may be used


class Camera:
    """A context manager that reads a camera in a thread, and opens it again whenever it is lost.

    `source` is a local camera's number, or a URL. `tell` is called with a message for the user, such as when the
    camera is lost and when it is back. A `trusted` camera's certificate isn't checked.
    """

    def __init__(self, source: str, tell: Callable[[str], object], trusted: bool = False) -> None:
        is_local = source.isascii() and source.isdigit() and len(source) < 4
        self._number = int(source) if is_local else -1
        self._stream = None if is_local else Stream(source, trusted)
        self._tell = tell
        self._has_told_of_size = False
        self._newest: tuple[Picture, float] | None = None  # with the time at which it arrived
        self._arrived = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._read, daemon=True)

    def __enter__(self) -> Self:
        """Start reading. A local camera is opened here, since macOS asks for permission only on the main thread."""
        self._first_capture = None if self._stream else self._open_with_permission()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join(RETRY_S)

    def take(self, timeout_s: float) -> tuple[Image, float] | None:
        """Return the newest frame that hasn't been taken, and when it arrived by `time.monotonic`.

        Return None if no frame comes within the timeout, or if the one that comes is damaged or too small.
        """
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest, timeout_s)
            newest = self._newest
            self._newest = None
        if not newest:
            return None
        picture, arrived = newest
        with suppress(av.FFmpegError, CameraError):  # a damaged frame
            frame = picture()
            if min(frame.shape[:2]) >= MIN_FRAME_SIDE:
                return frame, arrived
            if not self._has_told_of_size:
                self._has_told_of_size = True
                self._tell(f"passing over pictures of less than {MIN_FRAME_SIDE} pixels a side")
        return None

    def _open_with_permission(self) -> cv2.VideoCapture:
        """Open the local camera, or raise InputError. On macOS, keep trying while the user is asked to allow it."""
        may_ask = sys.platform == "darwin" and threading.current_thread() is threading.main_thread()
        for attempt in range(PERMISSION_TRIES if may_ask else 1):
            if attempt == 1:
                self._tell("waiting for the camera; if macOS asks whether it may be used, allow it")
            if attempt > 0:
                time.sleep(RETRY_S)
            capture = _capture(self._number)
            if capture.isOpened():
                return capture
        raise InputError(f"camera {self._number} can't be opened: there is none, or it is busy or not allowed")

    def _read(self) -> None:
        """Keep the newest picture ready until the camera is closed. This runs in the camera's own thread."""
        reported_cause = ""  # why there is no picture, as the user was last told
        while not self._closed.is_set():
            cause = NO_STREAM
            try:
                for picture in self._pictures():
                    if self._closed.is_set():
                        return
                    cause = "its pictures have stopped"  # in case this one is the last
                    if reported_cause:
                        reported_cause = ""
                        self._tell("the camera is back")
                    with self._arrived:
                        self._newest = picture, time.monotonic()
                        self._arrived.notify()
            except CameraError as error:
                cause = str(error)
            if cause != reported_cause:
                self._tell(f"no picture from the camera: {cause}; trying again")
            reported_cause = cause
            self._closed.wait(LOGIN_RETRY_S if cause == REFUSED else RETRY_S)

    def _pictures(self) -> Iterator[Picture]:
        return self._stream.pictures() if self._stream else self._local_pictures()

    def _local_pictures(self) -> Iterator[Picture]:
        """Yield the local camera's pictures until it gives no more. Each call after the first opens it anew."""
        capture = self._first_capture or _capture(self._number)
        self._first_capture = None
        try:
            while True:
                _, frame = capture.read()
                if frame is None:
                    return
                yield functools.partial(np.asarray, frame)
        finally:
            capture.release()


def _capture(number: int) -> cv2.VideoCapture:
    """Try to open a local camera at the wanted size. The result's `isOpened` tells whether that worked."""
    capture = cv2.VideoCapture(number)
    # Without compression, USB 2 allows few frames at this size.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_WIDTH)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_HEIGHT)
    return capture
