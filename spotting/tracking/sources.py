"""Where frames come from."""

from collections.abc import Iterator
from pathlib import Path

import cv2

from spotting.arrays import Image
from spotting.errors import InputError


class Video:
    """Each frame of a file, the right way up, with its own time in seconds."""

    def __init__(self, file: Path) -> None:
        file.open("rb").close()  # OpenCV doesn't say why it can't open a file
        self._capture = cv2.VideoCapture(str(file.resolve()), cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        self.frames = max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)  # as its header has it

    def __iter__(self) -> Iterator[tuple[Image, float]]:
        t = -1.0
        try:
            while (frame := self._capture.read()[1]) is not None:
                t = max(t, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 0)
                yield frame, t
        finally:
            self._capture.release()
        if t < 0:
            raise InputError("not a video that can be read, nor a track whose name ends in .csv")
