"""A camera that the server watches, and a vocabulary that a teacher shares."""

import shutil
import zipfile
from contextlib import ExitStack

import cv2
from playwright.sync_api import expect

from spotting import Sample
from spotting.synthetic.acting import acted
from spotting.tracking.sources import Video
from spotting.vocabulary.starters.hands import OK, PEACE
from tests.browser.test_accounts import sign_in
from tests.browser.test_actions import begin, firing
from tests.spotting.test_video import encode_pictures
from tests.support import services
from tests.support.camera import BY_HAND, show
from tests.support.glove import TRACKING, picture
from tests.support.hands import filmed, frames_of, pose
from tests.support.harness import Server, add_users
from tests.support.motion import HEART, Script
from tests.support.needs import recordings
from tests.support.services import eventually, subscribed
from tests.support.sprite import room
from tests.support.streams import MjpegCamera, rtsp_relay
from tests.support.user import arming, choose, chosen, go, logged, press, shows, status, teach

EMPTY = picture(Sample(0), 240)


def heart():
    return [picture(sample, 240) for sample in Script().draw(HEART, before=0.8, after=1.2).away(0.5).track]


def drop(page, *paths):
    """As from a file manager."""
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ["dragEnter", "dragOver", "drop"]:
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": 700, "y": 150, "data": data})


def test_a_gesture_taught_through_an_rtsp_camera_reaches_a_broker_once_after_a_restart(visit, server, tmp_path):
    api = server.api()
    api("POST", "/vocabularies", name="shelf")
    api("PATCH", "/vocabularies/1", tracking=TRACKING)
    with ExitStack() as stack:
        broker = stack.enter_context(services.mosquitto(tmp_path, "maker", "sesame"))
        heard, camera = stack.enter_context(subscribed(broker)), stack.enter_context(MjpegCamera(EMPTY))
        relay = stack.enter_context(rtsp_relay(camera))
        page = visit(server, f"/actions?vocabulary=shelf&token={server.token}")
        press(page, "Add a camera")
        page.get_by_label("Name of the camera").fill("kitchen")
        page.get_by_label("RTSP or MJPEG address").fill(relay.url.replace("://", "://admin:hunter2@"))
        press(page, "Save camera")
        expect(page.get_by_role("listitem", name="Camera kitchen")).to_contain_text("Watching.")
        expect(status(page)).to_contain_text("No hand in view")
        press(page, "Settings")
        page.get_by_label("Hands count").select_option("in the upper half")
        eventually(lambda: api("GET", "/cameras")[0]["zone"] == [0, 0, 1, 0.5])
        page.get_by_label("Hands count").select_option("everywhere")

        go(page, "Studio")
        teach(page, "heart")
        expect(page.get_by_text("Go, then hold still")).to_be_visible()
        camera.play(heart())
        press(page, "Keep")
        press(page, "Done")
        go(page, "Actions")
        login = {"User name": "maker", "Password": "sesame"}
        begin(page, "heart", "mqtt", Port=broker.port, Payload="{gesture} at {camera}", **login)
        press(page, "Bind")
        press(page, "Arm it")
        expect(firing(page)).to_have_text("Gestures fire now. You can close this tab.")
        expect(arming(page)).to_have_accessible_name("Actions: disarmed, but a saved camera is armed")
        page.close()

        server.stop()
        server.start()
        eventually(lambda: server.api()("GET", "/cameras")[0]["state"] == "Watching.", 60)
        camera.play([*heart(), *[EMPTY] * 45])
        assert eventually(lambda: heard) == [("handspot", "heart at kitchen")]
        assert "hunter2" not in str(server.api()("GET", "/cameras"))


def test_a_teacher_drops_real_clips_and_shares_them_and_a_students_camera_spots_a_sign(visit, tmp_path):
    signs = recordings("video/signs/c")
    for sign in ["count-2", "count-5", "light-on"]:
        (folder := tmp_path / "signs" / sign).mkdir(parents=True)
        for take in ["1.mp4", "2.mp4"]:
            shutil.copy(signs / sign / take, folder)
    add_users(tmp_path / "data", "teacher", "student")
    with Server(tmp_path / "data", "--accounts") as server:
        teacher, student = visit(server, "/studio"), visit(server, "/", script=BY_HAND)
        sign_in(teacher, name="teacher")
        sign_in(student)
        expect(teacher.get_by_role("heading", name="thumbs_up")).to_be_visible()
        drop(teacher, tmp_path / "signs")
        expect(teacher.get_by_role("group", name="Importing")).to_contain_text("of 6: signs/count-")
        expect(chosen(teacher)).to_have_text("signs", timeout=120_000)
        teacher.get_by_label("Share with everyone").check()

        choose(student, "signs (teacher)")
        shows(student, "count-2")
        press(student, "Start camera")
        show([frame for frame, _ in Video(signs / "count-2/3.mp4")], student)
        assert logged(student, 1) == ["count-2"]
        teacher.get_by_label("Share with everyone").uncheck()
        expect(student.get_by_role("alert")).to_contain_text("“signs (teacher)” is no longer shared")
        teacher.get_by_label("Share with everyone").check()
        choose(student, "signs (teacher)")
        shows(student, "count-2")
        student.get_by_label("Sensitivity").fill("0.3")
        expect(chosen(student)).to_have_text("my signs (teacher)")


def test_a_zip_of_videos_and_photographs_is_tracked_and_what_shows_no_hand_is_named(visit, server, tmp_path):
    [photograph] = filmed(acted(pose(PEACE))[:1])
    with zipfile.ZipFile(tmp_path / "mine.zip", "w") as archive:
        archive.write(encode_pictures(tmp_path / "a.mp4", frames_of(pose(OK, 0.1))[:45]), "mine/ök/one.MP4")
        archive.writestr("mine/peace/one.jpg", cv2.imencode(".jpg", photograph)[1].tobytes())
        archive.writestr("mine/peace/room.jpg", cv2.imencode(".jpg", room())[1].tobytes())
        for clutter in ["mine/peace/broken.mov", "__MACOSX/mine/peace/._one.jpg", "mine/peace/notes.txt"]:
            archive.writestr(clutter, "nothing")
    page = visit(server, "/studio")
    shows(page, "thumbs_up")
    drop(page, tmp_path / "mine.zip")
    press(page, "Stop importing")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was imported")
    drop(page, tmp_path / "mine.zip")
    expect(chosen(page)).to_have_text("mine", timeout=60_000)
    notes = page.get_by_role("status", name="Imported").locator("p")
    expect(notes).to_contain_text(["room.jpg: no hand is seen", "broken.mov: it is no track"])
    gestures = server.api()("GET", "/vocabularies/1")["gestures"]
    assert [(one["name"], one["takes"], one["kind"]) for one in gestures] == [("peace", 1, "pose"), ("ök", 1, "pose")]
