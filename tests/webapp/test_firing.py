"""Actions fire once, when they are meant, and not after they have been disarmed."""

import os
import socket
import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from itsdangerous import TimestampSigner

from spotting import Sample, Track, Tracking, load, spot
from spotting.synthetic.acting import Cue
from spotting.tracking.sources import Video
from spotting.vocabulary.starters.hands import POSES
from tests.spotting.test_video import encode_pictures
from tests.support.clock import TimelessServer
from tests.support.glove import Camera
from tests.support.hands import FILMED_THUMBS_UP, filmed, performed, pose
from tests.support.harness import Server, firing_of, handspot
from tests.support.needs import recordings
from tests.support.rig import settle
from tests.support.services import eventually
from tests.support.sprite import jpeg
from tests.webapp.test_actions import EVENT, Maker
from tests.webapp.test_faults import small_disk
from tests.webapp.test_holding import Firings, fist, play, wiring
from webapp.actions import hosts, parse_action
from webapp.actions.holds import Repeating, ValueDial
from webapp.app import create_app
from webapp.config import Config
from webapp.context import services
from webapp.live.lane import Lane, LaneChoice
from webapp.live.stream import Stream
from webapp.live.trigger import Trigger
from webapp.storage.user_data import OWNER, UserData

OK = POSES["ok"][0]
REPEATING = {"ok": {Repeating(0.3)}}


def before_a_camera(frames, times, edit_at=None):
    """Each firing, as its time and whether it is a repeat."""
    firings, told = Firings(), []
    stream = Stream(Trigger(firings, OWNER))

    def open_it():
        stream.set_lanes([Lane(load("poses").vocabulary(), LaneChoice())])
        stream.trigger.set_wiring(wiring(REPEATING))

    open_it()
    for n, (frame, t) in enumerate(zip(frames, times, strict=False)):
        if n == edit_at:
            open_it()
        stream.process_jpeg(jpeg(frame), t, may_fire=True)
        told += [(t, firing.is_repeat) for firing in firings[len(told) :]]
    return told


@pytest.fixture(scope="module")
def held():
    """Four seconds of a pose, in a hand that trembles."""
    cues = [Cue(0.25 * (n > 0), OK, 0.03 * (-1) ** n) for n in range(17)]
    return list(filmed(performed(cues)))


@pytest.mark.parametrize("stall", [0.25, 0.35, 1, 20])
def test_a_pose_that_is_held_through_a_stall_fires_once_and_goes_on_repeating(held, stall):
    told = before_a_camera(held, [n / 30 + stall * (n >= 45) for n in range(len(held))])
    assert [is_repeat for _, is_repeat in told].count(False) == 1
    assert sum(t > 2.5 + stall for t, _ in told) >= 4


def test_an_edit_neither_fires_a_held_pose_again_nor_ends_its_repeats(held):
    times = np.arange(len(held)) / 30
    unedited = before_a_camera(held, times)
    assert {is_repeat for _, is_repeat in unedited} == {False, True}
    assert before_a_camera(held, times, edit_at=45) == unedited


@pytest.mark.parametrize("gap", [[Sample(2.1 + n / 30) for n in range(30)], [Sample(2.1)]], ids=["rows", "one row"])
def test_a_pose_fires_again_once_the_hand_has_been_seen_to_be_away(gap):
    once = performed(pose(OK, 2))
    twice = Track.of([*once, *gap, *replace(once, t=once.t + 3.2)])
    assert [found.gesture for found in spot(load("poses").spotter(), twice)] == ["ok"] * 2


@pytest.mark.parametrize("encoded", [False, True], ids=["the same bytes", "encoded anew"])
def test_a_frozen_picture_stops_repeating(held, tmp_path, encoded):
    frames = held[:45] + [held[45]] * 150 + held[45:]
    if encoded:
        frames = [frame for frame, _ in Video(encode_pictures(tmp_path / "a.mp4", frames))]
    times = [t for t, _ in before_a_camera(frames, np.arange(len(frames)) / 30)]
    assert [t for t in times if 2.7 < t < 6.4] == []
    assert times[-1] > 8


@pytest.mark.parametrize("clip", ["webcam/ceiling", "webcam/close", "signs/c/count-3/3", "signs/d/count-4/1"])
def test_a_real_hand_that_is_held_still_is_not_frozen(clip):
    tracker = Tracking().make()
    sights = [tracker.status() for frame, t in Video(recordings(f"video/{clip}.mp4")) if tracker.update(frame, t).seen]
    assert (len(sights) > 40, any(sight.is_frozen for sight in sights)) == (True, False)
    frame, _ = next(iter(Video(recordings(f"video/{clip}.mp4"))))
    for n in range(20):
        tracker.update(frame, 1000 + n / 10)
    assert tracker.status().is_frozen


def test_what_the_log_shows_while_a_dial_is_turned_is_what_fires():
    firings = Firings()
    stream = Stream(Trigger(firings, OWNER))
    stream.set_lanes([Lane(load("poses").vocabulary(), LaneChoice())])
    stream.trigger.set_wiring(wiring({"thumbs_up": {ValueDial("turning")}}))
    up = FILMED_THUMBS_UP
    down = up._replace(turn=up.turn._replace(roll=-95))
    frames = filmed(performed([*pose(up, 1), Cue(1.2, down), Cue(1.5, down)]))
    results = [stream.process_jpeg(jpeg(frame), n / 30, may_fire=True) for n, frame in enumerate(frames)]
    logged = [found.gesture for result in results for found in result["lanes"][0]["detections"]]
    assert logged == [firing.gesture for firing in firings if not firing.is_repeat] == ["thumbs_up"]


def test_a_dial_that_is_turned_while_disarmed_stays_where_it_was(rig):
    rig = rig("poses")
    rig.bind("fist", "dial")
    hear = rig.listen()
    for armed in (False, True):
        rig.api("PUT", "/arming", on=armed)
        rig.trigger.stop()
        rig.reopen()
        rig.play(performed([fist(0), fist(1.5), fist(1, 45), fist(0.5, 45)]))
    rig.make(2, "peace")
    _, *told = iter(lambda: (event := hear()[1])["gesture"] == "fist" and event, False)
    assert (told[0]["value"], told[-1]["value"]) == pytest.approx((0.53, 0.5 + 45 / 120), abs=0.04)


def test_a_gesture_that_two_processes_see_within_half_a_second_is_one_event(app, client, osc, monkeypatch):
    client.post("/api/vocabularies", json={"name": "mine", "copy_of": "slides"})
    for gesture in ("next", "quit"):
        client.post(
            "/api/vocabularies/1/actions", json={"gesture": gesture, "action": {"kind": "osc", "port": osc.port}}
        )
    client.post("/api/tokens", json={"name": "lamp"})
    client.put("/api/arming", json={"on": True})
    now, told = [0.0], []
    one, other = (services(create_app(Config(services(app).config.data, clock=lambda: now[0]))) for _ in range(2))
    for has in (one, other):
        monkeypatch.setattr(has.event_stream, "publish", lambda notice, _: told.append(notice.kind))
    sightings = [(one, "a", 0), (other, "b", 0.3), (one, "a", 0.4), (other, "b", 1), (one, "a", 1.1)]
    for has, camera, now[0] in sightings:
        firing = firing_of("next", camera, seen_at=now[0])
        has.dispatcher.tell(firing, "gesture")
        has.dispatcher.fire(firing)
        settle(has.dispatcher)
    assert sorted(round(osc.next()[1][1], 1) for _ in range(3)) == [0, 0.4, 1]
    assert told.count("gesture") == 3


def test_disarming_holds_on_a_full_disk_and_is_stored_once_there_is_room(tmp_path, osc):
    with small_disk(disk := tmp_path / "disk") as make_room, Server(disk) as server, server.socket() as live:
        maker = Maker(server)
        for gesture in ("next", "previous", "quit"):
            maker.bind(gesture, "osc", port=osc.port)
        camera, health = Camera(live, maker.key), f"{server.origin}/health"
        eventually(lambda: not (disk / "handspot.sqlite-wal").stat().st_size)
        room = os.statvfs(disk)
        (disk / "filler").write_bytes(bytes(room.f_bavail * room.f_frsize))
        assert maker.api.http.get(health).status_code == 503
        camera.draw("next")
        assert len(osc.until("next")) == 1
        assert maker.api("PUT", "/arming", on=False) == maker.api("GET", "/arming") == {"armed": False, "woken_for": 0}
        camera.draw("previous")
        make_room()
        with closing(sqlite3.connect(disk / "handspot.sqlite")) as database:
            eventually(lambda: database.execute("SELECT armed FROM users").fetchall() == [(0,)])
        assert maker.api.http.get(health).status_code == 200
        maker.arm(True)
        camera.draw("quit")
        assert len(osc.until("quit")) == 1


def test_a_second_start_that_fails_disarms_nothing_and_the_pages_hear_of_one_that_succeeds(server):
    maker, heard = Maker(server), []
    with server.socket() as page:
        page.on("arming", heard.append)
        assert "can't listen" in handspot("--no-browser", "--data", server.data, "--port", server.port).stderr
        assert maker.api("GET", "/arming")["armed"]
        with Server(server.data):
            assert eventually(lambda: heard)[-1]["armed"] is False


def test_setting_the_clock_back_neither_lengthens_a_wake_nor_ends_a_session(app, client, monkeypatch):
    has, now = services(app), time.time
    with UserData.reading(has.database, OWNER) as data:
        has.switch.wake(data.user, None, 3)
    monkeypatch.setattr(time, "time", lambda: now() - 3600)
    assert client.get("/api/arming").json["woken_for"] <= 3
    monkeypatch.setattr(TimestampSigner, "get_timestamp", lambda _: int(now()) + 40 * 86_400)
    assert client.get("/api/arming").status_code == 401


def test_disarming_on_another_worker_ends_a_wake(tmp_path):
    with TimelessServer(tmp_path) as server, server.socket() as live:
        maker = Maker(server)
        maker.arm(False)
        maker.bind("first", "wake", seconds=600)
        Camera(live, maker.key).draw("first")
        eventually(lambda: maker.api("GET", "/arming")["woken_for"])
        services(create_app(Config(tmp_path))).switch.disarm(OWNER)
        assert maker.api("GET", "/arming")["woken_for"] == 0


def test_a_host_that_is_slow_to_look_up_is_looked_up_before_the_gesture(tmp_path, osc, monkeypatch):
    now, resolve = [0.0], socket.getaddrinfo

    def slowly(host, *rest, **options):
        now[0] += 5 * (host == "lamp.test")
        return resolve("127.0.0.1", *rest, **options)

    has = services(app := create_app(Config(tmp_path, clock=lambda: now[0])))
    client = app.test_client()
    client.get("/", query_string={"token": has.owner.token})
    client.post("/api/vocabularies", json={"name": "mine", "copy_of": "poses"})
    action = {"kind": "osc", "host": "lamp.test", "port": osc.port}
    client.post("/api/vocabularies/1/actions", json={"gesture": "fist", "action": action})
    client.put("/api/arming", json={"on": True})
    monkeypatch.setattr(socket, "getaddrinfo", slowly)
    trigger = Trigger(has.dispatcher, OWNER)
    trigger.set_wiring(wiring({}))
    eventually(lambda: now[0])
    for _ in range(2):
        trigger.stop()
        play(trigger, [fist(0), fist(1.5)])
        assert len(osc.until("fist")) == 1
        now[0] += 1
    assert now == [5 + 2]


def test_the_address_that_took_a_connection_is_tried_first_from_then_on(monkeypatch):
    entries = [(socket.AF_INET, 0, 0, "", (address, 0)) for address in ("deaf", "listening")]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: list(entries))
    tried = []

    def connect(address):
        tried.append(address)
        if address == "deaf":
            raise ConnectionRefusedError

    for _ in range(2):
        hosts.connect("two-addresses.test", connect)
    assert tried == ["deaf", "listening", "listening"]


@pytest.fixture
def press(on_desktop):
    return lambda keys: parse_action({"kind": "keys", "keys": keys}).send(EVENT, lambda: None)


@pytest.mark.parametrize(
    ("keys", "keysym", "modifiers"),
    [("cmd+d", "d", ["Mod4"]), ("ctrl+alt+t", "t", ["Control", "Mod1"]), ("ctrl+plus", "equal", ["Control", "Shift"])],
)
def test_a_global_shortcut_hears_its_keys_under_x11(desktop, press, keys, keysym, modifiers):
    from Xlib import XK, X, display

    with closing(display.Display(desktop.name)) as screen:
        code = screen.keysym_to_keycode(XK.string_to_keysym(keysym))
        mask = sum(getattr(X, f"{name}Mask") for name in modifiers)
        screen.screen().root.grab_key(code, mask, False, X.GrabModeAsync, X.GrabModeAsync)
        screen.sync()
        press(keys)
        screen.sync()
        events = [screen.next_event() for _ in range(screen.pending_events())]
    assert [(event.detail, event.state) for event in events if event.type == X.KeyPress] == [(code, mask)]


@pytest.mark.parametrize(
    ("keys", "keysym"), [("f13", 0xFFCA), ("é", 0xE9), ("ж", 0x1000436), ("media_next", 0x1008FF17)]
)
def test_a_key_that_the_layout_may_lack_is_pressed_under_x11(desktop, press, keys, keysym):
    with desktop.window_in_front() as pressed:
        for _ in range(2):
            press(keys)
        assert eventually(lambda: pressed()[1:] and pressed()) == [(keysym, 0)] * 2


def test_every_named_key_has_a_keysym():
    from webapp.actions import keys
    from webapp.actions.desktop.keysyms import keysym_of

    assert all(map(keysym_of, keys.SPELLINGS.values()))
