import re

import pytest
from playwright.sync_api import expect

from tests.support.harness import FAKE_CAMERA
from tests.support.motion import GRAFFITI, HEART, ZIGZAG, Script
from tests.support.sprite import film, save_video
from tests.support.user import draw, log, logged, press, status

DIGITS = "/?vocabulary=digits"


def writing(digits):
    script = Script().away(1)
    for digit in digits:
        script.draw(GRAFFITI[digit], centre=(0.9, 0.35), before=0.5).away(0.6)
    return script.track


def test_digits_drawn_before_the_webcam_appear_in_order(visit, shared_server):
    page = visit(shared_server, DIGITS, track=writing("3205816749"))
    press(page, "Start camera")
    assert logged(page, 10) == list("3205816749")
    expect(page.locator(".rate")).to_have_text(re.compile(r"\d+ fps · \d+ ms lag"))
    assert page.evaluate("table.getContext('2d').getImageData(0, 0, table.width, table.height).data.some(Boolean)")


def test_a_browser_that_cannot_hand_the_camera_to_a_worker_spots_too(visit, shared_server):
    page = visit(shared_server, DIGITS, track=writing("32"), script="delete window.MediaStreamTrackProcessor")
    press(page, "Start camera")
    assert logged(page, 2) == ["3", "2"]


def test_a_gesture_taught_hands_free_is_spotted_at_once_and_after_a_restart(visit, server):
    page = visit(server, track=Script().draw(HEART, centre=(0.9, 0.35), before=1, after=1).track)
    page.get_by_label("Name for a vocabulary").fill("mine")
    press(page, "New vocabulary")
    expect(page.get_by_text("No gestures yet")).to_be_visible()
    press(page, "Start camera")
    page.get_by_label("Gesture name").fill("heart")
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
    press(page, "Start camera")
    assert logged(page, 1) == ["heart"]


def test_drawing_with_the_mouse_spots_and_teaches(visit, shared_server):
    page = visit(shared_server, DIGITS)
    expect(page.get_by_role("img", name="How to make 3")).to_be_visible()
    draw(page, GRAFFITI["3"])
    draw(page, GRAFFITI["8"])
    assert logged(page, 2) == ["3", "8"]

    page.get_by_label("Gesture name").fill("<b>zigzag")
    press(page, "Record")
    draw(page, HEART)
    press(page, "Redo")
    draw(page, ZIGZAG)
    press(page, "Keep")
    press(page, "Done")
    expect(page.get_by_role("combobox", name="Vocabulary").locator(":checked")).to_have_text("my digits")
    draw(page, ZIGZAG, centre=(0.5, 0.6))
    expect(log(page)).to_have_text(["3", "8", "<b>zigzag"])


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_video_file_goes_through_the_same_spotter(visit, shared_server, tmp_path, mirrored):
    page = visit(shared_server, DIGITS)
    page.get_by_label("Mirrored video").set_checked(mirrored)
    frames = (frame[:, ::-1].copy() if mirrored else frame for frame in film(writing("62")))
    page.get_by_label("Play a video").set_input_files(save_video(tmp_path / "a.webm", frames))
    assert logged(page, 2) == ["6", "2"]
    expect(page.get_by_role("button", name="Stop")).to_be_hidden()


def test_a_file_that_is_no_video_is_refused(visit, shared_server):
    page = visit(shared_server)
    page.get_by_label("Play a video").set_input_files({"name": "a.mp4", "mimeType": "video/mp4", "buffer": b"no"})
    expect(status(page)).to_have_text("This browser can't play that file.")


def test_the_page_says_when_no_hand_is_seen_and_stop_releases_the_camera(visit, shared_server):
    page = visit(shared_server, arguments=FAKE_CAMERA)
    press(page, "Start camera")
    expect(status(page)).to_contain_text("No hand in view")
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
def test_the_page_says_why_the_camera_did_not_start(visit, shared_server, arguments, script, words):
    page = visit(shared_server, arguments=arguments, script=script)
    press(page, "Start camera")
    expect(status(page)).to_contain_text(words)


def test_an_unknown_vocabulary_in_the_address_is_named(visit, shared_server):
    page = visit(shared_server, "/?vocabulary=nonesuch")
    expect(page.get_by_role("alert")).to_contain_text("no vocabulary named “nonesuch”")
