import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.harness import launch_chromium
from tests.support.sprite import film, save_webcam

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture
def visit(playwright, tmp_path):
    """Opens a page of a server, with the sprite following `track` on the webcam. Script errors fail the test."""
    browsers, errors = [], []

    def visit(server, path="/", track=None, webcam=None, arguments=(), script=None, **options):
        webcam = save_webcam(tmp_path / f"webcam{len(browsers)}.mjpeg", film(track)) if track else webcam
        browsers.append(launch_chromium(playwright, webcam, arguments))
        context = browsers[-1].new_context(**{"viewport": {"width": 1280, "height": 900}} | options)
        context.on("weberror", lambda error: errors.append(error.error.message))
        context.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        if script:
            context.add_init_script(script)
        context.request.get(server.url)
        page = context.new_page()
        page.goto(server.origin + path)
        return page

    yield visit
    for browser in browsers:
        browser.close()
    assert errors == []
