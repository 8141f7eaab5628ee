"""Sees to it that each saved camera is watched by one worker.

A worker puts its name in the camera's row, and counts up a heartbeat there. Another takes over once it has seen that
stand still for a while, by its own clock, so no two machines' clocks need agree.
"""

import time
from contextlib import suppress

from webapp.camera_address import CameraSettings
from webapp.cameras.saved_watch import SavedWatch, Worker, connection_of, refusal_of
from webapp.storage import all_users
from webapp.storage.database import StorageError
from webapp.storage.models import SavedCamera
from webapp.storage.user_data import UserData

HEARTBEAT_S = 3.0  # the time between two heartbeats
ABANDONED_S = 10.0  # how long a heartbeat must stand still before another worker takes over
STOPPING_S = 2.0  # how long `close` waits for each watch to end


class Watches:
    """The saved cameras that this worker watches. `name` tells the worker from the others."""

    def __init__(self, worker: Worker, name: str) -> None:
        self._worker = worker
        self._name = name
        self._watches: dict[int, SavedWatch] = {}  # by camera
        self._heartbeats: dict[int, tuple[int, float]] = {}  # each camera's count, and since when it has been that
        self._is_closed = False

    def reconcile(self) -> None:
        """Stop outdated watches, renew the rest, and take on free cameras. Call it about every second."""
        with self._worker.database.reading() as session:
            cameras = all_users.enabled_cameras(session)
        for camera_id, watch in list(self._watches.items()):
            camera = cameras.get(camera_id)
            if not camera or camera.watcher != self._name or connection_of(camera) != watch.connection:
                self._watches.pop(camera_id).stop()
                self._release(camera_id)
            else:
                watch.switch.store_disarming()
        for camera in cameras.values():
            if not self._is_closed and not refusal_of(CameraSettings(**camera.fields), self._worker.config):
                self._look_after(camera)

    def set_armed(self, user_id: int, camera_id: int, on: bool) -> None:
        """Turn the switch of a camera that is the user's. If it is watched here, a full disk can't stop disarming."""
        watch = self._watches.get(camera_id)
        if watch and not on:
            watch.switch.has_unsaved_disarming = True
            watch.switch.store_disarming()
            return
        with UserData.writing_status(self._worker.database, user_id) as data:
            data.camera(camera_id).arm(on)
        if watch:
            watch.switch.has_unsaved_disarming = False

    def has_unsaved_disarming(self, camera_id: int) -> bool:
        watch = self._watches.get(camera_id)
        return watch is not None and watch.switch.has_unsaved_disarming

    def close(self) -> None:
        """Stop all watches and release their cameras, so that the next start needn't wait for missed heartbeats."""
        self._is_closed = True
        watches = self._watches
        self._watches = {}
        for watch in watches.values():
            watch.stop()
        for camera_id, watch in watches.items():
            watch.wait(STOPPING_S)
            with suppress(StorageError):
                self._release(camera_id)

    def _look_after(self, camera: SavedCamera) -> None:
        """Renew the heartbeat of a camera that this worker watches, or start watching one that nobody does."""
        count, since = self._heartbeats.get(camera.id, (None, 0.0))
        if count != camera.heartbeat:
            since = time.monotonic()
            self._heartbeats[camera.id] = camera.heartbeat, since
        silent_s = time.monotonic() - since
        is_free = not camera.watcher or silent_s > ABANDONED_S
        if camera.id in self._watches:
            if silent_s >= HEARTBEAT_S:
                self._beat(camera)
        elif is_free and len(self._watches) < self._worker.config.cameras and self._beat(camera):
            self._watches[camera.id] = SavedWatch(self._worker, camera)

    def _beat(self, camera: SavedCamera) -> bool:
        """Claim the camera, or renew the claim. Return False if another worker was quicker."""
        with self._worker.database.writing() as session:
            return all_users.claim_camera(session, camera, self._name)

    def _release(self, camera_id: int) -> None:
        with self._worker.database.writing() as session:
            all_users.release_camera(session, camera_id, self._name)
