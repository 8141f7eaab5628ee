import functools
import itertools
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from spotting.design import Design
from spotting.formats.archive import write_archive
from tests.support.clock import TimelessServer
from tests.support.harness import chromium, launch_chromium
from tests.support.motion import CORNER, HEART, RIGHT, take, taught
from tests.support.sprite import film, save_webcam

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture
def server(shared_server):
    """With nothing saved. A test may stop it."""
    shared_server.wipe()
    return shared_server


@pytest.fixture
def mine(server):
    """With a vocabulary of that name, in which one take is of another gesture."""
    vocabulary = taught({"right": RIGHT, "corner": CORNER, "heart": HEART}, takes=3)
    vocabulary.gestures["heart"]["2"] = take(CORNER, seed=9)
    server.http().post(f"{server.origin}/api/imports?name=mine", data=write_archive(Design.of(vocabulary)))
    return server


@pytest.fixture(scope="session")
def _timeless_server(tmp_path_factory, desktop):
    with TimelessServer(tmp_path_factory.mktemp("data"), env=desktop.environment) as server:
        yield server


@pytest.fixture
def timeless_server(_timeless_server):
    """For tests whose gestures fire. Its keys go to `desktop`."""
    _timeless_server.wipe()
    return _timeless_server


@pytest.fixture(scope="session")
def launch(playwright):
    executable = chromium("chromium-headless-shell")  # which opens a page in about half the CPU time
    return functools.partial(launch_chromium, playwright, executable=executable)


@pytest.fixture(scope="session")
def shared_browser(launch):
    with launch() as browser:
        yield browser


@pytest.fixture
def visit(launch, shared_browser, tmp_path):
    """Opens a page of a server, with the sprite following `track` on the webcam. Script errors fail the test.

    Each visit has cookies and storage of its own. A fake webcam is an option of the browser, and so needs another.
    """
    errors = []
    numbers = itertools.count()

    def visit(server, path="/", track=None, webcam=None, arguments=(), script=None, **options):
        if track:
            webcam = save_webcam(tmp_path / f"webcam{next(numbers)}.mjpeg", film(track))
        browser = opened.enter_context(launch(webcam, arguments)) if webcam or arguments else shared_browser
        context = opened.enter_context(browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | options))
        context.on("weberror", lambda error: errors.append(error.error.message))
        context.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        if script:
            context.add_init_script(script)
        context.request.get(server.url)
        page = context.new_page()
        page.goto(server.origin + path)
        return page

    with ExitStack() as opened:
        yield visit
    assert errors == []
