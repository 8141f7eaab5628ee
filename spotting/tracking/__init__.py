"""Trackers find the hands in a camera's frames. OpenCV is imported only once a tracker is made."""

import os
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from spotting.errors import InputError, first_fault_line
from spotting.tracking.base import Point, Tracker
from spotting.tracking.mounting import Mounting

# With hardware transforms, OpenCV takes seconds to open a camera on Windows. This must be set before it is imported.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")

TrackerName = Literal["hand", "glove", "skin-motion", "skin-yiq"]
Colour = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]


class Tracking(BaseModel, frozen=True, extra="forbid"):
    """The choice of a tracker."""

    tracker: TrackerName = "hand"
    point: Point = "tip"
    colours: tuple[Colour, ...] = Field(default=(), max_length=100, description="Samples of the glove or the skin.")

    def __init__(
        self, /, tracker: TrackerName = "hand", point: Point = "tip", colours: Sequence[str] = (), **unknown: object
    ) -> None:
        try:
            super().__init__(tracker=tracker, point=point, colours=colours, **unknown)
        except ValidationError as error:
            raise InputError(first_fault_line(error)) from error

    def make(self, mounting: Mounting | None = None, first_number: int = 1) -> Tracker:
        """Return a new tracker of the chosen kind. If it tells hands apart, it numbers them from `first_number` on."""
        from spotting.tracking.colour import GloveTracker, SkinMotionTracker, SkinYiqTracker
        from spotting.tracking.hand.tracker import HandTracker

        mounting = mounting or Mounting()
        match self.tracker:
            case "hand":
                return HandTracker(mounting, self.point, first_number)
            case "glove":
                return GloveTracker(mounting, self.colours)
            case "skin-motion":
                return SkinMotionTracker(mounting, self.colours)
            case "skin-yiq":
                return SkinYiqTracker(mounting)
