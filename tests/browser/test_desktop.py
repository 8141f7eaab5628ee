"""Gestures work a real browser, through the mouse of a real X server; and reach a page of someone's own."""

import itertools
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from playwright.sync_api import expect

from spotting.synthetic.acting import Cue, acted
from spotting.synthetic.hand import OPEN
from spotting.vocabulary.starters.hands import OK, POSES
from tests.browser.test_actions import begin, firing
from tests.support.camera import BY_HAND, show
from tests.support.glove import Camera
from tests.support.hands import FILMED_THUMBS_UP, filmed, frames_of, pose
from tests.support.harness import chromium
from tests.support.services import eventually
from tests.support.sprite import jpeg
from tests.support.user import press, settled
from webapp.accounts.owner import PROOF_HEADER
from webapp.live.steering import PIXELS

TARGET = 40  # pixels
NOISE = itertools.cycle(
    [
        np.random.default_rng(n).normal(light, 5, (480, 640, 3)).astype(np.int16)
        for n, light in enumerate([0, 7, -3, 4, -6])
    ]
)
WATCH_MOUSE = """<body style="margin: 0; height: 9000px"><script>
  const clicks = [];
  let at;
  addEventListener("mousemove", ({ x, y }) => (at = [x, y]));
  addEventListener("click", ({ x, y }) => clicks.push([x, y]));
</script>"""


@pytest.fixture
def screen(playwright, desktop):
    """A browser's page that fills the desktop, with the pointer over it."""
    options = ["--disable-gpu", "--window-position=0,0", "--window-size=1280,800"]
    browser = playwright.chromium.launch(
        executable_path=chromium(), headless=False, env=desktop.environment, args=options
    )
    page = browser.new_page(no_viewport=True)
    page.set_content(WATCH_MOUSE)

    def sees_pointer():
        with desktop.mouse() as mouse:
            mouse.nudge()
            return page.evaluate("at")

    eventually(sees_pointer)
    yield page
    browser.close()


def noisy(frames):
    """As a poor camera gives them, in flickering light. So the tracker jitters, and a still hand isn't frozen."""
    for frame in frames:
        yield (frame + next(NOISE)).clip(0, 255).astype(np.uint8)


def test_scroll_and_read_scrolls_a_page_down_and_back_with_nothing_taught(visit, timeless_server, screen):
    page = visit(timeless_server, f"/actions?token={timeless_server.token}", script=BY_HAND)
    for step in ["Scroll and read", "Allow the mouse", "Turn the camera on", "Arm them"]:
        page.get_by_role("button", name=step).press("Enter")
        settled(page)
    expect(firing(page)).to_contain_text("Gestures fire now. Leave the pointer over what you read.")
    show(noisy(frames_of(pose(POSES["thumbs_down"][0], 0.1))), page)
    screen.wait_for_function("scrollY > 300")
    show(noisy(frames_of(pose(FILMED_THUMBS_UP, 0.8))), page)
    screen.wait_for_function("scrollY === 0")
    show(noisy(frames_of([Cue(0, OK, 0, 0.5), Cue(0.8, OK, 0, -0.6)])), page)
    screen.wait_for_function("scrollY > 300")


class Hand:
    """The model hand, before a camera whose frames go to the real tracker."""

    def __init__(self, socket):
        self._socket, self._t, self._place = socket, 0, 0j

    def go(self, *steps):
        """Each is its seconds, a posture, and how far the hand moves, in palm lengths."""
        cues = [Cue(0, OPEN, self._place.real, self._place.imag)]
        for seconds, posture, way in steps:
            self._place += way
            cues.append(Cue(seconds, posture, self._place.real, self._place.imag))
        for frame in noisy(filmed(acted(cues))):
            self._t += 1
            self._socket.call("frame", {"t": self._t / 30, "jpeg": jpeg(frame), "may_fire": True})


def test_the_air_mouse_clicks_small_targets_and_a_still_hand_hardly_moves_it(timeless_server, screen):
    api = timeless_server.api()
    api.http.headers[PROOF_HEADER] = timeless_server.token
    api("POST", "/ready-made", name="mouse")
    for switch in ("/mouse", "/arming"):
        api("PUT", switch, on=True)

    def pointer():
        return complex(*screen.evaluate("at"))

    with timeless_server.socket() as socket:
        socket.call("open", {"vocabulary": "1", "proof": timeless_server.token})
        hand = Hand(socket)
        hand.go((1.2, OPEN, 0))
        still = [hand.go((0.1, OPEN, 0)) or pointer() for _ in range(20)]
        targets = [complex(*place) for place in np.random.default_rng(1).uniform([150, 80], [1130, 520], (10, 2))]
        for target in targets:
            for seconds in (0.4, 0.15, 0.1):  # a reach, and two corrections
                hand.go((seconds, OPEN, (target - pointer()) / PIXELS), (0.2, OPEN, 0))
            hand.go((0.14, OK, 0.1j), (0.1, OK, 0), (0.14, OPEN, -0.1j), (0.3, OPEN, 0))
    clicks = [complex(*place) for place in screen.evaluate("clicks")]
    hits = [any(max(abs((c - t).real), abs((c - t).imag)) < TARGET / 2 for c in clicks) for t in targets]
    wander = max(abs(a - b) for a in still for b in still)
    print(f"{sum(hits)} hits of {len(clicks)} clicks; a still hand's pointer wanders by {wander:.1f} px")
    assert (sum(hits) >= 9, len(clicks) <= 10, wander < 3) == (True, True, True)


@contextmanager
def served(folder):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}/"
        server.shutdown()


def test_the_snippets_work_as_printed_until_the_token_is_revoked(visit, timeless_server, tmp_path):
    page = visit(timeless_server, "/actions", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_label("Name of the program").fill("sketch")
    press(page, "Make a token")
    snippets = {}
    for language in ("JavaScript", "Python"):
        press(group := page.get_by_role("group", name=language), "Copy")
        expect(group).to_contain_text("Copied")
        snippets[language] = page.evaluate("navigator.clipboard.readText()")
        assert (snippets[language], snippets[language].count("\n")) == (group.locator("pre").inner_text(), 4)
    (tmp_path / "index.html").write_text(f"<script>{snippets['JavaScript']}</script>")
    api = timeless_server.api()
    api("PUT", "/arming", on=True)
    with served(tmp_path) as address, timeless_server.socket() as socket:
        program = subprocess.Popen([sys.executable, "-c", snippets["Python"]], stdout=subprocess.PIPE, text=True)
        own = page.context.new_page()
        own.goto(address)
        eventually(lambda: api.http.get(f"{timeless_server.origin}/health").json()["sockets"] == 4)
        camera = Camera(socket, "slides")
        camera.draw("next", "last")
        own.wait_for_function("document.documentElement.innerText.trim() === 'next last'")
        press(page, "Revoke")
        own.wait_for_function("events.readyState === EventSource.CLOSED")
        camera.draw("quit")
        assert own.evaluate("document.documentElement.innerText").split() == ["next", "last"]
    printed = program.communicate(timeout=30)[0].splitlines()
    assert [line.split("'")[3] for line in printed] == ["next", "last", "This token has been revoked."]
    again = subprocess.run(program.args, capture_output=True, text=True)
    assert ("has been revoked" in again.stdout, again.stderr) == (True, "")


def test_a_program_is_bound_after_a_sequence_and_an_imported_one_is_shown_whole_before_it_runs(visit, server):
    page = visit(server, f"/actions?vocabulary=slides&token={server.token}")
    begin(page, "next", "program", Command="echo a | wc")
    press(page, "Bind")
    expect(page.get_by_role("alert")).to_contain_text("no shell")
    page.get_by_label("Command").fill("""echo "it's <b>on</b>" ''""")
    for gesture in ["quit", "first", "last"]:
        page.get_by_label("Add an earlier gesture").select_option(gesture)
    press(page, "Remove quit")
    press(page, "Bind")
    binding = page.get_by_role("listitem", name="next runs")
    expect(binding).to_contain_text("only after “first”, then “last”")
    press(page, "Allow programs")
    press(binding, "Edit")
    press(page, "Save")
    press(binding, "Try it")
    expect(binding.locator("pre")).to_have_text("Exit status 0.\nit's <b>on</b>")

    http = server.http()
    export = http.get(f"{server.origin}/api/vocabularies/1/export").content
    http.post(f"{server.origin}/api/imports?name=theirs", data=export)
    page.goto(f"{server.origin}/actions?vocabulary=theirs")
    for control in (binding.get_by_role("button", name="Try it"), binding.get_by_label("On", exact=True)):
        control.press("Space")
        expect(binding.get_by_role("group").locator("code")).to_have_text(["echo", "it's <b>on</b>", ""])
        [imported] = server.api()("GET", "/vocabularies/2/actions")
        assert (imported["enabled"], imported["tried_at"]) == (False, None)
    press(binding, "I trust it: switch it on")
    expect(binding.get_by_label("On", exact=True)).to_be_checked()
