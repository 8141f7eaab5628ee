"""Runs the real command, server and browser."""

import re
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import requests
import socketio

from spotting import Detection
from spotting.formats.track_csv import format_track
from tests.support.needs import program
from webapp.accounts import people
from webapp.live.firing import Firing, Sighting, Source
from webapp.live.interfaces import Person
from webapp.storage.database import Database
from webapp.storage.user_data import OWNER

HANDSPOT = [sys.executable, "-c", "from webapp.cli import main; main()"]
PASSWORD = "correct horse"
FAKE_CAMERA = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]


def handspot(*arguments, **options):
    return subprocess.run(
        [*HANDSPOT, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=300, **options
    )


def add_users(data, *names, url=None):
    database = Database(data, url)
    with database.writing() as session:
        for name in names:
            people.add(session, name, people.hash_password(PASSWORD))
    database.engine.dispose()


def csrf_token(page):
    return re.search(r'name="csrf-token" content="(.*?)"', page)[1]


def save_track(file, track):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(format_track(track))
    return file


def save_folder(folder, vocabulary):
    for gesture, name, take in vocabulary.takes():
        save_track(folder / gesture / f"{name}.csv", take)
    return folder


class Server:
    def __init__(self, data, *arguments, command=HANDSPOT, **options):
        self.data, self.port, self._options = data, 0, options
        self._command = [*command, "--no-browser", "--data", str(data), *map(str, arguments)]
        self.start()

    def start(self):
        command = [*self._command, "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **self._options)
        self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http"), "the server didn't start"
        address = urlsplit(self.url)
        self.token = address.query.removeprefix("token=")
        self.port, self.origin = address.port, f"{address.scheme}://{address.netloc}"

    def stop(self):
        self.process.terminate()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def wipe(self):
        """Makes it as good as new, which is much quicker than starting another."""
        if self.process.poll() is not None:
            self.start()
        api = self.api()
        for entry in api("GET", "/vocabularies"):
            if not entry["starter"]:
                api("PATCH", f"/vocabularies/{entry['key']}", deleted=True)
        api("DELETE", "/deleted")
        for kind in ["cameras", "recordings", "tokens", "brokers"]:
            for one in api("GET", f"/{kind}"):
                api("DELETE", f"/{kind}/{one['id']}")
        for switch in ["/arming", "/keys", "/mouse", "/programs"]:
            api("PUT", switch, on=False)
        api("PATCH", "/osc-feed", on=False, hands=False)
        with closing(sqlite3.connect(self.data / "handspot.sqlite")) as database, database:
            database.execute("DELETE FROM sqlite_sequence")  # so that ids begin at 1 again

    def http(self):
        session = requests.Session()
        session.get(self.url).raise_for_status()
        return session

    def sign_in(self, name, password=PASSWORD, http=None, origin=None):
        """A session that has filled in the form, and sends the CSRF token as the pages do."""
        http, origin = http or requests.Session(), origin or self.origin
        form = {"name": name, "password": password, "csrf_token": csrf_token(http.get(origin).text)}
        page = http.post(f"{origin}/sign-in", form)
        page.raise_for_status()
        http.headers["X-CSRFToken"] = csrf_token(page.text)
        return http

    def download(self, http):
        """Everything of a user who has signed in."""
        answer = http.post(f"{self.origin}/account/data.zip", {"own_password": PASSWORD})
        answer.raise_for_status()
        return answer.content

    def api(self, http=None):
        """A function that calls the API, and insists on success."""

        def call(verb, path, /, **body):
            answer = call.http.request(verb, f"{self.origin}/api{path}", json=body or None)
            assert answer.ok, answer.text
            return answer.json()

        call.http = http or self.http()
        return call

    @contextmanager
    def socket(self, http=None):
        client = socketio.Client(http_session=http or self.http(), reconnection=False)
        client.connect(self.origin, transports=["websocket"])
        try:
            yield client
        finally:
            client.disconnect()


def chromium(*preferred):
    return program(*preferred, "chromium", "chromium-browser", "google-chrome")


def fake_camera(file):
    """Options with which the camera is allowed, and plays the file."""
    return [*FAKE_CAMERA, f"--use-file-for-fake-video-capture={file}"]


def launch_chromium(playwright, webcam=None, arguments=(), executable=None):
    arguments = ["--disable-gpu", *arguments, *(fake_camera(webcam) if webcam else [])]
    return playwright.chromium.launch(executable_path=executable or chromium(), args=arguments)


def firing_of(gesture, camera="a camera", seen_at=0.0, stopped=None):
    """Of the owner's first vocabulary. Its score is its time."""
    found = Detection(gesture, seen_at, seen_at, seen_at, score=seen_at, hand=1, side="left")
    source = Source(OWNER, "1", camera, stopped or threading.Event())
    return Firing(source, Person(camera, 1), seen_at, (Sighting(found),))
