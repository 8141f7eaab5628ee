"""Programs and pages listen to gestures and hands."""

import itertools
import json
import socket
import threading
import time

import pytest
import requests
import socketio
import websocket
from werkzeug.serving import make_server

from spotting import Sample
from spotting.synthetic.acting import Cue
from spotting.synthetic.hand import FIST, OPEN
from spotting.vocabulary.starters.hands import OK
from tests.support import services
from tests.support.glove import Camera
from tests.support.hands import RELAXED, as_hand, performed, pose, together
from tests.support.harness import Server, add_users
from tests.support.services import eventually
from webapp import context
from webapp.live.listeners import MOST_UNSENT, Mailbox, Notice

FIST_AND_LET_GO = [*pose(FIST), Cue(0.3, RELAXED), Cue(1, RELAXED)]


def events_of(response):
    lines = (line for line in response.iter_lines(chunk_size=1, decode_unicode=True) if line and line[0] != ":")
    for kind in lines:
        yield kind.removeprefix("event: "), json.loads(next(lines).removeprefix("data: "))


def test_a_listener_that_asks_for_nothing_hears_only_gestures_and_another_hears_poses_let_go(rig):
    rig = rig("poses")
    plain, eager = rig.listen(), rig.listen("&releases=1")
    rig.play(performed(FIST_AND_LET_GO))
    rig.make("peace")
    kind, fields = plain()
    assert (kind, set(fields)) == ("gesture", {"gesture", "vocabulary", "score", "time", "hand", "side"})
    assert plain()[1]["gesture"] == "peace"
    assert [(kind, fields["gesture"]) for kind, fields in [eager(), eager()]] == [
        ("gesture", "fist"),
        ("release", "fist"),
    ]


def test_a_listener_gets_each_hands_side_place_pinch_and_landmarks_while_the_actions_are_armed(rig):
    rig = rig("slides")
    hear = rig.listen("&hands=1")
    left, right = (performed(pose(posture, 0.01))[:1] for posture in (OPEN, OK))
    frame = together(as_hand(left, 1, "left", across=-0.3), as_hand(right, 2, across=0.3))
    rig.play(frame)
    _, fields = hear()
    assert [(hand["side"], round(hand["pinch"]), round(hand["x"], 1)) for hand in fields["hands"]] == [
        ("left", 0, 0.3),
        ("right", 1, 0.7),
    ]
    assert fields["hands"][1]["landmarks"][8] == pytest.approx(frame.landmarks[1, 8] / [4 / 3, 1, 4 / 3], abs=1e-3)
    rig.api("PUT", "/arming", on=False)
    rig.play(frame)
    rig.api("PUT", "/arming", on=True)
    rig.make(0.1)
    rig.make("next")
    assert [(kind, fields.get("hands")) for kind, fields in [hear(), hear()]] == [("hands", []), ("gesture", None)]


def test_one_switch_sends_every_gesture_and_the_hands_by_osc(rig, osc):
    rig = rig("poses")
    rig.api("PATCH", "/osc-feed", port=osc.port, on=True)
    rig.play(as_hand(performed(FIST_AND_LET_GO), 1))
    for address, height in [("/handspot/gesture", 0.53), ("/handspot/release", 0.61)]:  # the relaxed hand tips forwards
        heard, (name, _, side, x, y) = osc.next()
        assert (heard, name, side, x, y) == (
            address,
            "fist",
            "right",
            pytest.approx(0.51, abs=0.02),
            pytest.approx(height, abs=0.02),
        )
    assert rig.api("PATCH", "/osc-feed", hands=True) == {
        "on": True,
        "host": "127.0.0.1",
        "port": osc.port,
        "hands": True,
        "problem": "",
    }
    rig.reopen()
    rig.play(as_hand(performed(pose(OK, 0.01))[:1], 1))
    messages = [osc.next() for _ in range(3)]
    assert [(address, len(arguments)) for address, arguments in messages] == [
        ("/handspot/hands", 1),
        ("/handspot/hand", 5),
        ("/handspot/landmarks", 64),
    ]


def test_the_hands_place_is_filled_in(rig, osc):
    rig = rig("poses")
    rig.bind("fist", "osc", port=osc.port, arguments="{x} {y} at_{x}")
    rig.trigger.aspect_ratio = 2
    rig.play(performed([Cue(0, FIST, 2, -2), Cue(1.5, FIST, 2, -2)]))
    x, y, word = osc.next()[1]
    assert (x, y, float(word[3:])) == pytest.approx((0.49, 0.23, 0.49), abs=0.01)


def test_only_a_token_admits_and_from_any_origin_but_to_no_other_host(rig):
    rig = rig("slides")
    token, elsewhere = rig.api("POST", "/tokens", name="page")["token"], {"Origin": "https://example.org"}
    for query in ["", "?token=", f"?token={rig.services.owner.token}"]:
        answer = rig.client.get(f"/events{query}", headers=elsewhere)
        assert (answer.status_code, answer.headers.get("Location")) == (401, None)
    with rig.client.get(f"/events?token={token}", headers=elsewhere) as answer:
        assert (answer.mimetype, answer.headers["Access-Control-Allow-Origin"]) == ("text/event-stream", "*")
        assert "Access-Control-Allow-Credentials" not in answer.headers
    assert rig.client.get(f"/events?token={token}", headers={"Host": "example.org"}).status_code == 403
    assert rig.client.get(f"/api/tokens?token={token}", headers=elsewhere).status_code == 403
    assert rig.client.get(f"/events?token={token}&hands=both").status_code == 400
    assert rig.services.connections.by_sid() == {}


@pytest.mark.parametrize("arguments", [[], ["--accounts"]], ids=["one owner", "accounts"])
def test_a_token_reaches_no_log_and_a_listener_that_leaves_frees_its_place(tmp_path, arguments):
    add_users(tmp_path, "maker")
    with (tmp_path / "log").open("w") as log, Server(tmp_path, *arguments, stderr=log) as server:
        token = server.api(server.sign_in("maker") if arguments else None)("POST", "/tokens", name="page")["token"]

        def sockets():
            return requests.get(f"{server.origin}/health").json()["sockets"]

        with requests.get(f"{server.origin}/events?token={token}", stream=True):
            assert sockets() == 1
        eventually(lambda: sockets() == 0)
        for line in [f"GET /events?token={token} and more HTTP/1.1", f"/events?token={token}"]:
            with socket.create_connection(("127.0.0.1", server.port)) as garbled:
                garbled.sendall(f"{line}\r\n\r\n".encode())
                assert b"400" in garbled.recv(1000)
    logged = (tmp_path / "log").read_text()
    assert "/events?token=" in logged
    assert token not in logged


def test_what_waits_for_a_slow_listener_is_bounded_and_never_late(monkeypatch):
    mailbox = Mailbox(["hands"])
    for n in range(1000):
        mailbox.tell(Notice("hands", {"frame": n}))
        if n == 3:
            mailbox.tell(Notice("gesture", {}))
    assert mailbox.take(0) == [Notice("gesture", {}), Notice("hands", {"frame": 999})]
    monkeypatch.setattr("webapp.live.listeners.MAX_EVENT_AGE_S", 0)
    mailbox.tell(Notice("gesture", {}))
    assert mailbox.take(0) == []


def test_a_socket_that_reads_nothing_is_skipped_and_makes_no_queue_grow(app, rig):
    token = rig("slides").api("POST", "/tokens", name="slow")["token"]
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    deaf = websocket.create_connection(f"ws://127.0.0.1:{server.port}/socket.io/?EIO=4&transport=websocket")
    deaf.send(f"40/events,{json.dumps({'token': token, 'hands': True})}")
    [connection] = eventually(lambda: list(context.services(app).connections.by_sid().values()))
    for _ in range(3000):
        connection.listener.tell(Notice("hands", {"filler": "x" * 50_000}))
        time.sleep(0.0001)
    assert connection.listener._unsent() == MOST_UNSENT + 1
    deaf.shutdown()
    server.shutdown()


def test_gestures_and_hands_reach_listeners_of_another_worker(tmp_path):
    add_users(tmp_path, "maker")
    with (
        services.redis() as redis,
        Server(tmp_path, "--accounts", "--redis", redis.url) as one,
        Server(tmp_path, "--accounts", "--redis", redis.url) as other,
        socketio.SimpleClient() as program,
    ):
        api = one.api(one.sign_in("maker"))
        token = api("POST", "/tokens", name="page")["token"]
        api("PUT", "/arming", on=True)
        program.connect(
            other.origin, namespace="/events", auth={"token": token, "hands": True}, transports=["websocket"]
        )
        with (
            one.socket(api.http) as live,
            requests.get(f"{other.origin}/events?token={token}", stream=True, timeout=30) as page,
        ):
            camera = Camera(live, "slides")
            eventually(lambda: camera.send([Sample(0, 0.5, 0.5)] * 3) or program.input_buffer)
            assert program.receive()[1]["hands"][0]["landmarks"] is None
            camera.send([Sample(0)] * 30)
            camera.draw("next", "quit")
            assert [fields["gesture"] for _, fields in itertools.islice(events_of(page), 2)] == ["next", "quit"]
