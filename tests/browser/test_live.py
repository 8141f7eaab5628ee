import io
import re

import cv2
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.camera import BY_HAND, show
from tests.support.harness import FAKE_CAMERA
from tests.support.motion import GRAFFITI, HEART, ZIGZAG, Script
from tests.support.sprite import Sprite, film, room, save_video
from tests.support.user import chosen, draw, go, log, logged, press, shows, status, teach

DIGITS = "/?vocabulary=digits"


def writing(digits):
    script = Script().away(1)
    for digit in digits:
        script.draw(GRAFFITI[digit], centre=(0.9, 0.35), before=0.5).away(0.6)
    return script.track


def test_digits_drawn_before_the_webcam_appear_in_order(visit, server):
    page = visit(server, DIGITS, track=writing("3205816749"), viewport={"width": 1440, "height": 900})
    press(page, "Start camera")
    assert logged(page, 10) == list("3205816749")
    expect(page.locator(".rate")).to_have_text(re.compile(r"\d+ fps · \d+ ms lag"))
    expect(page.get_by_role("region", name="First steps")).to_contain_text("Step 3 of 3")
    for part in page.locator("#log, #table, #trace").all():
        expect(part).to_be_in_viewport(ratio=1)
    assert page.evaluate("table.getContext('2d').getImageData(0, 0, table.width, table.height).data.some(Boolean)")


def test_a_browser_that_cannot_hand_the_camera_to_a_worker_spots_too(visit, server):
    page = visit(server, DIGITS, track=writing("32"), script="delete window.MediaStreamTrackProcessor")
    press(page, "Start camera")
    assert logged(page, 2) == ["3", "2"]


def test_a_gesture_taught_hands_free_is_spotted_at_once_and_after_a_restart(visit, server):
    page = visit(server, "/studio", track=Script().draw(HEART, centre=(0.9, 0.35), before=1, after=1).track)
    press(page, "New vocabulary")
    expect(chosen(page)).to_have_text("untitled")
    go(page, "Live")
    expect(page.get_by_text("No gestures yet")).to_be_visible()
    page.get_by_label("Gesture name").fill("heart")  # which the first steps mustn't take away
    press(page, "Start camera")
    expect(status(page)).to_contain_text("Following your hand")
    press(page, "Record")
    expect(page.get_by_role("img", name="The take")).to_be_visible()
    expect(page.get_by_text("take 2 of 3")).to_be_visible()  # kept without a touch
    press(page, "Done")
    assert logged(page, 1) == ["heart"]

    server.stop()
    expect(status(page)).to_contain_text("The server is gone")
    before = log(page).count()
    server.start()
    assert logged(page, before + 1)[-1] == "heart"
    page.reload()
    assert logged(page, 1) == ["heart"]


def test_drawing_with_the_mouse_spots_and_teaches(visit, server):
    page = visit(server, DIGITS)
    expect(page.get_by_role("img", name="How to make 3")).to_be_visible()
    draw(page, GRAFFITI["3"])
    draw(page, GRAFFITI["8"])
    assert logged(page, 2) == ["3", "8"]

    teach(page, "<b>zigzag")
    draw(page, HEART)
    press(page, "Redo")
    draw(page, ZIGZAG)
    press(page, "Keep")
    press(page, "Done")
    expect(chosen(page)).to_have_text("my digits")
    expect(page.get_by_text("“<b>zigzag” works now")).to_be_visible()
    draw(page, ZIGZAG, centre=(0.5, 0.6))
    expect(log(page)).to_have_text(["3", "8", "<b>zigzag"])


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_video_file_goes_through_the_same_spotter(visit, server, tmp_path, mirrored):
    page = visit(server, DIGITS)
    press(page, "Settings")
    page.get_by_label("Mirrored video").set_checked(mirrored)
    frames = (frame[:, ::-1].copy() if mirrored else frame for frame in film(writing("62")))
    page.get_by_label("Play a video").set_input_files(save_video(tmp_path / "a.webm", frames))
    assert logged(page, 2) == ["6", "2"]
    expect(page.get_by_role("button", name="Stop")).to_be_hidden()


def test_a_file_that_is_no_video_is_refused(visit, server):
    page = visit(server)
    press(page, "Settings")
    page.get_by_label("Play a video").set_input_files({"name": "a.mp4", "mimeType": "video/mp4", "buffer": b"no"})
    expect(status(page)).to_have_text("This browser can't play that file.")


def test_the_page_says_when_no_hand_is_seen_and_stop_releases_the_camera(visit, server):
    page = visit(server, arguments=FAKE_CAMERA)
    press(page, "Start camera")
    expect(status(page)).to_contain_text("No hand in view")
    press(page, "Settings")
    expect(page.get_by_label("Camera to use")).to_be_visible()
    track = page.evaluate_handle("document.querySelector('video').srcObject.getTracks()[0]")
    press(page, "Stop")
    assert track.evaluate("track => track.readyState") == "ended"
    expect(status(page)).to_be_empty()


BUSY = "if (isSecureContext) MediaDevices.prototype.getUserMedia = () => Promise.reject({ name: 'NotReadableError' })"


@pytest.mark.parametrize(
    ("arguments", "script", "words"),
    [
        ([FAKE_CAMERA[0], f"{FAKE_CAMERA[1]}=deny"], None, "The camera was refused"),
        ([f"{FAKE_CAMERA[0]}=device-count=0", FAKE_CAMERA[1]], None, "No camera was found"),
        ([], BUSY, "The camera is busy"),
    ],
)
def test_the_page_says_why_the_camera_did_not_start(visit, server, arguments, script, words):
    page = visit(server, arguments=arguments, script=script)
    press(page, "Start camera")
    expect(status(page)).to_contain_text(words)


def test_a_distant_hand_is_sent_with_all_the_cameras_lines_and_a_near_one_is_not(visit, server):
    far = Script(jitter=0).away(0.3).draw(GRAFFITI["7"], centre=(1.2, 0.3), height=0.07, speed=0.12).track
    page, wall = visit(server, DIGITS, script=BY_HAND), cv2.resize(room(), (1280, 720))
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
    page.reload()
    shows(page, "7")
    press(page, "Start camera")
    for track, sprite, lines in [(far, Sprite(52), 720), (Script().rest(0.5, (1, 0.3)).track, Sprite(250), 480)]:
        show(film(track, sprite, wall), page)
        assert Image.open(io.BytesIO([data for data in sent if isinstance(data, bytes)][-1])).height == lines
        show([wall] * 25, page)
    assert logged(page, 1) == ["7"]


def test_a_gestures_bar_rises_as_it_is_made(visit, server):
    page = visit(server, DIGITS)
    shows(page, "3")
    page.evaluate("""window.seen = []; const bar = document.querySelector("[aria-label='How near 3 is to firing']");
        new MutationObserver(() => seen.push(bar.value)).observe(bar, { attributes: true })""")
    draw(page, GRAFFITI["3"])
    expect(page.get_by_label("How near 3 is to firing")).to_have_attribute("value", "1")
    seen = page.evaluate("seen")
    assert sum(0.2 < value < 1 for value in seen[: seen.index(1)]) > 3


def test_an_unknown_vocabulary_in_the_address_is_named(visit, server):
    page = visit(server, "/?vocabulary=nonesuch")
    expect(page.get_by_role("alert")).to_contain_text("no vocabulary named “nonesuch”")
