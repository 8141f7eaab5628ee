"""One page's stream: its tracker, its lanes and the take being recorded."""

import base64
from collections import deque

import cv2

from spotting.advice.review import expected_of
from spotting.errors import InputError
from spotting.motion.segments import Segmenter
from spotting.motion.teaching import Expected, Found, find_take
from spotting.track import Sample, Track, rounded
from spotting.tracking import Tracking
from spotting.tracking.base import Tracker
from spotting.vocabulary import MAX_TAKE_S, MAX_TAKE_SAMPLES, Kind, Vocabulary
from webapp.live.jpeg import decode
from webapp.live.lane import Lane, warm_up
from webapp.live.trigger import Trigger
from webapp.live.views import Result
from webapp.wire import row_of, rows_of

CUT_EVERY_S = 0.15
LEAD_IN_S = 2.0  # of motion from before the end of the countdown, in which the hand gets ready


class Stream:
    def __init__(self, trigger: Trigger) -> None:
        self.lanes: list[Lane] = []
        self.vocabulary = Vocabulary({})
        self.shows_mask = self.shows_motions = False
        self.trigger = trigger
        self._tracking = Tracking()
        self._tracker: Tracker | None = None
        self._recent: deque[Sample] = deque(maxlen=MAX_TAKE_SAMPLES)
        self._segmenter = Segmenter()
        self._go: float | None = None  # when the countdown ended, while a take is being recorded
        self._cut_at = 0.0
        self._expected = Expected()

    def spot_with(self, lanes: list[Lane]) -> None:
        """Go on with new spotters. What they find in the past is shown, and never reported."""
        self.lanes = lanes
        for lane in self.lanes:
            lane.catch_up(warm_up(self._recent))

    def track_with(self, tracking: Tracking) -> None:
        if tracking != self._tracking:
            self._tracking, self._tracker = tracking, None

    def drop_tracker(self) -> None:
        """Its models take memory. The next frame gets another."""
        self._tracker = None

    def frame(self, jpeg: bytes, t: float, acts: bool) -> Result:
        self._tracker = tracker = self._tracker or self._tracking.make()
        sample = rounded(tracker.update(decode(jpeg), t))
        result, sight = self.sample(sample), tracker.sight()
        if self.shows_motions and (segments := self._segmenter.update(sample)):
            result["motions"] = segments
        view = result["lanes"][0]
        meant = self.trigger.feed(sample, acts, view["detections"], sight.is_frozen)
        if acts:
            view["detections"] = meant  # what the log shows is what fires
        result["meant"], result["advice"] = [found.gesture for found in meant], sight.advice
        result["detail"] = sight.wants_detail
        if sight.mask is not None and self.shows_mask:
            result["mask"] = base64.b64encode(cv2.imencode(".png", sight.mask.astype("uint8") * 255)[1].data).decode()
        return result

    def sample(self, sample: Sample) -> Result:
        if self._recent and sample.t < self._recent[-1].t:
            raise InputError("time went backwards; end the stream before starting another")
        self._recent.append(sample)
        result: Result = {"sample": row_of(sample), "lanes": [lane.update(sample) for lane in self.lanes]}
        if found := self._take(sample.t):
            self._go = None
            result["take"] = rows_of(found.take)
            result["hold"] = rows_of(found.hold) if found.hold else None
            result["motion"] = rows_of(found.motion) if found.motion else None
        return result

    def end(self) -> Result:
        """The file is over. Time may start anew."""
        last = Sample(self._recent[-1].t if self._recent else 0)
        self._recent.clear()
        self.trigger.stop()
        self._tracker, self._go, self._segmenter = None, None, Segmenter()
        return {"sample": row_of(last), "lanes": [lane.flush() for lane in self.lanes]}

    def record(self, on: bool, gesture: str, kind: Kind | None) -> None:
        """Start looking for a take of this gesture, or stop. `kind` overrules what is known of it."""
        self._go = self._recent[-1].t if on and self._recent else None
        self._cut_at = self._go or 0
        if on:
            earlier = self.vocabulary.gestures.get(gesture, {})
            self._expected = expected_of(earlier, kind or self.vocabulary.kinds.get(gesture))

    def _take(self, now: float) -> Found | None:
        if self._go is None or now - self._cut_at < CUT_EVERY_S:
            return None
        self._cut_at, self._go = now, max(self._go, now - MAX_TAKE_S)
        track = Track.of(s for s in self._recent if s.t > self._go - LEAD_IN_S)
        return find_take(track, self._go, self._expected)
