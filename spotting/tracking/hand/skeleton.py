"""Where a hand is in a frame: its landmarks, and the square round it. Lengths are in frame heights."""

import functools
import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from spotting.arrays import Floats, Image
from spotting.landmarks import PALM, WRIST
from spotting.track import palm_lengths

STEADY = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # the landmarks that bending a finger hardly moves


@dataclass(frozen=True)
class Region:
    """A square of the frame, turned clockwise by `angle` radians."""

    centre: Floats
    side: float
    angle: float = 0.0
    score: float = 1.0  # the palm detector's belief that it holds a hand, if the region comes from that detector

    @functools.cached_property
    def axes(self) -> Floats:
        """The square's rightward and downward unit vectors, as rows."""
        cos = math.cos(self.angle)
        sin = math.sin(self.angle)
        return np.array([[cos, sin], [-sin, cos]])

    def to_frame(self, shares: Floats) -> Floats:
        """Turn (..., 2) coordinates that run from 0 to 1 across the square into those of the frame."""
        return self.centre + (shares - 0.5) * self.side @ self.axes

    def crop(self, frame: Image, pixels: int, border: int) -> Image:
        """Return the square as an upright picture, `pixels` a side. `border` is OpenCV's mode for what lies outside."""
        origin = len(frame) * self.to_frame(np.full(2, 0.5 / pixels)) - 0.5  # OpenCV counts from pixels' centres
        matrix = np.column_stack([self.axes.T * len(frame) * self.side / pixels, origin])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(frame, matrix, (pixels, pixels), flags=flags, borderMode=border)

    def shifted(self, by: Floats) -> "Region":
        return replace(self, centre=self.centre + by)


def upright(centre: Floats, side: float, up: Floats) -> Region:
    """Return the square whose top faces along `up`."""
    return Region(centre, side, math.atan2(up[0], -up[1]))


@dataclass(frozen=True)
class Skeleton:
    """A hand's 21 landmarks, as (21, 3), and the model's belief that there is a hand."""

    landmarks: Floats
    presence: float
    rightness: float = 0  # from -1 for a left hand to 1 for a right one; 0 for a skeleton that optical flow carried

    @property
    def points(self) -> Floats:
        """The landmarks' x and y, without their depth."""
        return self.landmarks[:, :2]

    @functools.cached_property
    def palm(self) -> Floats:
        """The x and y of the palm's centre."""
        return np.asarray(self.points[PALM].mean(axis=0))

    @functools.cached_property
    def size(self) -> float:
        """The palm's length. Depth counts, so that tilting the hand changes it little."""
        return float(palm_lengths(self.landmarks))

    @functools.cached_property
    def up(self) -> Floats:
        """The vector from the wrist to a weighted mean of the index, middle and ring fingers' knuckles."""
        knuckles = np.array([0.25, 0.5, 0.25]) @ self.points[[5, 9, 13]]
        return np.asarray(knuckles - self.points[WRIST])

    @functools.cached_property
    def region(self) -> Region:
        """The region in which to look for this hand next, framed as the landmark model was trained."""
        axes = upright(self.palm, 1, self.up).axes
        turned = self.points[STEADY] @ axes.T
        low = turned.min(axis=0)
        high = turned.max(axis=0)
        extent = high - low
        _, height = extent
        centre = (low + high) / 2 - [0, 0.1 * height]  # a little towards the fingertips
        return upright(centre @ axes, 2 * extent.max(), self.up)
