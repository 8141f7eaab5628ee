"""One page's stream: its tracker, its lanes and the take being recorded."""

import base64
import math
from collections import deque

import cv2

from spotting.advice.review import expected_of
from spotting.errors import InputError
from spotting.motion.segments import Segmenter
from spotting.track import Sample, rounded
from spotting.tracking import Tracking
from spotting.tracking.base import Tracker
from spotting.tracking.mounting import Mounting, Zone
from spotting.vocabulary import Kind, Vocabulary
from webapp.live.jpeg import decode
from webapp.live.lane import Lane, first_free_number, warm_up
from webapp.live.recorder import Recorder
from webapp.live.trigger import Trigger
from webapp.live.views import Result
from webapp.wire import row_of, rows_of

RECENT_FRAMES = 4000  # the longest take, from a quick camera


class Stream:
    def __init__(self, trigger: Trigger) -> None:
        self.lanes: list[Lane] = []
        self.vocabulary = Vocabulary({})
        self.shows_mask = self.shows_motions = False
        self.trigger = trigger
        self._tracking = Tracking()
        self._mounting = Mounting()
        self._tracker: Tracker | None = None
        self._recent: deque[list[Sample]] = deque(maxlen=RECENT_FRAMES)
        self._segmenter = Segmenter()
        self._recorder: Recorder | None = None

    def spot_with(self, lanes: list[Lane]) -> None:
        """Go on with new spotters. What they find in the past is shown, and never reported."""
        self.lanes = lanes
        for lane in self.lanes:
            lane.catch_up(warm_up(self._recent))

    def track_with(self, tracking: Tracking, zone: Zone | None) -> None:
        """The page has turned its pictures upright."""
        if (tracking, zone) != (self._tracking, self._mounting.zone):
            self._tracking = tracking
            self._mounting = Mounting(zone=zone)
            self.drop_tracker()

    def drop_tracker(self) -> None:
        """Its models take memory. The next frame gets another."""
        self._tracker = None

    def picture(self, jpeg: bytes, t: float, acts: bool) -> Result:
        self._tracker = tracker = self._tracker or self._tracking.make(self._mounting, first_free_number(self._recent))
        image = decode(jpeg)
        frame = list(map(rounded, tracker.hands(image, t)))
        self.trigger.width = image.shape[1] / image.shape[0]
        result = self.frame(frame)
        sight = tracker.sight()
        if self.shows_motions and (segments := self._segmenter.update(frame)):
            result["motions"] = segments
        view = result["lanes"][0]
        meant = self.trigger.feed(frame, acts, view["detections"], sight.is_frozen)
        if acts:
            view["detections"] = meant  # what the log shows is what fires
        hands = {int(sample.hand) for sample in frame if sample.seen} | {found.hand for found in meant}
        result["meant"] = acts
        result["behind"] = [hand for hand in hands if self.trigger.people.is_far_behind(hand, t)]
        result["woken"] = [hand for hand in hands if self.trigger.is_woken(hand)]
        result["advice"] = sight.advice
        result["detail"] = sight.wants_detail
        if sight.mask is not None and self.shows_mask:
            result["mask"] = base64.b64encode(cv2.imencode(".png", sight.mask.astype("uint8") * 255)[1].data).decode()
        return result

    def frame(self, frame: list[Sample]) -> Result:
        if frame[0].t < self._now:
            raise InputError("time went backwards; end the stream before starting another")
        self._recent.append(frame)
        views = [lane.update(frame) for lane in self.lanes]
        shown, *others = sorted(frame, key=lambda sample: sample.hand != views[0]["hand"])
        result: Result = {"sample": row_of(shown), "others": list(map(row_of, others)), "lanes": views}
        if self._recorder and (found := self._recorder.look(self._recent, self._now)):
            self._recorder = None
            result["take"] = rows_of(found.take)
            result["hold"] = rows_of(found.hold) if found.hold else None
            result["motion"] = rows_of(found.motion) if found.motion else None
        return result

    def end(self) -> Result:
        """The file is over. Time may start anew."""
        last = Sample(self._now if self._recent else 0)
        self._recent.clear()
        self.trigger.stop()
        self._tracker = None
        self._recorder = None
        self._segmenter = Segmenter()
        return {"sample": row_of(last), "others": [], "lanes": [lane.flush() for lane in self.lanes]}

    def record(self, on: bool, gesture: str, kind: Kind | None) -> None:
        """Start looking for a take of this gesture, or stop. `kind` overrules what is known of it."""
        self._recorder = None
        if on and self._recent:
            expected = expected_of(
                self.vocabulary.gestures.get(gesture, {}), kind or self.vocabulary.kinds.get(gesture)
            )
            expected = expected._replace(side=self.vocabulary.sides.get(gesture))
            self._recorder = Recorder(self._now, expected, self.lanes[0].choice.hand)

    @property
    def _now(self) -> float:
        return self._recent[-1][0].t if self._recent else -math.inf
