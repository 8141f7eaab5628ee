"""`handspot run`. It has no browser, but these tests run in real time as the browser's do."""

import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import cv2
import numpy as np
import pytest
import requests

from spotting.errors import InputError
from spotting.track import Sample
from spotting.tracking import camera as cameras
from spotting.tracking.camera import Camera
from spotting.vocabulary.starters.hands import POSES
from tests.support import services
from tests.support.glove import TRACKING, picture
from tests.support.hands import FILMED_THUMBS_UP, filmed, performed, pose
from tests.support.harness import handspot
from tests.support.motion import slide_gestures
from tests.support.services import eventually, free_port, subscribed
from tests.support.sprite import jpeg, room
from tests.support.streams import MjpegCamera, Run, rtsp_relay
from tests.webapp.test_event_stream import events_of

EMPTY = picture(Sample(0), 240)


def drawing(*gestures):
    return [picture(sample, 240) for sample in slide_gestures(*gestures)]


@pytest.fixture
def shelf(server):
    """A vocabulary of that name. Gives a function that binds one of its gestures."""
    api = server.api()
    api("POST", "/vocabularies", name="shelf", copy_of="slides")
    api("PATCH", "/vocabularies/1", tracking=TRACKING)
    return lambda gesture, **action: api("POST", "/vocabularies/1/actions", gesture=gesture, action=action)


@pytest.mark.parametrize("protocol", ["MJPEG", "RTSP"])
def test_a_gesture_arrives_once_and_the_next_after_the_stream_is_cut(server, shelf, tmp_path, protocol):
    with ExitStack() as stack:
        broker = stack.enter_context(services.mosquitto(tmp_path, "maker", "sesame"))
        heard, camera = stack.enter_context(subscribed(broker)), stack.enter_context(MjpegCamera(EMPTY))
        stream = stack.enter_context(rtsp_relay(camera)) if protocol == "RTSP" else camera
        for gesture in ["next", "previous"]:
            shelf(gesture, kind="mqtt", port=broker.port, username="maker", password="sesame", payload="{gesture}")
        url = stream.url.replace("://", "://admin:hunter2@")
        run = stack.enter_context(Run("--camera", url, "--vocabulary", "shelf", "--data", server.data))
        run.says("watching for 5 gestures")
        camera.play(drawing("next"))
        eventually(lambda: heard)
        stream.stop()
        run.says("trying again")
        stream.start()
        run.says("the camera is back")
        camera.play(drawing("previous"))
        eventually(lambda: len(heard) > 1)
    assert [payload for _, payload in heard] == [line["gesture"] for line in run.printed] == ["next", "previous"]
    assert (run.status, "hunter2" in str(run.warnings)) == (0, False)


def test_it_picks_up_edits_waits_for_a_wake_gesture_and_presses_no_key_unless_allowed(
    server, shelf, osc, tmp_path, monkeypatch
):
    (tmp_path / "shelf").mkdir()  # a folder of the same name
    monkeypatch.chdir(tmp_path)
    api = server.api()
    api.http.headers["X-Handspot-Token"] = server.token
    shelf("next", kind="osc", port=osc.port)
    api("POST", "/vocabularies/1/actions", gesture="next", action={"kind": "keys", "keys": "right"})
    with (
        MjpegCamera(EMPTY) as camera,
        Run("--camera", camera.url, "--vocabulary", "shelf", "--data", server.data) as run,
    ):
        run.says("bindings that are on: 2")
        api("PATCH", "/gestures/1", name="onward")
        run.says("watching", 2)
        shelf("previous", kind="wake", seconds=600)
        run.says("watching", 3)
        camera.play(drawing("next", "previous", "next"))
        run.says("onward, to ")
        assert "Keys are off" in run.warnings[-1]
        assert len(osc.until("onward")) == 1
        api("PATCH", "/vocabularies/1", deleted=True)
        run.says("has been deleted")
        api("DELETE", "/deleted")
        assert api("POST", "/vocabularies", name="another", copy_of="digits")["id"] == 2
        run.says("watching for 0 gestures", 2)
        assert "watching for 10" not in str(run.warnings)
    osc.socket.setblocking(False)
    with pytest.raises(BlockingIOError):
        osc.until("onward")
    assert [line["gesture"] for line in run.printed] == ["onward", "previous", "onward"]
    assert api("GET", "/arming") == {"armed": False, "woken_for": 0}


@pytest.mark.parametrize("protocol", ["MJPEG", "RTSP"])
def test_however_slowly_frames_are_taken_they_are_the_newest(protocol):
    with ExitStack() as stack:
        source = stack.enter_context(MjpegCamera(EMPTY * 0))
        url = stack.enter_context(rtsp_relay(source)).url if protocol == "RTSP" else source.url
        camera = stack.enter_context(Camera(url, print))
        eventually(lambda: camera.take(1))
        source.play([np.full_like(EMPTY, grey) for grey in range(100, 160)] + [np.full_like(EMPTY, 250)] * 15)
        assert camera.take(1)[0].mean() > 200


def test_a_local_camera_that_is_unplugged_is_opened_again(monkeypatch):
    class Capture:
        def __init__(self, _number):
            self._frames = [EMPTY] * 3

        isOpened = set = release = staticmethod(lambda *_: True)  # noqa: N815

        def read(self):
            time.sleep(0.03)
            return (True, self._frames.pop()) if self._frames else (False, None)

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(cameras, "RETRY_S", 0.1)
    told = []
    with Camera("0", told.append) as camera:
        eventually(lambda: "the camera is back" in told)
        assert (camera.take(1)[0] == EMPTY).all()


@pytest.mark.parametrize("url", ["rtsp://a:hunter%2F2@127.0.0.1:{}/x", "http://127.0.0.1:{}/?password=hunter2"])
def test_no_part_of_a_url_is_told(url, monkeypatch):
    def refuse(url, *_, **__):
        raise av.error.ConnectionRefusedError(111, "Connection refused", url)

    monkeypatch.setattr(av, "open", refuse)
    told = []
    with Camera(url.format(free_port()), told.append):
        assert eventually(lambda: told) == ["no picture from the camera: Connection refused; trying again"]
    with pytest.raises(InputError) as refusal:
        Camera(url.replace("://", ":"), print)
    assert "hunter" not in str(refusal.value)


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [(401, b"", "refuses the name or password"), (200, b"<p>Sign in", "no stream"), (200, jpeg(EMPTY), "no stream")],
    ids=["password", "page", "snapshot"],
)
def test_a_url_that_gives_no_stream_is_explained(status, body, words):
    class Answer(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 %d X\r\nContent-Length: %d\r\n\r\n%b" % (status, len(body), body))

    with ThreadingHTTPServer(("127.0.0.1", 0), Answer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        told = []
        with Camera(f"http://127.0.0.1:{server.server_port}/snap.jpg", told.append):
            assert words in eventually(lambda: told)[0]
        server.shutdown()


def test_a_camera_that_is_not_there_is_one_line(tmp_path):
    done = handspot("run", "--camera", "99", "--vocabulary", "slides", "--data", tmp_path)
    assert (done.returncode, done.stderr.count("\n"), "camera 99" in done.stderr) == (1, 1, True)


def test_an_edit_does_not_fire_a_pose_that_is_held_again(server, osc):
    api = server.api()
    api("POST", "/vocabularies", name="shelf", copy_of="poses")
    held, other = (next(filmed(performed(pose(posture)))) for posture in (POSES["ok"][0], FILMED_THUMBS_UP))
    with (
        MjpegCamera(held) as camera,
        Run("--camera", camera.url, "--vocabulary", "shelf", "--data", server.data) as run,
    ):
        eventually(lambda: run.printed)
        api("PATCH", "/vocabularies/1", name="renamed")
        run.says("watching", 2)
        camera.play([held] * 45 + [room()] * 20 + [other])  # no hand changes between two frames
        eventually(lambda: run.printed[-1]["gesture"] == "thumbs_up")
    assert [line["gesture"] for line in run.printed] == ["ok", "thumbs_up"]


def test_its_gestures_and_hands_reach_a_servers_listeners_under_its_own_arming(server):
    token = server.api()("POST", "/tokens", name="page")["token"]
    glove = ["--tracker", "glove", "--colour", TRACKING["colours"][0]]
    with (
        MjpegCamera(EMPTY) as camera,
        Run("--camera", camera.url, "--vocabulary", "slides", "--data", server.data, *glove) as run,
    ):
        run.says("watching for 5 gestures")
        for gesture in ["next", "quit"]:
            server.stop()
            server.start()
            with requests.get(f"{server.origin}/events?token={token}&hands=1", stream=True, timeout=60) as response:
                events = events_of(response)
                camera.play([picture(Sample(0, 0.6, 0.5), 240)])
                assert next(events)[1]["hands"][0]["x"] == pytest.approx(0.45, abs=0.02)
                camera.play([*[EMPTY] * 20, *drawing(gesture)])
                told = next(fields for kind, fields in events if kind == "gesture")
                assert (told["gesture"], told["vocabulary"]) == (gesture, "slides")
