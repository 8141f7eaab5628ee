"""Video with a known truth: the picture of a hand, moved over the picture of a room."""

import itertools
import struct

import cv2
import numpy as np

from spotting.synthetic.hand import POINTING, Finger
from spotting.track import Track
from spotting.tracking import Tracking
from tests.support.needs import recordings
from tests.support.render import render


def room():
    """A wall in uneven light, with a window, a door and a shelf of books."""
    rng, frame = np.random.default_rng(0), np.full((480, 640, 3), (170, 180, 178), np.uint8)
    frame[40:220, 30:190], frame[60:, 560:], frame[330:340, :400] = (240, 225, 205), (120, 125, 120), (50, 70, 90)
    for left in range(20, 380, 18):
        frame[rng.integers(260, 290) : 330, left : left + 15] = rng.integers(40, 160, 3)
    return (cv2.GaussianBlur(frame, (0, 0), 1.2) * np.linspace(1, 0.75, 640)[:, None]).astype(np.uint8)


class Sprite:
    """A pointing hand from our own model, so many pixels high."""

    room = staticmethod(room)

    def __init__(self, height=165, flip=False, light=1.0):
        hand, fingertip = self.picture()
        scale = height / len(hand)
        self._hand = cv2.resize(hand, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        self._hand[..., :3] = self._hand[..., :3] * light
        self._tip = np.multiply(fingertip, scale)
        if flip:
            self._hand, self._tip[0] = self._hand[:, ::-1].copy(), self._hand.shape[1] - self._tip[0]

    @staticmethod
    def picture():
        hand, points = render(POINTING._replace(thumb=Finger(35, 45, -35)).landmarks() * [-1, 1, 1], 150)
        return hand[: round(points[0, 1]) + 120], points[8]

    def on(self, frame, x, y):
        """The frame with the fingertip at a track's x and y. A camera doesn't mirror, so x is flipped."""
        if np.isnan(x):
            return frame
        height, width = frame.shape[:2]
        left, top = np.array([width - x * height, y * height]) - self._tip
        layer = cv2.warpAffine(self._hand, np.array([[1, 0, left], [0, 1, top]]), (width, height))
        alpha = layer[..., 3].astype(np.float32) / 255
        return cv2.blendLinear(np.ascontiguousarray(layer[..., :3]), frame, alpha, 1 - alpha)


class Photograph(Sprite):
    """A real hand, and a real room with a face in it."""

    @staticmethod
    def room():
        return cv2.imread(str(recordings("video/sprite/room.jpg")))

    @staticmethod
    def picture():
        return cv2.imread(str(recordings("video/sprite/hand.png")), cv2.IMREAD_UNCHANGED), (160, 28)


def film(track, sprite=None, background=None):
    sprite = sprite or Sprite()
    background = sprite.room() if background is None else background
    return (sprite.on(background, sample.x, sample.y) for sample in track)


def side_by_side(clip, other):
    """A clip's frames and times, with the other's frames to their right. Those are played back and forth."""
    others, height = itertools.cycle([*other, *other[-2:0:-1]]), len(other[0])
    return [
        (np.hstack([cv2.resize(frame, (round(frame.shape[1] * height / len(frame)), height)), next(others)]), t)
        for frame, t in clip
    ]


def follow(frames, truth, **tracking):
    tracker = Tracking(**tracking).make()
    return Track.of(tracker.update(frame, t) for frame, t in zip(frames, truth.t, strict=True))


def jpeg(frame):
    return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


BLACK = jpeg(np.zeros((48, 64, 3), np.uint8))


def claiming(width, height):
    """A small JPEG whose header claims this size."""
    size = BLACK.index(b"\xff\xc0") + 5
    return BLACK[:size] + struct.pack(">HH", height, width) + BLACK[size + 4 :]


def save_webcam(file, frames):
    """A file for Chromium's fake camera, which plays it in a loop at 30 frames a second."""
    file.write_bytes(b"".join(map(jpeg, frames)))
    return file


def save_video(file, frames, fps=30):
    writer = None
    for frame in frames:
        codec = cv2.VideoWriter.fourcc(*{".webm": "VP80", ".avi": "MJPG", ".mkv": "FFV1"}[file.suffix])
        writer = writer or cv2.VideoWriter(str(file), codec, fps, frame.shape[1::-1])
        writer.write(frame)
    writer.release()
    return file
