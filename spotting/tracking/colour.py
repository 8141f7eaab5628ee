"""The papers' trackers. Each makes a mask of a small copy of the frame, and reports a centroid."""

import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from spotting.arrays import Bools, Floats, Image, Ints
from spotting.track import Sample
from spotting.tracking.base import Tracker, TrackerStatus, mirrored
from spotting.tracking.hand.tracker import HandTracker
from spotting.tracking.mounting import Mounting

LINES = 120  # the height of the small copy
MIN_AREA = 12  # pixels of the small copy; a smaller mask is no hand

YIQ_I = np.array([-0.3213, -0.2746, 0.5959])  # the weights of blue, green and red in the I channel of YIQ
MIN_SKIN_I = 15  # skin lies above this, and grey, blue and green backgrounds below

BLOCK = 8  # pixels; the side of the blocks of the optical flow
FLOW_RANGE = 2  # pixels; how far each block is looked for in the frame before
MIN_RESIDUAL = 1.0  # grey levels, averaged over a hand's window; with less, no hand is moving
HAND_WINDOW = 31  # pixels

BINS = 96  # the histogram has this many along each axis of chromaticity, which shading hardly changes
BLUR_BINS = 2.0  # the histogram is blurred by this much, since a click samples only some of the object's colours
SURE_SHARE = 0.5  # of the histogram's peak; a colour above this is surely the object's
POSSIBLE_SHARE = 0.03  # of the peak; a colour above this is the object's unless it is commoner in the whole picture
MIN_BRIGHTNESS_SHARE = 0.35  # of the samples' brightness; below it, chromaticity is noise


class ColourModel:
    """A histogram of an object's chromaticity, made from `samples` of its colours as (..., 3) BGR."""

    def __init__(self, samples: Image) -> None:
        counts = np.bincount(_chromaticity_bins(samples).ravel(), minlength=BINS**2).reshape(BINS, BINS).astype(float)
        self._histogram = cv2.GaussianBlur(counts / counts.sum(), (0, 0), BLUR_BINS).ravel()
        self._min_brightness = MIN_BRIGHTNESS_SHARE * np.median(samples.sum(axis=-1))

    def mask(self, picture: Image) -> Bools:
        """Return which pixels have a colour that is likelier in the object than in the picture as a whole."""
        bins = _chromaticity_bins(picture)
        background = np.bincount(bins.ravel(), minlength=BINS**2) / bins.size
        peak = self._histogram.max()
        is_sure = self._histogram > SURE_SHARE * peak
        is_likelier = self._histogram > np.maximum(background, POSSIBLE_SHARE * peak)
        is_object_bin = is_sure | is_likelier
        is_bright_enough = picture.sum(axis=2) > self._min_brightness
        return np.asarray(is_object_bin[bins] & is_bright_enough)


def model_from_hex(colours: Sequence[str]) -> ColourModel | None:
    """Return the model of colours that are written as "#rrggbb", or None if there are none."""
    if not colours:
        return None
    samples = []
    for colour in colours:
        red, green, blue = bytes.fromhex(colour[1:])
        samples.append([blue, green, red])
    return ColourModel(np.array(samples))


def _chromaticity_bins(colours: Image) -> Ints:
    """Return the index in the flattened histogram of each (..., 3) BGR colour."""
    blue, green, red = np.moveaxis(colours.astype(np.int64) + 1, -1, 0)
    total = blue + green + red
    red_bin = red * BINS // total
    green_bin = green * BINS // total
    return np.asarray(red_bin * BINS + green_bin)


class MaskTracker(Tracker):
    """The base of the papers' trackers, which see one hand: the centroid of the mask that `_mask` makes."""

    def _find(self, frame: Image, t: float) -> list[Sample]:
        width = max(round(frame.shape[1] * LINES / len(frame)), 1)
        small = cv2.resize(frame, (width, LINES), interpolation=cv2.INTER_AREA)
        mask = self._mask(self._within_zone(small), frame, t)
        if mask is None:
            self._status = TrackerStatus(advice="Click on the glove or the hand, to pick its colour.")
            return []
        self._status = TrackerStatus(mask=mask[:, ::-1])
        if mask.sum() < MIN_AREA:
            return []
        row, column = np.argwhere(mask).mean(axis=0)
        centroid = np.array([column, row]) + 0.5  # a pixel's centre is half a pixel from its corner
        x, y = mirrored(centroid, mask).tolist()
        return [Sample(t, x, y)]

    def _within_zone(self, small: Image) -> Image:
        """Return the picture blacked out beyond the zone, where a larger patch could be taken for the hand."""
        zone = self._mounting.zone
        if not zone:
            return small
        height, width = small.shape[:2]
        rows = slice(round(zone.top * height), round(zone.bottom * height))
        columns = slice(round((1 - zone.right) * width), round((1 - zone.left) * width))  # the zone is mirrored
        kept = np.zeros_like(small)
        kept[rows, columns] = small[rows, columns]
        return kept

    def _mask(self, small: Image, frame: Image, t: float) -> Bools | None:
        """Return which pixels of the small copy are the hand's, or None while its colour is unknown."""
        raise NotImplementedError


class GloveTracker(MaskTracker):
    """Alon et al.: the colour distribution of a glove or a marker."""

    def __init__(self, mounting: Mounting, colours: Sequence[str]) -> None:
        super().__init__(mounting)
        self._model = model_from_hex(colours)

    def _mask(self, small: Image, frame: Image, t: float) -> Bools | None:
        return largest_object(self._model.mask(small)) if self._model else None


class SkinYiqTracker(MaskTracker):
    """Lee and Kim: a threshold on the I channel of YIQ. It needs a plain background, and no face."""

    def _mask(self, small: Image, frame: Image, t: float) -> Bools:
        return largest_object(small @ YIQ_I > MIN_SKIN_I)


class SkinMotionTracker(MaskTracker):
    """Alon et al.: a skin mask applied to the residual of optical flow. A still hand isn't seen."""

    def __init__(self, mounting: Mounting, colours: Sequence[str]) -> None:
        super().__init__(mounting)
        self._model = model_from_hex(colours)
        self._hand_tracker = None if self._model else HandTracker(Mounting(zone=mounting.zone), "palm")
        self._grey: Image | None = None

    def _mask(self, small: Image, frame: Image, t: float) -> Bools | None:
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        before = self._grey
        self._grey = grey
        if not self._model:
            self._model = self._learn_from_palm(small, frame, t)
        if not self._model:
            return None
        skin = self._model.mask(small)
        window = np.zeros(grey.shape, bool)
        if before is not None and before.shape == grey.shape:
            score = cv2.GaussianBlur(flow_residual(before, grey) * skin, (HAND_WINDOW, HAND_WINDOW), 0)
            _, peak, _, (x, y) = cv2.minMaxLoc(score)
            if peak > MIN_RESIDUAL:
                reach = HAND_WINDOW * 2 // 3
                window[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach] = True
        return largest_object(skin & window)

    def _learn_from_palm(self, small: Image, frame: Image, t: float) -> ColourModel | None:
        """Return a model of the skin's colour from a palm that the default tracker finds, or None if it finds none."""
        palm = self._hand_tracker.update(frame, t) if self._hand_tracker else Sample(t)
        if not palm.seen:
            return None
        side = max(round(0.4 * palm.size * LINES), 1)
        centre = (small.shape[1] - palm.x * LINES, palm.y * LINES)  # a sample is mirrored, and the picture isn't
        return ColourModel(cv2.getRectSubPix(small, (side, side), centre))


def flow_residual(before: Image, grey: Image) -> Floats:
    """Return, for each pixel's block, the mean error that is left after the best shift of the frame before.

    A face moves slowly and as a whole, so it leaves little. A hand outruns the search, or changes shape.
    """
    height, width = grey.shape
    padded = np.pad(before, FLOW_RANGE, mode="edge")
    blocks = (max(width // BLOCK, 1), height // BLOCK)
    block_errors = []
    for x, y in itertools.product(range(2 * FLOW_RANGE + 1), repeat=2):
        shifted = padded[y : y + height, x : x + width]
        block_errors.append(cv2.resize(cv2.absdiff(grey, shifted), blocks, interpolation=cv2.INTER_AREA))
    least_errors = np.min(block_errors, axis=0)
    return np.asarray(cv2.resize(least_errors, (width, height), interpolation=cv2.INTER_NEAREST), float)


def largest_object(mask: Bools) -> Bools:
    """Return the mask's largest connected patch, once specks have been smoothed away. It may be empty."""
    smooth = cv2.medianBlur(mask.astype(np.uint8), 3)
    count, labels, statistics, _ = cv2.connectedComponentsWithStats(smooth)
    if count <= 1:  # there is only the background, which has the label 0
        return np.zeros(labels.shape, bool)
    largest_label = 1 + statistics[1:, cv2.CC_STAT_AREA].argmax()
    return np.asarray(labels == largest_label)
