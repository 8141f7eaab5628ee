"""What `handspot run` does: it watches one camera for the owner of the data, and prints what it sees."""

import threading
from dataclasses import replace

import cv2

from spotting.design import Design
from spotting.spotters.base import Detection
from spotting.tracking import Tracking
from spotting.tracking.camera import Camera
from spotting.tracking.mounting import Mounting
from webapp import collect_garbage_as_usual
from webapp.actions import desktop
from webapp.background.announcer import Announcer
from webapp.background.compiler import DEFAULT_METHOD, Compiler
from webapp.background.periodic_tasks import repeat_in_background
from webapp.background.run_link import ServerLink
from webapp.cameras.watch import Plan, Watch, WatchSwitch, saved_plan
from webapp.config import Config
from webapp.headless.event_sink import TerminalEventSink
from webapp.headless.terminal import Terminal
from webapp.live.dispatcher import Dispatcher
from webapp.live.trigger import Trigger
from webapp.live.wiring import Wiring
from webapp.signals import on_stop
from webapp.storage.database import Database
from webapp.storage.user_data import OWNER, UserData

CAMERA_NAME = "handspot run"


def stop_signal() -> threading.Event:
    """Return an event that is set by Ctrl+C, by closing the terminal, and by a service manager."""
    stop = threading.Event()
    on_stop(lambda *_: stop.set())
    return stop


class Run(Watch):
    """The watch of `handspot run`. Call `use_unsaved` or `follow` to give it a vocabulary, and then `run`.

    `tracking`, if given, overrules the vocabulary's own.
    """

    def __init__(
        self, database: Database, config: Config, terminal: Terminal, tracking: Tracking | None, mounting: Mounting
    ) -> None:
        self._database = database
        self._terminal = terminal
        self._tracking = tracking
        self._mounting = mounting
        self._compiler = Compiler()
        self._server = ServerLink(config.data, database)
        self._revision = -1
        switch = WatchSwitch(config.clock)
        event_sink = TerminalEventSink(terminal, self._server)
        self._announcer = Announcer(database, event_sink, config, only=OWNER)
        super().__init__(Trigger(Dispatcher(database, switch, event_sink, config), OWNER, CAMERA_NAME), switch)
        desktop.set_up(config.data)

    def use_unsaved(self, design: Design, name: str) -> None:
        """Spot a vocabulary that isn't saved in the app, such as an export. None of its bindings fires."""
        if any(gesture.actions for gesture in design.gestures):
            self._terminal.warn("an export's bindings are off; import it, and switch them on")

        def prepare() -> None:
            if not self.plan:
                self._compile(design.setup.method)
                spotter = design.spotter()
                wiring = Wiring(poses=spotter.legend.poses, unsaved_name=name)
                self._adopt(Plan(spotter, design.setup.tracking, wiring))
            self._trigger.prepare()  # which notices a change of the OSC feed

        repeat_in_background(prepare)

    def follow(self, key: str) -> None:
        """Spot a saved vocabulary and fire its bindings, following every edit, even of its name."""

        def pick_up_edits() -> None:
            with UserData.reading(self._database, OWNER) as data:
                revision = data.user.revision
                if revision == self._revision:
                    return
                exists = key in data.names()
                if not exists:
                    self._terminal.warn("the vocabulary has been deleted; waiting for it to be restored")
                self._compile(data.saved(key).method if exists else DEFAULT_METHOD)
                self._adopt(saved_plan(data, key, self._compiler))
                self._revision = revision

        repeat_in_background(pick_up_edits)
        repeat_in_background(self._announcer.announce)

    def run(self, camera: Camera, stop: threading.Event) -> None:
        cv2.setNumThreads(1)
        repeat_in_background(self._server.ask_server)
        collect_garbage_as_usual()
        super().run(camera, stop)

    def on_plan(self, plan: Plan) -> None:
        gestures = {model.gesture for model in plan.spotter.legend.models}
        self._terminal.warn(f"watching for {len(gestures)} gestures; bindings that are on: {len(plan.actions)}")

    def on_detection(self, found: Detection) -> None:
        self._terminal.show(found)

    def _adopt(self, plan: Plan) -> None:
        """Put a plan into force, with the command line's tracking and mounting."""
        self.plan = replace(plan, tracking=self._tracking or plan.tracking, mounting=self._mounting)

    def _compile(self, method: str) -> None:
        if not self._compiler.is_ready(method):
            self._terminal.warn("compiling, which happens only once")
            self._compiler.wait(method)
