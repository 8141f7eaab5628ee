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
BYTE_TO_FLOAT = np.linspace(0, 1, 256, dtype=np.float32)  # a look-up table, since the models take colours from 0 to 1


class TfliteModel:
    """Runs a TFLite model on one BGR picture: with LiteRT if it is installed, or else with OpenCV.

    An instance must not be shared between threads.
    """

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
            # This writes straight into the input tensor. LiteRT refuses to run while a view of that is kept.
            cv2.LUT(rgb, BYTE_TO_FLOAT, self._litert.tensor(self._input)()[0])
            self._litert.invoke()
            return [self._litert.get_tensor(index) for index in self._outputs]
        batch = cv2.LUT(rgb, BYTE_TO_FLOAT)[None]
        self._opencv.setInput(batch.transpose(0, 3, 1, 2))  # OpenCV wants the channels before the rows
        return list(self._opencv.forward(self._names))


def _anchors(cells: int, per_cell: int) -> Floats:
    """Return the centres of a square grid's cells, as x and y from 0 to 1, each repeated `per_cell` times."""
    y, x = (np.mgrid[:cells, :cells] + 0.5) / cells
    return np.repeat(np.column_stack([x.ravel(), y.ravel()]), per_cell, axis=0)


class PalmDetector:
    """MediaPipe's palm detector, with the decoding of its output."""

    PIXELS = 192
    ANCHORS = np.vstack([_anchors(24, 2), _anchors(12, 6)])
    SAME_PALM_IOU = 0.3  # boxes whose intersection over union is above this are merged

    def __init__(self) -> None:
        self._network = TfliteModel(PALM_MODEL, outputs=2)

    def __call__(self, picture: Image, window: Region, min_score: float) -> list[Region]:
        """Return a region round each hand in the picture of an unturned window, the likeliest first."""
        raw, logits = self._network(picture)
        min_logit = math.log(min_score / (1 - min_score))
        likely = logits.ravel() > min_logit
        scores = 1 / (1 + np.exp(-logits.ravel()[likely]))
        # Each palm is nine pairs: its box's centre, its box's extent, and seven key points.
        # All but the extent are relative to the palm's anchor.
        palms = raw.reshape(-1, 9, 2)[likely] / self.PIXELS
        palms[:, [0, *range(2, 9)]] += self.ANCHORS[likely, None]
        regions = []
        while len(palms):  # weighted non-maximum suppression
            best = scores.argmax()
            same = _intersection_over_union(palms, palms[best]) > self.SAME_PALM_IOU
            same[best] = True
            merged = np.average(palms[same], axis=0, weights=scores[same])
            regions.append(_hand_region(merged, window, float(scores[best])))
            palms = palms[~same]
            scores = scores[~same]
        return regions


def _hand_region(palm: Floats, window: Region, score: float) -> Region:
    """Return the region of the whole hand round a detected palm, framed as MediaPipe does it."""
    centre, extent, wrist, _, middle_knuckle, *_ = palm
    palm_side = extent.max() * window.side
    region = upright(window.to_frame(centre), 2.6 * palm_side, up=middle_knuckle - wrist)
    _, downwards = region.axes
    return replace(region.shifted(-0.5 * palm_side * downwards), score=score)


def _intersection_over_union(palms: Floats, palm: Floats) -> Floats:
    """Return how much the box of each of the `palms` overlaps that of one `palm`, from 0 to 1."""
    centres = palms[:, 0]
    extents = palms[:, 1]
    centre, extent, *_ = palm
    low = np.maximum(centres - extents / 2, centre - extent / 2)
    high = np.minimum(centres + extents / 2, centre + extent / 2)
    intersection = np.clip(high - low, 0, None).prod(axis=1)
    union = extents.prod(axis=1) + extent.prod() - intersection
    return np.asarray(intersection / union)


class LandmarkModel:
    """MediaPipe's landmark model, which reads a skeleton from a picture that is framed round one hand."""

    PIXELS = 224

    def __init__(self) -> None:
        self._network = TfliteModel(LANDMARK_MODEL, outputs=3)

    def __call__(self, picture: Image, region: Region) -> Skeleton:
        """Return the skeleton in the picture of a region, in the coordinates of the whole frame."""
        raw, presence, right_probability = self._network(picture)
        shares = raw.reshape(21, 3).astype(float) / self.PIXELS
        landmarks = np.column_stack([region.to_frame(shares[:, :2]), shares[:, 2] * region.side])
        rightness = 2 * float(right_probability.item()) - 1
        return Skeleton(landmarks, float(presence.item()), rightness)
