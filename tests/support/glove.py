"""A camera that watches a red ball, for tests that need frames but no real hand."""

import time

import cv2
import numpy as np

from spotting.vocabulary.starters.strokes import SLIDES
from tests.support.motion import Script
from tests.support.sprite import jpeg

TRACKING = {"tracker": "glove", "colours": ["#dc1e28"]}


def picture(sample, height=120):
    frame = np.full((height, height * 4 // 3, 3), 90, np.uint8)
    if sample.seen:
        centre = np.array([frame.shape[1] - sample.x * height, sample.y * height])
        cv2.circle(frame, (16 * centre).astype(int).tolist(), 16 * height // 15, (40, 30, 220), -1, cv2.LINE_AA, 4)
    return frame


class Camera:
    def __init__(self, socket, vocabulary, **opening):
        self.socket, self._opening, self.t = socket, {"vocabulary": vocabulary, "tracking": TRACKING} | opening, 0
        self.open()

    def open(self):
        assert "error" not in self.socket.call("open", self._opening)

    def send(self, track, may_fire=True):
        """The gestures that are spotted."""
        spotted = []
        for sample in track:
            self.t += 1 / 30
            answer = self.socket.call("frame", {"t": self.t, "jpeg": jpeg(picture(sample)), "may_fire": may_fire})
            spotted += [found["gesture"] for found in answer["results"][0]["lanes"][0]["detections"]]
            time.sleep(0.003)
        return spotted

    def draw(self, *gestures, may_fire=True):
        """Gestures of the `slides` starter, each of which must be spotted."""
        for gesture in gestures:
            assert self.send(Script().draw(SLIDES[gesture][0], after=1).away(0.5).track, may_fire) == [gesture]
