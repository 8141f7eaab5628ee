"""Firefox itself; and in Chromium, what Safari, an iPhone or an older browser lacks."""

import base64
import json

import pytest
from playwright.sync_api import expect

from tests.support.firefox import firefox
from tests.support.harness import FAKE_CAMERA
from tests.support.motion import GRAFFITI, Script
from tests.support.services import eventually
from tests.support.sprite import film, jpeg
from tests.support.user import grey_of, press, status

CANVAS_CAMERA = """async (frames) => {
  const decode = (frame) => createImageBitmap(new Blob([Uint8Array.from(atob(frame), (c) => c.charCodeAt(0))]));
  const pictures = await Promise.all(frames.map(decode));
  const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
  const now = () => pictures[Math.floor(performance.now() * 0.03) % frames.length];
  const paint = () => canvas.getContext("2d").drawImage(now(), 0, 0);
  paint();
  setInterval(paint, 33);
  navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
}"""


def test_the_live_page_spots_from_a_camera_in_firefox(server, tmp_path):
    script = Script().away(0.8)
    for digit in "32":
        script.draw(GRAFFITI[digit], centre=(0.9, 0.35), before=0.5).away(0.6)
    frames = [base64.b64encode(jpeg(frame)).decode() for frame in film(script.track)]
    with firefox(tmp_path) as page:
        page.goto(f"{server.url}&vocabulary=digits")
        eventually(lambda: page.run("document.querySelectorAll('.nearness li').length"))
        page.run(f"({CANVAS_CAMERA})({json.dumps(frames)})")
        page.run("document.querySelector('[name=start]').click()")
        spotted = "[...document.querySelectorAll('#log [data-gesture]')].map((entry) => entry.dataset.gesture).join('')"
        eventually(lambda: "323" in page.run(spotted) or "232" in page.run(spotted), 60)
        assert page.run("document.querySelectorAll('[role=alert]').length") == 0
        assert page.run("document.querySelector('#old-browser').hidden")


SLOW_PICTURES = """
delete window.MediaStreamTrackProcessor;
const take = createImageBitmap;
Object.assign(window, { taken: 0, underWay: 0, most: 0 });
window.createImageBitmap = async (source) => {
  most = Math.max(most, ++underWay);
  await new Promise((resolve) => setTimeout(resolve, 150));
  [underWay, taken] = [underWay - 1, taken + 1];
  return take(source);
};
"""


def test_pictures_that_take_longer_than_a_tick_do_not_pile_up(visit, server):
    page = visit(server, arguments=FAKE_CAMERA, script=SLOW_PICTURES)
    press(page, "Start camera")
    eventually(lambda: page.evaluate("taken") > 6)
    assert page.evaluate("most") == 1


def test_an_older_browser_is_told_so(visit, server):
    page = visit(server, script="delete HTMLVideoElement.prototype.requestVideoFrameCallback")
    expect(page.get_by_text("too old for handspot")).to_be_visible()


def test_without_full_screen_the_slides_fill_the_window(visit, server):
    script = "Object.defineProperty(document, 'fullscreenEnabled', {}); delete Element.prototype.requestFullscreen"
    page = visit(server, "/present", script=script, viewport={"width": 844, "height": 390})
    press(page, "Full screen")
    assert page.locator("#screen").bounding_box() == {"x": 0, "y": 0, "width": 844, "height": 390}
    page.locator(".slide").click()
    expect(page.get_by_role("status", name="Slide")).to_have_text("2 / 6")
    press(page, "Leave full screen")
    assert page.locator("#screen").bounding_box()["y"] != 0


FADE = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 100 50]/Contents 4 0 R
  /Resources<</ExtGState<</Faded<</SMask<</S/Luminosity/G 5 0 R>>>>>>>>>> endobj
4 0 obj <</Length 25>> stream
/Faded gs 0 0 100 50 re f
endstream endobj
5 0 obj <</Subtype/Form/BBox[0 0 100 50]/Group<</S/Transparency/CS/DeviceGray>>/Length 21>> stream
0.5 g 0 0 100 50 re f
endstream endobj
trailer <</Root 1 0 R>>
"""
NO_FILTERS = (
    "for (const pen of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) delete pen.prototype.filter"
)


def test_a_pdf_fades_without_the_canvas_filters_that_webkit_lacks(visit, server):
    page = visit(server, "/present", script=NO_FILTERS)
    page.get_by_label("Open a PDF").set_input_files({"name": "a.pdf", "mimeType": "application/pdf", "buffer": FADE})
    assert grey_of(page, "Page 1") == pytest.approx(128, abs=3)


def test_a_refused_websocket_is_told_from_a_server_that_is_gone(visit, server):
    page = visit(server, "/health")

    def without_websockets(route):
        refusing = "self.WebSocket = class extends WebSocket { constructor(url) { super(url.replace('.io/', '/')) } };"
        route.fulfill(content_type="text/javascript", body=refusing + route.fetch().text())

    page.context.route("**/socket.io.esm.min.js", without_websockets)
    page.goto(server.origin)
    expect(status(page)).to_contain_text("certificate")


@pytest.mark.parametrize(
    "error",
    [
        "{ name: 'NotAllowedError', message: 'Permission denied by system' }",
        "{ name: 'NotFoundError' }",
        "{ name: 'OverconstrainedError' }",
    ],
    ids=["Chromium's words", "Firefox's", "WebKit's"],
)
def test_a_camera_that_the_system_blocks_leads_to_its_settings(visit, server, error):
    script = f"if (isSecureContext) MediaDevices.prototype.getUserMedia = () => Promise.reject({error})"
    page = visit(server, script=script)
    press(page, "Start camera")
    expect(status(page)).to_contain_text("Privacy & Security")
