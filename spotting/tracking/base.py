"""The interface of every tracker."""

import math
import numbers
from dataclasses import dataclass
from typing import Literal

import numpy as np

from spotting.arrays import Bools, Floats, Image
from spotting.errors import InputError
from spotting.motion.acting import BusiestHand
from spotting.track import Sample
from spotting.tracking.mounting import Mounting, ZoneFilter

MIN_FRAME_SIDE = 32  # pixels; a frame with a shorter side is refused

Point = Literal["tip", "palm"]  # which point of the hand is followed: the index fingertip, or the middle of the palm


@dataclass(frozen=True)
class TrackerStatus:
    """What a tracker saw in its latest frame, for display."""

    mask: Bools | None = None  # the pixels taken for the hand, in a small mirrored copy of the frame
    advice: str = ""  # what would make tracking better
    wants_detail: bool = False  # whether the next frame should have all the camera's pixels
    is_frozen: bool = False  # whether the picture has stayed the same for longer than any living hand does


class Tracker:
    """Finds the hands in the frames of one stream. A subclass needs to implement only `_find`."""

    def __init__(self, mounting: Mounting) -> None:
        self._mounting = mounting
        self._zone_filter = ZoneFilter(mounting.zone) if mounting.zone else None
        self._busiest = BusiestHand()
        self._status = TrackerStatus()

    def hands(self, frame: Image, t: float) -> list[Sample]:
        """Return a sample for each hand in a BGR frame, as the camera gave it at `t` seconds; or one blank sample."""
        check_frame(frame, t)
        frame = self._mounting.upright(frame)
        hands = self._find(frame, t)
        if not hands:
            hands = [Sample(t)]
        if self._zone_filter:
            width = frame.shape[1] / len(frame)
            hands = self._zone_filter.hands_in_zone(hands, width)
        return hands

    def update(self, frame: Image, t: float) -> Sample:
        """Track a frame as `hands` does, but return only the sample of the hand that is doing most."""
        return self._busiest.of(self.hands(frame, t))

    def status(self) -> TrackerStatus:
        """Return what the tracker saw in its latest frame, besides the hands."""
        return self._status

    def _find(self, frame: Image, t: float) -> list[Sample]:
        """Return the hands in an upright frame, which isn't mirrored. An implementation may also set `_status`."""
        raise NotImplementedError


def check_frame(frame: Image, t: float) -> None:
    """Raise InputError unless the frame is a colour picture that is large enough, and `t` is a finite number."""
    is_picture = isinstance(frame, np.ndarray) and frame.dtype == np.uint8 and frame.shape[2:] == (3,)
    if not is_picture or min(frame.shape[:2]) < MIN_FRAME_SIDE:
        raise InputError(
            f"a frame must be a (height, width, 3) array of uint8, at least {MIN_FRAME_SIDE} pixels a side"
        )
    if not isinstance(t, numbers.Real) or not math.isfinite(t):
        raise InputError(f"a frame's time must be a number of seconds, and not {t!r:.30}")


def mirrored(pixels: Floats, frame: Image) -> Floats:
    """Turn (..., 2) pixel coordinates into frame heights, as seen in a mirror."""
    height, width = frame.shape[:2]
    return np.asarray((pixels * [-1, 1] + [width, 0]) / height)
