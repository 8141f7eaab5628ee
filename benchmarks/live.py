"""Frames handled a second, and lag from capture to overlay, as the page itself measures them.

The browser and the server share this machine. One run slows the server on purpose.
"""

import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import requests
from playwright.sync_api import sync_playwright

from tests.support.harness import HANDSPOT, Server, launch_chromium
from tests.support.motion import GRAFFITI, Script
from tests.support.sprite import Photograph, film, save_webcam
from tests.support.tab import tab_with_camera

SECONDS = 30
SLOWED = """
import time
from webapp import cli
from webapp.live.stream import Stream
picture = Stream.process_jpeg
Stream.process_jpeg = lambda *arguments: time.sleep(0.1) or picture(*arguments)
cli.main()
"""
RUNS = {
    "live page": ("/", HANDSPOT),
    "inspector, ten tables": ("/inspect?vocabulary=digits", HANDSPOT),
    "server slowed by 100 ms": ("/", [sys.executable, "-c", SLOWED]),
}


def readings(page):
    page.get_by_role("button", name="Start camera").click()
    page.wait_for_timeout(3000)
    for _ in range(2 * SECONDS):
        page.wait_for_timeout(500)
        yield [int(number) for number in re.findall(r"\d+", page.locator(".rate").text_content())]


def main():
    script = Script()
    for digit in "3258":
        script.draw(GRAFFITI[digit], centre=(0.9, 0.35))
    script.draw(GRAFFITI["3"], centre=(0.9, 0.35), after=0)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        loop = script.track.between(0, script.labels[-1].start)
        webcam = save_webcam(Path(scratch, "webcam.mjpeg"), film(loop, Photograph()))
        for title, (path, command) in RUNS.items():
            with (
                Server(Path(scratch), command=command) as server,
                launch_chromium(playwright, webcam) as browser,
            ):
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.goto(server.url)
                page.goto(server.origin + path)
                fps, lag = np.array(list(readings(page))).T
            thirds = ", ".join(f"{np.median(third):.0f}" for third in np.array_split(lag, 3))
            print(f"{title}: {fps.mean():.1f} frames/s, median lag {np.median(lag):.0f} ms (by thirds: {thirds})")
        with Server(Path(scratch)) as server, tab_with_camera(server.url, webcam, Path(scratch, "profile")) as tab:
            tab.hide()
            time.sleep(3)
            before = requests.get(f"{server.origin}/health").json()["frames"]
            time.sleep(SECONDS)
            after = requests.get(f"{server.origin}/health").json()["frames"]
            print(f"hidden tab: {(after - before) / SECONDS:.1f} frames/s")


if __name__ == "__main__":
    main()
