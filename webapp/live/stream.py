"""One page's stream: its tracker, its spotter and the take being recorded."""

from collections import deque
from dataclasses import asdict
from typing import Any

from spotting.cutting import cut_take
from spotting.errors import InputError
from spotting.spotter import Detection, Spotter
from spotting.track import Sample, Track
from spotting.track_csv import rounded
from spotting.tracking import Tracking
from spotting.tracking.tracker import Tracker
from spotting.vocabulary import MAX_TAKE_S, MAX_TAKE_SAMPLES
from webapp.live.frames import decode
from webapp.live.view import LeaderView
from webapp.wire import row_of, rows_of

CUT_EVERY_S = 0.15
LEAD_IN_S = 2.0  # of motion from before the end of the countdown, in which the hand gets ready


class Stream:
    def __init__(self, spotter: Spotter, tracking: Tracking) -> None:
        self._tracking = tracking
        self._tracker: Tracker | None = None
        self._recent: deque[Sample] = deque(maxlen=MAX_TAKE_SAMPLES)
        self._go: float | None = None  # when the countdown ended, while a take is being recorded
        self._cut_at = 0.0
        self.configure(spotter, tracking)

    def configure(self, spotter: Spotter, tracking: Tracking) -> None:
        """Go on with another spotter. The hand stays tracked."""
        self._spotter, self._view = spotter, LeaderView(spotter.legend)
        if tracking != self._tracking:
            self._tracking, self._tracker = tracking, None

    def frame(self, jpeg: bytes, t: float) -> dict[str, Any]:
        self._tracker = self._tracker or self._tracking.make()
        result = self.sample(rounded(self._tracker.update(decode(jpeg), t)))
        sight = self._tracker.sight()
        landmarks = None if sight.landmarks is None else sight.landmarks.round(3).tolist()
        return result | {"landmarks": landmarks, "advice": sight.advice}

    def sample(self, sample: Sample) -> dict[str, Any]:
        if self._recent and sample.t < self._recent[-1].t:
            raise InputError("time went backwards; end the stream before starting another")
        self._recent.append(sample)
        return self._result(sample, self._spotter.update(sample)) | self._take(sample.t)

    def end(self) -> dict[str, Any]:
        """The file is over, or the pointer was lifted. Time may start anew."""
        last = Sample(self._recent[-1].t if self._recent else 0)
        self._recent.clear()
        self._tracker, self._go = None, None
        return self._result(last, self._spotter.flush())

    def record(self, on: bool) -> None:
        """Start or stop looking for a take."""
        self._go = self._recent[-1].t if on and self._recent else None
        self._cut_at = self._go or 0

    def _result(self, sample: Sample, detections: list[Detection]) -> dict[str, Any]:
        view = self._view.message(self._spotter.snapshot())
        return view | {"sample": row_of(sample), "detections": [asdict(found) for found in detections]}

    def _take(self, now: float) -> dict[str, Any]:
        if self._go is None or now - self._cut_at < CUT_EVERY_S:
            return {}
        self._cut_at, self._go = now, max(self._go, now - MAX_TAKE_S)
        take = cut_take(Track.of(s for s in self._recent if s.t > self._go - LEAD_IN_S), self._go)
        if take is None:
            return {}
        self._go = None
        return {"take": rows_of(take)}
