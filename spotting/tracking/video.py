"""Reads the frames of a video file."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2
from tqdm import tqdm

from spotting.arrays import Image
from spotting.errors import InputError
from spotting.track import Sample
from spotting.track_csv import rounded
from spotting.tracking.tracker import Tracker

# We report unreadable files ourselves, in one line.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def frames(file: Path) -> Iterator[tuple[Image, float]]:
    """Each frame, the right way up, with its own time in seconds. A terminal gets a progress bar."""
    file.open("rb").close()  # OpenCV doesn't say why it can't open a file
    video = cv2.VideoCapture(str(file.resolve()), cv2.CAP_FFMPEG)
    video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    total = max(int(video.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
    t = -1.0
    try:
        with tqdm(desc=file.name, total=total, unit=" frames", delay=1, leave=False, disable=None) as bar:
            while (frame := video.read()[1]) is not None:
                t = max(t, video.get(cv2.CAP_PROP_POS_MSEC) / 1000, 0)
                bar.update()
                yield frame, t
    finally:
        video.release()
    if t < 0:
        raise InputError("not a video that can be read, nor a track whose name ends in .csv")


def follow(file: Path, tracker: Tracker) -> Iterator[Sample]:
    return (rounded(tracker.update(frame, t)) for frame, t in frames(file))
