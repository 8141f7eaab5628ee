"""What a user does on any page."""

import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.motion import take
from tests.support.needs import ROOT, need
from tests.support.services import eventually

AHEAD_S = 5


def press(page, name, **options):
    page.get_by_role("button", name=name, exact=True, **options).click()


def go(page, name):
    page.locator("header").get_by_role("link", name=name).click()


def chosen(page):
    """The vocabulary."""
    return page.get_by_role("combobox", name="Vocabulary", exact=True).locator(":checked")


def choose(page, name):
    page.get_by_role("combobox", name="Vocabulary", exact=True).select_option(label=name)


def said(page):
    return page.get_by_role("status", name="Last change")


def arming(page):
    return page.get_by_role("switch", name="Actions")


def shows(page, gesture):
    expect(page.get_by_role("img", name=f"How to make {gesture}", exact=True)).to_be_attached()


def teach(page, gesture):
    page.get_by_label("Gesture name").fill(gesture)
    press(page, "Record")


def click_twice(button, ms=150):
    """At one place, whatever lies there by the second time."""
    button.scroll_into_view_if_needed()
    box, page = button.bounding_box(), button.page
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.click(*place)
    page.wait_for_timeout(ms)
    page.mouse.click(*place)


@contextmanager
def answers_held(page, path):
    """Until the block ends, the page hears nothing of its POST requests there. Gives the list of them."""
    held = []
    page.route(
        f"**/api{path}", lambda route: held.append(route) if route.request.method == "POST" else route.fallback()
    )
    yield held
    eventually(lambda: page.evaluate("fetch('/health').then(() => {})") or held)  # any later one has then come by too
    for route in held:
        route.continue_()


def tab_to(target, *keys):
    """Reach a control with Tab alone, and press keys there."""
    target.wait_for()
    for _ in range(150):
        target.page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            break
    expect(target).to_be_focused(timeout=1)
    for key in keys:
        target.page.keyboard.press(key)


def settled(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0, timeout=60_000)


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
