"""The papers' trackers. Each makes a mask of a small copy of the frame, and reports a centroid."""

import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from spotting.arrays import Bools, Floats, Image, Ints
from spotting.track import Sample
from spotting.tracking.base import Sight, Tracker, mirrored
from spotting.tracking.hand.tracker import HandTracker
from spotting.tracking.mounting import Mounting

LINES = 120
LEAST_AREA = 12  # pixels of the small copy

YIQ_I = np.array([-0.3213, -0.2746, 0.5959])  # of blue, green and red
LEAST_I = 15  # skin lies above this, and grey, blue and green backgrounds below

# pixels: the blocks of the optical flow, and how far each is looked for
BLOCK = 8
FLOW_RANGE = 2
LEAST_RESIDUAL = 1.0  # grey levels, averaged over a hand's window
HAND_WINDOW = 31  # pixels

BINS = 96  # along each axis of chromaticity, which shading hardly changes
SPREAD = 2.0  # bins; a click samples only some of the object's colours
# of the histogram's peak: surely the object's colour, and possibly
CORE = 0.5
FRINGE = 0.03
DARKEST = 0.35  # of the samples' brightness; below it, chromaticity is noise


class ColourModel:
    def __init__(self, samples: Image) -> None:
        """`samples` are the object's colours, as (..., 3) BGR."""
        counts = np.bincount(_bins(samples).ravel(), minlength=BINS**2).reshape(BINS, BINS).astype(float)
        self._object = cv2.GaussianBlur(counts / counts.sum(), (0, 0), SPREAD).ravel()
        self._darkest = DARKEST * np.median(samples.sum(axis=-1))

    def mask(self, picture: Image) -> Bools:
        """Where the object's histogram is likelier than that of the rest of this picture."""
        bins = _bins(picture)
        rest = np.bincount(bins.ravel(), minlength=BINS**2) / bins.size
        peak = self._object.max()
        likelier = (self._object > CORE * peak) | (self._object > np.maximum(rest, FRINGE * peak))
        return np.asarray(likelier[bins] & (picture.sum(axis=2) > self._darkest))


def from_hex(colours: Sequence[str]) -> ColourModel | None:
    return ColourModel(np.array([list(bytes.fromhex(colour[1:]))[::-1] for colour in colours])) if colours else None


def _bins(colours: Image) -> Ints:
    blue, green, red = np.moveaxis(colours.astype(np.int64) + 1, -1, 0)
    total = blue + green + red
    return np.asarray(red * BINS // total * BINS + green * BINS // total)


class MaskTracker(Tracker):
    """What the three share. They see one hand."""

    def _find(self, frame: Image, t: float) -> list[Sample]:
        width = max(round(frame.shape[1] * LINES / len(frame)), 1)
        mask = self._mask(self._within_zone(cv2.resize(frame, (width, LINES), interpolation=cv2.INTER_AREA)), frame, t)
        if mask is None:
            self._sight = Sight(advice="Click on the glove or the hand, to pick its colour.")
            return []
        self._sight = Sight(mask=mask[:, ::-1])
        if mask.sum() < LEAST_AREA:
            return []
        x, y = mirrored(np.argwhere(mask).mean(axis=0)[::-1] + 0.5, mask).tolist()
        return [Sample(t, x, y)]

    def _within_zone(self, small: Image) -> Image:
        """Black outside it, or a larger patch there would hide the hand."""
        if not (zone := self._mounting.zone):
            return small
        height, width = small.shape[:2]
        rows = slice(round(zone.top * height), round(zone.bottom * height))
        columns = slice(round((1 - zone.right) * width), round((1 - zone.left) * width))
        kept = np.zeros_like(small)
        kept[rows, columns] = small[rows, columns]
        return kept

    def _mask(self, small: Image, frame: Image, t: float) -> Bools | None:
        """The hand's pixels, or None while its colour is unknown."""
        raise NotImplementedError


class GloveTracker(MaskTracker):
    """Alon et al.: the colour distribution of a glove or a marker."""

    def __init__(self, mounting: Mounting, colours: Sequence[str]) -> None:
        super().__init__(mounting)
        self._model = from_hex(colours)

    def _mask(self, small: Image, frame: Image, t: float) -> Bools | None:
        return largest_object(self._model.mask(small)) if self._model else None


class SkinYiqTracker(MaskTracker):
    """Lee and Kim: a threshold on the I channel of YIQ. It needs a plain background, and no face."""

    def _mask(self, small: Image, frame: Image, t: float) -> Bools:
        return largest_object(small @ YIQ_I > LEAST_I)


class SkinMotionTracker(MaskTracker):
    """Alon et al.: a skin mask applied to the residual of optical flow. A still hand isn't seen."""

    def __init__(self, mounting: Mounting, colours: Sequence[str]) -> None:
        super().__init__(mounting)
        self._model = from_hex(colours)
        self._finder = None if self._model else HandTracker(Mounting(zone=mounting.zone), "palm")
        self._grey: Image | None = None

    def _mask(self, small: Image, frame: Image, t: float) -> Bools | None:
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        before = self._grey
        self._grey = grey
        self._model = self._model or self._learn_from_palm(small, frame, t)
        if not self._model:
            return None
        skin = self._model.mask(small)
        window = np.zeros(grey.shape, bool)
        if before is not None and before.shape == grey.shape:
            score = cv2.GaussianBlur(flow_residual(before, grey) * skin, (HAND_WINDOW, HAND_WINDOW), 0)
            _, peak, _, (x, y) = cv2.minMaxLoc(score)
            half = HAND_WINDOW * 2 // 3
            window[max(y - half, 0) : y + half, max(x - half, 0) : x + half] = peak > LEAST_RESIDUAL
        return largest_object(skin & window)

    def _learn_from_palm(self, small: Image, frame: Image, t: float) -> ColourModel | None:
        palm = self._finder.update(frame, t) if self._finder else Sample(t)
        if not palm.seen:
            return None
        side = max(round(0.4 * palm.size * LINES), 1)
        return ColourModel(cv2.getRectSubPix(small, (side, side), (small.shape[1] - palm.x * LINES, palm.y * LINES)))


def flow_residual(before: Image, grey: Image) -> Floats:
    """For each pixel's block, the mean error that is left after the best shift of the frame before.

    A face moves slowly and as a whole, so it leaves little. A hand outruns the search, or changes shape.
    """
    height, width = grey.shape
    padded = np.pad(before, FLOW_RANGE, mode="edge")
    blocks = (max(width // BLOCK, 1), height // BLOCK)
    errors = [
        cv2.resize(cv2.absdiff(grey, padded[y : y + height, x : x + width]), blocks, interpolation=cv2.INTER_AREA)
        for x, y in itertools.product(range(2 * FLOW_RANGE + 1), repeat=2)
    ]
    return np.asarray(cv2.resize(np.min(errors, axis=0), (width, height), interpolation=cv2.INTER_NEAREST), float)


def largest_object(mask: Bools) -> Bools:
    smooth = cv2.medianBlur(mask.astype(np.uint8), 3)
    count, labels, statistics, _ = cv2.connectedComponentsWithStats(smooth)
    return np.asarray(labels == (1 + statistics[1:, cv2.CC_STAT_AREA].argmax() if count > 1 else 1))
