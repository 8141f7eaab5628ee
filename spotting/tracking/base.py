"""The interface of every tracker."""

import math
import numbers
from dataclasses import dataclass
from typing import Literal

import numpy as np

from spotting.arrays import Bools, Floats, Image
from spotting.errors import InputError
from spotting.motion.acting import Busiest
from spotting.track import Sample
from spotting.tracking.mounting import Gate, Mounting

LEAST_SIDE = 32  # pixels

Point = Literal["tip", "palm"]  # of the hand: the index fingertip, or the middle of the palm


@dataclass(frozen=True)
class Sight:
    """What a tracker saw in its latest frame, for display."""

    mask: Bools | None = None  # the pixels taken for the hand, in a small mirrored copy of the frame
    advice: str = ""  # what would make tracking better
    wants_detail: bool = False  # whether the next frame should have all the camera's pixels
    is_frozen: bool = False  # whether the picture has stayed the same for longer than any living hand does


class Tracker:
    """A kind of tracker has only `_find` to write."""

    def __init__(self, mounting: Mounting) -> None:
        self._mounting = mounting
        self._gate = Gate(mounting.zone) if mounting.zone else None
        self._busiest = Busiest()
        self._sight = Sight()

    def hands(self, frame: Image, t: float) -> list[Sample]:
        """Every hand in a BGR frame, as the camera gave it at `t` seconds; or else one sample without a hand."""
        check_frame(frame, t)
        frame = self._mounting.upright(frame)
        hands = self._find(frame, t) or [Sample(t)]
        return self._gate.counted(hands, frame.shape[1] / len(frame)) if self._gate else hands

    def update(self, frame: Image, t: float) -> Sample:
        """Only the hand that is doing most."""
        return self._busiest.of(self.hands(frame, t))

    def sight(self) -> Sight:
        return self._sight

    def _find(self, frame: Image, t: float) -> list[Sample]:
        """The hands in an upright frame, which isn't mirrored. It may set `_sight`."""
        raise NotImplementedError


def check_frame(frame: Image, t: float) -> None:
    is_picture = isinstance(frame, np.ndarray) and frame.dtype == np.uint8 and frame.shape[2:] == (3,)
    if not is_picture or min(frame.shape[:2]) < LEAST_SIDE:
        raise InputError(f"a frame must be a (height, width, 3) array of uint8, at least {LEAST_SIDE} pixels a side")
    if not isinstance(t, numbers.Real) or not math.isfinite(t):
        raise InputError(f"a frame's time must be a number of seconds, and not {t!r:.30}")


def mirrored(pixels: Floats, frame: Image) -> Floats:
    """Turn (..., 2) pixel coordinates into frame heights, as seen in a mirror."""
    height, width = frame.shape[:2]
    return np.asarray((pixels * [-1, 1] + [width, 0]) / height)
