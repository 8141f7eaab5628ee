"""Real receivers get each event exactly once."""

import io
import json
import os
import re
import signal
import socket
import ssl
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import MagicMock, call

import pytest
import requests

from spotting.advice.check import check
from spotting.design import Design, Gesture
from spotting.errors import InputError
from spotting.spotters.base import Detection
from spotting.track import Sample
from spotting.vocabulary.starters.strokes import SLIDES
from tests.support import services
from tests.support.clock import TimelessServer
from tests.support.glove import Camera
from tests.support.harness import firing_of
from tests.support.motion import Script
from tests.support.needs import ROOT
from tests.support.services import eventually, subscribed
from tests.webapp.test_holding import wiring
from webapp import context
from webapp.accounts.owner import PROOF_HEADER
from webapp.actions import desktop, parse_action
from webapp.actions.event import Event
from webapp.actions.ready_made import READY_MADE
from webapp.background import awake
from webapp.live.firing import MAX_EVENT_AGE_S
from webapp.live.sender import ActionSender, OutcomeRow
from webapp.live.trigger import Trigger
from webapp.storage.models import Binding
from webapp.storage.user_data import OWNER, UserData
from webapp.wire import rows_of

EVENT = Event("next", "mine", 1, 0)


class Maker:
    """Has a copy of `slides`, with the actions armed."""

    def __init__(self, server):
        self.api = server.api()
        self.key = str(self.api("POST", "/vocabularies", name=os.urandom(4).hex(), copy_of="slides")["id"])
        self.arm(True)

    def arm(self, on):
        self.api("PUT", "/arming", on=on)

    def bind(self, gesture, kind, **action):
        return self.api("POST", f"/vocabularies/{self.key}/actions", gesture=gesture, action={"kind": kind, **action})[
            "id"
        ]

    def binding(self, binding_id):
        return next(b for b in self.api("GET", f"/vocabularies/{self.key}/actions") if b["id"] == binding_id)

    def attempt(self, binding_id):
        return self.api("POST", f"/actions/{binding_id}/try")["problem"]


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    with TimelessServer(tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture
def maker(shared_server):
    maker = Maker(shared_server)
    with shared_server.socket() as connection:
        maker.camera = Camera(connection, maker.key)
        yield maker
    maker.arm(False)


def test_osc_arrives_once_with_typed_arguments(maker, osc):
    maker.bind("next", "osc", port=osc.port, address="/go", arguments='1 2.0 "3" "a b" {gesture}')
    maker.bind("quit", "osc", port=osc.port)
    maker.camera.draw("next", "previous", "next", "quit")
    *gone, (address, [gesture, score]) = osc.until("quit")
    assert gone == [("/go", [1, 2.0, "3", "a b", "next"])] * 2
    assert list(map(type, gone[0][1][:3])) == [int, float, str]
    assert (address, gesture, 0.5 < score <= 1) == ("/handspot", "quit", True)


def test_nothing_fires_when_disarmed_after_stop_or_from_anything_but_the_live_camera(maker, osc):
    first, _ = (maker.bind(gesture, "osc", port=osc.port) for gesture in ("next", "quit"))
    camera, track = maker.camera, Script().draw(SLIDES["next"][0], after=1).track
    maker.arm(False)
    camera.draw("next")
    maker.arm(True)
    camera.draw("next", may_fire=False)
    camera.send(Script().draw(SLIDES["next"][0], after=0).track)
    camera.socket.call("stop")
    answer = camera.socket.call("samples", {"samples": rows_of(track)})
    assert any(result["lanes"][0]["detections"] for result in answer["results"])
    maker.api("POST", "/replay", vocabulary=maker.key, lane={}, samples=rows_of(track), since=0)
    maker.api("PATCH", f"/actions/{first}", enabled=False)
    camera.draw("next", "quit")
    assert len(osc.until("quit")) == 1


def test_what_is_spotted_fires_unless_it_was_made_while_teaching_or_before_a_cut_or_has_fired_before_an_edit():
    def fired(*steps):
        dispatcher, meant = MagicMock(), []
        trigger = Trigger(dispatcher, user_id=1)
        for step in steps:
            meant += (
                trigger.set_wiring(wiring({})) or [] if step == "edit" else trigger.feed([Sample(step[0])], *step[1:])
            )
        assert [found.gesture for found in meant] == [one.args[0].found.gesture for one in dispatcher.fire.mock_calls]
        return [found.gesture for found in meant]

    one, seven = [Detection("1", 1, 2, at=2.2, score=1)], [Detection("7", 0.6, 2.4, at=2.5, score=1)]
    watching = [(0, True, []), (1, True, []), (2, True, [])]
    assert fired(*watching, (2.2, True, one), (2.5, True, seven)) == ["1", "7"]
    assert fired(*watching, (2.2, True, one), "edit", (2.4, True, one)) == ["1"]
    assert fired((1.9, False, []), (2.2, True, one)) == fired(*watching, (9, True, one)) == []


def test_a_wake_gesture_arms_for_a_while(maker, osc, shared_server):
    maker.bind("first", "wake", seconds=3)
    for gesture in ("next", "previous", "quit"):
        maker.bind(gesture, "osc", port=osc.port)
    maker.arm(False)
    maker.camera.draw("previous", "first", "next")
    assert len(osc.until("next")) == 1
    for seconds, left in [(2, 1), (1, 0)]:
        shared_server.clock.advance(seconds)
        assert maker.api("GET", "/arming")["woken_for"] == left
    maker.camera.draw("previous", "first", "quit")
    assert len(osc.until("quit")) == 1


def test_mqtt_arrives_once_and_nothing_stale_follows_a_dead_or_frozen_broker(maker, osc, shared_server, tmp_path):
    with services.mosquitto(tmp_path, "maker", "sesame") as broker:
        login = {"username": "maker", "password": "sesame"}
        plain = maker.bind("next", "mqtt", port=broker.port, topic="go", payload="ü", **login)
        maker.bind("quit", "mqtt", port=broker.tls_port, tls=True, authority=broker.authority, **login)
        maker.bind("previous", "osc", port=osc.port)
        with subscribed(broker) as heard:
            maker.camera.draw("next", "quit")
            eventually(lambda: len(heard) > 1)
            assert [heard[0], json.loads(heard[1][1])["gesture"], len(heard)] == [("go", "ü"), "quit", 2]

        broker.stop()
        maker.camera.draw("next")
        assert "refused" in eventually(lambda: maker.binding(plain)["problem"])
        broker.start()
        with subscribed(broker) as heard:
            broker.process.send_signal(signal.SIGSTOP)
            maker.camera.draw("next", "next", "previous")
            osc.until("previous")
            shared_server.clock.advance(MAX_EVENT_AGE_S + 0.1)
            broker.process.send_signal(signal.SIGCONT)
            maker.camera.draw("quit", "next")
            eventually(lambda: len(heard) > 1)
            assert [topic for topic, _ in heard] == ["handspot", "go"]

        for change, words in [
            ({"password": "wrong"}, "Not authorized"),
            ({"password": "sesame", "port": broker.tls_port}, "need TLS"),
            ({"tls": True}, "is signed by nobody whom this computer trusts"),
            ({"password": "sesame", "port": broker.port}, "didn't agree on an encrypted connection"),
        ]:
            maker.api("PATCH", f"/actions/{plain}", action=change)
            assert words in maker.attempt(plain)


def test_what_waits_too_long_or_until_the_camera_stops_is_dropped(app, osc):
    now, stopped, app_has = [0.0], threading.Event(), context.services(app)
    sender = ActionSender(app_has.database, app_has.switch, MagicMock(), replace(app_has.config, clock=lambda: now[0]))
    with UserData.writing(app_has.database, OWNER) as data:
        action = parse_action({"kind": "osc", "port": osc.port})
        data.create("mine", Design([Gesture("next", [])])).gestures[0].bindings.append(Binding(action={}, enabled=True))
        data.user.armed = True

    def problem():
        firing = firing_of("next", stopped=stopped)
        return sender.deliver(OWNER, OutcomeRow(Binding, 1), action, EVENT, firing).problem

    now[0] = MAX_EVENT_AGE_S
    assert problem() == ""
    now[0] += 0.1
    assert "too late" in problem()
    now[0] = 0
    stopped.set()
    assert "stopped" in problem()


def test_keys_reach_the_window_in_front_once_and_only_when_allowed(tmp_path, on_desktop):
    with (
        TimelessServer(tmp_path, env=on_desktop.environment) as server,
        server.socket() as live,
        on_desktop.window_in_front() as pressed,
    ):
        from Xlib import XK, X

        maker = Maker(server)
        maker.api.http.headers[PROOF_HEADER] = server.token
        camera, right = Camera(live, maker.key, proof=server.token), maker.bind("next", "keys", keys="Arrow Right")
        maker.bind("quit", "keys", keys="Ctrl + B")
        camera.draw("next")
        assert "Keys are off" in eventually(lambda: maker.binding(right)["problem"])
        assert maker.api("PUT", "/keys", on=True) == {"on": True, "obstacle": ""}
        with server.socket() as slides:
            Camera(slides, maker.key, keys=False, proof=server.token).draw("next")
        with server.socket() as with_only_the_cookie:
            Camera(with_only_the_cookie, maker.key).draw("next")
        camera.draw("next", "next", "quit")
        eventually(lambda: (XK.XK_b, X.ControlMask) in pressed())
        assert pressed() == [(XK.XK_Right, 0), (XK.XK_Right, 0), (XK.XK_Control_L, 0), (XK.XK_b, X.ControlMask)]
        server.stop()
        server.start()
        assert not server.api()("GET", "/arming")["armed"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("PageDown", "page_down"), ("Command+Shift+Return", "cmd+shift+enter"), ("ctrl++", "ctrl+plus")],
)
def test_keys_may_be_spelled_as_people_do(typed, meant):
    assert parse_action({"kind": "keys", "keys": typed}).keys == meant


@pytest.mark.parametrize("typed", ["", "rigth", "a+b", "ctrl+"])
def test_what_is_no_key_is_refused(typed):
    with pytest.raises(InputError, match="is not a key"):
        parse_action({"kind": "keys", "keys": typed})


def test_on_macos_the_keyboards_layout_is_asked_for_only_on_the_main_thread(monkeypatch, tmp_path):
    threads, keyboard, mouse = [], MagicMock(), MagicMock()
    keys = SimpleNamespace(Key=None, Controller=lambda: threads.append(threading.current_thread()) or keyboard)
    mice = SimpleNamespace(Button={"left": "L"}, Controller=lambda: mouse)
    monkeypatch.setitem(sys.modules, "pynput", SimpleNamespace(keyboard=keys, mouse=mice))
    monkeypatch.setattr(desktop, "sys", SimpleNamespace(platform="darwin"))
    desktop.set_up(tmp_path)
    with ThreadPoolExecutor() as pool:
        for action in [{"kind": "keys", "keys": "b"}, {"kind": "click", "button": "double"}, {"kind": "scroll"}]:
            pool.submit(parse_action(action).send, EVENT, lambda: None).result()
    assert threads == [threading.current_thread()]
    keyboard.tap.assert_called_once_with("b")
    assert mouse.mock_calls == [call.click("L", 2), call.scroll(0, -3)]


def test_osc_goes_to_ipv4_where_a_name_has_ipv6_first(osc, monkeypatch):
    resolve = socket.getaddrinfo

    def ipv6_first(host, *rest, **options):
        hosts = ["::1", "127.0.0.1"] if host == "localhost" else [host]
        return [entry for one in hosts for entry in resolve(one, *rest, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", ipv6_first)
    parse_action({"kind": "osc", "host": "localhost", "port": osc.port}).send(EVENT, lambda: None)
    assert len(osc.until("next")) == 1


def test_a_brokers_home_made_authority_is_trusted_under_the_strict_default_of_python_3_13(tmp_path, monkeypatch):
    default = ssl.create_default_context

    def strict(**options):
        context = default(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)
    with services.mosquitto(tmp_path, "maker", "sesame") as broker, subscribed(broker) as heard:
        with (
            pytest.raises(ssl.SSLCertVerificationError),
            socket.create_connection(("127.0.0.1", broker.tls_port)) as raw,
        ):
            strict(cadata=broker.authority).wrap_socket(raw, server_hostname="127.0.0.1")
        fields = {"port": broker.tls_port, "username": "maker", "password": "sesame", "payload": "on"}
        parse_action({"kind": "mqtt", "tls": True, "authority": broker.authority, **fields}).send(EVENT, lambda: None)
        assert eventually(lambda: heard) == [("handspot", "on")]


AWKWARD = Event('a "b"/#+\\{score} ü', "mine", 0.5, 0)


def test_no_name_can_break_an_mqtt_topic_or_a_json_payload(tmp_path):
    payloads = ['{"said": "is {gesture}", "name": {gesture}, "score": {score}}', "{gesture} in {vocabulary}"]
    with services.mosquitto(tmp_path, "maker", "sesame") as broker, subscribed(broker) as heard:
        for count, payload in enumerate(payloads, 1):
            fields = {"port": broker.port, "username": "maker", "password": "sesame", "payload": payload}
            parse_action({"kind": "mqtt", "topic": "hand/{gesture}/on", **fields}).send(AWKWARD, lambda: None)
            eventually(lambda count=count: len(heard) == count)
    assert {topic for topic, _ in heard} == {'hand/a "b"___\\{score} ü/on'}
    assert json.loads(heard[0][1]) == {"said": f"is {AWKWARD.gesture}", "name": AWKWARD.gesture, "score": 0.5}
    assert heard[1][1] == f"{AWKWARD.gesture} in mine"


def test_a_name_is_filled_into_an_osc_address_and_into_words(osc):
    fields = {"port": osc.port, "address": "/hand/{gesture}", "arguments": 'g_{gesture} "is {gesture}" {score} end'}
    parse_action({"kind": "osc", **fields}).send(AWKWARD, lambda: None)
    name = AWKWARD.gesture
    assert osc.until("end") == [('/hand/a_"b"__+\\_score__ü', [f"g_{name}", f"is {name}", 0.5, "end"])]


@pytest.mark.parametrize(
    ("kind", "field", "value"),
    [
        *[("osc", "address", "lamp"), ("osc", "arguments", '"a'), ("osc", "host", "http://a"), ("osc", "port", "")],
        *[("mqtt", "topic", "a/#"), ("mqtt", "port", 70_000), ("wake", "seconds", 0), ("osc", "every", 0)],
    ],
)
def test_a_refusal_names_its_field_and_gives_an_example(client, kind, field, value):
    client.post("/api/vocabularies", json={"name": "mine", "copy_of": "slides"})
    client.post("/api/vocabularies/1/actions", json={"gesture": "next", "action": {"kind": kind}})
    for answer in [
        client.post("/api/vocabularies/1/actions", json={"gesture": "next", "action": {"kind": kind, field: value}}),
        client.patch("/api/actions/1", json={"action": {field: value}}),
    ]:
        place, cause = answer.json["field"]
        assert (place.split(".")[-1], "such as" in cause, "^" in answer.text) == (field, True, False)


@pytest.mark.parametrize("name", READY_MADE)
def test_a_ready_made_set_up_passes_the_check_and_needs_the_proof(client, name):
    report = check(READY_MADE[name].design())
    assert (report.findings, report.fire) == ([], 1)
    assert client.post("/api/ready-made", json={"name": name}).status_code == 403


def test_a_start_ends_a_waking(server):
    maker = Maker(server)
    maker.arm(False)
    maker.attempt(maker.bind("first", "wake", seconds=600))
    assert maker.api("GET", "/arming")["woken_for"] > 0
    server.stop()
    server.start()
    assert maker.api("GET", "/arming") == {"armed": False, "woken_for": 0}


def test_exports_hold_no_secrets_and_imported_bindings_are_off(maker, shared_server):
    binding = maker.bind("next", "mqtt", topic="lamp", username="a-token", password="sesame")
    undo = maker.api("PATCH", f"/actions/{binding}", action={"password": "sesame 2", "topic": "door"})["undo"]
    assert "sesame" not in json.dumps([maker.binding(binding), undo])
    export = maker.api.http.get(f"{shared_server.origin}/api/vocabularies/{maker.key}/export").content
    assert not re.search("sesame|a-token", zipfile.ZipFile(io.BytesIO(export)).read("vocabulary.json").decode())
    key = maker.api.http.post(f"{shared_server.origin}/api/imports?name=bound", data=export).json()["id"]
    [imported] = maker.api("GET", f"/vocabularies/{key}/actions")
    assert (imported["gesture"], imported["action"]["topic"], imported["enabled"]) == ("next", "door", False)


def test_the_client_in_the_docs_hears_each_event_once_until_its_token_is_revoked(maker, shared_server):
    [script] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/listening.md").read_text(encoding="utf-8"), re.S)
    assert len(script.splitlines()) <= 10
    token = maker.api("POST", "/tokens", name="lamp")
    told = script.replace("    while", "    print('connected', flush=True)\n    while")
    command = [sys.executable, "-c", told, shared_server.origin, token["token"]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as listener:
        try:
            assert listener.stdout.readline() == "connected\n"
            maker.arm(False)
            maker.camera.draw("first")
            maker.arm(True)
            maker.camera.draw("next", "last")
            assert [listener.stdout.readline().split()[0] for _ in range(2)] == ["next", "last"]
            maker.api("DELETE", f"/tokens/{token['id']}")
            maker.camera.draw("quit", "quit")
            assert listener.wait(30) == 1
        finally:
            listener.kill()
        assert (listener.stdout.read(), listener.stderr.read()) == ("", "This token has been revoked.\n")
    again = subprocess.run(command, capture_output=True, text=True)
    assert (again.returncode, again.stderr.count("\n"), "has been revoked" in again.stderr) == (1, 1, True)
    fresh = maker.api("POST", "/tokens", name="other")["token"]
    assert requests.get(f"{shared_server.origin}/?token={fresh}").status_code == 401


def test_the_screen_is_kept_on_while_frames_come(monkeypatch):
    held = []

    @contextmanager
    def presenting(**_):
        held.append("on")
        yield
        held.append("off")

    monkeypatch.setattr(awake.keep, "presenting", presenting)
    monkeypatch.setattr(awake, "LINGER_S", 0.5)
    screen = awake.Awake()
    for _ in range(50):
        screen.keep_screen_on()
    eventually(lambda: held == ["on", "off"])
