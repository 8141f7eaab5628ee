"""Makes the manual's pictures from the real pages. On the camera is our model hand.

uv run --group test docs/pictures.py
"""

import base64
import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from spotting.synthetic.acting import Cue, acted, drawing
from spotting.synthetic.hand import OPEN, POINTING, Turn
from spotting.synthetic.strokes import curve
from spotting.vocabulary.starters.hands import POSES
from spotting.vocabulary.starters.strokes import SWIPES
from tests.support.hands import filmed
from tests.support.harness import Server, launch_chromium
from tests.support.motion import GRAFFITI, Script
from tests.support.sprite import save_webcam
from tests.support.user import draw, logged, press

HERE = Path(__file__).parent
FPS = 10
PALM_PX = 80


def performance():
    """Frames of a pose, a flick and a stroke."""
    ready = OPEN._replace(turn=Turn(-25, 10))
    flicked = OPEN._replace(turn=Turn(45, 10))
    places = [(POSES["peace"][1], 0.6, 1), (ready, 0.2, 1), (flicked, 1.1, 1), (POINTING, 0.8, -0.6)]
    times = [(0, 1.7), (0.7, 1), (0.33, 1.1), (1.1, 0.7)]  # to get there, and to stay
    hand = acted([Cue(seconds, *place) for place, both in zip(places, times, strict=True) for seconds in both])
    ring = curve(SWIPES["circle_cw"][0]) * 0.38
    circle = Script(jitter=0).rest(0.1, hand.xy[-1]).along(ring - ring[0] + hand.xy[-1], 0.8).rest(2.5)
    return [*filmed(hand, PALM_PX), *filmed(drawing(circle.track, POINTING), PALM_PX)]


def animation(page):
    frames = {}
    screencast = page.context.new_cdp_session(page)

    def keep(frame):
        frames[int(frame["metadata"]["timestamp"] * FPS)] = base64.b64decode(frame["data"])
        screencast.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    press(page, "Close the steps")
    press(page, "Start camera")
    page.get_by_text("Following your hand").wait_for()
    screencast.on("Page.screencastFrame", keep)
    screencast.send("Page.startScreencast", {"format": "jpeg", "quality": 92, "maxWidth": 1000, "everyNthFrame": 3})
    assert logged(page, 3) == ["peace", "swipe_right", "circle"]
    page.wait_for_timeout(1300)
    screencast.send("Page.stopScreencast")
    press(page, "Stop")
    ticks = sorted(frames)
    first, *rest = (Image.open(io.BytesIO(frames[tick])) for tick in ticks)
    durations = [1000 * (b - a) // FPS for a, b in zip(ticks, [*ticks[1:], ticks[-1] + FPS], strict=True)]
    first.save(HERE / "live.webp", save_all=True, append_images=rest, duration=durations, quality=65)


def inspector(page):
    page.get_by_label("Compare two methods").check()
    for digit in "58":
        draw(page, GRAFFITI[digit], height=0.4, speed=0.6)
        page.wait_for_timeout(700)
    press(page, "Pause")
    page.wait_for_timeout(1500)
    Image.open(io.BytesIO(page.locator(".lanes").screenshot())).save(HERE / "inspector.webp", quality=80)


def main():
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as server, sync_playwright() as playwright:
        webcam = save_webcam(Path(data, "webcam.mjpeg"), performance())
        page = launch_chromium(playwright, webcam).new_page(viewport={"width": 1280, "height": 800})
        page.request.get(server.url)
        for path, picture in [("/", animation), ("/inspect?vocabulary=digits", inspector)]:
            page.goto(server.origin + path)
            page.wait_for_timeout(3000)
            picture(page)


if __name__ == "__main__":
    main()
