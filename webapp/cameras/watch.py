"""The loop that watches one camera. It fires through the same trigger and dispatcher as a page's camera."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from spotting.arrays import Image
from spotting.design import Design
from spotting.spotters.base import Detection, Spotter
from spotting.track import Sample, rounded
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting
from webapp.actions.action import Action, Wake
from webapp.background.compiler import Compiler
from webapp.live.interfaces import Person, Wakes
from webapp.live.lane import HISTORY, first_free_hand_number, warm_up_frames
from webapp.live.trigger import Trigger
from webapp.live.wiring import Wiring, wiring_of
from webapp.storage.models import User
from webapp.storage.user_data import UserData

if TYPE_CHECKING:
    from spotting.tracking.camera import Camera

FRAME_TIMEOUT_S = 0.2  # how soon a stop is noticed while no frames come


@dataclass(frozen=True)
class Plan:
    """What a watch is to track and spot, and the bindings that it fires."""

    spotter: Spotter
    tracking: Tracking = field(default_factory=Tracking)
    wiring: Wiring = field(default_factory=Wiring)
    actions: Sequence[Action] = ()  # the actions of the bindings that are switched on
    mounting: Mounting = field(default_factory=Mounting)


def saved_plan(data: UserData, key: str, compiler: Compiler) -> Plan:
    """Return the plan for the vocabulary with this key. If that has been deleted, the plan spots nothing."""
    if key not in data.names():
        compiler.wait()
        return Plan(Design().spotter())
    design = data.design(key)
    compiler.wait(design.setup.method)
    spotter = design.spotter()
    bound = data.actions(key)
    wiring = wiring_of(key, bound, spotter.legend)
    return Plan(spotter, design.setup.tracking, wiring, actions=[action for _, action in bound])


class WatchSwitch:
    """The `Switch` of a camera without a browser.

    It is always armed, unless a wake gesture is bound, and then only after that. The pages' switch has no say.
    """

    def __init__(self, clock: Callable[[], float]) -> None:
        self.waits_for_waking = True  # whether any gesture is bound to a wake
        self._wakes = Wakes(clock)

    def is_armed(self, user: User, person: Person | None) -> bool:
        return not self.waits_for_waking or self._wakes.seconds_left(person) > 0

    def is_woken(self, user_id: int, person: Person) -> bool:
        return self._wakes.seconds_left(person) > 0

    def wake(self, user: User, person: Person | None, seconds: float) -> None:
        self._wakes.add(person, seconds)

    def switchings(self, user: User) -> int:
        return 0


class Watch:
    """Takes one camera's frames through the tracker, the spotter and the trigger.

    A subclass sets `plan`, and overrides the `on_` methods to hear what happens.
    """

    def __init__(self, trigger: Trigger, switch: WatchSwitch) -> None:
        self.plan: Plan | None = None  # another thread puts each new one here
        self._trigger = trigger
        self._switch = switch
        self._recent: deque[list[Sample]] = deque(maxlen=HISTORY)

    def run(self, camera: "Camera", stop: threading.Event) -> None:
        """Watch the camera until `stop` is set, taking up each new plan at the next frame."""
        began = time.monotonic()
        plan = None
        self._recent.clear()
        try:
            while not stop.is_set():
                taken = camera.take(FRAME_TIMEOUT_S)
                if not taken:
                    continue
                picture, arrived = taken
                may_fire = self.on_picture(picture)
                newest = self.plan
                if not newest:
                    continue
                if not plan or (newest.tracking, newest.mounting) != (plan.tracking, plan.mounting):
                    tracker = newest.tracking.make(newest.mounting, first_free_hand_number(self._recent))
                if newest is not plan:
                    plan = newest
                    self._start_plan(plan)
                frame = [rounded(sample) for sample in tracker.hands(picture, arrived - began)]
                self._trigger.aspect_ratio = plan.mounting.width_of(picture)
                self._spot(plan, frame, may_fire, tracker.status().is_frozen)
        finally:
            self._trigger.stop()

    def on_picture(self, picture: Image) -> bool:
        """Hear of each frame before it is tracked, and return whether its gestures may fire actions."""
        return True

    def on_plan(self, plan: Plan) -> None:
        """Hear that a plan has come into force."""

    def on_detection(self, found: Detection) -> None:
        """Hear of each gesture that the trigger takes as meant."""

    def _start_plan(self, plan: Plan) -> None:
        self._switch.waits_for_waking = any(isinstance(action, Wake) for action in plan.actions)
        plan.spotter.flush()  # it may have watched an earlier connection
        for frame in warm_up_frames(self._recent):
            plan.spotter.update(frame)
        self._trigger.set_wiring(plan.wiring)
        self.on_plan(plan)

    def _spot(self, plan: Plan, frame: list[Sample], may_fire: bool, is_frozen: bool) -> None:
        self._recent.append(frame)
        detections = plan.spotter.update(frame)
        for found in self._trigger.feed(frame, may_fire, detections, is_frozen):
            self.on_detection(found)
