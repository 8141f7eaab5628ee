"""Makes the manual's pictures from the real pages, by drawing on them with the mouse.

uv run docs/pictures.py
"""

import base64
import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.harness import Server, launch_chromium
from tests.support.motion import GRAFFITI
from tests.support.user import draw, press

HERE = Path(__file__).parent
FPS = 12


def animation(page):
    frames, screencast = {}, page.context.new_cdp_session(page)

    def keep(frame):
        frames[int(frame["metadata"]["timestamp"] * FPS)] = base64.b64decode(frame["data"])
        screencast.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    screencast.on("Page.screencastFrame", keep)
    screencast.send("Page.startScreencast", {"format": "jpeg", "quality": 92, "maxWidth": 900})
    for digit, x in zip("385", (0.4, 0.68, 0.95), strict=True):
        draw(page, GRAFFITI[digit], height=0.45, centre=(x, 0.58), speed=0.7)
        page.wait_for_timeout(900)
    screencast.send("Page.stopScreencast")
    ticks = sorted(frames)
    first, *rest = (Image.open(io.BytesIO(frames[tick])) for tick in ticks)
    durations = [1000 * (b - a) // FPS for a, b in zip(ticks, [*ticks[1:], ticks[-1] + FPS], strict=True)]
    first.save(HERE / "live.webp", save_all=True, append_images=rest, duration=durations, quality=70)


def inspector(page):
    page.get_by_label("Compare").check()
    for digit in "58":
        draw(page, GRAFFITI[digit], height=0.4, speed=0.6)
        page.wait_for_timeout(700)
    press(page, "Pause")
    page.wait_for_timeout(1500)
    Image.open(io.BytesIO(page.locator(".lanes").screenshot())).save(HERE / "inspector.webp", quality=80)


def main():
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1200, "height": 800})
        page.request.get(server.url)
        for path, picture in [("/", animation), ("/inspect", inspector)]:
            page.goto(server.origin + path)
            page.wait_for_timeout(1000)
            picture(page)


if __name__ == "__main__":
    main()
