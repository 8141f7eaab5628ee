"""Video with a known truth: a photograph of a hand, moved over a photograph of a room."""

import cv2
import numpy as np

from spotting.track import Track
from spotting.tracking import Tracking
from tests.needs import recordings

FINGERTIP = np.array([160, 28])  # in the hand's picture


def room():
    return cv2.imread(str(recordings("video/sprite/room.jpg")))


class Sprite:
    def __init__(self, height=165, flip=False, light=1.0):
        hand = cv2.imread(str(recordings("video/sprite/hand.png")), cv2.IMREAD_UNCHANGED)
        scale = height / len(hand)
        self._hand = cv2.resize(hand, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        self._hand[..., :3] = self._hand[..., :3] * light
        self._tip = FINGERTIP * scale
        if flip:
            self._hand, self._tip[0] = self._hand[:, ::-1].copy(), self._hand.shape[1] - self._tip[0]

    def on(self, frame, x, y):
        """The frame with the fingertip at a track's x and y. A camera doesn't mirror, so x is flipped."""
        if np.isnan(x):
            return frame
        height, width = frame.shape[:2]
        left, top = np.array([width - x * height, y * height]) - self._tip
        layer = cv2.warpAffine(self._hand, np.array([[1, 0, left], [0, 1, top]]), (width, height))
        alpha = layer[..., 3].astype(np.float32) / 255
        return cv2.blendLinear(np.ascontiguousarray(layer[..., :3]), frame, alpha, 1 - alpha)


def film(track, sprite=None, background=None):
    sprite, background = sprite or Sprite(), room() if background is None else background
    return (sprite.on(background, sample.x, sample.y) for sample in track)


def follow(frames, truth, **tracking):
    tracker = Tracking(**tracking).make()
    return Track.of(tracker.update(frame, t) for frame, t in zip(frames, truth.t, strict=True))


def jpeg(frame):
    return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def save_webcam(file, frames):
    """A file for Chromium's fake camera, which plays it in a loop at 30 frames a second."""
    file.write_bytes(b"".join(map(jpeg, frames)))
    return file


def save_video(file, frames, fps=30):
    writer = None
    for frame in frames:
        codec = cv2.VideoWriter.fourcc(*{".webm": "VP80", ".avi": "MJPG"}[file.suffix])
        writer = writer or cv2.VideoWriter(str(file), codec, fps, frame.shape[1::-1])
        writer.write(frame)
    writer.release()
    return file
