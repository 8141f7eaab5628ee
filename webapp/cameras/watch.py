"""The loop that watches one camera. It fires through the same trigger and dispatcher as a page's camera."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from spotting.arrays import Image
from spotting.design import Design
from spotting.spotters.base import Detection, Spotter
from spotting.track import Sample, rounded
from spotting.tracking import Tracking
from spotting.tracking.camera import Camera
from spotting.tracking.mounting import Mounting
from webapp.actions.action import Action, Wake
from webapp.live.lane import HISTORY, first_free_number, warm_up
from webapp.live.outside import Person, Wakes
from webapp.live.trigger import Trigger
from webapp.live.wiring import Wiring, wiring_of
from webapp.storage.models import User
from webapp.storage.user_data import UserData
from webapp.upkeep.compiler import Compiler

LOOK_UP_S = 0.2  # how soon a stop is noticed while no frames come


@dataclass(frozen=True)
class Plan:
    """What to spot, and whose bindings it fires."""

    spotter: Spotter
    tracking: Tracking = field(default_factory=Tracking)
    wiring: Wiring = field(default_factory=Wiring)
    actions: Sequence[Action] = ()  # those that are switched on
    mounting: Mounting = field(default_factory=Mounting)


def saved_plan(data: UserData, key: str, compiler: Compiler) -> Plan:
    """For a vocabulary that has been deleted, one that spots nothing."""
    if key not in data.names():
        compiler.wait()
        return Plan(Design().spotter())
    design = data.design(key)
    compiler.wait(design.setup.method)
    spotter = design.spotter()
    bound = data.actions(key)
    return Plan(spotter, design.setup.tracking, wiring_of(key, bound, spotter.legend), [action for _, action in bound])


class OwnSwitch:
    """Being watched is the arming, unless there is a wake gesture. The pages' switch has no say."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.waits_for_waking = True
        self._wakes = Wakes(clock)

    def is_armed(self, user: User, person: Person | None) -> bool:
        return not self.waits_for_waking or self._wakes.seconds_left(person) > 0

    def is_woken(self, user_id: int, person: Person) -> bool:
        return self._wakes.seconds_left(person) > 0

    def wake(self, user: User, person: Person | None, seconds: float) -> None:
        self._wakes.add(person, seconds)

    def turns(self, user: User) -> int:
        return 0


class Watch:
    """Its subclasses say what becomes of its news."""

    def __init__(self, trigger: Trigger, switch: OwnSwitch) -> None:
        self.plan: Plan | None = None  # another thread puts each new one here
        self._trigger = trigger
        self._switch = switch
        self._recent: deque[list[Sample]] = deque(maxlen=HISTORY)

    def run(self, camera: Camera, stop: threading.Event) -> None:
        began = time.monotonic()
        plan = None
        self._recent.clear()
        try:
            while not stop.is_set():
                if not (taken := camera.take(LOOK_UP_S)):
                    continue
                picture, arrived = taken
                acts = self.sees(picture)
                if not (newest := self.plan):
                    continue
                if not plan or (newest.tracking, newest.mounting) != (plan.tracking, plan.mounting):
                    tracker = newest.tracking.make(newest.mounting, first_free_number(self._recent))
                if newest is not plan:
                    self._begin(plan := newest)
                frame = list(map(rounded, tracker.hands(picture, arrived - began)))
                self._trigger.width = plan.mounting.width_of(picture)
                self._spot(plan, frame, acts, tracker.sight().is_frozen)
        finally:
            self._trigger.stop()

    def sees(self, picture: Image) -> bool:
        """Is called with each frame, and says whether its gestures are meant."""
        return True

    def begins(self, plan: Plan) -> None:
        """Is called when a plan comes into force."""

    def spots(self, found: Detection) -> None:
        """Is called with each gesture that is meant."""

    def _begin(self, plan: Plan) -> None:
        self._switch.waits_for_waking = any(isinstance(action, Wake) for action in plan.actions)
        plan.spotter.flush()  # it may have watched an earlier connection
        for frame in warm_up(self._recent):
            plan.spotter.update(frame)
        self._trigger.aim(plan.wiring)
        self.begins(plan)

    def _spot(self, plan: Plan, frame: list[Sample], acts: bool, is_frozen: bool) -> None:
        self._recent.append(frame)
        for found in self._trigger.feed(frame, acts, plan.spotter.update(frame), is_frozen):
            self.spots(found)
