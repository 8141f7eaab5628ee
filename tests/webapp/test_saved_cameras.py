"""Cameras that the server watches by itself."""

import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from paho.mqtt import publish

from spotting import Sample
from tests.support import services
from tests.support.glove import TRACKING, picture
from tests.support.hands import performed
from tests.support.harness import Server, add_users
from tests.support.motion import slide_gestures
from tests.support.rig import Rig
from tests.support.services import eventually, subscribed
from tests.support.streams import MjpegCamera
from tests.webapp.test_faults import small_disk
from tests.webapp.test_holding import fist
from webapp.accounts.owner import PROOF_HEADER
from webapp.camera_address import CameraSettings
from webapp.cameras import watches
from webapp.cameras.saved_watch import CameraSwitch, Worker
from webapp.live.interfaces import Person
from webapp.storage.models import SavedCamera
from webapp.storage.user_data import OWNER

EMPTY = picture(Sample(0), 120)
LOGIN = {"username": "maker", "password": "sesame"}


@pytest.fixture
def rig(rig):
    return rig("slides")


def add(api, address="rtsp://admin:hunter2@shelf/stream", name="kitchen", vocabulary="1"):
    return api("POST", "/cameras", name=name, vocabulary=vocabulary, settings={"address": address})


@pytest.mark.parametrize(
    ("typed", "source", "destination"),
    [
        (" RTSP://Shelf/a?b=c ", "rtsp://Shelf/a?b=c", "shelf:554"),
        ("rtsp://admin:p@ss/w#d@10.0.0.2:8554/s", "rtsp://admin:p%40ss%2Fw%23d@10.0.0.2:8554/s", "10.0.0.2:8554"),
        ("http://me:a%40b@[::1]/s", "http://me:a%40b@[::1]/s", "::1:80"),
        ("http://shelf/me@home", "http://shelf/me@home", "shelf:80"),
        ("http://allowed:80@other/", "http://allowed:80@other/", "other:80"),
        ("1", "1", "1"),
    ],
)
def test_an_address_may_be_typed_as_a_cameras_manual_has_it(typed, source, destination):
    settings = CameraSettings(address=typed)
    assert (settings.source(), settings.destination) == (source, destination)


@pytest.mark.parametrize("address", ["", "shelf", "file:///etc/passwd", "rtsp://shelf:99999/", "http://a b/", "-1"])
def test_what_is_no_camera_is_refused_with_an_example(rig, address):
    answer = rig.client.post("/api/cameras", json={"name": "a", "vocabulary": "1", "settings": {"address": address}})
    assert (answer.status_code, "such as rtsp://" in answer.json["error"]) == (422, True)


def test_a_password_is_never_shown_and_goes_to_no_other_host(rig):
    shown = add(rig.api, "rtsps://admin:hunter2@shelf/s?user=me&pwd=hunter3&size=1")
    assert (shown["address"], shown["username"], shown["armed"]) == (
        "rtsps://shelf/s?user=me&pwd=…&size=1",
        "admin",
        False,
    )
    for address, keeps in [
        ("rtsps://shelf/t", True),
        ("rtsp://shelf:322/t", False),
        ("rtsp://me:new@attic/", True),
        ("rtsp://hall/", False),
    ]:
        assert rig.api("PATCH", "/cameras/1", settings={"address": address})["has_password"] == keeps
    assert rig.client.patch("/api/cameras/1", json={"settings": {"zone": [0, 0, 2, 1]}}).status_code == 422


def test_the_cookie_alone_chooses_sees_and_arms_no_camera(app, rig):
    add(rig.api)
    stranger = app.test_client()
    stranger.get("/", query_string={"token": rig.services.owner.token})
    answers = [
        stranger.post("/api/cameras", json={"name": "a", "vocabulary": "1", "settings": {"address": "0"}}),
        stranger.patch("/api/cameras/1", json={"settings": {"address": "0"}}),
        stranger.put("/api/cameras/1/arming", json={"on": True}),
        stranger.get("/api/cameras/1/picture"),
        stranger.put("/api/cameras/1/arming", json={"on": False}),
    ]
    assert [answer.status_code for answer in answers] == [403, 403, 403, 403, 200]


def test_a_download_has_the_cameras_and_they_come_back_unwatched_and_disarmed(rig):
    add(rig.api)
    rig.api("PUT", "/cameras/1/arming", on=True)
    download = rig.client.post("/api/download").data
    rig.api("DELETE", "/cameras/1")
    assert "switch them on" in rig.client.post("/api/restore", data=download).text
    [back] = rig.api("GET", "/cameras")
    assert [back[name] for name in ("name", "vocabulary", "has_password", "enabled", "armed")] == [
        "kitchen",
        "1",
        True,
        False,
        False,
    ]


def test_a_wake_gesture_arms_no_camera_whose_switch_is_off_and_ends_when_that_is_turned(rig):
    add(rig.api)
    has, person = rig.services, Person("a", 1)
    switch = CameraSwitch(Worker(has.config, has.database, None, None, None), SavedCamera(id=1, user_id=OWNER))
    states = []
    for on, wakes in [(False, True), (True, False), (True, True), (False, False), (True, False)]:
        rig.api("PUT", "/cameras/1/arming", on=on)
        if wakes:
            switch.wake(None, person, 600)
        states.append(switch.is_armed(None, person))
    assert states == [False, False, True, False, False]


def test_one_worker_watches_and_another_takes_over_once_it_has_fallen_silent(rig, monkeypatch):
    add(rig.api)
    has, watching = rig.services, []

    class Watch:
        def __init__(self, worker, camera):
            self.switch = CameraSwitch(worker, camera)
            self.connection = watches.connection_of(camera)
            watching.append(self)

        def stop(self):
            watching.remove(self)

    monkeypatch.setattr(watches, "SavedWatch", Watch)
    one, other = (watches.Watches(Worker(has.config, has.database, None, None, None), name) for name in "ab")
    for worker in [one, other] * 3:
        worker.reconcile()
    [first] = watching
    with monkeypatch.context() as later:
        later.setattr(watches, "ABANDONED_S", 0)
        other.reconcile()
    one.reconcile()
    assert (len(watching), first in watching) == (1, False)
    rig.api("PATCH", "/cameras/1", enabled=False)
    other.reconcile()
    assert watching == []


def test_with_accounts_a_camera_needs_allowing_and_its_picture_and_one_event_cross_two_workers(tmp_path, osc):
    add_users(tmp_path, "maker", "neighbour")
    with MjpegCamera(EMPTY) as camera, services.redis() as redis:
        allowed = [word for port in (camera.port, osc.port) for word in ("--allow", f"127.0.0.1:{port}")]
        options = ["--accounts", "--redis", redis.url, *allowed]
        with Server(tmp_path, *options) as one, Server(tmp_path, *options) as other:
            api = one.api(http := one.sign_in("maker"))
            api("POST", "/vocabularies", name="mine", copy_of="slides")
            api("PATCH", "/vocabularies/1", tracking=TRACKING)
            for gesture in ("next", "previous", "quit"):
                api("POST", "/vocabularies/1/actions", gesture=gesture, action={"kind": "osc", "port": osc.port})
            for address, words in [("0", "its own cameras"), (f"http://127.0.0.1:{one.port}/", "hasn't allowed")]:
                with pytest.raises(AssertionError, match=words):
                    add(api, address)
            add(api, camera.url)
            eventually(lambda: api("GET", "/cameras")[0]["state"] == "Watching.", 90)
            for server in (one, other):
                eventually(
                    lambda s=server: http.get(f"{s.origin}/api/cameras/1/picture").content.startswith(b"\xff\xd8")
                )
            assert one.sign_in("neighbour").get(f"{one.origin}/api/cameras/1/picture").status_code == 404
            api("PUT", "/cameras/1/arming", on=True)
            camera.play([picture(sample, 120) for sample in slide_gestures("next", "quit")])
            assert [arguments[0] for _, arguments in osc.until("quit")] == ["next", "quit"]
            camera.stop()
            eventually(lambda: "No picture from the camera" in api("GET", "/cameras")[0]["state"])
            camera.start()


def armed_camera(server, camera, osc):
    """The server watches the camera, and sends its gestures by OSC. Gives the owner's API."""
    api = server.api()
    api.http.headers[PROOF_HEADER] = server.token
    api("POST", "/vocabularies", name="mine", copy_of="slides")
    api("PATCH", "/vocabularies/1", tracking=TRACKING)
    for gesture in ("next", "quit"):
        api("POST", "/vocabularies/1/actions", gesture=gesture, action={"kind": "osc", "port": osc.port})
    add(api, camera.url)
    api("PUT", "/cameras/1/arming", on=True)
    eventually(lambda: api("GET", "/cameras")[0]["state"] == "Watching.", 90)
    return api


def filmed(gesture):
    return [picture(sample, 120) for sample in slide_gestures(gesture)]


def test_disarming_holds_on_a_full_disk_and_is_stored_once_there_is_room(tmp_path, osc):
    with small_disk(disk := tmp_path / "disk") as make_room, Server(disk) as server, MjpegCamera(EMPTY) as camera:
        api = armed_camera(server, camera, osc)
        with closing(sqlite3.connect(disk / "handspot.sqlite")) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        room = os.statvfs(disk)
        (disk / "filler").write_bytes(bytes(room.f_bavail * room.f_frsize))

        shown = api("PUT", "/cameras/1/arming", on=False)
        assert not shown["armed"]
        assert "can't be saved yet" in shown["state"]
        camera.play(filmed("next"))
        make_room()
        eventually(lambda: api("GET", "/cameras")[0]["state"] == "Watching.")
        assert not api("GET", "/cameras")[0]["armed"]
        api("PUT", "/cameras/1/arming", on=True)
        camera.play(filmed("quit"))
        assert len(osc.until("quit")) == 1


def test_nothing_fires_while_a_page_teaches_through_the_camera(server, osc):
    with MjpegCamera(EMPTY) as camera, ThreadPoolExecutor() as pool:
        api = armed_camera(server, camera, osc)
        lull = [EMPTY] * 60  # teaching counts for a moment after the page has last said so
        for teaching, frames in [(True, filmed("next")), (False, lull + filmed("quit"))]:
            url = f"{server.origin}/api/cameras/1/picture?teaching={teaching}"
            shown = api.http.get(url)
            playing = pool.submit(camera.play, frames)
            while not playing.done():
                shown = api.http.get(url, params={"after": shown.headers.get("X-Time")})
        assert len(osc.until("quit")) == 1


def test_home_assistant_gets_availability_a_dials_sensor_and_a_switch_that_arms_the_camera(tmp_path):
    with services.mosquitto(tmp_path, **LOGIN) as broker, subscribed(broker) as heard:

        def entity(component):
            configs = eventually(
                lambda: [payload for topic, payload in dict(heard).items() if f"/{component}/" in topic and payload]
            )
            return json.loads(configs[0])

        with Server(tmp_path / "data") as server:
            api = server.api()
            api.http.headers[PROOF_HEADER] = server.token
            api("POST", "/vocabularies", name="mine", copy_of="poses")
            api("POST", "/vocabularies/1/actions", gesture="fist", action={"kind": "dial"})
            add(api, f"http://127.0.0.1:{services.free_port()}/")
            api(
                "PUT", "/vocabularies/1/home-assistant", broker=api("POST", "/brokers", port=broker.port, **LOGIN)["id"]
            )
            switch, sensor = entity("switch"), entity("sensor")
            assert (switch["name"], sensor["name"]) == ("kitchen armed", "fist dial")
            eventually(lambda: dict(heard).get(switch["availability_topic"]) == "online")
            for state in ("ON", "OFF"):
                publish.single(switch["command_topic"], state, hostname="127.0.0.1", port=broker.port, auth=LOGIN)
                eventually(lambda state=state: dict(heard).get(switch["state_topic"]) == state)
                assert api("GET", "/cameras")[0]["armed"] == (state == "ON")
            api("PATCH", "/actions/1", deleted=True)
            eventually(lambda: [payload for topic, payload in dict(heard).items() if "/sensor/" in topic] == [""])
        eventually(lambda: dict(heard)[switch["availability_topic"]] == "offline")


def test_a_dials_values_reach_its_sensor(app, client, tmp_path):
    rig = Rig(app, client, "poses")
    with services.mosquitto(tmp_path, **LOGIN) as broker, subscribed(broker) as heard:
        rig.api(
            "PUT", "/vocabularies/1/home-assistant", broker=rig.api("POST", "/brokers", port=broker.port, **LOGIN)["id"]
        )
        rig.bind("fist", "dial")
        rig.play(performed([fist(0), fist(1.5), fist(0.5, 80), fist(0.5, 80)]))
        eventually(lambda: [payload for topic, payload in dict(heard).items() if "/dial/" in topic] == ["1.0"])
