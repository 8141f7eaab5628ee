import re

import pypdf
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from playwright.sync_api import expect

from spotting.vocabulary.starters.strokes import SLIDES
from tests.support.camera import BY_HAND, show
from tests.support.clock import TimelessServer
from tests.support.harness import FAKE_CAMERA
from tests.support.motion import Script
from tests.support.services import eventually
from tests.support.sprite import film, save_webcam
from tests.support.tab import tab_with_camera
from tests.support.user import grey_of, logged, press, status

GREYS = [250, 200, 150, 100, 50]


@pytest.fixture
def pdf(tmp_path):
    with PdfPages(tmp_path / "talk.pdf") as pages:
        for number, grey in enumerate(GREYS, 1):
            figure = Figure((8, 4.5), facecolor=[grey / 255] * 3)
            figure.text(0.5, 0.5, f"Page {number}", size=40)
            pages.savefig(figure)
    return tmp_path / "talk.pdf"


def drawing(*gestures):
    script = Script().away(0.5)
    for gesture in gestures:
        script.draw(SLIDES[gesture][0], centre=(0.9, 0.35), speed=0.7, after=0.7).away(0.6)
    return script.track


def number(page):
    return page.get_by_role("status", name="Slide")


def test_the_hand_turns_the_pages_of_a_pdf_that_is_never_uploaded(visit, shared_server, pdf):
    page = visit(shared_server, "/present", track=drawing("next", "last", "previous", "quit", "quit", "first"))
    expect(number(page)).to_have_text("1 / 6")
    expect(page.get_by_role("switch")).to_be_checked()
    uploads = []
    page.on("request", lambda request: request.method != "GET" and uploads.append(request.url))
    page.get_by_label("Open a PDF").set_input_files(pdf)
    expect(number(page)).to_have_text("1 / 5")
    with page.expect_popup() as opened:
        press(page, "Presenter's window")
    presenter = opened.value
    press(page, "Start camera")
    for expected in (2, 5, 4):
        expect(number(page)).to_have_text(f"{expected} / 5")
        assert grey_of(page, f"Page {expected}") == pytest.approx(GREYS[expected - 1], abs=1)
    assert grey_of(presenter.locator("#coming"), "Page 5") == pytest.approx(GREYS[4], abs=1)
    assert presenter.evaluate("document.querySelector('video').videoWidth") == 640
    expect(presenter.get_by_role("timer")).not_to_have_text("0:00")
    expect(page.locator("#cue")).to_have_attribute("data-hand", "seen")
    expect(page.get_by_text("The talk has ended")).to_be_visible()
    expect(page.get_by_text("The talk has ended")).to_be_hidden()
    expect(number(page)).to_have_text("4 / 5")
    expect(number(presenter)).to_have_text("1 / 5")
    assert uploads == []

    page.get_by_role("switch").uncheck()
    expect(page.locator("#cue")).to_have_text("last (disarmed)")
    assert number(page).text_content() == "1 / 5"


def test_the_keyboard_works_in_full_screen_and_a_bad_pdf_changes_nothing(visit, shared_server, pdf):
    page = visit(shared_server, "/present", arguments=FAKE_CAMERA)
    expect(page.get_by_role("img", name="The gesture next")).to_be_visible()
    press(page, "Start camera")
    expect(status(page)).to_contain_text("No hand in view")
    page.keyboard.press(" ")
    expect(number(page)).to_have_text("2 / 6")
    page.keyboard.press("Home")
    page.keyboard.press("F5")
    expect(page.locator("#screen:fullscreen")).to_be_focused()
    for key, expected in zip(["PageDown", " ", "ArrowLeft", "End", "PageDown", "b", "PageUp"], "2326666", strict=True):
        page.keyboard.press(key)
        expect(number(page)).to_have_text(f"{expected} / 6")
    page.evaluate("document.exitFullscreen()")

    locked = pypdf.PdfWriter(clone_from=pdf)
    locked.encrypt("sesame")
    locked.write(pdf.with_name("locked.pdf"))
    pdf.write_bytes(pdf.read_bytes()[:200])
    for file, words in [
        (pdf, "talk.pdf is not a PDF, or is damaged"),
        (pdf.with_name("locked.pdf"), "with a password"),
    ]:
        page.get_by_label("Open a PDF").set_input_files(file)
        expect(page.get_by_role("alert")).to_contain_text(words)
        expect(number(page)).to_have_text("6 / 6")


def bind_osc(page, gesture, port):
    page.get_by_label("When I draw").select_option(gesture)
    page.get_by_label("Do this").select_option("osc")
    page.get_by_label("Port").fill(str(port))
    press(page, "Bind")
    return page.get_by_role("listitem", name=re.compile(f"^{gesture} sends OSC"))


@pytest.fixture
def timeless_server(tmp_path):
    with TimelessServer(tmp_path / "data") as server:
        yield server


def test_a_binding_fires_once_from_two_tabs_and_not_while_either_teaches(visit, timeless_server, osc):
    page = visit(timeless_server, "/actions", script=BY_HAND)
    press(bind_osc(page, "quit", osc.port), "Try it")
    assert osc.until("quit") == [("/handspot", ["quit", 1.0])]
    expect(page.get_by_role("listitem", name="quit sends")).to_contain_text("Sent.")
    expect(bind_osc(page, "next", osc.port)).to_contain_text("Not fired yet")

    other = page.context.new_page()
    other.goto(f"{timeless_server.origin}/?vocabulary=my slides")
    other.get_by_role("switch").check()
    expect(page.get_by_role("switch")).to_be_checked()
    for tab in (page, other):
        press(tab, "Start camera")
    other.get_by_label("Gesture name").fill("next")
    press(other, "Record")
    show(film(drawing("next")), page)
    assert logged(page, 1) == ["next"]

    press(other, "Cancel")
    show(film(drawing(*["next"] * 5, "quit")), page, other)
    assert logged(page, 7)[1:] == logged(other, 6) == [*["next"] * 5, "quit"]
    assert [arguments[0] for _, arguments in osc.until("quit")] == [*["next"] * 5, "quit"]


WATCH_WAKE_LOCKS = """
const request = navigator.wakeLock.request.bind(navigator.wakeLock);
navigator.wakeLock.request = (kind) => request(window.wakeLock = kind)
"""


def test_spotting_goes_on_in_a_hidden_tab(shared_server, tmp_path):
    webcam = save_webcam(tmp_path / "webcam.mjpeg", film(drawing("next", "previous")))
    with tab_with_camera(f"{shared_server.url}&vocabulary=slides", webcam, tmp_path, WATCH_WAKE_LOCKS) as tab:
        assert eventually(lambda: tab.run("window.wakeLock")) == "screen"
        tab.hide()
        tab.run("log.replaceChildren()")
        eventually(lambda: tab.run("log.children.length") >= 3, 60)
        assert set(tab.run("[...log.children].map((entry) => entry.dataset.gesture)")) == {"next", "previous"}
        assert tab.run("document.hidden")


def test_with_a_wake_binding_the_slides_wait_for_it(visit, timeless_server):
    api = timeless_server.api()
    key = api("POST", "/vocabularies", name="guarded", copy_of="slides")["id"]
    api("POST", f"/vocabularies/{key}/actions", gesture="first", action={"kind": "wake", "seconds": 600})
    page = visit(timeless_server, "/present?vocabulary=guarded", script=BY_HAND)
    expect(page.get_by_role("img", name="The gesture next")).to_be_visible()
    press(page, "Start camera")
    show(film(drawing("next")), page)
    expect(page.locator("#cue")).to_have_text("next (disarmed)")
    show(film(drawing("first", "next")), page)
    expect(number(page)).to_have_text("2 / 6")


def test_keys_are_allowed_from_the_printed_address_and_still_after_a_restart(visit, server):
    page = visit(server, "/actions")
    page.get_by_label("Allow keys").click()
    expect(page.get_by_role("alert")).to_contain_text("open the whole address")
    page.goto(server.url.replace("/?", "/actions?"))
    expect(page).to_have_url(f"{server.origin}/actions")
    server.stop()
    server.start()
    with page.expect_response(lambda response: response.request.method == "PUT") as answer:
        page.get_by_label("Allow keys").click()
    assert answer.value.json()["on"]
