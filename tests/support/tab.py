"""A tab that can be hidden. Playwright keeps all its pages visible, so this speaks to Chromium directly."""

import json
from contextlib import closing, contextmanager

import requests
import websocket

from tests.support.harness import chromium, fake_camera
from tests.support.services import Service, eventually, free_port


class Tab:
    def __init__(self, address, connection):
        self._address, self._connection = address, connection

    def run(self, script):
        message = {"id": 1, "method": "Runtime.evaluate", "params": {"expression": script, "returnByValue": True}}
        self._connection.send(json.dumps(message))
        return json.loads(self._connection.recv()).get("result", {}).get("result", {}).get("value")

    def hide(self):
        requests.put(f"{self._address}/json/new?about:blank")
        eventually(lambda: self.run("document.hidden"))


@contextmanager
def tab_with_camera(url, webcam, profile, before_start=""):
    """The live page, with its camera started."""
    address = f"http://127.0.0.1:{(port := free_port())}"
    options = ["--headless", "--no-sandbox", "--disable-extensions", "--disable-gpu", f"--user-data-dir={profile}"]
    with Service(port, chromium(), *options, *fake_camera(webcam), f"--remote-debugging-port={port}", url):
        [page] = eventually(lambda: [t for t in requests.get(f"{address}/json/list").json() if t["type"] == "page"])
        with closing(websocket.create_connection(page["webSocketDebuggerUrl"], suppress_origin=True)) as connection:
            tab = Tab(address, connection)
            eventually(lambda: tab.run("document.querySelectorAll('.nearness li').length"))
            tab.run(f"{before_start}; document.querySelector('[name=start]').click()")
            yield tab
