import functools
import os

import cv2
import pytest
from hypothesis import settings

from tests.support.harness import Server
from tests.support.rig import Rig
from tests.support.services import Desktop, OscListener, Postgres
from webapp.actions.desktop import current as current_desktop
from webapp.app import create_app
from webapp.config import Config
from webapp.context import services
from webapp.serving.server import compile_all

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")
cv2.setNumThreads(1)  # the other core has tests of its own


def pytest_sessionstart(session):
    """Compile once, before any test. The tests expect a server that spots at once."""
    if not hasattr(session.config, "workerinput"):
        compile_all()


def in_real_time(test):
    """Browser tests play video as it comes."""
    return test.path.parent.name == "browser"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process begins with all the browser tests, and then helps with the other files."""
    items.sort(key=lambda item: not in_real_time(item))
    for item in items:
        item.add_marker(pytest.mark.xdist_group("real time" if in_real_time(item) else item.path.stem))


@pytest.fixture(autouse=True)
def priority(request):
    """The other process gives way to the one that runs in real time."""
    if not in_real_time(request.node) and hasattr(os, "nice"):
        os.nice(max(10 - os.nice(0), 0))


@pytest.fixture
def database_url():
    """Tests of storage replace this with `either_database`."""


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def either_database(request):
    return request.getfixturevalue("postgres").new_database() if request.param == "PostgreSQL" else None


@pytest.fixture
def app(tmp_path, database_url):
    app = create_app(Config(tmp_path / "data", database_url))
    yield app
    services(app).database.engine.dispose()


@pytest.fixture
def client(app):
    """A test client that has opened the printed address."""
    client = app.test_client()
    client.get("/", query_string={"token": services(app).owner.token})
    return client


@pytest.fixture
def rig(app, client):
    """Makes a `Rig`."""
    return functools.partial(Rig, app, client)


@pytest.fixture(scope="session")
def desktop():
    with Desktop() as desktop:
        yield desktop


@pytest.fixture
def on_desktop(desktop, monkeypatch):
    """This process's keys and mouse go to it."""
    for name in ("DISPLAY", "XDG_SESSION_TYPE", "WAYLAND_DISPLAY"):
        monkeypatch.setenv(name, desktop.environment[name])
    return desktop


@pytest.fixture(autouse=True)
def _no_desktop_yet():
    current_desktop.cache_clear()


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data") as server:
        yield server


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """For tests that change nothing, or only vocabularies with names of their own."""
    with Server(tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture
def osc():
    listener = OscListener()
    with listener.socket:
        yield listener


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as postgres:
        yield postgres
