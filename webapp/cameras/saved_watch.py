"""Watches one saved camera on the server, and stores its state as a sentence for the pages to show."""

import logging
import threading
from contextlib import suppress
from dataclasses import dataclass, replace

from spotting.arrays import Image
from spotting.errors import InputError
from webapp.background.compiler import Compiler
from webapp.background.periodic_tasks import repeat_in_background
from webapp.camera_address import CameraSettings
from webapp.cameras.pictures import Pictures
from webapp.cameras.watch import Watch, WatchSwitch, saved_plan
from webapp.config import Config
from webapp.live.dispatcher import Dispatcher
from webapp.live.interfaces import EventSink, Person, Wakes
from webapp.live.trigger import Trigger
from webapp.storage.database import Database, StorageError
from webapp.storage.models import SavedCamera, User
from webapp.storage.user_data import UserData

RETRY_S = 3.0  # the wait before another try, as for one of the server's own cameras that can't be opened
CONNECTING = "Connecting…"
PREPARING = "It has a picture, and is getting ready to spot…"
WATCHING = "Watching."


@dataclass(frozen=True)
class Worker:
    """What a watch needs of the worker that it runs in."""

    config: Config
    database: Database
    event_sink: EventSink
    compiler: Compiler
    pictures: Pictures


class CameraSwitch(WatchSwitch):
    """A saved camera's own arming switch.

    Nothing fires while the stored switch is off, not even after a wake. Turning it ends a wake.
    """

    def __init__(self, worker: Worker, camera: SavedCamera) -> None:
        super().__init__(worker.config.clock)
        self._worker = worker
        self._camera_id = camera.id
        self._user_id = camera.user_id
        self._switchings_at_wake: int | None = None
        self.has_unsaved_disarming = False  # it is then disarmed, though the database couldn't be told

    def is_armed(self, user: User, person: Person | None) -> bool:
        armed, switchings = self._read_switch()
        if self.has_unsaved_disarming or not armed or not super().is_armed(user, person):
            return False
        if self.waits_for_waking:
            return switchings == self._switchings_at_wake
        return True

    def wake(self, user: User, person: Person | None, seconds: float) -> None:
        switchings = self.switchings(user)
        if switchings != self._switchings_at_wake:
            self._wakes = Wakes(self._worker.config.clock)
            self._switchings_at_wake = switchings
        super().wake(user, person, seconds)

    def switchings(self, user: User) -> int:
        _, switchings = self._read_switch()
        return switchings

    def store_disarming(self) -> None:
        """Store a disarming that is unsaved, if the database can be written by now."""
        if self.has_unsaved_disarming:
            with suppress(StorageError):
                with UserData.writing_status(self._worker.database, self._user_id) as data:
                    data.camera(self._camera_id).arm(False)
                self.has_unsaved_disarming = False

    def _read_switch(self) -> tuple[bool, int]:
        """Return whether the camera is armed in the database, and how often its switch has been turned."""
        with UserData.reading(self._worker.database, self._user_id) as data:
            camera = data.find_camera(self._camera_id)
            if not camera:
                return False, -1
            return camera.armed and camera.enabled, camera.switchings


class SavedWatch(Watch):
    """Watches a saved camera on threads of its own until `stop`. A new address or password needs a new watch."""

    def __init__(self, worker: Worker, camera: SavedCamera) -> None:
        self.connection = connection_of(camera)
        self._worker = worker
        self._camera_id = camera.id
        self._user_id = camera.user_id
        self._revision = -1
        self._state = ""
        self._stop = threading.Event()
        self.switch = CameraSwitch(worker, camera)
        dispatcher = Dispatcher(worker.database, self.switch, worker.event_sink, worker.config)
        super().__init__(Trigger(dispatcher, camera.user_id, camera.name), self.switch)
        self._thread = threading.Thread(target=self._keep_watching, daemon=True)
        self._thread.start()
        repeat_in_background(self._pick_up_edits, until=self._stop)

    def stop(self) -> None:
        self._stop.set()

    def wait(self, timeout_s: float) -> None:
        """Wait for the watching thread to end, since a process that exits while it tracks a frame would crash."""
        self._thread.join(timeout_s)

    def on_picture(self, picture: Image) -> bool:
        self._set_state(WATCHING if self.plan else PREPARING)
        self._worker.pictures.offer(self._camera_id, picture)
        return not self._worker.pictures.is_used_for_teaching(self._camera_id)

    def _keep_watching(self) -> None:
        from spotting.tracking.camera import Camera  # here, since a server without saved cameras needs no FFmpeg

        source, trusted = self.connection
        self._set_state(CONNECTING)
        while not self._stop.is_set():
            try:
                with Camera(source, self._on_camera_message, trusted) as camera:
                    self.run(camera, self._stop)
            except InputError as error:
                self._on_camera_message(str(error))
            except Exception:
                logging.getLogger(__name__).exception("Watching a camera failed")
                self._set_state("Watching it has failed; trying again.")
            self._stop.wait(RETRY_S)

    def _pick_up_edits(self) -> None:
        """Make a new plan if the user's data has changed since the last one."""
        with UserData.reading(self._worker.database, self._user_id) as data:
            revision = data.user.revision
            if revision != self._revision:
                camera = data.camera(self._camera_id)
                plan = saved_plan(data, camera.vocabulary, self._worker.compiler)
                self._trigger.camera_name = camera.name
                self.plan = replace(plan, mounting=CameraSettings(**camera.fields).mounting())
                self._revision = revision

    def _on_camera_message(self, words: str) -> None:
        """Store what the camera reports as its state, with a capital and a full stop."""
        self._set_state(f"{words[0].upper()}{words[1:]}.")

    def _set_state(self, state: str) -> None:
        if state == self._state or self._stop.is_set():
            return
        self._state = state
        with suppress(StorageError), UserData.writing_status(self._worker.database, self._user_id) as data:
            data.set_camera_state(self._camera_id, state)
        self._worker.event_sink.on_outcome(self._user_id, "a camera", "")  # so that the pages ask for the new state


def connection_of(camera: SavedCamera) -> tuple[str, bool]:
    """Return what a watch opens the camera with: its source, and whether its certificate is trusted unchecked."""
    settings = CameraSettings(**camera.fields)
    return settings.source(), settings.trusted


def refusal_of(settings: CameraSettings, config: Config) -> str | None:
    """Return why this server may not watch the camera, or None if it may."""
    if settings.is_local:
        if config.accounts:
            return "A server with accounts doesn't offer its own cameras."
        return None
    if config.refusal_of(settings.destination):
        return f"The administrator hasn't allowed the camera at {settings.destination}."
    return None
