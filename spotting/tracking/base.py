"""The interface of every tracker."""

from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from spotting.arrays import Bools, Floats, Image
from spotting.track import Sample

Point = Literal["tip", "palm"]  # of the hand: the index fingertip, or the middle of the palm


@dataclass(frozen=True)
class Sight:
    """What a tracker saw in its latest frame, for display."""

    mask: Bools | None = None  # the pixels taken for the hand, in a small mirrored copy of the frame
    advice: str = ""  # what would make tracking better


class Tracker(Protocol):
    def update(self, frame: Image, t: float) -> Sample:
        """Find the hand in a BGR frame, as the camera gave it, taken at `t` seconds."""

    def sight(self) -> Sight: ...


def mirrored(pixels: Floats, frame: Image) -> Floats:
    """Turn (..., 2) pixel coordinates into frame heights, as seen in a mirror."""
    height, width = frame.shape[:2]
    return np.asarray((pixels * [-1, 1] + [width, 0]) / height)
