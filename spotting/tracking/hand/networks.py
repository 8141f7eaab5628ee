"""Runs MediaPipe's two hand models: the palm detector and the landmark model."""

import math
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from spotting.arrays import Floats, Image
from spotting.tracking.hand.skeleton import Region, Skeleton, upright

try:
    from ai_edge_litert.interpreter import Interpreter
except ImportError:
    Interpreter = None

WEIGHTS = Path(__file__).parents[1] / "weights"
PALM_MODEL = "palm_detection_full.tflite"
LANDMARK_MODEL = "hand_landmark_full.tflite"
OUTPUTS = ["Identity", "Identity_1", "Identity_2"]
SHARES = np.linspace(0, 1, 256, dtype=np.float32)  # of each level of a colour


class TfliteModel:
    """A TFLite model that takes one RGB picture. Not for sharing between threads."""

    def __init__(self, name: str, outputs: int) -> None:
        file = WEIGHTS / name
        self._names = OUTPUTS[:outputs]
        if Interpreter:
            interpreter = Interpreter(model_content=file.read_bytes(), num_threads=1)
            interpreter.allocate_tensors()
            self._litert = interpreter
            self._input = interpreter.get_input_details()[0]["index"]
            indices = {output["name"]: output["index"] for output in interpreter.get_output_details()}
            self._outputs = [indices[name] for name in self._names]
        else:
            self._opencv = cv2.dnn.readNetFromTFLite(str(file))

    def __call__(self, picture: Image) -> list[Image]:
        rgb = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
        if Interpreter:
            cv2.LUT(rgb, SHARES, self._litert.tensor(self._input)()[0])
            self._litert.invoke()
            return [self._litert.get_tensor(index) for index in self._outputs]
        self._opencv.setInput(cv2.LUT(rgb, SHARES)[None].transpose(0, 3, 1, 2))
        return list(self._opencv.forward(self._names))


def _anchors(cells: int, per_cell: int) -> Floats:
    y, x = (np.mgrid[:cells, :cells] + 0.5) / cells
    return np.repeat(np.column_stack([x.ravel(), y.ravel()]), per_cell, axis=0)


class PalmDetector:
    PIXELS = 192
    ANCHORS = np.vstack([_anchors(24, 2), _anchors(12, 6)])
    SAME_PALM_IOU = 0.3

    def __init__(self) -> None:
        self._network = TfliteModel(PALM_MODEL, outputs=2)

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
            score = float(scores.max())
            palms = palms[~same]
            scores = scores[~same]
            side = extent.max() * window.side
            region = upright(window.to_frame(centre), 2.6 * side, up=knuckle - wrist)
            regions.append(replace(region.shifted(-0.5 * side * region.axes[1]), score=score))
        return regions


def _overlaps(palms: Floats, palm: Floats) -> Floats:
    low = np.maximum(palms[:, 0] - palms[:, 1] / 2, palm[0] - palm[1] / 2)
    high = np.minimum(palms[:, 0] + palms[:, 1] / 2, palm[0] + palm[1] / 2)
    shared = np.clip(high - low, 0, None).prod(axis=1)
    return np.asarray(shared / (palms[:, 1].prod(axis=1) + palm[1].prod() - shared))


class LandmarkModel:
    PIXELS = 224

    def __init__(self) -> None:
        self._network = TfliteModel(LANDMARK_MODEL, outputs=3)

    def __call__(self, picture: Image, region: Region) -> Skeleton:
        """The skeleton in the picture of a region."""
        raw, presence, side = self._network(picture)
        shares = raw.reshape(21, 3).astype(float) / self.PIXELS
        landmarks = np.column_stack([region.to_frame(shares[:, :2]), shares[:, 2] * region.side])
        return Skeleton(landmarks, float(presence.item()), 2 * float(side.item()) - 1)
