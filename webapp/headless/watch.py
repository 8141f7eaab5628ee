"""The loop of `handspot run`. It fires through the same trigger and dispatcher as a page's camera."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2

from spotting.design import Design
from spotting.spotters.base import Spotter
from spotting.track import Sample, rounded
from spotting.tracking import Tracking
from spotting.tracking.camera import Camera
from spotting.tracking.mounting import Mounting
from webapp import collect_garbage_as_usual
from webapp.actions import desktop
from webapp.actions.action import Action, Wake
from webapp.config import Config
from webapp.headless.surroundings import OwnAudience, OwnSwitch
from webapp.headless.terminal import Terminal
from webapp.live.dispatcher import Dispatcher
from webapp.live.lane import HISTORY, first_free_number, warm_up
from webapp.live.trigger import Trigger
from webapp.live.wiring import Wiring, wiring_of
from webapp.signals import on_stop
from webapp.storage.database import Database
from webapp.storage.user_data import OWNER, UserData
from webapp.upkeep.announcer import Announcer
from webapp.upkeep.chores import keep_doing
from webapp.upkeep.compiler import Compiler
from webapp.upkeep.run_link import ServerLink

LOOK_UP_S = 0.2  # how soon a signal is noticed while no frames come


def stop_signal() -> threading.Event:
    """It is set by Ctrl+C, by closing the terminal, and by a service manager."""
    stop = threading.Event()
    on_stop(lambda *_: stop.set())
    return stop


@dataclass(frozen=True)
class Plan:
    """What to spot, and whose bindings it fires."""

    spotter: Spotter
    tracking: Tracking
    wiring: Wiring
    actions: Sequence[Action] = ()  # those that are switched on


class Watch:
    def __init__(self, database: Database, config: Config, terminal: Terminal, tracking: Tracking | None) -> None:
        self._database, self._terminal, self._tracking = database, terminal, tracking
        self._switch, self._compiler = OwnSwitch(config.clock), Compiler()
        self._server = ServerLink(config.data, database)
        audience = OwnAudience(terminal, self._server)
        self._trigger = Trigger(Dispatcher(database, self._switch, audience, config), OWNER)
        self._announcer = Announcer(database, audience, config, only=OWNER)
        desktop.prepare(config.data)
        self._plan: Plan | None = None  # another thread puts each new one here
        self._revision = -1
        self._recent: deque[list[Sample]] = deque(maxlen=HISTORY)

    def keep_to(self, design: Design, name: str) -> None:
        """A vocabulary that isn't saved in the app."""
        if any(gesture.actions for gesture in design.gestures):
            self._terminal.warn("an export's bindings are off; import it, and switch them on")

        def prepare() -> None:
            if not self._plan:
                spotter = self._spotter(design)
                wiring = Wiring(poses=spotter.legend.poses, unsaved_name=name)
                self._plan = Plan(spotter, self._tracking or design.setup.tracking, wiring)

        keep_doing(prepare)
        keep_doing(self._trigger.prepare)  # which notices a change of the OSC feed

    def follow(self, key: str) -> None:
        """A saved vocabulary, through every edit, even of its name."""

        def pick_up_edits() -> None:
            with UserData.reading(self._database, OWNER) as data:
                if (revision := data.user.revision) != self._revision:
                    self._plan, self._revision = self._saved_plan(data, key), revision

        for chore in [pick_up_edits, self._announcer.announce]:
            keep_doing(chore)

    def run(self, camera: Camera, mounting: Mounting, stop: threading.Event) -> None:
        cv2.setNumThreads(1)
        keep_doing(self._server.ask_server)
        collect_garbage_as_usual()
        began = time.monotonic()
        plan = None
        while not stop.is_set():
            if not (taken := camera.take(LOOK_UP_S)) or not (newest := self._plan):
                continue
            picture, arrived = taken
            if not plan or newest.tracking != plan.tracking:
                tracker = newest.tracking.make(mounting, first_free_number(self._recent))
            if newest is not plan:
                self._begin(plan := newest)
            frame = list(map(rounded, tracker.hands(picture, arrived - began)))
            self._trigger.width = mounting.width_of(picture)
            self._spot(plan, frame, tracker.sight().is_frozen)
        self._trigger.stop()

    def _begin(self, plan: Plan) -> None:
        self._switch.waits_for_waking = any(isinstance(action, Wake) for action in plan.actions)
        for frame in warm_up(self._recent):
            plan.spotter.update(frame)
        self._trigger.aim(plan.wiring)
        gestures = {model.gesture for model in plan.spotter.legend.models}
        self._terminal.warn(f"watching for {len(gestures)} gestures; bindings that are on: {len(plan.actions)}")

    def _spot(self, plan: Plan, frame: list[Sample], is_frozen: bool) -> None:
        self._recent.append(frame)
        for found in self._trigger.feed(frame, True, plan.spotter.update(frame), is_frozen):
            self._terminal.show(found)

    def _saved_plan(self, data: UserData, key: str) -> Plan:
        if key not in data.names():
            self._terminal.warn("the vocabulary has been deleted; waiting for it to be restored")
            return Plan(self._spotter(Design()), Tracking(), Wiring())
        design = data.design(key)
        spotter = self._spotter(design)
        bound = data.actions(key)
        actions = [action for _, action in bound]
        return Plan(spotter, self._tracking or design.setup.tracking, wiring_of(key, bound, spotter.legend), actions)

    def _spotter(self, design: Design) -> Spotter:
        if not self._compiler.is_ready(design.setup.method):
            self._terminal.warn("compiling, which happens only once")
            self._compiler.wait(design.setup.method)
        return design.spotter()
