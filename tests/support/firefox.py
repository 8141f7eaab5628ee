"""Drives Firefox through WebDriver BiDi."""

import itertools
import json
from contextlib import closing, contextmanager

import websocket

from tests.support.needs import program
from tests.support.services import Service, free_port


class Firefox:
    def __init__(self, connection):
        self._connection, self._numbers = connection, itertools.count()
        self._call("session.new", capabilities={})
        self._context = self._call("browsingContext.getTree")["contexts"][0]["context"]

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def run(self, script):
        """Its value, if that is a number, a string or a truth."""
        answer = self._call("script.evaluate", expression=script, target={"context": self._context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def _call(self, method, **params):
        self._connection.send(json.dumps({"id": (number := next(self._numbers)), "method": method, "params": params}))
        while (answer := json.loads(self._connection.recv())).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def firefox(profile):
    port, options = free_port(), ["--headless", "--no-remote", "--profile", profile]
    with Service(port, program("firefox-esr", "firefox"), *options, "--remote-debugging-port", port):
        address = f"ws://127.0.0.1:{port}/session"
        with closing(websocket.create_connection(address, timeout=60, suppress_origin=True)) as connection:
            yield Firefox(connection)
