"""One page's stream: its tracker, its lanes and the take being recorded."""

import base64
from collections import deque
from collections.abc import Sequence
from typing import Any

import cv2

from spotting.cutting import cut_take, last_motion
from spotting.errors import InputError
from spotting.track import Sample, Track
from spotting.track_csv import rounded
from spotting.tracking import Tracking
from spotting.tracking.tracker import Sight, Tracker
from spotting.vocabulary import MAX_TAKE_S, MAX_TAKE_SAMPLES, Vocabulary
from webapp.live.frames import decode
from webapp.live.lane import Lane, LaneChoice
from webapp.live.trigger import Trigger
from webapp.wire import row_of, rows_of

CUT_EVERY_S = 0.15
LEAD_IN_S = 2.0  # of motion from before the end of the countdown, in which the hand gets ready
WARM_UP_S = 12.0  # of the past that a new spotter is given, so that it knows of a gesture under way

Result = dict[str, Any]


class Stream:
    def __init__(self) -> None:
        self.lanes: list[Lane] = []
        self.shows_mask = False
        self.trigger = Trigger()
        self._tracking = Tracking()
        self._tracker: Tracker | None = None
        self._recent: deque[Sample] = deque(maxlen=MAX_TAKE_SAMPLES)
        self._go: float | None = None  # when the countdown ended, while a take is being recorded
        self._cut_at = 0.0

    def spot_with(self, vocabulary: Vocabulary, choices: Sequence[LaneChoice]) -> None:
        """Go on with new spotters. What they find in the past is shown, and never reported."""
        self.lanes = [Lane(vocabulary, choice) for choice in choices]
        since = self._recent[-1].t - WARM_UP_S if self._recent else 0
        for lane in self.lanes:
            lane.catch_up([sample for sample in self._recent if sample.t > since])

    def track_with(self, tracking: Tracking) -> None:
        if tracking != self._tracking:
            self._tracking, self._tracker = tracking, None

    def frame(self, jpeg: bytes, t: float) -> Result:
        self._tracker = self._tracker or self._tracking.make()
        return self.sample(rounded(self._tracker.update(decode(jpeg), t))) | self._shown(self._tracker.sight())

    def sample(self, sample: Sample) -> Result:
        if self._recent and sample.t < self._recent[-1].t:
            raise InputError("time went backwards; end the stream before starting another")
        self._recent.append(sample)
        return {"sample": row_of(sample), "lanes": [lane.update(sample) for lane in self.lanes]} | self._take(sample.t)

    def end(self) -> Result:
        """The file is over. Time may start anew."""
        last = Sample(self._recent[-1].t if self._recent else 0)
        self._recent.clear()
        self.trigger.stopped.set()
        self._tracker, self._go, self.trigger = None, None, Trigger()
        return {"sample": row_of(last), "lanes": [lane.flush() for lane in self.lanes]}

    def record(self, on: bool) -> None:
        """Start or stop looking for a take."""
        self._go = self._recent[-1].t if on and self._recent else None
        self._cut_at = self._go or 0

    def motion(self, around: tuple[float, float] | None) -> Track | None:
        """The motion round a recent span, or the latest."""
        return last_motion(Track.of(self._recent), around)

    def _shown(self, sight: Sight) -> Result:
        shown: Result = {"advice": sight.advice}
        if sight.landmarks is not None:
            shown["landmarks"] = sight.landmarks.round(3).tolist()
        if sight.mask is not None and self.shows_mask:
            shown["mask"] = base64.b64encode(cv2.imencode(".png", sight.mask.astype("uint8") * 255)[1].data).decode()
        return shown

    def _take(self, now: float) -> Result:
        if self._go is None or now - self._cut_at < CUT_EVERY_S:
            return {}
        self._cut_at, self._go = now, max(self._go, now - MAX_TAKE_S)
        take = cut_take(Track.of(s for s in self._recent if s.t > self._go - LEAD_IN_S), self._go)
        if take is None:
            return {}
        self._go = None
        return {"take": rows_of(take)}
