"""Runs MediaPipe's two hand models: the palm detector and the landmark model."""

import functools
import math
import os
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from spotting.arrays import Floats, Image

try:
    from ai_edge_litert.interpreter import Interpreter
except ImportError:
    Interpreter = None

WEIGHTS = Path(__file__).with_name("weights")
PALM_MODEL = "palm_detection_full.tflite"
LANDMARK_MODEL = "hand_landmark_full.tflite"
OUTPUTS = ["Identity", "Identity_1"]

WRIST, INDEX_TIP, MIDDLE_KNUCKLE = 0, 8, 9
PALM = [0, 5, 9, 13, 17]
STEADY = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # the landmarks that bending a finger hardly moves


@dataclass(frozen=True)
class Region:
    """A square of the frame, in pixels, turned clockwise by `angle` radians."""

    centre: Floats
    side: float
    angle: float = 0.0

    @property
    def axes(self) -> Floats:
        """The square's rightward and downward unit vectors, as rows."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([[cos, sin], [-sin, cos]])

    def to_frame(self, shares: Floats) -> Floats:
        """Turn (..., 2) coordinates that run from 0 to 1 across the square into pixels of the frame."""
        return self.centre + (shares - 0.5) * self.side @ self.axes

    def crop(self, frame: Image, pixels: int, border: int) -> Image:
        origin = self.to_frame(np.full(2, 0.5 / pixels)) - 0.5  # OpenCV counts from pixels' centres
        matrix = np.column_stack([self.axes.T * self.side / pixels, origin])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(frame, matrix, (pixels, pixels), flags=flags, borderMode=border)

    def shifted(self, by: Floats) -> "Region":
        return replace(self, centre=self.centre + by)


def upright(centre: Floats, side: float, up: Floats) -> Region:
    """The square whose top faces along `up`."""
    return Region(centre, side, math.atan2(up[0], -up[1]))


@functools.cache
def _swallow_greeting(model: Path) -> None:
    """LiteRT's native code announces itself on standard error, once, and has no setting for that."""
    saved = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            Interpreter(model_content=model.read_bytes(), num_threads=1).allocate_tensors()
        finally:
            os.dup2(saved, 2)
            os.close(saved)


class Network:
    """A TFLite model that takes one RGB picture. Not for sharing between threads."""

    def __init__(self, name: str) -> None:
        file = WEIGHTS / name
        if Interpreter:
            _swallow_greeting(WEIGHTS / PALM_MODEL)
            interpreter = Interpreter(model_content=file.read_bytes(), num_threads=1)
            interpreter.allocate_tensors()
            self._litert = interpreter
            self._input = interpreter.get_input_details()[0]["index"]
            indices = {output["name"]: output["index"] for output in interpreter.get_output_details()}
            self._outputs = [indices[name] for name in OUTPUTS]
        else:
            self._opencv = cv2.dnn.readNetFromTFLite(str(file))

    def __call__(self, picture: Image) -> list[Image]:
        batch = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)[None] * np.float32(1 / 255)
        if Interpreter:
            self._litert.set_tensor(self._input, batch)
            self._litert.invoke()
            return [self._litert.get_tensor(index) for index in self._outputs]
        self._opencv.setInput(batch.transpose(0, 3, 1, 2))
        return list(self._opencv.forward(OUTPUTS))


def _anchors(cells: int, per_cell: int) -> Floats:
    y, x = (np.mgrid[:cells, :cells] + 0.5) / cells
    return np.repeat(np.column_stack([x.ravel(), y.ravel()]), per_cell, axis=0)


class PalmDetector:
    PIXELS = 192
    ANCHORS = np.vstack([_anchors(24, 2), _anchors(12, 6)])
    SAME_PALM_IOU = 0.3

    def __init__(self) -> None:
        self._network = Network(PALM_MODEL)

    def __call__(self, picture: Image, window: Region, least: float) -> list[Region]:
        """Where to look for each hand in the picture of an unturned window, likeliest first."""
        raw, logits = self._network(picture)
        likely = logits.ravel() > math.log(least / (1 - least))
        scores = 1 / (1 + np.exp(-logits.ravel()[likely]))
        palms = raw.reshape(-1, 9, 2)[likely] / self.PIXELS  # centre, extent and seven key points
        palms[:, [0, *range(2, 9)]] += self.ANCHORS[likely, None]
        regions = []
        while len(palms):  # weighted non-maximum suppression
            same = _overlaps(palms, palms[scores.argmax()]) > self.SAME_PALM_IOU
            same[scores.argmax()] = True
            centre, extent, wrist, _, knuckle, *_ = np.average(palms[same], axis=0, weights=scores[same])
            palms, scores = palms[~same], scores[~same]
            side = extent.max() * window.side
            region = upright(window.to_frame(centre), 2.6 * side, up=knuckle - wrist)
            regions.append(region.shifted(-0.5 * side * region.axes[1]))
        return regions


def _overlaps(palms: Floats, palm: Floats) -> Floats:
    low = np.maximum(palms[:, 0] - palms[:, 1] / 2, palm[0] - palm[1] / 2)
    high = np.minimum(palms[:, 0] + palms[:, 1] / 2, palm[0] + palm[1] / 2)
    shared = np.clip(high - low, 0, None).prod(axis=1)
    return np.asarray(shared / (palms[:, 1].prod(axis=1) + palm[1].prod() - shared))


@dataclass(frozen=True)
class Pose:
    """A hand's 21 landmarks, as (21, 3) pixels, and the model's belief that there is a hand."""

    landmarks: Floats
    presence: float

    @property
    def points(self) -> Floats:
        return self.landmarks[:, :2]

    @property
    def palm(self) -> Floats:
        return np.asarray(self.points[PALM].mean(axis=0))

    @property
    def size(self) -> float:
        """The palm's length. Depth counts, so that tilting the hand changes it little."""
        return float(np.linalg.norm(self.landmarks[PALM[1:]] - self.landmarks[WRIST], axis=1).mean())

    @property
    def up(self) -> Floats:
        """From the wrist towards the fingers."""
        return np.asarray(np.array([0.25, 0.5, 0.25]) @ self.points[[5, 9, 13]] - self.points[WRIST])

    def region(self) -> Region:
        """Where to look for this hand next, framed as the landmark model was trained."""
        axes = upright(self.palm, 1, self.up).axes
        turned = self.points[STEADY] @ axes.T
        low, high = turned.min(axis=0), turned.max(axis=0)
        centre = (low + high) / 2 - [0, 0.1 * (high - low)[1]]
        return upright(centre @ axes, 2 * (high - low).max(), self.up)


class LandmarkModel:
    PIXELS = 224

    def __init__(self) -> None:
        self._network = Network(LANDMARK_MODEL)

    def __call__(self, picture: Image, region: Region) -> Pose:
        """The pose in the picture of a region."""
        raw, presence = self._network(picture)
        shares = raw.reshape(21, 3).astype(float) / self.PIXELS
        landmarks = np.column_stack([region.to_frame(shares[:, :2]), shares[:, 2] * region.side])
        return Pose(landmarks, float(presence.item()))
