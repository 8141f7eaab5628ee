"""Watches one saved camera on the server, and keeps its state in words."""

import logging
import threading
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlalchemy import update

from spotting.arrays import Image
from spotting.errors import InputError
from spotting.tracking.camera import Camera
from webapp.camera_address import CameraSettings
from webapp.cameras.pictures import Pictures
from webapp.cameras.watch import OwnSwitch, Watch, saved_plan
from webapp.config import Config
from webapp.live.dispatcher import Dispatcher
from webapp.live.outside import Audience, Person, Wakes
from webapp.live.trigger import Trigger
from webapp.storage.database import Database, StorageError
from webapp.storage.models import SavedCamera, User
from webapp.storage.user_data import UserData
from webapp.upkeep.chores import keep_doing
from webapp.upkeep.compiler import Compiler

RETRY_S = 3.0  # for one of the server's own cameras that can't be opened
CONNECTING = "Connecting…"
PREPARING = "It has a picture, and is getting ready to spot…"
WATCHING = "Watching."


@dataclass(frozen=True)
class Worker:
    """What a watch needs of the worker that it runs in."""

    config: Config
    database: Database
    audience: Audience
    compiler: Compiler
    pictures: Pictures


class CameraSwitch(OwnSwitch):
    """Nothing fires while the camera's stored switch is off, not even after a wake. Turning it ends a wake."""

    def __init__(self, worker: Worker, camera_id: int) -> None:
        super().__init__(worker.config.clock)
        self._worker = worker
        self._camera_id = camera_id
        self._woken_in: int | None = None

    def is_armed(self, user: User, person: Person | None) -> bool:
        armed, turns = self._stored()
        return armed and super().is_armed(user, person) and (not self.waits_for_waking or turns == self._woken_in)

    def wake(self, user: User, person: Person | None, seconds: float) -> None:
        if (turns := self.turns(user)) != self._woken_in:
            self._wakes = Wakes(self._worker.config.clock)
            self._woken_in = turns
        super().wake(user, person, seconds)

    def turns(self, user: User) -> int:
        _, turns = self._stored()
        return turns

    def _stored(self) -> tuple[bool, int]:
        with self._worker.database.reading() as session:
            camera = session.get(SavedCamera, self._camera_id)
            return (camera.armed and camera.enabled, camera.switchings) if camera else (False, -1)


class SavedWatch(Watch):
    """It runs on threads of its own until `stop`. Another address or password needs another."""

    def __init__(self, worker: Worker, camera: SavedCamera) -> None:
        self.connection = connection_of(camera)
        self._worker = worker
        self._camera_id = camera.id
        self._user_id = camera.user_id
        self._revision = -1
        self._state = ""
        self._stop = threading.Event()
        switch = CameraSwitch(worker, camera.id)
        dispatcher = Dispatcher(worker.database, switch, worker.audience, worker.config)
        super().__init__(Trigger(dispatcher, camera.user_id, camera.name), switch)
        self._thread = threading.Thread(target=self._keep_watching, daemon=True)
        self._thread.start()
        keep_doing(self._pick_up_edits, until=self._stop)

    def stop(self) -> None:
        self._stop.set()

    def wait(self, patience_s: float) -> None:
        """A process that ends in the middle of tracking a frame would crash."""
        self._thread.join(patience_s)

    def sees(self, picture: Image) -> bool:
        self._say(WATCHING if self.plan else PREPARING)
        self._worker.pictures.offer(self._camera_id, picture)
        return not self._worker.pictures.is_taught_through(self._camera_id)

    def _keep_watching(self) -> None:
        source, trusted = self.connection
        self._say(CONNECTING)
        while not self._stop.is_set():
            try:
                with Camera(source, self._hear_of_camera, trusted) as camera:
                    self.run(camera, self._stop)
            except InputError as error:
                self._hear_of_camera(str(error))
            except Exception:
                logging.getLogger(__name__).exception("Watching a camera failed")
                self._say("Watching it has failed; trying again.")
            self._stop.wait(RETRY_S)

    def _pick_up_edits(self) -> None:
        with UserData.reading(self._worker.database, self._user_id) as data:
            if (revision := data.user.revision) != self._revision:
                camera = data.camera(self._camera_id)
                plan = saved_plan(data, camera.vocabulary, self._worker.compiler)
                self._trigger.camera_name = camera.name
                self.plan = replace(plan, mounting=CameraSettings(**camera.fields).mounting())
                self._revision = revision

    def _hear_of_camera(self, words: str) -> None:
        self._say(f"{words[0].upper()}{words[1:]}.")

    def _say(self, state: str) -> None:
        if state == self._state or self._stop.is_set():
            return
        self._state = state
        with suppress(StorageError), self._worker.database.writing() as session:
            session.execute(update(SavedCamera).filter_by(id=self._camera_id).values(state=state))
        self._worker.audience.hear_outcome(self._user_id, "a camera", "")


def connection_of(camera: SavedCamera) -> tuple[str, bool]:
    settings = CameraSettings(**camera.fields)
    return settings.source(), settings.trusted


def refusal_of(settings: CameraSettings, config: Config) -> str | None:
    """Why this server may not watch it."""
    if settings.is_local:
        return "A server with accounts doesn't offer its own cameras." if config.accounts else None
    if config.refusal_of(settings.destination):
        return f"The administrator hasn't allowed the camera at {settings.destination}."
    return None
