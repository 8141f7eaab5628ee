"""What all pages share: the camera, the vocabulary, the header, and working for everyone."""

import os

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.harness import FAKE_CAMERA, Server
from tests.support.motion import HEART
from tests.support.services import eventually
from tests.support.user import choose, chosen, draw, go, press, said, serious_barriers, settled, shows, status, teach

PAGES = ["Studio", "Actions", "Present", "Inspect", "Evaluate", "Live"]
TRACK = "document.querySelector('video').srcObject?.getTracks()[0]"


def test_the_camera_stays_on_from_page_to_page_until_stop(visit, server):
    page = visit(server, arguments=FAKE_CAMERA)
    press(page, "Start camera")
    expect(status(page)).to_contain_text("No hand in view")
    first = page.evaluate(f"{TRACK}.id")
    for name in PAGES:
        go(page, name)
        expect(page).to_have_title(f"{name} · handspot")
        expect(page.locator("video")).to_have_js_property("paused", False)
        assert page.evaluate(f"{TRACK}.readyState + {TRACK}.id") == f"live{first}"
    page.go_back()
    expect(page).to_have_title("Evaluate · handspot")
    page.reload()
    expect(status(page)).to_contain_text("No hand in view")
    press(page, "Stop")
    page.reload()
    settled(page)
    expect(page.get_by_role("button", name="Start camera")).to_be_visible()
    expect(status(page)).to_be_empty()


def test_the_vocabulary_is_remembered_and_the_address_beats_it(visit, server):
    page = visit(server)
    choose(page, "digits")
    go(page, "Present")
    expect(chosen(page)).to_have_text("slides")
    press(page, "Swipes")
    go(page, "Studio")
    expect(chosen(page)).to_have_text("digits")
    other = page.context.new_page()
    for path, name in [("actions", "digits"), ("present", "swipes"), ("?vocabulary=poses", "poses"), ("", "poses")]:
        other.goto(f"{server.origin}/{path}")
        expect(chosen(other)).to_have_text(name)
    page.reload()
    expect(chosen(page)).to_have_text("digits")


def test_a_starter_is_copied_once_and_says_so(visit, server):
    page = visit(server, "/?vocabulary=slides")
    for value in ["0.2", "0.4"]:
        choose(page, "slides")
        shows(page, "next")
        page.get_by_label("Sensitivity").fill(value)
        expect(chosen(page)).to_have_text("my slides")
        settled(page)
        expect(said(page)).to_contain_text("your changes go into your copy, “my slides”")
    [copy] = [entry for entry in server.api()("GET", "/vocabularies") if not entry["starter"]]
    assert server.api()("GET", f"/vocabularies/{copy['key']}")["setup"]["sensitivity"] == 0.4


def test_a_phone_has_one_row_of_header_and_nothing_too_wide(visit, mine):
    page = visit(mine, "/?vocabulary=mine", viewport={"width": 390, "height": 844})
    for name in PAGES:
        if name not in ("Live", "Studio", "Actions"):
            press(page, "More pages and switches")
        go(page, name)
        expect(chosen(page)).to_have_text("slides" if name == "Present" else "mine")
        assert page.locator("header").bounding_box()["height"] <= 72
        assert page.evaluate("document.documentElement.scrollWidth") == 390, name


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_any_page(visit, mine, theme):
    mine.api()("POST", "/vocabularies/1/actions", gesture="heart", action={"kind": "osc"})
    page = visit(mine, "/?vocabulary=mine", color_scheme=theme)
    shows(page, "heart")
    draw(page, HEART)
    press(page, "Settings")
    opening = {"Live": "The motion heart", "Studio": "Take 2", "Actions": "Add an action to right"}
    for name in ["Live", *PAGES[:-1]]:
        go(page, name)
        if name in opening:
            page.get_by_role("button", name=opening[name]).last.click()
        page.wait_for_load_state("networkidle")
        settled(page)
        assert serious_barriers(page) == [], name
    with page.expect_popup() as opened:
        go(page, "Present")
        press(page, "Presenter's window")
    expect(opened.value.get_by_role("timer")).to_be_visible()
    assert serious_barriers(opened.value) == []
    page.evaluate("document.body.append(document.createElement('button'))")
    assert serious_barriers(page) == [("button-name", "<button></button>")]


def test_losing_the_vocabulary_does_not_lead_to_another_whose_gestures_fire(visit, mine):
    api = mine.api()
    api("POST", "/vocabularies/1/actions", gesture="heart", action={"kind": "wake"})
    key = api("POST", "/vocabularies", name="other", copy_of="slides")["id"]
    page = visit(mine, "/actions?vocabulary=other")
    expect(chosen(page)).to_have_text("other")
    api("PATCH", f"/vocabularies/{key}", deleted=True)
    expect(chosen(page)).to_have_text("basics")


def test_leaving_a_take_that_is_not_saved_asks_first(visit, server):
    page, asked = visit(server, "/studio"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    go(page, "Live")
    shows(page, "circle")
    teach(page, "heart")
    draw(page, HEART)
    go(page, "Actions")
    choose(page, "digits")
    page.evaluate("history.back()")
    eventually(lambda: page.evaluate("0") or len(asked) == 3)
    press(page, "Keep")
    expect(chosen(page)).to_have_text("my basics")
    expect(page).to_have_title("Live · handspot")


def test_the_page_opens_before_its_method_is_compiled_and_says_so(visit, tmp_path):
    with Server(tmp_path / "data", env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}) as server:
        page = visit(server, "/?vocabulary=slides")
        expect(page.get_by_role("status", name="Waiting")).to_contain_text("Getting ready to spot gestures")
        shows(page, "next")
        for child in psutil.Process(server.process.pid).children():
            child.kill()
