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
from webapp.live.lane import Lane, first_free_hand_number, warm_up_frames
from webapp.live.recorder import Recorder
from webapp.live.trigger import Trigger
from webapp.live.views import Result
from webapp.wire import row_of, rows_of

RECENT_FRAMES = 4000  # enough for the longest take, from a quick camera


class Stream:
    """Takes one page's frames through the tracker, each lane's spotter and the trigger."""

    def __init__(self, trigger: Trigger) -> None:
        self.lanes: list[Lane] = []
        self.vocabulary = Vocabulary({})
        self.shows_mask = False
        self.shows_motions = False
        self.trigger = trigger
        self._tracking = Tracking()
        self._mounting = Mounting()
        self._tracker: Tracker | None = None
        self._recent: deque[list[Sample]] = deque(maxlen=RECENT_FRAMES)
        self._segmenter = Segmenter()
        self._recorder: Recorder | None = None

    def set_lanes(self, lanes: list[Lane]) -> None:
        """Go on with new spotters. What they find in the past is shown, and never reported."""
        self.lanes = lanes
        for lane in self.lanes:
            lane.catch_up(warm_up_frames(self._recent))

    def track_with(self, tracking: Tracking, zone: Zone | None) -> None:
        """Set the tracker and the zone in which hands count. The page has turned its pictures upright already."""
        if (tracking, zone) != (self._tracking, self._mounting.zone):
            self._tracking = tracking
            self._mounting = Mounting(zone=zone)
            self.drop_tracker()

    def drop_tracker(self) -> None:
        """Free the memory that the tracker's models take. The next frame gets a new tracker."""
        self._tracker = None

    def process_jpeg(self, jpeg: bytes, t: float, may_fire: bool) -> Result:
        """Track the hands in a JPEG frame, spot their gestures and feed the trigger. Return what the page shows.

        `t` is the frame's capture time in seconds, and `may_fire` says whether its gestures may fire actions.
        """
        tracker = self._tracker  # a local, since another thread may call `drop_tracker`
        if tracker is None:
            tracker = self._tracking.make(self._mounting, first_free_hand_number(self._recent))
        self._tracker = tracker
        image = decode(jpeg)
        frame = [rounded(sample) for sample in tracker.hands(image, t)]
        height, width = image.shape[:2]
        self.trigger.aspect_ratio = width / height
        result = self.spot_hands(frame)
        status = tracker.status()
        if self.shows_motions:
            segments = self._segmenter.update(frame)
            if segments:
                result["motions"] = segments
        view = result["lanes"][0]  # only the first lane fires actions
        meant = self.trigger.feed(frame, may_fire, view["detections"], status.is_frozen)
        if may_fire:
            view["detections"] = meant  # what the log shows is what fires
        hands = {int(sample.hand) for sample in frame if sample.seen} | {found.hand for found in meant}
        result["may_fire"] = may_fire
        result["behind"] = [hand for hand in hands if self.trigger.people.is_far_behind(hand, t)]
        result["woken"] = [hand for hand in hands if self.trigger.is_woken(hand)]
        result["advice"] = status.advice
        result["detail"] = status.wants_detail
        if status.mask is not None and self.shows_mask:
            _, png = cv2.imencode(".png", status.mask.astype("uint8") * 255)
            result["mask"] = base64.b64encode(png.data).decode()
        return result

    def spot_hands(self, frame: list[Sample]) -> Result:
        """Give one frame's hands to each lane, and to the recorder if a take is awaited. This fires nothing."""
        if frame[0].t < self._now:
            raise InputError("time went backwards; end the stream before starting another")
        self._recent.append(frame)
        views = [lane.update(frame) for lane in self.lanes]
        shown_hand = views[0]["hand"]
        shown, *others = sorted(frame, key=lambda sample: sample.hand != shown_hand)
        result: Result = {"sample": row_of(shown), "others": list(map(row_of, others)), "lanes": views}
        found = self._recorder.look(self._recent, self._now) if self._recorder else None
        if found:
            self._recorder = None
            result["take"] = rows_of(found.take)
            result["hold"] = rows_of(found.hold) if found.hold else None
            result["motion"] = rows_of(found.motion) if found.motion else None
        return result

    def end(self) -> Result:
        """End the stream, as at the end of a file, and return what was still undecided. Time may then start anew."""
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
        if on:
            takes = self.vocabulary.gestures.get(gesture, {})
            if kind is None:
                kind = self.vocabulary.kinds.get(gesture)
            expected = expected_of(takes, kind)
            expected = expected._replace(side=self.vocabulary.sides.get(gesture))
            self._recorder = Recorder(self._now, expected, self.lanes[0].choice.hand)

    @property
    def _now(self) -> float:
        """The time of the latest frame, or -inf if there has been none."""
        return self._recent[-1][0].t if self._recent else -math.inf
