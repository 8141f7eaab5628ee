import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from spotting.errors import InputError
from webapp.actions import parse_action
from webapp.actions.errors import ActionError
from webapp.actions.event import Event
from webapp.app import create_app
from webapp.config import Config
from webapp.context import services

EVENT = Event("next", "mine", 0.9, 5)


@pytest.fixture
def hook():
    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.calls.append((self.path, self.headers["Authorization"], body))
            self.send_response_only(307 if self.path == "/moved" else 204)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.calls, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def webhook(url, **fields):
    return parse_action({"kind": "webhook", "url": url, **fields})


def test_the_event_is_posted_once(hook):
    webhook(f"{hook.url}/küche an?x=1", password="sesame").send(EVENT, lambda: None)
    event = {"gesture": "next", "vocabulary": "mine", "score": 0.9, "time": 5, "hand": 0, "side": None}
    assert hook.calls == [("/k%C3%BCche%20an?x=1", "Bearer sesame", event)]


def test_a_name_in_the_address_is_filled_in_and_stays_one_part_of_it(hook):
    webhook(hook.url + "/on/{gesture}?of={vocabulary}").send(Event("up/down?", "a&b", 0.9, 5), lambda: None)
    assert [path for path, *_ in hook.calls] == ["/on/up%2Fdown%3F?of=a%26b"]


def test_nothing_is_posted_that_is_no_longer_wanted_and_no_redirect_is_followed(hook):
    def too_late():
        raise ActionError("too late")

    with pytest.raises(ActionError, match="too late"):
        webhook(hook.url).send(EVENT, too_late)
    with pytest.raises(ActionError, match="307"):
        webhook(f"{hook.url}/moved").send(EVENT, lambda: None)
    assert [path for path, *_ in hook.calls] == ["/moved"]


@pytest.mark.parametrize(
    "url", ["", "hub/x", "ftp://hub", "http://a:b@hub/", "http://hub:x/", "http://:80", "http://hub\\x"]
)
def test_what_is_no_plain_url_is_refused(url):
    with pytest.raises(InputError, match="such as"):
        webhook(url)


def test_with_accounts_it_goes_only_where_allowed(tmp_path):
    dispatcher = services(create_app(Config(tmp_path, accounts=True, allowed=("hub:443",)))).dispatcher
    refusals = [
        dispatcher.sender.refusal(webhook(url), None) for url in ["https://HUB/x", "http://hub/x", "https://hub.net"]
    ]
    assert [refusal is None for refusal in refusals] == [True, False, False]


def test_an_export_has_neither_its_path_nor_its_token():
    action = webhook("https://hub/sesame?sesame", password="sesame")
    assert (action.url, action.password) == ("https://hub/sesame?sesame", "sesame")
    assert action.shareable()["url"] == "https://hub/"
    assert "sesame" not in json.dumps(action.shareable())
