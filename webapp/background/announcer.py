"""Keeps Home Assistant's devices as their vocabularies are, through retained messages at the users' brokers."""

import functools
import math
import time
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy.orm import Session

from webapp.actions import home_assistant
from webapp.actions.broker import Broker
from webapp.actions.errors import ActionError
from webapp.background.presence import Presence
from webapp.config import Config
from webapp.live.interfaces import EventSink
from webapp.live.queues import Queues
from webapp.live.sender import outcome_of
from webapp.storage import all_users, announcements
from webapp.storage.database import Database
from webapp.storage.models import Announcement, User
from webapp.storage.user_data import UserData

RETRY_S = 5.0  # how soon messages that couldn't be sent are tried again
RENEW_S = 300.0  # how often they are sent anew, since a broker may lose what it retains when it restarts


class DeviceKey(NamedTuple):
    """Identifies a device: one vocabulary at one broker."""

    uid: str
    broker_id: int


class Messages(NamedTuple):
    """All that a broker is to retain for one device."""

    user_id: int
    key: DeviceKey
    broker: Broker
    retained: dict[str, str]  # the payloads by topic; empty if the device is to be removed


class DataVersion(NamedTuple):
    """Changes whenever a user's devices may have. Arming a camera leaves the revision alone, so it is counted too."""

    revision: int
    camera_switchings: list[int]


class WantedDevice(NamedTuple):
    """A device's messages, and the version of its user's data from which they were made."""

    version: DataVersion
    messages: Messages


class Announcer:
    """Announces the vocabularies of every user, or just those of the user whose id is `only`."""

    def __init__(self, database: Database, event_sink: EventSink, config: Config, only: int | None = None) -> None:
        self._database = database
        self._event_sink = event_sink
        self._config = config
        self._queues = Queues()
        self._only_user_id = only
        self._wanted: dict[DeviceKey, WantedDevice] = {}
        self._due_at: dict[DeviceKey, float] = {}  # when each is next sent, by `time.monotonic`
        self._presences: dict[int, Presence] = {}  # by the broker's id

    def announce(self) -> None:
        """Queue the messages that have changed or are due. Call this every second or so; it waits for no broker."""
        with self._database.reading() as session:
            wanted = {}
            for announcement, user in all_users.announcements(session, self._only_user_id):
                key = DeviceKey(announcement.uid, announcement.broker_id)
                wanted[key] = self._refreshed(session, key, announcement, user)
            self._wanted = wanted
        self._due_at = {key: self._due_at.get(key, 0) for key in self._wanted}
        for key, (_version, messages) in self._wanted.items():
            if time.monotonic() >= self._due_at[key]:
                self._due_at[key] = time.monotonic() + RETRY_S  # `_send` puts this off if it succeeds
                send = functools.partial(self._send, messages)
                self._queues.post((messages.user_id, messages.broker.destination), send, key)
        self._update_presences()

    def _refreshed(self, session: Session, key: DeviceKey, announcement: Announcement, user: User) -> WantedDevice:
        """Return a device's present messages, and make them due at once if they have changed or were never tried."""
        version = DataVersion(user.revision, [camera.switchings for camera in user.cameras])
        before = self._wanted.get(key)
        if before and before.version == version:
            return before
        retained = {}
        if announcement.fires:
            retained = self._device(UserData(session, user.id), announcement).retained()
        messages = Messages(user.id, key, Broker(**announcement.broker.fields), retained)
        has_changed = not before or messages != before.messages
        if has_changed or not announcement.tried_at:
            self._due_at[key] = -math.inf
        return WantedDevice(version, messages)

    def _device(self, data: UserData, announcement: Announcement) -> home_assistant.Device:
        vocabulary_key = str(announcement.vocabulary_id)
        cameras = [camera for camera in data.user.cameras if camera.vocabulary == vocabulary_key]
        return home_assistant.Device(
            announcement.uid,
            data.saved(vocabulary_key).name,
            self._availability_topic(announcement.broker_id),
            gestures=data.gesture_names(vocabulary_key),
            dials=data.dials(vocabulary_key),
            cameras={camera.id: (camera.name, camera.armed) for camera in cameras},
        )

    def _send(self, messages: Messages) -> None:
        """Publish a device's messages, clear the topics that it no longer has, and store how that went."""
        user_id, key, broker, retained = messages
        with UserData.reading(self._database, user_id) as data:
            earlier_topics = announcements.retained_topics(data, key.uid, key.broker_id)
        # An empty payload makes a broker forget what it retains at that topic.
        removals = dict.fromkeys([home_assistant.config_topic(key.uid), *earlier_topics], "")
        payloads = removals | retained

        def publish() -> None:
            for topic, payload in payloads.items():
                broker.publish(topic, payload, lambda: None, retain=True)

        problem = self._config.refusal_of(broker.destination)
        if not problem:
            problem = outcome_of(publish, broker.destination).problem
        latest = self._wanted.get(key)
        if not problem and latest and latest.messages == messages:
            self._due_at[key] = time.monotonic() + RENEW_S
        # After a failure, the broker may retain a message at any of the old topics or the new.
        topics = list(payloads) if problem else list(retained)
        with UserData.writing_status(self._database, user_id) as data:
            announcements.store_outcome(data, key.uid, key.broker_id, topics, problem)
            if not problem and not retained:
                announcements.delete_if_withdrawn(data, key.uid, key.broker_id)
        self._event_sink.on_outcome(user_id, f"Home Assistant, through {broker.destination}", problem)

    def _update_presences(self) -> None:
        """Keep a lasting connection to each broker that has a device, and to no other."""
        wanted_by_broker = {
            key.broker_id: messages
            for key, (_version, messages) in self._wanted.items()
            if messages.retained and not self._config.refusal_of(messages.broker.destination)
        }
        for broker_id, presence in list(self._presences.items()):
            if broker_id not in wanted_by_broker or wanted_by_broker[broker_id].broker != presence.broker:
                del self._presences[broker_id]
                self._queues.post(("presence", broker_id), presence.close)
        for broker_id in wanted_by_broker.keys() - self._presences.keys():
            messages = wanted_by_broker[broker_id]
            on_command = functools.partial(self._arm_camera, messages.user_id, broker_id)
            with suppress(ActionError):  # `_send` meets the same error, and reports it
                topic = self._availability_topic(broker_id)
                self._presences[broker_id] = Presence(messages.broker, topic, on_command)

    def _arm_camera(self, user_id: int, broker_id: int, topic: str, on: bool) -> None:
        """Obey a command to arm or disarm a camera, but only if its switch has been announced at this broker."""
        _, uid, _, camera_id, *_ = topic.split("/")  # handspot/UID/camera/CAMERA_ID/armed/set
        device = self._wanted.get(DeviceKey(uid, broker_id))
        state_topic = topic.removesuffix("/set")
        if device and state_topic in device.messages.retained:
            with UserData.writing_status(self._database, user_id) as data:
                if camera := data.find_camera(int(camera_id)):
                    camera.arm(on)
            self._event_sink.on_outcome(user_id, "a camera", "")

    def _availability_topic(self, broker_id: int) -> str:
        """Return the topic that says whether handspot is online. It is the same in every process with this database."""
        name = self._database.derived_secret(f"availability at {broker_id}")[:12]
        return f"handspot/{name}/availability"
