"""Tells a glove or skin from the rest of the frame by two colour histograms."""

from collections.abc import Sequence

import cv2
import numpy as np

from spotting.arrays import Bools, Image, Ints

BINS = 96  # along each axis of chromaticity, which shading hardly changes
SPREAD = 2.0  # bins; a click samples only some of the object's colours
CORE, FRINGE = 0.5, 0.03  # of the histogram's peak: surely the object's colour, and possibly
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
