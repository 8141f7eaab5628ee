"""What a user does on any page."""

import time

from playwright.sync_api import expect

from tests.support.motion import take
from tests.support.needs import ROOT, need

AHEAD_S = 5


def press(page, name, **options):
    page.get_by_role("button", name=name, exact=True, **options).click()


def draw(page, stroke, **manner):
    """Draw on the picture with the mouse. Events are dated ahead, so one that a busy machine delays is no pause."""
    picture = page.get_by_role("img", name="The hand and its trail")
    picture.scroll_into_view_if_needed()
    box, mouse, start = picture.bounding_box(), page.context.new_cdp_session(page), time.time()

    def send(kind, sample, buttons=1):
        place = {"x": box["x"] + sample.x * box["height"], "y": box["y"] + sample.y * box["height"]}
        event = {"type": kind, "button": "left", "buttons": buttons, "timestamp": start + AHEAD_S + sample.t}
        mouse.send("Input.dispatchMouseEvent", event | place | {"clickCount": int(kind != "mouseMoved")})

    for n, sample in enumerate(take(stroke, **{"speed": 0.8} | manner)):
        time.sleep(max(start + sample.t - time.time(), 0))
        send("mouseMoved" if n else "mousePressed", sample)
    send("mouseReleased", sample, buttons=0)
    mouse.detach()


def log(page):
    return page.get_by_role("log", name="Detections").locator("[data-gesture]")


def logged(page, count):
    """The first `count` detections, once there are that many."""
    expect(log(page).nth(count - 1)).to_be_attached(timeout=60_000)
    return [entry.get_attribute("data-gesture") for entry in log(page).all()[:count]]


def status(page):
    return page.get_by_role("status", name="Tracking")


def grey_of(page, name):
    return page.get_by_role("img", name=name).evaluate("page => page.getContext('2d').getImageData(9, 9, 1, 1).data[0]")


def serious_barriers(page):
    """What axe-core finds."""
    axe = ROOT / "node_modules/axe-core/axe.min.js"
    need(axe.exists(), "axe-core, from npm ci")
    page.evaluate(axe.read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run()")["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")]
