"""Trackers: a camera frame in, a sample out. OpenCV is imported only once a tracker is made."""

from typing import Literal

from pydantic import BaseModel

from spotting.tracking.tracker import Point, Tracker

TrackerName = Literal["hand"]


class Tracking(BaseModel, frozen=True, extra="forbid"):
    """The choice of a tracker."""

    tracker: TrackerName = "hand"
    point: Point = "tip"

    def make(self) -> Tracker:
        from spotting.tracking.hand import HandTracker

        return HandTracker(self.point)
