import numpy as np
import pytest
from playwright.sync_api import expect

from spotting.synthetic.acting import Cue, acted
from spotting.synthetic.hand import OPEN
from tests.browser.test_studio import card
from tests.support.camera import BY_HAND, show
from tests.support.hands import FILMED_FIST, FILMED_THUMBS_UP, filmed, pose
from tests.support.sprite import room
from tests.support.user import go, log, logged, press, settled, shows


def showing(posture):
    """It comes open, since the palm detector misses the model hand's fist."""
    return [*filmed(acted([*pose(OPEN, 0.15), Cue(0.3, posture), Cue(1.3, posture)])), *[room()] * 20]


@pytest.fixture(scope="module")
def two_people():
    """On the page, the right hand's fist is on the right."""
    pairs = zip(showing(FILMED_FIST), showing(OPEN), strict=True)
    return [np.hstack([one, other[:, ::-1]]) for one, other in pairs]


def drag(page, start, end):
    box = page.get_by_role("img", name="The hand and its trail").bounding_box()
    places = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)]
    page.mouse.move(*places[0])
    page.mouse.down()
    page.mouse.move(*places[1], steps=3)
    page.mouse.up()


def test_two_people_both_fire_until_a_zone_is_drawn_round_one(visit, timeless_server, osc, two_people):
    api = timeless_server.api()
    key = api("POST", "/vocabularies", name="mine", copy_of="poses")["id"]
    for gesture in ("fist", "open_palm"):
        action = {"kind": "osc", "port": osc.port, "arguments": "{gesture} {side}"}
        api("POST", f"/vocabularies/{key}/actions", gesture=gesture, action=action)
    api("PUT", "/arming", on=True)
    page = visit(timeless_server, "/?vocabulary=mine", script=BY_HAND)
    shows(page, "fist")
    press(page, "Start camera")
    show(two_people, page)
    expect(log(page)).to_have_count(2)
    sides = {(entry.inner_text(), entry.get_attribute("data-side")) for entry in log(page).all()}
    assert sides == {("fist", "right"), ("open_palm", "left")}
    assert {tuple(osc.next()[1]) for _ in sides} == sides

    press(page, "Settings")
    page.get_by_label("Hands count").select_option("in a zone that I draw…")
    drag(page, (0.55, 0.05), (0.98, 0.95))
    settled(page)
    show(two_people, page)
    assert logged(page, 3)[2:] == ["fist"]
    assert osc.next()[1] == ["fist", "right"]
    page.get_by_label("Hands count").select_option("in the left half")
    settled(page)
    show(two_people, page)
    assert logged(page, 4)[2:] == ["fist", "open_palm"]
    assert osc.next()[1] == ["open_palm", "left"]


def test_a_hand_can_be_pinned_and_every_hand_is_kept_in_a_recording(visit, server, two_people):
    page = visit(server, "/inspect?vocabulary=poses", script=BY_HAND)
    press(page, "Start camera")
    show(two_people[:30], page)
    pins = page.get_by_role("group", name="Whose tables to show")
    pins.get_by_role("button", name="left hand").click()
    show(two_people[30:40], page)
    expect(pins.locator("[aria-pressed=true]")).to_contain_text("left hand")
    press(page, "Keep as a recording")
    settled(page)
    with page.expect_download() as download:
        press(page, "Save track")
    header, *rows = download.value.path().read_text().splitlines()
    assert header.endswith("z20,side")
    assert {row.rpartition(",")[2] for row in rows} >= {"left", "right"}
    (recording,) = server.api()("GET", "/recordings")
    assert len(server.api()("GET", f"/recordings/{recording['id']}")["samples"]) == len(rows)


@pytest.mark.parametrize("rotate", [90, 180])
def test_a_turned_camera_keeps_up_and_down_on_every_page_and_visit(visit, server, rotate):
    frames = [np.ascontiguousarray(np.rot90(frame, rotate // 90)) for frame in showing(FILMED_THUMBS_UP)]
    page = visit(server, "/?vocabulary=poses", script=BY_HAND)
    press(page, "Start camera")
    press(page, "Settings")
    page.get_by_label("Turn the picture").select_option(f"{rotate}°")
    page.reload()
    go(page, "Actions")
    settled(page)
    show(frames, page)
    expect(log(page)).to_have_text(["thumbs_up"])


def test_a_gesture_is_limited_to_one_side_in_the_studio(visit, server, two_people):
    page = visit(server, "/studio?vocabulary=poses", script=BY_HAND)
    card(page, "fist").get_by_role("button", name="Edit").click()
    page.get_by_label("Made with").select_option("the left hand only")
    settled(page)
    go(page, "Live")
    press(page, "Start camera")
    show(two_people, page)
    expect(log(page)).to_have_text(["open_palm"])
