"""Cameras that are out of the ordinary."""

import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import cv2
import pytest

from spotting import InputError, Sample, Tracking
from spotting.tracking import camera as cameras
from spotting.tracking.camera import Camera
from tests.support.glove import TRACKING, picture
from tests.support.services import certificate, eventually
from tests.support.sprite import Sprite, room
from tests.support.streams import MjpegCamera, rtsp_relay

BALL = picture(Sample(0, 0.5, 0.5), 240)


def shows_the_ball(camera):
    frame, _ = eventually(lambda: camera.take(1))
    seen = Tracking(**TRACKING).make().update(frame, 0)
    return (seen.x, seen.y) == pytest.approx((0.5, 0.5), abs=0.02)


def test_an_esp32_that_sends_each_boundary_after_its_frame():
    with MjpegCamera(BALL, boundary_last=True) as source, Camera(source.url, (told := []).append) as camera:
        assert (shows_the_ball(camera), told) == (True, [])


@pytest.mark.parametrize("options", [["--udp-only"], ["--key-frames-apart", 100_000]], ids=["UDP", "one key frame"])
def test_an_rtsp_camera_with(options):
    with MjpegCamera(BALL) as source, rtsp_relay(source, *options) as relay, Camera(relay.url, print) as camera:
        assert shows_the_ball(camera)


@pytest.mark.parametrize("scheme", ["https", "rtsps"])
def test_a_self_signed_camera_is_refused_with_the_cause_until_it_is_trusted(tmp_path, monkeypatch, scheme):
    files = certificate(tmp_path)
    with ExitStack() as stack:
        source = stack.enter_context(MjpegCamera(BALL, certificate=files if scheme == "https" else None))
        url = source.url if scheme == "https" else stack.enter_context(rtsp_relay(source, "--tls", *files)).url
        with Camera(url, (told := []).append):
            advice = "if it is your own, accept it on the page, or with --trust-camera"
            assert f"self-signed certificate); {advice}" in eventually(lambda: told)[0]
        with Camera(url, print, trusted=True) as camera:
            assert shows_the_ball(camera)
        monkeypatch.setenv("SSL_CERT_FILE", str(files[0]))  # as if the system trusted it
        with Camera(url, print) as camera:
            assert shows_the_ball(camera)


def test_a_tiny_frame_is_passed_over():
    with MjpegCamera(BALL[:8, :8]) as source, Camera(source.url, (told := []).append) as camera:
        eventually(lambda: camera.take(0.1) or told)
        assert told == ["passing over pictures of less than 32 pixels a side"]
        source.play([BALL])
        assert shows_the_ball(camera)


@pytest.mark.parametrize("size", [(320, 240), (854, 480), (480, 640)])
@pytest.mark.parametrize("hand_before", [True, False])
def test_a_still_hand_is_seen_at_once_after_the_picture_has_changed_its_size(size, hand_before):
    tracker, frame = Tracking().make(), Sprite(260).on(room(), 0.3, 0.3)
    for n in range(90):
        tracker.update(frame if hand_before else room(), n / 30)
    width, height = size
    shown = cv2.resize(frame, (width, width * 3 // 4) if width < height else (height * 4 // 3, height))
    shown = cv2.copyMakeBorder(shown, height - len(shown), 0, width - shown.shape[1], 0, cv2.BORDER_REPLICATE)
    assert [tracker.update(shown, 3 + n / 30).seen for n in range(15)][-1]


@pytest.mark.parametrize(("platform", "opens"), [("darwin", True), ("linux", False)])
def test_on_macos_it_waits_while_the_user_is_asked_for_the_camera(monkeypatch, platform, opens):
    allowed = iter([False, False, True])
    capture = SimpleNamespace(isOpened=allowed.__next__, read=lambda: (True, BALL), release=print)
    monkeypatch.setattr(cameras, "_capture", lambda _: capture)
    monkeypatch.setattr(cameras, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(cameras, "RETRY_S", 0.01)
    with ExitStack() if opens else pytest.raises(InputError, match="can't be opened"), Camera("0", print) as camera:
        assert shows_the_ball(camera)


def test_windows_slow_transforms_are_off_before_opencv_is_imported():
    script = """
import os, sys
sys.addaudithook(lambda event, about: event == "import" and about[0] == "cv2" and print(os.environ.get(sys.argv[1])))
import webapp.cli, webapp.headless.run
"""
    done = subprocess.run(
        [sys.executable, "-c", script, "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"], capture_output=True, check=True
    )
    assert done.stdout.split()[0] == b"0"


@pytest.mark.parametrize("character", "?/#")
def test_a_password_that_needs_escaping_is_named_as_the_cause(character):
    with pytest.raises(InputError, match="%3F") as refusal:
        Camera(f"rtsp://admin:hunter{character}2@127.0.0.1/x", print)
    assert "hunter" not in str(refusal.value)
