import io

import pypdf
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import expect

from spotting.vocabulary.starters.hands import POSES
from spotting.vocabulary.starters.strokes import SLIDES
from tests.support.camera import BY_HAND, show
from tests.support.hands import frames_of, pose
from tests.support.harness import FAKE_CAMERA
from tests.support.motion import RIGHT, Script, slide_gestures
from tests.support.services import eventually
from tests.support.sprite import film
from tests.support.user import arming, chosen, draw, grey_of, press, settled, status

GREYS = [250, 200, 150, 100, 50]


@pytest.fixture
def pdf(tmp_path):
    with PdfPages(tmp_path / "talk.pdf") as pages:
        for number, grey in enumerate(GREYS, 1):
            figure = Figure((8, 4.5), facecolor=[grey / 255] * 3)
            figure.text(0.5, 0.5, f"Page {number}", size=40)
            pages.savefig(figure)
    return tmp_path / "talk.pdf"


def number(page):
    return page.get_by_role("status", name="Slide")


def test_the_hand_turns_the_pages_of_a_pdf_that_is_never_uploaded(visit, server, pdf):
    page = visit(server, "/present", track=slide_gestures("next", "last", "previous", "quit", "quit", "first"))
    expect(number(page)).to_have_text("1 / 6")
    expect(arming(page)).to_be_checked()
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
    expect(presenter.get_by_role("status", name="Hand")).to_have_text("Your hand is seen")
    expect(presenter.get_by_role("status", name="Arming")).to_have_text("Gestures are armed")
    expect(page.get_by_text("The talk has ended")).to_be_visible()
    expect(page.get_by_text("The talk has ended")).to_be_hidden()
    expect(number(page)).to_have_text("4 / 5")
    expect(number(presenter)).to_have_text("1 / 5")
    assert uploads == []

    arming(page).uncheck()
    expect(page.locator("#cue")).to_have_text("last (disarmed)")
    expect(presenter.get_by_role("status", name="Arming")).to_have_text("Gestures are disarmed")
    assert number(page).text_content() == "1 / 5"
    page.evaluate("fetch('/health', { method: 'POST' }).then(() => {})")
    assert f"{server.origin}/health" in uploads


def test_the_keyboard_works_in_full_screen_and_a_bad_pdf_changes_nothing(visit, server, pdf):
    page = visit(server, "/present", arguments=FAKE_CAMERA)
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


def test_with_a_wake_binding_the_slides_wait_for_it(visit, timeless_server):
    api = timeless_server.api()
    key = api("POST", "/vocabularies", name="guarded", copy_of="slides")["id"]
    api("POST", f"/vocabularies/{key}/actions", gesture="first", action={"kind": "wake", "seconds": 600})
    page = visit(timeless_server, "/present?vocabulary=guarded", script=BY_HAND)
    expect(page.get_by_role("img", name="The gesture next")).to_be_visible()
    press(page, "Start camera")
    show(film(slide_gestures("next")), page)
    expect(page.locator("#cue")).to_have_text("next (disarmed)")
    show(film(slide_gestures("first", "next")), page)
    expect(number(page)).to_have_text("2 / 6")


def test_the_user_chooses_which_swipe_or_pose_does_what_and_pointing_shows_a_dot(visit, server):
    page = visit(server, "/present", script=BY_HAND)
    press(page, "Start camera")
    press(page, "Swipes")
    expect(page.get_by_role("img", name="The gesture swipe_right")).to_be_visible()
    show(film(Script().draw(RIGHT, height=0.4, speed=1, before=0.8, after=0.8).away().track), page)
    expect(number(page)).to_have_text("2 / 6")

    press(page, "Poses")
    page.get_by_label("What peace does").select_option("last")
    expect(chosen(page)).to_have_text("my poses")
    settled(page)
    peace, dot = frames_of(pose(POSES["peace"][1], 0.1)), page.locator(".laser")
    pointing = [list(film(Script().rest(0.2, (x, 0.3)).track)) for x in (0.5, 0.7)]
    show(peace + peace[-1:] * 45 + pointing[0], page)  # the smaller hand would count as someone behind the other
    expect(number(page)).to_have_text("6 / 6")
    expect(dot).to_be_hidden()
    page.get_by_label("Laser dot").check()
    places = []
    for frames in pointing:
        show(frames, page)
        places.append(dot.bounding_box()["x"])
    assert places[1] > places[0] + 50
    show(peace[:25], page)
    expect(dot).to_be_hidden()


def test_a_reload_of_either_window_loses_nothing(visit, server, pdf):
    page = visit(server, "/present")
    page.get_by_label("Open a PDF").set_input_files(pdf)
    expect(number(page)).to_have_text("1 / 5")
    with page.expect_popup() as opened:
        press(page, "Presenter's window")
    presenter = opened.value
    for place, window in enumerate([page, presenter], 2):
        press(page, "Next")
        window.reload()
        for one in (page, presenter):
            expect(number(one)).to_have_text(f"{place} / 5")
            assert grey_of(one, f"Page {place}") == pytest.approx(GREYS[place - 1], abs=1)
    presenter.keyboard.press("ArrowRight")
    expect(number(page)).to_have_text("4 / 5")

    context = page.context
    page.close()
    expect(presenter.get_by_text("Open it from the Present page")).to_be_visible()
    later = context.new_page()
    later.goto(f"{server.origin}/present")
    expect(number(later)).to_have_text("1 / 6")
    eventually(lambda: later.evaluate("caches.keys()") == [])


def test_a_call_from_a_presenters_window_that_has_gone_or_is_still_loading_is_passed_over(visit, server):
    page = visit(server, "/present")
    expect(number(page)).to_have_text("1 / 6")
    shown = page.evaluate("""() => {
      const call = (source) => dispatchEvent(new MessageEvent("message", { origin, source, data: "presenter" }));
      call(null);
      const loading = document.body.appendChild(document.createElement("iframe")).contentWindow;
      call(loading);
      const main = loading.document.body.appendChild(document.createElement("main"));
      call(loading);
      return main.childElementCount;
    }""")
    assert shown == 1


def test_space_after_a_click_goes_on_b_only_blacks_and_the_mouse_turns_slides(visit, server):
    page = visit(server, "/present")
    expect(page.get_by_role("img", name="The gesture next")).to_be_visible()
    draw(page, SLIDES["next"][0])
    expect(number(page)).to_have_text("2 / 6")
    press(page, "Previous")
    page.keyboard.press(" ")
    expect(number(page)).to_have_text("2 / 6")
    page.keyboard.press("B")
    with Image.open(io.BytesIO(page.locator("#screen").screenshot())) as picture:
        assert picture.convert("L").crop((20, 20, picture.width - 20, picture.height - 2)).getextrema() == (0, 0)
    page.keyboard.press("b")
    expect(page.get_by_role("heading", name="Go back")).to_be_visible()
    arming(page).uncheck()
    draw(page, SLIDES["next"][0])
    expect(page.get_by_role("status", name="Last gesture")).to_contain_text("next (disarmed)")
